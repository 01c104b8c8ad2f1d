"""One face under one camera and light, worked out for each vertex as it is asked for."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from symgui.arrays import Array
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.vectors import dot, unit
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.model.normals import vertex_normals
from symgui.model.pca import combine
from symgui.render.camera import Camera
from symgui.render.hair import Hair, WornHair
from symgui.render.lighting import Illumination
from symgui.render.occlusion import DepthBuffer, ShadowMap
from symgui.render.parameters import Parameters

_LIPS_APART = (1.0, 5.0)
"""Millimetres, over which the inside of the mouth goes from dark to fully lit."""


class Scene:
    """Arrays have a row for each vertex. A scene `like` an earlier one takes over what has not changed."""

    def __init__(
        self,
        model: MorphableModel,
        parameters: Parameters,
        like: "Scene | None" = None,
        hair: Hair | None = None,
    ) -> None:
        self.model, self.parameters, self.hair = model, parameters, hair
        if like is not None and like.model is model:
            known = vars(like)
            vars(self).update(
                {name: known[name] for name in _unchanged(like.parameters, parameters) if name in known}
            )

    def seen_by(self, camera: Camera) -> "Scene":
        _ = self.vertices, self.normals  # Worked out here, so that every viewpoint takes them over.
        return Scene(self.model, replace(self.parameters, camera=camera), self, self.hair)

    def wearing(self, hair: Hair | None) -> "Scene":
        return self if hair is self.hair else Scene(self.model, self.parameters, self, hair)

    @cached_property
    def worn(self) -> WornHair | None:
        """The hair is only drawn. Nothing else here allows for it."""
        return WornHair(self.hair, self.vertices, self.parameters) if self.hair else None

    @cached_property
    def neutral(self) -> Array:
        """(V, 3) in the mesh's frame, without the expression."""
        return self.model.shape.blended(
            self._whole_shape, self.parameters.identity.region_shape, self.model.regions
        )

    @cached_property
    def _whole_shape(self) -> Array:
        return self.model.shape.sample(self.parameters.identity.shape)

    @cached_property
    def vertices(self) -> Array:
        """(V, 3) in the mesh's frame, with the expression."""
        neutral, expression = self.neutral, self.parameters.expression
        return neutral + combine(self.model.expressions.basis, expression) if expression.any() else neutral

    @cached_property
    def normals(self) -> Array:
        """(V, 3) in the mesh's frame."""
        return vertex_normals(self.model, self.vertices)

    @cached_property
    def albedo(self) -> Array:
        offsets = self.parameters.identity.region_albedo
        return self.model.albedo.blended(self._whole_albedo, offsets, self.model.regions)

    @cached_property
    def _whole_albedo(self) -> Array:
        return self.model.albedo.sample(self.parameters.identity.albedo)

    @cached_property
    def rotated(self) -> Array:
        """(V, 3) in the view frame."""
        return self.parameters.camera.rotate(self.vertices)

    @cached_property
    def rotated_normals(self) -> Array:
        return self.parameters.camera.rotate(self.normals)

    @cached_property
    def pixels(self) -> Array:
        return self.parameters.camera.to_pixels(self.rotated)

    @cached_property
    def depth(self) -> Array:
        return self.parameters.camera.depth(self.rotated)

    @cached_property
    def views(self) -> Array:
        """Unit vectors towards the camera, in the view frame."""
        return unit(self.parameters.camera.eye.astype(np.float32) - self.rotated)

    @cached_property
    def facing(self) -> Array:
        """(V,) the cosine between the normal and the view."""
        return dot(self.rotated_normals, self.views)

    @cached_property
    def depth_buffer(self) -> DepthBuffer:
        model = self.model
        return DepthBuffer(self.pixels, self.depth, model.triangles, model.parts, self.parameters.camera)

    @cached_property
    def visible(self) -> Array:
        """(V,) bool: facing the camera with nothing in between. It may still lie outside the photo."""
        return self.sees(slice(None))

    def sees(self, chosen: Array | slice) -> Array:
        """`visible`, for only some vertices."""
        unhidden = self.depth_buffer.sees(self.pixels[chosen], self.depth[chosen], self.model.parts[chosen])
        return (self.facing[chosen] > 0) & unhidden

    @cached_property
    def lit(self) -> Array:
        """(V,) from 0 in a cast shadow to 1."""
        return self.lit_at(slice(None))

    @cached_property
    def _shadow_map(self) -> ShadowMap:
        return ShadowMap(self.model, self.rotated, self.parameters.light.direction)

    def lit_at(self, chosen: Array | slice) -> Array:
        """`lit`, for only some vertices."""
        points = self.rotated[chosen]
        if not self.parameters.light.shadows:
            return np.ones(len(points), np.float32)
        lit = self._shadow_map.lit(points, self.rotated_normals[chosen])
        # Teeth scatter light among themselves. In the nose's hard shadow, one would seem to be missing.
        return np.where(self.model.parts[chosen] == Part.MOUTH_INSIDE, 0.7 + 0.15 * lit, lit)

    @cached_property
    def illumination(self) -> Illumination:
        light = self.parameters.light
        illumination = Illumination(light, self.rotated_normals, self.views, self.lit)
        if light.shadows:
            # Little light gets between lips that are almost shut. Bright teeth there would look like specks.
            upper, lower = _lips(self.model).of(self.vertices)[:, 1]
            fraction = np.interp(upper - lower, _LIPS_APART, (0.1, 1)) ** self.parameters.colour.gamma
            illumination.dim(self.model.parts == Part.MOUTH_INSIDE, fraction)
        return illumination

    @cached_property
    def colours(self) -> Array:
        """(V, 3) pixel values of the lit face, not clipped."""
        return self.shade(self.albedo)

    @cached_property
    def shading(self) -> Array:
        """(V, 3) pixel values of the same face with grey skin, as bright as its own is on average."""
        return self.shade(np.full((1, 3), self.albedo[self.model.face_mask].mean(), np.float32))

    def shade(self, albedo: Array) -> Array:
        colour = self.parameters.colour
        return colour.apply(self.illumination.radiance(colour.reflectance(albedo)))


@once_per_model
def _lips(model: MorphableModel) -> SurfacePoints:
    return model.anchor_points(("upper_lip_bottom", "lower_lip_top"))


def _unchanged(old: Parameters, new: Parameters) -> list[str]:
    """The scene's values that hold for both. Parameters are immutable, so the same object means no change."""
    was, now = old.identity, new.identity
    names = [f"_whole_{part}" for part in ("shape", "albedo") if getattr(was, part) is getattr(now, part)]
    if was.albedo is now.albedo and was.region_albedo is now.region_albedo:
        names.append("albedo")
    if was.shape is not now.shape or was.region_shape is not now.region_shape:
        return names
    names.append("neutral")
    if old.expression is new.expression:
        names += ["vertices", "normals"]
        if old.camera is new.camera:
            names += [
                "rotated",
                "rotated_normals",
                "pixels",
                "depth",
                "views",
                "facing",
                "depth_buffer",
                "visible",
            ]
            if old.light is new.light:
                names += ["_shadow_map", "lit", "illumination"]
    return names
