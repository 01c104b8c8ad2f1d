"""How heads are coloured on stage."""

from dataclasses import dataclass, replace

import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.mesh.topology import half_edges, twin_edges
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.render.colour import DISPLAY_GAMMA
from symgui.render.hair import WornHair
from symgui.render.lamps import standard_camera
from symgui.render.scene import Scene
from symgui.render.surface import Look, Surface, clay_light, lit_hair, lit_texture

_NECK_FADE = 30.0
_FACE_FADE = 10.0
_MOUTH_RECESS = 8.0
"""Millimetres."""
_CLAY = np.array([0.86, 0.84, 0.82], np.float32)


@dataclass(frozen=True, eq=False)
class Bust:
    """A `Look` whose neck fades away, in place of ending in a cut."""

    look: Look

    def __call__(self, scene: Scene, seen: Scene) -> Surface:
        # The inside of the neck would show through the faded front of it.
        outside = np.where(_neck(scene.model), smoothstep(seen.facing, -0.3, -0.1), 1)
        # In a caricature, the inside of the mouth would poke through the chin.
        recess = np.float32(_MOUTH_RECESS) * (scene.model.parts == Part.MOUTH_INSIDE)
        return replace(self.look(scene, seen), opacity=neck_opacity(scene.model) * outside, recess=recess)


@dataclass(frozen=True, eq=False)
class Mask:
    """A `Look` of the face alone, with a soft edge, to lie over its photo."""

    look: Look

    def __call__(self, scene: Scene, seen: Scene) -> Surface:
        return replace(self.look(scene, seen), opacity=_face_opacity(scene.model))


@dataclass(frozen=True, eq=False)
class ClayToSkin:
    """From clay at 0 to the model's own lit skin at 1."""

    skin: float

    def __call__(self, scene: Scene, seen: Scene) -> Surface:
        clay = clay_light(seen) * _CLAY
        if not self.skin:
            return Surface(clay)
        skin = _shaded(
            scene, scene.illumination.irradiance * _roundness(seen) ** 0.6, scene.illumination.highlight
        )
        return Surface(clay + self.skin * (skin - clay))


@dataclass(frozen=True, eq=False)
class InTheRoom:
    """The skin under a light that stays put while the head turns. With no `texture`, the scene's own."""

    texture: Array | None = None

    def __call__(self, scene: Scene, seen: Scene) -> Surface:
        light = seen.illumination
        irradiance = light.irradiance * _roundness(seen)
        if self.texture is None:
            return Surface(_shaded(scene, irradiance, light.highlight))
        skin = lit_texture(scene, self.texture, irradiance, light.highlight)
        worn = seen.worn
        return replace(skin, hair=lit_hair(worn, worn.irradiance * _roundness(worn)) if worn else None)


@dataclass(frozen=True, eq=False)
class BareSkin:
    """The texture with none of the photo's shading, exposure or tint."""

    texture: Array | None = None
    albedo: Array | float = 0.0
    """(V, 3), in place of a texture."""

    def __call__(self, scene: Scene, seen: Scene) -> Surface:
        colour = scene.parameters.colour
        form = _roundness(seen) ** (0.6 / colour.gamma)
        mixing = standard_camera(colour).matrix
        return Surface(self.albedo * form * np.ones(3) @ mixing.T, self.texture, form, mixing)


def light_on_grey(scene: Scene, seen: Scene) -> Surface:
    """A `Look`: the fitted light on plain skin, made as bright as it can be without burning out."""
    brightest = np.percentile(scene.shading[scene.model.face_mask].max(axis=1), 99)
    return Surface(scene.shading * (0.92 / max(float(brightest), 0.05)))


def _shaded(scene: Scene, irradiance: Array, highlight: Array) -> Array:
    colour = scene.parameters.colour
    return colour.apply(colour.reflectance(scene.albedo) * irradiance + highlight)


def _roundness(seen: Scene | WornHair) -> Array:
    """(V, 1) dims what turns away, or the side that has only ambient light would be a flat blot."""
    form = 0.6 + 0.4 * np.abs(seen.facing) ** 0.75 + 0.06 * seen.rotated_normals[:, 1]
    return form[:, None] ** (seen.parameters.colour.gamma / DISPLAY_GAMMA)


@once_per_model
def _neck(model: MorphableModel) -> Array:
    """(V,) bool: the skin beside the face that lies no higher than its mouth, and so below the ears."""
    heights = model.shape.mean[:, 1]
    face = heights[model.face_mask]
    return (heights < face.min() + 0.35 * np.ptp(face)) & ~model.face_mask & (model.parts == Part.SKIN)


@once_per_model
def neck_opacity(model: MorphableModel) -> Array:
    border = model.triangles.ravel()[twin_edges(model.triangles) < 0]
    rim = border[~model.face_mask[border] & (model.parts[border] == Part.SKIN)]
    mean = model.shape.mean
    # The sockets of the eyes and the mouth are borders too, but they lie inside the face.
    rim = rim[_distances(mean[rim], mean[model.face_mask]) > _NECK_FADE / 2]
    return np.where(model.face_mask, 1, smoothstep(_distances(mean, mean[rim]), 0, _NECK_FADE))


@once_per_model
def _face_opacity(model: MorphableModel) -> Array:
    start, end = half_edges(model.triangles)
    outline = np.unique(end[model.face_mask[start] & ~model.face_mask[end] & (model.parts[end] == Part.SKIN)])
    return model.face_mask * smoothstep(
        _distances(model.shape.mean, model.shape.mean[outline]), 0, _FACE_FADE
    )


def _distances(points: Array, targets: Array) -> Array:
    """From each point to the nearest target; infinite if there is none."""
    from scipy.spatial import KDTree  # It would slow the start of every `symgui fit`.

    return KDTree(targets).query(points, distance_upper_bound=_NECK_FADE)[0]
