"""Texture coordinates in the unit square, with no two triangles overlapping."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from symgui.arrays import Array
from symgui.mesh.raster import Raster, rasterise
from symgui.mesh.topology import border_loops, half_edges, twin_edges
from symgui.mesh.triangle_mesh import TriangleMesh, bounds_by_label, islands
from symgui.mesh.vectors import cross, dot, lengths

_SIDE = 512
_MARGIN = 0.004
_FRONT_REACH = 120.0
"""Millimetres from the face's middle within which the skin stays in one piece."""


def usable_uvs(mesh: TriangleMesh, own: Array | None, importance: Array, face_middle: Array) -> Array:
    """(T, 3, 2): the model's `own`, repacked if they must be, or else new ones.

    A piece of the layout gets room in proportion to its area, times its highest `importance` (T,).
    """
    if own is not None:
        if own.min() >= 0 and own.max() <= 1 and _is_layout(own):
            return np.ascontiguousarray(own, dtype=np.float32)
        words = np.ascontiguousarray(own, np.float32).view(np.uint64)[..., 0]
        spots = np.unique(words, return_inverse=True)[1]
        welded = np.unique(spots.astype(np.int64) << 32 | mesh.triangles, return_inverse=True)[1]
        charts = islands(*half_edges(welded), welded.max() + 1)[welded[:, 0]]
        if _is_layout(repacked := _packed(own, charts, mesh.areas, importance)):
            return repacked
    charts = _open_charts(mesh, face_middle)
    return _packed(_flattened(mesh, charts), charts, mesh.areas, importance)


def layout_raster(uvs: Array, last_on_top: bool = False) -> Raster:
    """The unit square, with v growing down the rows."""
    corners = np.arange(3 * len(uvs))
    depth = corners // 3 * (-1.0 if last_on_top else 1.0)
    return rasterise(
        uvs.reshape(-1, 2) * _SIDE, depth, corners.reshape(-1, 3), (_SIDE, _SIDE), perspective=False
    )


def overlap(uvs: Array) -> tuple[float, float]:
    """The fractions of the unit square that the triangles cover, and that they cover more than once."""
    first, last = layout_raster(uvs), layout_raster(uvs, last_on_top=True)
    return float(first.mask.mean()), float(np.mean(first.triangle != last.triangle))


def _is_layout(uvs: Array) -> bool:
    covered, twice = overlap(uvs)
    return covered > 0.1 and twice < 0.002


def _open_charts(mesh: TriangleMesh, face_middle: Array) -> Array:
    """(T,) labels of connected patches that each have a rim."""
    centres = mesh.vertices[mesh.triangles].mean(axis=1)
    pieces = mesh.pieces[mesh.triangles[:, 0]]
    twins = twin_edges(mesh.triangles)
    has_rim = np.bincount(np.repeat(pieces, 3), twins < 0)[pieces] > 0
    middle_depth = np.bincount(pieces, centres[:, 2])[pieces] / np.bincount(pieces)[pieces]
    far = lengths(centres - face_middle) > _FRONT_REACH
    if mesh.areas[far].sum() < 0.15 * mesh.areas.sum():
        far[:] = False
    behind = np.where(has_rim | (np.bincount(pieces, far)[pieces] > 0), far, centres[:, 2] < middle_depth)
    here, there = np.flatnonzero(twins >= 0) // 3, twins[twins >= 0] // 3
    joined = behind[here] == behind[there]
    return islands(here[joined], there[joined], len(centres))


def _flattened(mesh: TriangleMesh, charts: Array) -> Array:
    """Floater's mean-value map of each chart, with its longest rim on the unit circle. It cannot fold."""
    keys, nodes = np.unique(charts[:, None].astype(np.int64) << 32 | mesh.triangles, return_inverse=True)
    nodes, points, count = nodes.reshape(-1, 3), mesh.vertices[keys & 0xFFFFFFFF].astype(float), len(keys)
    rims: dict[int, tuple[float, Array, Array]] = {}
    for loop in border_loops(nodes):
        along = np.cumsum(lengths(points[loop] - points[np.roll(loop, 1)]))
        if along[-1] > rims.get(chart := int(keys[loop[0]] >> 32), (0.0,))[0]:
            rims[chart] = along[-1], loop, np.exp(2j * np.pi * along / along[-1])
    fixed, places = np.zeros(count), np.zeros((count, 2))
    for _, loop, circle in rims.values():
        from_front = (points[loop] - points[loop].mean(axis=0)) @ (1, 1j, 0)
        upright = circle * np.exp(1j * np.angle(np.vdot(circle, from_front)))
        fixed[loop], places[loop] = 1, np.column_stack([upright.real, upright.imag])

    here, ahead, behind = nodes.ravel(), nodes[:, [1, 2, 0]].ravel(), nodes[:, [2, 0, 1]].ravel()
    a, b = points[ahead] - points[here], points[behind] - points[here]
    half_tangent = np.tan(np.clip(np.arctan2(lengths(cross(a, b)), dot(a, b)), 0.02, 3.0) / 2)
    weights = np.r_[half_tangent / (lengths(a) + 1e-2), half_tangent / (lengths(b) + 1e-2)]
    rows = np.r_[here, here]
    weights *= ((1 - fixed) / np.bincount(rows, weights))[rows]
    average = sparse.csc_array((weights, (rows, np.r_[ahead, behind])), shape=(count, count))
    return splu((1 + 1e-12) * sparse.eye_array(count, format="csc") - average).solve(places)[nodes]


def _packed(uvs: Array, charts: Array, areas: Array, importance: Array) -> Array:
    """Shelf packing of the charts, each sized by its triangles' `areas` on the head."""
    charts = np.unique(charts, return_inverse=True)[1]
    low, high = bounds_by_label(uvs.reshape(-1, 2), np.repeat(charts, 3))
    boxes = (high - low) + 1e-3 * (high - low).max(axis=1, keepdims=True) + 1e-12
    worth = np.zeros(len(boxes))
    np.maximum.at(worth, charts, importance)
    worth *= np.bincount(charts, areas)
    scales = np.sqrt(worth / worth.sum() / boxes.prod(axis=1))
    sizes = boxes * scales[:, None] + 2 * _MARGIN
    widths = (
        sizes[:, 0].max() * np.linspace(1, 2, 12),
        np.sqrt(sizes.prod(axis=1).sum()) * np.array([1, 1.1, 1.2]),
    )
    corners = min(
        (_shelved(sizes, width) for width in np.concatenate(widths)), key=lambda at: (at + sizes).max()
    )
    placed = (uvs - low[charts, None]) * scales[charts, None, None] + corners[charts, None] + _MARGIN
    return (placed / (corners + sizes).max()).astype(np.float32)


def _shelved(sizes: Array, width: float) -> Array:
    """Lower left corners of boxes, tallest first, each on the first shelf with room."""
    corners, top = np.zeros_like(sizes), 0.0
    shelves: list[list[float]] = []
    for box in np.argsort(-sizes[:, 1], kind="stable"):
        shelf = next((shelf for shelf in shelves if shelf[0] + sizes[box, 0] <= width), None)
        if shelf is None:
            shelves.append(shelf := [0.0, top])
            top += sizes[box, 1]
        corners[box] = shelf
        shelf[0] += sizes[box, 0]
    return corners
