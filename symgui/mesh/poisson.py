"""The screened Poisson equation on a mesh, as in gradient-domain compositing (Bhat et al. 2010)."""

import numpy as np
from scipy import sparse

from symgui.arrays import Array
from symgui.runtime.kernels import kernel

_OVER_RELAXATION, _TOLERANCE, _MOST_SWEEPS = 1.8, 1e-3, 300


def solve_poisson(neighbours: sparse.csr_array, guides: Array, on_slopes: Array, on_values: Array) -> Array:
    """(V, 3) with the least squared misses of all `guides` (n, V, 3), searched for from the first one.

    `on_values` (n, V) weigh the guides' values, and `on_slopes` their differences along the edges of the
    symmetric `neighbours` (V, V). An edge weighs as its lighter end does. Every value needs some weight.
    """
    terms = [np.ascontiguousarray(each, np.float32) for each in (guides, on_slopes, on_values)]
    starts, ends = neighbours.indptr.astype(np.uint32), neighbours.indices.astype(np.uint32)
    x, links, diagonal = terms[0][0].copy(), np.zeros(len(ends), np.float32), terms[2].sum(axis=0)
    _solve(starts, ends, *terms, links, diagonal, np.zeros_like(x), x)
    return x


@kernel(
    "u4[::1], u4[::1], f4[:, :, ::1], f4[:, ::1], f4[:, ::1], f4[::1], f4[::1], f4[:, ::1], f4[:, ::1]",
    fastmath=True,
    error_model="numpy",
)
def _solve(
    starts: Array, ends: Array, guides: Array, on_slopes: Array, on_values: Array,
    links: Array, diagonal: Array, right: Array, x: Array,
) -> None:  # fmt: skip
    """Successive over-relaxation of the normal equations. Values are tied only closely, so it is quick."""
    for n in range(len(guides)):
        for i in range(len(x)):
            for c in range(3):
                right[i, c] += on_values[n, i] * guides[n, i, c]
            for k in range(starts[i], starts[i + 1]):
                weight = min(on_slopes[n, i], on_slopes[n, ends[k]])
                links[k] += weight
                diagonal[i] += weight
                for c in range(3):
                    right[i, c] += weight * (guides[n, i, c] - guides[n, ends[k], c])
    for _ in range(_MOST_SWEEPS):
        largest = np.float32(0)
        for i in range(len(x)):
            red, green, blue = right[i, 0], right[i, 1], right[i, 2]
            for k in range(starts[i], starts[i + 1]):
                j, weight = ends[k], links[k]
                red, green, blue = red + weight * x[j, 0], green + weight * x[j, 1], blue + weight * x[j, 2]
            for c, total in enumerate((red, green, blue)):
                step = total / diagonal[i] - x[i, c]
                x[i, c] += np.float32(_OVER_RELAXATION) * step
                largest = max(largest, abs(step))
        if largest < _TOLERANCE:
            break
