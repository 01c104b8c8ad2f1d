"""Closing a mouth or eyes that a model leaves open, so that the background never shows through a face."""

import numpy as np

from symgui.arrays import Array
from symgui.derive.skin import Skin, border_loops
from symgui.model.morphable import Part
from symgui.model.normals import lengths

_WIDEST = 75.0
_BEHIND = 25.0


def caps(skin: Skin, face_mask: Array, loose_parts: Array) -> Array:
    """(n, 3) triangles, on existing vertices, over each hole in the face that has nothing behind it."""
    fillings = skin.vertices[loose_parts != Part.SKIN]
    triangles: list[tuple[int, int, int]] = []
    for loop in border_loops(skin.triangles):
        points = skin.vertices[loop]
        is_hole = len(loop) > 2 and np.ptp(points, axis=0).max() < _WIDEST and face_mask[loop].all()
        filled = (lengths(fillings - points.mean(axis=0)) < _BEHIND).any()
        if is_hole and not filled and (loose_parts[loop] == Part.SKIN).all():
            triangles += _zipped(np.roll(loop, -points[:, 0].argmin()).tolist(), skin.vertices[:, 0])
    return np.array(triangles, np.int32).reshape(-1, 3)


def _zipped(loop: list[int], x: Array) -> list[tuple[int, int, int]]:
    """Join the loop's two sides from its first vertex, which has the least x, to the far corner."""
    triangles = []
    ahead, behind = 0, len(loop) - 1
    while behind - ahead > 1:
        forward = x[loop[ahead + 1]] <= x[loop[behind - 1]]
        triangles.append((loop[ahead], loop[behind], loop[ahead + 1 if forward else behind - 1]))
        ahead, behind = (ahead + 1, behind) if forward else (ahead, behind - 1)
    return triangles
