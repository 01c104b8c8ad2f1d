"""Choosing points that cover a surface evenly."""

import numpy as np

from symgui.arrays import Array
from symgui.mesh.vectors import lengths
from symgui.runtime.kernels import kernel


def farthest_point_sampling(points: Array, count: int, importance: Array | None = None) -> Array:
    """Indices of up to `count` of `points` (n, 3), each the farthest from those before it.

    Any first part of the result is evenly spread too. Points are denser in proportion to `importance` (n,).
    """
    importance = np.ones(len(points)) if importance is None else importance
    x, y, z = np.ascontiguousarray(points.T, dtype=np.float32)
    importance, chosen = importance.astype(np.float32), np.empty(min(count, len(points)), np.int64)
    _farthest_first(x, y, z, importance, importance * np.float32(1e12), chosen)
    return chosen


def grid_sampling(points: Array, cell: float) -> Array:
    """Indices of `points` (n, 2): in each square of a grid, the one nearest its middle.

    Unlike with farthest-point sampling, a point that comes or goes changes the choice nowhere else.
    """
    squares = np.round(points / cell)
    order = np.argsort(lengths(points / cell - squares))
    return order[np.unique(squares[order] @ (1, 1j), return_index=True)[1]]


@kernel("f4[::1], f4[::1], f4[::1], f4[::1], f4[::1], i8[::1]", fastmath=True)
def _farthest_first(x: Array, y: Array, z: Array, importance: Array, gap: Array, chosen: Array) -> None:
    latest = 0
    for k in range(len(chosen)):
        chosen[k] = latest
        gap[latest] = -1
        at_x, at_y, at_z = x[latest], y[latest], z[latest]
        for i in range(len(x)):
            squared = (x[i] - at_x) ** 2 + (y[i] - at_y) ** 2 + (z[i] - at_z) ** 2
            gap[i] = min(gap[i], squared * importance[i])
        for i in range(len(x)):
            if gap[i] > gap[latest]:
                latest = i
