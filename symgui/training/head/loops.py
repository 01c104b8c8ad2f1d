"""The edge loops of the head that are features of a face: the lids' and the lips'."""

import numpy as np

from symgui.arrays import Array
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.topology import half_edges
from symgui.training.head.mesh import HeadMesh

LID_RING = 4
LIP_CONTACT_RING, LIP_CORNER_RING = 3, 10


def right_lids(mesh: HeadMesh) -> tuple[Array, Array]:
    """The vertices along the edges of the upper and the lower lid, from the outer corner."""
    return _halves(mesh, np.flatnonzero((mesh.eye_rings == LID_RING) & (mesh.vertices[:, 0] < 0)))


def lips(mesh: HeadMesh, ring: int) -> tuple[Array, Array]:
    """The vertices of one ring along the upper and the lower lip, from the right corner."""
    return _halves(mesh, np.flatnonzero(mesh.lip_rings == ring))


def lip_borders(mesh: HeadMesh) -> tuple[Array, Array]:
    """Where the red of the upper and the lower lip ends. The lower one's does so before it turns under."""
    return lips(mesh, 14)[0], lips(mesh, 12)[1]


def points_along(run: Array, vertex_x: Array, x: Array) -> SurfacePoints:
    """The points at these `x` on a run of vertices, along which `vertex_x` (V,) grows."""
    along = np.interp(x, np.maximum.accumulate(vertex_x[run]), np.arange(len(run)))
    first = np.minimum(along.astype(int), len(run) - 2)
    share = along - first
    return SurfacePoints(run[first[:, None] + (0, 1, 1)], np.column_stack([1 - share, share, 0 * share]))


def _halves(mesh: HeadMesh, ring: Array) -> tuple[Array, Array]:
    sides = np.column_stack(half_edges(mesh.triangles))
    sides = sides[np.isin(sides, ring).all(axis=1)]
    order = [ring[mesh.vertices[ring, 0].argmin()]]
    while len(order) < len(ring):
        order.append(next(v for v in sides[sides[:, 0] == order[-1], 1] if v not in order))
    far = int(mesh.vertices[order, 0].argmax())
    halves = np.array(order[: far + 1]), np.array([order[0], *order[: far - 1 : -1]])
    lower, upper = sorted(halves, key=lambda half: mesh.vertices[half[len(half) // 2], 1])
    return upper, lower
