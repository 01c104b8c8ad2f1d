"""What either painter needs to colour a head. The light itself is worked out in `render`, for each vertex."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel
from symgui.render.camera import Camera
from symgui.render.colour import DISPLAY_GAMMA, encode
from symgui.render.hair import WornHair, hair_gain
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene

_DARKER, _BRIGHTER = 0.35, 1.25


@dataclass(frozen=True, eq=False)
class Surface:
    """A pixel is `paint + mixing @ (gain * texture)`, from 0 to 1.

    `paint` and `gain` are (V, 3) and `opacity` is (V,), or each is one number for all vertices.
    """

    paint: Array | float
    texture: Array | None = None
    """(h, w, 3) uint8 over the model's UVs; row 0 is v = 1."""
    gain: Array | float = 1.0
    mixing: Array = field(default_factory=lambda: np.eye(3))
    opacity: Array | float = 1.0
    recess: Array | float = 0.0
    """(V,) millimetres by which vertices count as further away than they are."""
    hair: "Surface | None" = None
    """For the scene's hair, which is drawn only with this. Its texture is RGBA, over the hair's UVs."""

    def columns(self, vertex_count: int) -> Array:
        """(V, 7) float32: paint, opacity and gain."""
        values = np.empty((vertex_count, 7), np.float32)
        values[:, :3], values[:, 3], values[:, 4:] = self.paint, self.opacity, self.gain
        return values


Look = Callable[[Scene, Scene], Surface]
"""Colours a face, given its scenes under the photo's camera and the viewer's. Runs off the GUI thread."""


def clay_light(seen: Scene) -> Array:
    """(V, 1) a soft light from over the viewer's shoulder, which shows the form from every side."""
    key = np.maximum(seen.rotated_normals @ np.array([-0.42, 0.48, 0.77], np.float32), 0)
    return (0.32 + 0.36 * key + 0.36 * np.abs(seen.facing))[:, None]


def lit_texture(
    scene: Scene,
    texture: Array,
    irradiance: Array,
    highlight: Array | float = 0.0,
) -> Surface:
    """The albedo `texture`, under per-vertex light and the scene's colour transform.

    A pixel's value is very nearly linear in its albedo, so each vertex gets a line through two albedos
    around its own. The painters then need none of the imaging formulas, and no powers at each pixel.
    """
    colour, albedo = scene.parameters.colour, np.maximum(scene.albedo, 0.05)
    shade = scene.hair.shade[:, None] ** (colour.gamma / DISPLAY_GAMMA) if scene.hair else 1
    dark, bright = (
        encode((colour.reflectance(albedo * part) * irradiance + highlight) * shade, colour.gamma)
        for part in (_DARKER, _BRIGHTER)
    )
    gain = (bright - dark) / ((_BRIGHTER - _DARKER) * albedo)
    paint = (bright - gain * _BRIGHTER * albedo) @ colour.matrix.T.astype(np.float32) + colour.offset.astype(
        np.float32
    )
    return Surface(paint, texture, gain, colour.matrix)


def lit_hair(worn: WornHair, irradiance: Array) -> Surface:
    colour = worn.parameters.colour
    return Surface(0.0, worn.hair.texture, hair_gain(colour, irradiance), colour.matrix)


def mean_parameters(model: MorphableModel) -> Parameters:
    """The average face from the front, under a light that shows its form."""
    start = Parameters.mean(model, Camera.framing(model.shape.mean, (512, 512)))
    light = Light(np.array([-22.0, 20.0]), ambient=np.full(3, 0.62), directed=np.full(3, 0.58))
    return replace(start, light=light)
