"""Which vertices lie under a click, a brush or a lasso. Positions are in the pixels of the scene's camera.

Nothing is picked through the head.
"""

import numpy as np

from symgui.arrays import Array
from symgui.mesh.raster import rasterise
from symgui.render.scene import Scene


def vertex_at(scene: Scene, position: Array) -> int | None:
    """The closest corner of the nearest triangle under `position` (2,), or None beside the head."""
    raster = rasterise(scene.pixels - (position - 0.5), scene.depth, scene.model.triangles, (1, 1))
    if not raster.mask[0, 0]:
        return None
    corners = scene.model.triangles[raster.triangle[0, 0]]
    return int(corners[np.linalg.norm(scene.pixels[corners] - position, axis=1).argmin()])


def vertices_along(scene: Scene, start: Array, end: Array, radius: float) -> Array:
    """The visible vertices that a round brush touches on its way from `start` (2,) to `end`."""
    visible = np.flatnonzero(scene.visible)
    offsets, way = scene.pixels[visible] - start, end - start
    along = np.clip(offsets @ way / max(way @ way, 1e-12), 0, 1)
    return visible[np.hypot(*(offsets - np.outer(along, way)).T) <= radius]


def vertices_inside(scene: Scene, outline: Array) -> Array:
    """The visible vertices inside the closed `outline` (n, 2), by the even-odd rule."""
    boxed = (scene.pixels >= outline.min(axis=0)) & (scene.pixels <= outline.max(axis=0))
    candidates = np.flatnonzero(scene.visible & boxed.all(axis=1))
    x, y = scene.pixels[candidates].T
    inside = np.zeros(len(candidates), bool)
    for (ax, ay), (bx, by) in zip(outline.tolist(), np.roll(outline, 1, axis=0).tolist(), strict=True):
        if ay != by:
            inside ^= ((ay > y) != (by > y)) & (x < ax + (y - ay) * ((bx - ax) / (by - ay)))
    return candidates[inside]
