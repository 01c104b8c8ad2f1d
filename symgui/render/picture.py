"""Pictures of a scene."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.mesh.raster import Raster, rasterise
from symgui.model.morphable import MorphableModel
from symgui.render.colour import to_bytes
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene

LAYERS: dict[str, Callable[[Scene], Array]] = {
    "lit": lambda scene: scene.colours,
    "albedo": lambda scene: scene.albedo,
    "shading": lambda scene: scene.shading,
    "normals": lambda scene: scene.rotated_normals / 2 + 0.5,
    "clay": lambda scene: np.outer(0.2 + 0.7 * np.maximum(scene.facing, 0), (1.0, 0.95, 0.9)),
}
"""Per-vertex RGB, from 0 to 1."""

_BAND_PIXELS = 500_000
Window = tuple[slice, slice]


def render(
    model: MorphableModel, parameters: Parameters, layer: str = "lit", whole_head: bool = False
) -> Array:
    """RGBA uint8 of the camera's size. Alpha is 255 over the face region, or the whole head, and else 0."""
    scene = Scene(model, parameters)
    return paint(scene, LAYERS[layer](scene), whole_head)


def paint(scene: Scene, colours: Array, whole_head: bool = False) -> Array:
    """Like `render`, with any per-vertex `colours` (V, 3)."""
    width, height = scene.parameters.camera.size
    picture = np.zeros((height, width, 4), np.uint8)
    shown = np.ones(len(colours), bool) if whole_head else scene.model.face_mask
    values = np.column_stack([np.clip(colours, 0, 1), shown]).astype(np.float32)
    for window, raster in bands(scene, shown):
        # Each pixel moves as one 32-bit word, which is several times quicker than four bytes.
        words = to_bytes(raster.surface.of(values)).view(np.uint32)[:, 0]
        picture.view(np.uint32)[..., 0][window] = raster.spread(words)
    patch = picture[bounding_window(scene, shown)]
    if patch.size:
        inside = _without_holes(patch[..., 3] >= 128)
        patch[..., 3] = 255
        patch.view(np.uint32)[..., 0] *= inside
    return picture


def bounding_window(scene: Scene, vertices: Array) -> Window:
    """The rows and columns of the photo that hold the chosen vertices, with a margin of a few millimetres."""
    # As two rows, since the extremes of a narrow table's columns take ten times as long.
    camera, pixels = scene.parameters.camera, np.ascontiguousarray(scene.pixels[vertices].T)
    margin = 3 * camera.scale + 1
    left, top = np.clip(pixels.min(axis=1) - margin, 0, camera.size).astype(int)
    right, bottom = np.clip(pixels.max(axis=1) + margin, 0, camera.size).astype(int)
    return slice(top, bottom), slice(left, right)


def bands(scene: Scene, vertices: Array) -> Iterator[tuple[Window, Raster]]:
    """The head rasterised over the chosen vertices' window, some rows at a time to spare memory."""
    rows, columns = bounding_window(scene, vertices)
    width = columns.stop - columns.start
    if width == 0:
        return
    step = max(1, _BAND_PIXELS // width)
    for top in range(rows.start, rows.stop, step):
        height = min(step, rows.stop - top)
        raster = rasterise(
            scene.pixels - (columns.start, top), scene.depth, scene.model.triangles, (width, height)
        )
        yield (slice(top, top + height), columns), raster


def _without_holes(mask: Array) -> Array:
    """Some models have no eyeballs or mouth, yet those pixels belong to the face."""
    filled = mask.view(np.uint8)
    outlines, _ = cv2.findContours(filled, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(filled, outlines, -1, (1,), cv2.FILLED)
