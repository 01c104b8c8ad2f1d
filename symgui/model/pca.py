"""A linear model of per-vertex triples (Eq. 1)."""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array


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
        """(V, 3) values for (K,) coefficients."""
        return self.mean + combine(self.basis, coefficients)


def combine(basis: Array, coefficients: Array) -> Array:
    """`basis` (n, 3, K) times `coefficients` (K,) or (K, m), as one matrix product."""
    flat = basis.reshape(basis.shape[0] * 3, basis.shape[2]) @ np.asarray(coefficients, dtype=basis.dtype)
    return flat.reshape(basis.shape[0], 3, *flat.shape[1:])
