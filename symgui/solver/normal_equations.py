"""The normal equations of several groups of residuals that meet only in a few shared unknowns.

Their matrix is an arrowhead. Eliminating each group's own unknowns (the Schur complement, as in bundle
adjustment) makes the cost of a step linear in the number of groups.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dsyrk, dtrsm
from scipy.linalg.lapack import dposv, dpotrf

from symgui.arrays import Array

Costs = dict[Hashable, float]
"""The parts of a sum of squares, under any keys."""
_LEAST_CURVATURE = 0.2
"""One secant update leaves at least this share of the curvature along its step."""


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
        """No entry of J'J is larger than the largest on its diagonal."""
        return bool(np.isfinite(sum(self.costs.values()) + self.diagonal.sum() + self.gradient.sum()))

    def expected_gain(self, step: Array) -> float:
        """By how much the quadratic model says that `step` lowers the cost."""
        return -sum(step[at] @ (2 * gradient + hessian @ step[at]) for at, hessian, gradient in self.groups)

    def after(self, step: Array, costs: Costs, gradients: Sequence[Array]) -> "NormalEquations":
        """The equations at the end of `step`, from only the groups' gradients there.

        Each group's matrix gets its own BFGS update, which keeps the arrowhead (Griewank and Toint 1982).
        """
        groups = [
            Group(at, _secant_update(hessian, step[at], gradient - before), gradient)
            for (at, hessian, before), gradient in zip(self.groups, gradients, strict=True)
        ]
        return NormalEquations(costs, groups, self._shared)

    def damped_step(self, damping: float, fixed: Array, given: Array) -> Array | None:
        """Marquardt's step, which is `given` where `fixed`. None if the matrix is not positive definite."""
        free, given = ~fixed & (self.diagonal > 0), given * fixed
        step = -self.gradient
        for columns, hessian, _ in self.groups if given.any() else ():
            step[columns] -= hessian @ given[columns]
        step *= free
        # Damping in proportion to the diagonal is independent of each unknown's unit.
        diagonal, first_shared = np.where(free, (1 + damping) * self.diagonal, 1), len(step) - self._shared
        shared, reduced, eliminated = step[first_shared:], np.zeros((self._shared,) * 2), []
        for columns, hessian, _ in self.groups:
            count = len(columns) - self._shared
            reduced += hessian[count:, count:]
            if count:
                mine = columns[:count]
                rows = hessian[:count] * free[mine, None] * free[columns]
                np.fill_diagonal(rows, diagonal[mine])
                factor, failed = dpotrf(rows[:, :count])
                if failed:
                    return None
                sides = dtrsm(1, factor, np.column_stack([rows[:, count:], step[mine]]), trans_a=True)
                eliminated.append((mine, factor, sides[:, :-1], sides[:, -1]))
        if self._shared:
            reduced[~free[first_shared:]] = reduced[:, ~free[first_shared:]] = 0
            np.fill_diagonal(reduced, diagonal[first_shared:])
            for _, _, coupling, own in eliminated:
                reduced = dsyrk(-1, coupling, 1, reduced.T, trans=True, lower=True, overwrite_c=True).T
                shared -= own @ coupling
            _, shared[:], failed = dposv(reduced.T, shared, lower=True, overwrite_a=True)
            if failed:
                return None
        for columns, factor, coupling, own in eliminated:
            step[columns] = dtrsm(1, factor, (own - coupling @ shared)[:, None])[:, 0]
        return step + given


def _secant_update(hessian: Array, step: Array, change: Array) -> Array:
    """BFGS, for a `change` of the gradient. Powell's damping keeps the matrix positive definite."""
    promised = hessian @ step
    curvature, measured = step @ promised, step @ change
    if not curvature > 0:
        return hessian
    if measured < _LEAST_CURVATURE * curvature:
        change = promised + (change - promised) * (1 - _LEAST_CURVATURE) * curvature / (curvature - measured)
    vectors = np.array([change, promised])
    updated = (vectors.T / (step @ change, -curvature)) @ vectors
    updated += hessian
    return updated
