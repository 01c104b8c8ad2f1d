"""Draws a `Surface` without OpenGL: for exports, and for the window where it has none."""

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.mesh.raster import rasterise
from symgui.model.morphable import MorphableModel
from symgui.render.colour import to_bytes
from symgui.render.surface import Surface


class CpuPainter:
    name = "CPU"
    moving_pixels = 110_000
    still_pixels = 900_000
    longest_side = 16384

    def draw(
        self,
        model: MorphableModel,
        pixels: Array,
        depth: Array,
        surface: Surface,
        size: tuple[int, int],
        backs: bool = True,
    ) -> Array:
        raster = rasterise(pixels, depth + surface.recess, model.triangles, size, backs=backs)
        blend, columns = raster.surface.as_matrix(model.vertex_count), surface.columns(model.vertex_count)
        colours = blend @ np.ascontiguousarray(columns[:, :4])
        if surface.texture is not None and len(colours):
            height, width = surface.texture.shape[:2]
            places = raster.interpolate_corners(model.uvs) * np.array([width, -height], np.float32)
            places += np.array([-0.5, height - 0.5], np.float32)
            skin = cv2.remap(surface.texture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            lit = skin.reshape(-1, 3).take(raster.covered, axis=0) * (
                blend @ np.ascontiguousarray(columns[:, 4:])
            )
            colours += lit @ np.pad(surface.mixing.T / 255, ((0, 0), (0, 1))).astype(np.float32)
        straight = raster.spread(to_bytes(colours).view(np.uint32)).view(np.uint8)
        return cv2.cvtColor(straight, cv2.COLOR_RGBA2mRGBA)
