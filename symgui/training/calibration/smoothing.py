"""Blurring and filling per-vertex values along the surface."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import SuperLU, splu

from symgui.arrays import Array
from symgui.training.head.mesh import HeadMesh
from symgui.training.head.quads import neighbours


class Smoother:
    def __init__(self, mesh: HeadMesh) -> None:
        links = neighbours(mesh.triangles, len(mesh.parts)) / 2
        self._stiffness = sparse.diags_array(links.sum(axis=1)) - links
        self.areas = mesh.areas
        self._solvers: dict[float, SuperLU] = {}

    def blur(self, values: Array, reach: float) -> Array:
        """`values` (V, n), spread over about `reach` millimetres."""
        if reach not in self._solvers:
            system = sparse.diags_array(self.areas) + reach**2 * self._stiffness
            self._solvers[reach] = splu(system.tocsc(), "MMD_AT_PLUS_A", options={"SymmetricMode": True})
        return self._solvers[reach].solve(self.areas[:, None] * values)

    def average(self, values: Array, weights: Array, reach: float, otherwise: Array | float = 0.0) -> Array:
        """The local mean of `values` (V, n) under `weights` (V,), or `otherwise` far from any weight."""
        weights = weights / weights.max()
        sums = self.blur(np.column_stack([values * weights[:, None], weights]), reach)
        return (sums[:, :-1] + 0.01 * otherwise) / (sums[:, -1:] + 0.01)
