"""How a mesh's vertices, edges and triangles meet."""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array


@dataclass(frozen=True, eq=False)
class InnerEdges:
    """The edges that have a triangle on each side: their `ends` (n, 2) and those `triangles` (n, 2)."""

    ends: Array
    triangles: Array


def half_edges(triangles: Array) -> tuple[Array, Array]:
    """The start and end vertices, (3 T,) each, of every triangle's three sides in turn."""
    return triangles.ravel(), triangles[:, [1, 2, 0]].ravel()


def inner_edges(triangles: Array) -> InnerEdges:
    start, end = half_edges(triangles)
    low, high = np.minimum(start, end).astype(np.int64), np.maximum(start, end)
    keys = low << 32 | high
    order = np.argsort(keys, kind="stable")
    shared = np.flatnonzero(keys[order[1:]] == keys[order[:-1]])
    first, second = order[shared], order[shared + 1]
    return InnerEdges(np.column_stack([low[first], high[first]]), np.column_stack([first, second]) // 3)
