"""A linear model of per-vertex triples (Eq. 1)."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from symgui.arrays import Array
from symgui.runtime.kernels import kernel


@dataclass(frozen=True, eq=False)
class Pca:
    """`mean` (V, 3) and `basis` (V, 3, K), both float32 and C-ordered.

    Each component is scaled by its standard deviation, largest first. So coefficients count standard
    deviations, and the prior of Eq. 2 is their sum of squares.
    """

    mean: Array
    basis: Array

    @property
    def count(self) -> int:
        return self.basis.shape[2]

    def sample(self, coefficients: Array) -> Array:
        """(V, 3) values for (K,) coefficients. Like `mean`, they are shared and must not be changed."""
        if not np.any(coefficients):
            return self.mean
        key, known = np.asarray(coefficients, self.basis.dtype).tobytes(), _latest.get(self)
        if known is None or known[0] != key:
            known = _latest[self] = key, self.mean + combine(self.basis, coefficients)
        return known[1]

    def blended(self, values: Array, offsets: Array, weights: Array) -> Array:
        """(V, 3) `values`, moved by R sets of coefficients (R, K), each as far as `weights` (V, R) say."""
        if not len(used := np.flatnonzero(offsets.any(axis=1))):
            return values
        values = values.copy()
        _add_blend(self.basis, offsets.astype(np.float32), used, np.ascontiguousarray(weights), values)
        return values


_latest: WeakKeyDictionary[Pca, tuple[bytes, Array]] = WeakKeyDictionary()
"""A fit's stages, and all that reads the fit, ask for the same sample, and each reads the whole basis."""


@kernel("f4[:, :, ::1], f4[:, ::1], i8[::1], f4[:, ::1], f4[:, ::1]", fastmath=True)
def _add_blend(basis: Array, coefficients: Array, used: Array, weights: Array, values: Array) -> None:
    """Most vertices have only one set, so this does a third of a matrix product's work."""
    for vertex in range(len(basis)):
        for chosen in used:
            if weights[vertex, chosen] == 0:
                continue
            for axis in range(3):
                total = np.float32(0)
                for k in range(basis.shape[2]):
                    total += basis[vertex, axis, k] * coefficients[chosen, k]
                values[vertex, axis] += weights[vertex, chosen] * total


def combine(basis: Array, coefficients: Array) -> Array:
    """`basis` (n, 3, K) times `coefficients` (K,) or (K, m), as one matrix product."""
    flat = basis.reshape(basis.shape[0] * 3, basis.shape[2]) @ np.asarray(coefficients, dtype=basis.dtype)
    return flat.reshape(basis.shape[0], 3, *flat.shape[1:])
