"""Draws the same picture as `gl_painter`, where there is no OpenGL."""

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.gui.viewer.surface import Surface
from symgui.model.morphable import MorphableModel
from symgui.render.colour import to_bytes
from symgui.render.raster import rasterise


class CpuPainter:
    name = "CPU"
    moving_pixels = 110_000
    still_pixels = 900_000
    longest_side = 16384

    def draw(
        self, model: MorphableModel, pixels: Array, depth: Array, surface: Surface, size: tuple[int, int]
    ) -> Array:
        """Premultiplied RGBA uint8 of `size`, for vertices at `pixels` (V, 2) and `depth` (V,)."""
        raster = rasterise(pixels, depth, model.triangles, size)
        values = raster.surface.as_matrix(model.vertex_count) @ surface.columns(model.vertex_count)
        albedo, irradiance, highlight, opacity = (part.copy() for part in np.hsplit(values, [3, 6, 9]))
        if surface.texture is not None:
            height, width = surface.texture.shape[:2]
            texels = model.uvs * np.float32([width, -height]) + np.float32([-0.5, height - 0.5])
            places = raster.interpolate_corners(texels)
            skin = cv2.remap(surface.texture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            albedo += skin.reshape(-1, 3).take(raster.covered, axis=0) * np.float32(
                surface.texture_share / 255
            )
        colours = surface.colour.apply(surface.colour.reflectance(albedo) * irradiance + highlight)
        words = to_bytes(np.hstack([np.clip(colours, 0, 1) * opacity, opacity])).view(np.uint32)
        return raster.spread(words).view(np.uint8)
