"""The screened Poisson equation on a mesh, as in gradient-domain compositing (Bhat et al. 2010)."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse

from symgui.arrays import Array
from symgui.runtime.kernels import kernel

_OVER_RELAXATION, _TOLERANCE, _MOST_SWEEPS = 1.8, 1e-3, 300


class Guide(NamedTuple):
    """`values` (V, 3), with weights (V,) for their differences along edges, and for the values themselves."""

    values: Array
    slope_weights: Array
    value_weights: Array


def solve_poisson(neighbours: sparse.csr_array, guides: Iterable[Guide], start: Array) -> Array:
    """(V, 3) with the least weighted squared misses of all guides. An edge weighs as its lighter end does.

    `neighbours` (V, V) is symmetric, with an entry for each edge. Every value needs some weight. The search
    begins at `start`.
    """
    graph = neighbours.indptr.astype(np.uint32), neighbours.indices.astype(np.uint32)
    links, sums = np.zeros(neighbours.nnz, np.float32), np.zeros((len(start), 4), np.float32)
    for guide in guides:
        _add_guide(*graph, links, sums, *(np.ascontiguousarray(part, np.float32) for part in guide))
    return _relax(*graph, links, sums, np.array(start, np.float32, order="C"))


@kernel(fastmath=True)
def _add_guide(
    starts: Array, ends: Array, links: Array, sums: Array, values: Array, on_slope: Array, on_value: Array
) -> None:
    """To the normal equations: `links` lie off the diagonal; `sums` are the right sides and the diagonal."""
    for i in range(len(values)):
        sums[i, 3] += on_value[i]
        for c in range(3):
            sums[i, c] += on_value[i] * values[i, c]
        for k in range(starts[i], starts[i + 1]):
            weight = min(on_slope[i], on_slope[ends[k]])
            links[k] += weight
            sums[i, 3] += weight
            for c in range(3):
                sums[i, c] += weight * (values[i, c] - values[ends[k], c])


@kernel(fastmath=True, error_model="numpy")
def _relax(starts: Array, ends: Array, links: Array, sums: Array, x: Array) -> Array:
    """Successive over-relaxation. Values are tied only over a short range, so it needs few sweeps."""
    for _ in range(_MOST_SWEEPS):
        largest = np.float32(0)
        for i in range(len(x)):
            red, green, blue = sums[i, 0], sums[i, 1], sums[i, 2]
            for k in range(starts[i], starts[i + 1]):
                j, weight = ends[k], links[k]
                red, green, blue = red + weight * x[j, 0], green + weight * x[j, 1], blue + weight * x[j, 2]
            for c, total in enumerate((red, green, blue)):
                step = total / sums[i, 3] - x[i, c]
                x[i, c] += np.float32(_OVER_RELAXATION) * step
                largest = max(largest, abs(step))
        if largest < _TOLERANCE:
            break
    return x
