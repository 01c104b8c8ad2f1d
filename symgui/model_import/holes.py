"""Closing a mouth or eyes that a model leaves open, so that the background never shows through a face."""

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.mesh.topology import border_loops
from symgui.mesh.triangle_mesh import TriangleMesh
from symgui.mesh.vectors import lengths
from symgui.model.morphable import Part
from symgui.model_import.uvs import layout_raster

_WIDEST = 75.0
_BEHIND = 25.0
"""A hole with an eyeball or teeth within these millimetres of its middle is meant to be open."""


def closed(mesh: TriangleMesh, uvs: Array, face_mask: Array, loose_parts: Array) -> tuple[Array, Array]:
    """The triangles and their `uvs`, followed by those of a cap over each empty hole in the face.

    Caps use the hole's own vertices, so the model keeps its count. Each gets a disc of unused texture, since
    lips that touch in the mean have no area between them for the teeth of a smile.
    """
    fillings = mesh.vertices[loose_parts != Part.SKIN]
    triangles, corner_uvs = [mesh.triangles], [uvs]
    free = np.pad(~layout_raster(uvs).mask, 1).astype(np.uint8)
    for loop in border_loops(mesh.triangles):
        loop = np.roll(loop, -mesh.vertices[loop, 0].argmin())
        points = mesh.vertices[loop]
        is_hole = len(loop) > 2 and np.ptp(points, axis=0).max() < _WIDEST and face_mask[loop].all()
        if is_hole and not (lengths(fillings - points.mean(axis=0)) < _BEHIND).any():
            corners, (centre, radius) = _zipped(points[:, 0]), _take_disc(free)
            along = np.cumsum(lengths(points - np.roll(points, 1, axis=0)))
            angles = 2 * np.pi * (along - along[0]) / along[-1]
            triangles.append(loop[corners])
            corner_uvs.append((centre + radius * np.column_stack([-np.cos(angles), np.sin(angles)]))[corners])
    return np.concatenate(triangles, dtype=np.int32), np.concatenate(corner_uvs, dtype=np.float32)


def _zipped(x: Array) -> Array:
    """A triangle strip (n, 3) of indices into a loop, from its first point, which has the least `x`."""
    triangles = []
    ahead, behind = 0, len(x) - 1
    while behind - ahead > 1:
        forward = x[ahead + 1] <= x[behind - 1]
        triangles.append((ahead, behind, ahead + 1 if forward else behind - 1))
        ahead, behind = (ahead + 1, behind) if forward else (ahead, behind - 1)
    return np.array(triangles)


def _take_disc(free: Array) -> tuple[Array, float]:
    """The centre and radius in UV of the largest disc in `free`, a picture with a border of one pixel."""
    _, room, _, place = cv2.minMaxLoc(cv2.distanceTransform(free, cv2.DIST_L2, cv2.DIST_MASK_PRECISE))
    cv2.circle(free, place, int(room), (0,), cv2.FILLED)
    side = len(free) - 2
    return np.clip((np.array(place) - 0.5) / side, 0, 1), 0.85 * max(room - 1, 0) / side
