"""Hair or headwear as a textured shell, and that shell on a head before a camera."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.mesh.vectors import dot, unit
from symgui.render.colour import ColourTransform, encode
from symgui.render.lighting import Illumination
from symgui.render.parameters import Parameters

_USUAL_ALBEDO = 0.4


@dataclass(frozen=True, eq=False)
class Hair:
    """Each of its n vertices rides on one of the head's, so it follows any change of shape or expression.

    All hair has the same vertices, so two people's can be blended.
    """

    roots: Array
    """(n,) vertices of the head."""
    offsets: Array
    """(n, 3) millimetres from those, in the mesh's frame."""
    normals: Array
    triangles: Array
    """(T, 3) int32, anticlockwise seen from outside. Both sides show."""
    uvs: Array
    """(n, 2) from 0 to 1, with v down, as in glTF."""
    texture: Array
    """(h, w, 4) uint8: sRGB albedo on the scale of the skin's, and opacity, not premultiplied."""
    turn: tuple[float, float]
    """The yaws between which the photos show enough of it, in degrees from the front."""
    shade: Array
    """(V,) the share of the light that it lets reach each of the head's vertices."""
    veil: Array
    """(n,) from 0 to 1: where it is skin that fades into the head's own, as on a high forehead."""

    @cached_property
    def used(self) -> Array:
        """The vertices that have a triangle."""
        return np.unique(self.triangles)

    def on(self, head: Array) -> Array:
        """(n, 3) its vertices, on a head whose own are (V, 3)."""
        return head[self.roots] + self.offsets

    def towards(self, other: "Hair", fraction: float) -> "Hair":
        """A morph to other hair that was grown on the same model."""
        if fraction in (0, 1):
            return other if fraction else self
        offsets, normals, uvs = (
            own + np.float32(fraction) * (theirs - own)
            for own, theirs in zip(
                (self.offsets, self.normals, self.uvs), (other.offsets, other.normals, other.uvs), strict=True
            )
        )
        both = np.vstack([self.triangles, other.triangles])
        triangles = both[np.unique(both @ len(uvs) ** np.arange(3), return_index=True)[1]]
        texture = cv2.addWeighted(self.texture, 1 - fraction, other.texture, fraction, 0)
        shade = self.shade + np.float32(fraction) * (other.shade - self.shade)
        veil = np.minimum(self.veil, other.veil)
        return Hair(self.roots, offsets, unit(normals), triangles, uvs, texture, self.turn, shade, veil)


class WornHair:
    """What a `Scene` is to the head. Arrays have a row for each of the hair's vertices."""

    def __init__(self, hair: Hair, head: Array, parameters: Parameters) -> None:
        self.hair, self.parameters, camera = hair, parameters, parameters.camera
        self.vertices = hair.on(head)
        rotated = camera.rotate(self.vertices)
        self.pixels, self.depth = camera.to_pixels(rotated), camera.depth(rotated)
        self.rotated_normals = camera.rotate(hair.normals)
        self._views = unit(camera.eye.astype(np.float32) - rotated)
        self.facing = dot(self.rotated_normals, self._views)

    @cached_property
    def irradiance(self) -> Array:
        return hair_irradiance(self.parameters, self.rotated_normals)


def hair_irradiance(parameters: Parameters, normals: Array) -> Array:
    """(n, 3) for normals in the view frame. Light scatters through hair, and so wraps round it."""
    light = parameters.light
    bent = unit(normals + np.float32(0.35) * light.direction.astype(np.float32))
    return Illumination(light, bent, bent, np.ones(len(normals), np.float32)).irradiance


def hair_gain(colour: ColourTransform, irradiance: Array) -> Array:
    """From albedo to the encoded light that the colour transform takes. Its highlights are in its texture."""
    reflectance = float(colour.reflectance(np.array(_USUAL_ALBEDO)))
    return encode(reflectance * irradiance, colour.gamma) / _USUAL_ALBEDO
