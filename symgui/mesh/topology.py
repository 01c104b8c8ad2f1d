"""How a mesh's vertices, edges and triangles meet."""

import numpy as np

from symgui.arrays import Array


def half_edges(triangles: Array) -> tuple[Array, Array]:
    """The start and end vertices, (3 T,) each, of every triangle's three sides in turn."""
    return triangles.ravel(), triangles[:, [1, 2, 0]].ravel()


def inner_edges(triangles: Array) -> Array:
    """(n, 2) the ends of the edges that have a triangle on each side."""
    start, end = half_edges(triangles)
    keys = np.sort(np.minimum(start, end).astype(np.int64) << 32 | np.maximum(start, end))
    return np.column_stack(np.divmod(keys[1:][keys[1:] == keys[:-1]], 1 << 32))


def find_edges(triangles: Array, starts: Array, ends: Array) -> Array:
    """The half edge that runs from each of `starts` to its end, or -1."""
    start, end = half_edges(triangles)
    keys, wanted = start.astype(np.int64) << 32 | end, starts.astype(np.int64) << 32 | ends
    order = np.argsort(keys, kind="stable")
    found = order[np.searchsorted(keys, wanted, sorter=order) % len(keys)]
    return np.where(keys[found] == wanted, found, -1)


def twin_edges(triangles: Array) -> Array:
    """(3 T,) the half edge that runs the other way along each one, or -1 on the border."""
    start, end = half_edges(triangles)
    return find_edges(triangles, end, start)


def border_loops(triangles: Array) -> list[Array]:
    """The vertices around each hole and outer rim, in the direction of their triangles' sides."""
    start, end = half_edges(triangles)
    border = twin_edges(triangles) < 0
    onward: dict[int, list[int]] = {}
    for here, there in zip(start[border].tolist(), end[border].tolist(), strict=True):
        onward.setdefault(here, []).append(there)
    loops = []
    for first in onward:
        while onward[first]:
            loop = [first]
            while onward.get(loop[-1]) and (vertex := onward[loop[-1]].pop()) != first:
                loop.append(vertex)
            loops.append(np.array(loop))
    return loops
