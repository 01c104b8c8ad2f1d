"""A scene's quantities as float pictures, for measuring rather than for looking at."""

from collections.abc import Callable

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.mesh.raster import Raster
from symgui.render.picture import bands
from symgui.render.scene import Scene

MAPS: dict[str, Callable[[Scene], Array]] = {
    "albedo": lambda scene: scene.albedo,
    "reflectance": lambda scene: scene.parameters.colour.reflectance(scene.albedo),
    "shading": lambda scene: scene.illumination.irradiance,
    "highlight": lambda scene: scene.illumination.highlight,
    "colour": lambda scene: scene.colours,
    "normals": lambda scene: scene.rotated_normals,
    "depth": lambda scene: scene.depth,
}
"""Each gives a value or a triple for every vertex."""


def float_map(scene: Scene, kind: str) -> Array:
    """One of `MAPS` as float32 (H, W) or (H, W, 3), over the whole head. NaN elsewhere."""
    values = MAPS[kind](scene)
    picture = _over_head(scene, values.shape[1:], lambda raster: raster.interpolate(values))
    return picture / np.linalg.norm(picture, axis=2, keepdims=True) if kind == "normals" else picture


def texture_map(scene: Scene, texture: Array) -> Array:
    """Likewise a uint8 RGB `texture` over the model's UVs, from 0 to 1."""
    places = (scene.model.uvs * (1, -1) + (0, 1)) * texture.shape[1::-1] - 0.5
    colours = texture.astype(np.float32) / 255

    def draw(raster: Raster) -> Array:
        x, y = cv2.split(raster.interpolate_corners(places))
        return cv2.remap(colours, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    return _over_head(scene, (3,), draw)


def _over_head(scene: Scene, channels: tuple[int, ...], draw: Callable[[Raster], Array]) -> Array:
    width, height = scene.parameters.camera.size
    picture = np.full((height, width, *channels), np.nan, np.float32)
    for window, raster in bands(scene, np.ones(scene.model.vertex_count, bool)):
        picture[window][raster.mask] = draw(raster)[raster.mask]
    return picture
