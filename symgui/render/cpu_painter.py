"""Draws a `Surface` without OpenGL: for exports, and for the window where it has none."""

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.mesh.raster import Raster, rasterise
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.render.colour import to_bytes
from symgui.render.scene import Scene
from symgui.render.surface import Surface

_ROW = 1024


class CpuPainter:
    name = "CPU"
    moving_pixels = 110_000
    still_pixels = 900_000
    longest_side = 16384

    def draw(
        self,
        seen: Scene,
        surface: Surface,
        corner: Array,
        zoom: Array,
        size: tuple[int, int],
        backs: bool = True,
    ) -> Array:
        model = seen.model
        head = rasterise(
            (seen.pixels - corner) * zoom, seen.depth + surface.recess, model.triangles, size, backs=backs
        )
        uvs = None if surface.texture is None else head.of_corners(_uvs_downwards(model))
        picture = _coloured(head, surface, uvs, model.vertex_count)
        if not (surface.hair and (worn := seen.worn)):
            return picture
        hair, pixels = worn.hair, (worn.pixels - corner) * zoom
        outside = rasterise(pixels, worn.depth, hair.triangles, size, backs=False).where(head.depth)
        picture = _over(_coloured(outside, surface.hair, outside.surface.of(hair.uvs), len(pixels)), picture)
        inside = rasterise(pixels, worn.depth, hair.triangles[:, ::-1], size, backs=False)
        inside = inside.where(np.where(picture[..., 3] < 255, np.inf, 0))
        return _over(picture, _coloured(inside, surface.hair, inside.surface.of(hair.uvs), len(pixels)))


@once_per_model
def _uvs_downwards(model: MorphableModel) -> Array:
    return model.uvs * np.array([1, -1], np.int8) + np.array([0, 1], np.int8)


def _coloured(raster: Raster, surface: Surface, uvs: Array | None, count: int) -> Array:
    """Premultiplied RGBA uint8. `uvs` (n, 2) are those of the covered pixels, with v down."""
    columns = surface.columns(count)
    colours = raster.surface.of(columns[:, :4]) if len(raster.covered) else np.zeros((0, 4), np.float32)
    if surface.texture is not None and uvs is not None and len(colours):
        height, width, channels = surface.texture.shape
        # OpenCV looks up a picture of places, which may not be as long as their list.
        places = np.resize(uvs, (-(-len(uvs) // _ROW), _ROW, 2))
        places = cv2.transform(places, np.array([[width, 0, -0.5], [0, height, -0.5]]))
        texels = cv2.remap(surface.texture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        texels = texels.reshape(-1, channels)[: len(uvs)]
        lit = texels[:, :3] * raster.surface.of(columns[:, 4:])
        colours += lit @ np.pad(surface.mixing.T / 255, ((0, 0), (0, 1))).astype(np.float32)
        if channels == 4:
            colours[:, 3] *= texels[:, 3] / np.float32(255)
    straight = raster.spread(to_bytes(colours).view(np.uint32)).view(np.uint8)
    return cv2.cvtColor(straight, cv2.COLOR_RGBA2mRGBA)


def _over(front: Array, behind: Array) -> Array:
    showing = cv2.merge(4 * [255 - front[..., 3]])
    return cv2.add(front, cv2.multiply(behind, showing, scale=1 / 255))
