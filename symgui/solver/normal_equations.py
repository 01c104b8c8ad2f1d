"""The normal equations of several groups of residuals that meet only in a few shared unknowns.

Their matrix is an arrowhead. Eliminating each group's own unknowns (the Schur complement, as in bundle
adjustment) makes the cost of a step linear in the number of groups.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dtrsm
from scipy.linalg.lapack import dposv, dpotrf

from symgui.arrays import Array

Costs = dict[Hashable, float]
"""The parts of a sum of squares, under any keys."""


class Group(NamedTuple):
    """For residuals r with Jacobian J: J'J and J'r over the unknowns `columns`, the shared ones last."""

    columns: Array
    hessian: Array
    gradient: Array


class NormalEquations:
    """The last `shared` of all the unknowns belong to every group."""

    def __init__(self, costs: Costs, groups: Sequence[Group], shared: int = 0) -> None:
        self.costs, self.groups, self._shared = costs, groups, shared
        columns = np.concatenate([group.columns for group in groups])
        self.gradient = np.bincount(columns, np.concatenate([group.gradient for group in groups]))
        self.diagonal = np.bincount(columns, np.concatenate([np.diag(group.hessian) for group in groups]))

    @property
    def is_finite(self) -> bool:
        hessians = (group.hessian for group in self.groups)
        return all(np.isfinite(part).all() for part in (sum(self.costs.values()), *hessians))

    def expected_gain(self, step: Array) -> float:
        """By how much the quadratic model says that `step` lowers the cost."""
        return -sum(step[at] @ (2 * gradient + hessian @ step[at]) for at, hessian, gradient in self.groups)

    def damped_step(self, damping: float, fixed: Array) -> Array | None:
        """Marquardt's step, which is zero where `fixed`. None if the matrix is not positive definite."""
        # Scaling to a unit diagonal makes the damping independent of each unknown's unit.
        scales = np.where(fixed | (self.diagonal <= 0), 0, 1 / np.sqrt(np.maximum(self.diagonal, 1e-30)))
        step = -scales * self.gradient
        shared = step[len(step) - self._shared :]
        reduced, eliminated = np.eye(self._shared) * (1 + damping), []
        for columns, hessian, _ in self.groups:
            count = len(columns) - self._shared
            system = hessian * scales[columns] * scales[columns, None]
            np.fill_diagonal(system, (np.arange(len(columns)) < count) * (1 + damping))
            reduced += system[count:, count:]
            if count:
                factor, failed = dpotrf(system[:count, :count])
                if failed:
                    return None
                sides = np.column_stack([system[:count, count:], step[columns[:count]]])
                sides = dtrsm(1, factor, sides, trans_a=True)
                coupling, own = sides[:, :-1], sides[:, -1]
                reduced -= coupling.T @ coupling
                shared -= own @ coupling
                eliminated.append((columns[:count], factor, coupling, own))
        if self._shared:
            _, shared[:], failed = dposv(reduced.T, shared, overwrite_a=True)
            if failed:
                return None
        for columns, factor, coupling, own in eliminated:
            step[columns] = dtrsm(1, factor, (own - coupling @ shared)[:, None])[:, 0]
        return scales * step
