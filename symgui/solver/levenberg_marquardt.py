"""Levenberg-Marquardt with bounds, for costs whose matches are renewed between steps."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

import numpy as np
from scipy.linalg.lapack import dposv

from symgui.arrays import Array

Costs = dict[str, float]


@dataclass(frozen=True, eq=False)
class NormalEquations:
    """For residuals r with Jacobian J: each part of r'r, then J'J and J'r."""

    costs: Costs
    hessian: Array
    gradient: Array


class Objective(Protocol):
    """A sum of squares. Between calls of `rebind` it must be one smooth function."""

    lowest: Array
    highest: Array
    """Bounds on each unknown. Equal bounds hold it still."""

    def rebind(self, x: Array) -> bool:
        """Renew whatever is held fixed while steps are judged. Returns whether there was any such thing."""

    def costs(self, x: Array) -> Costs: ...

    def linearise(self, x: Array) -> NormalEquations: ...


class Stop(StrEnum):
    CONVERGED = "converged: a step gained less than the tolerance"
    ITERATIONS = "reached the iteration limit"
    STUCK = "no step lowers the cost any further"
    REQUESTED = "stopped on request"
    NOTHING_TO_DO = "nothing to fit: no active term depends on a free parameter"
    NOT_FINITE = "cannot go on: the cost is not a finite number"


@dataclass(frozen=True, eq=False)
class Step:
    """One iteration, or the start (number 0). A rejected step has the trial's costs and the old `x`."""

    number: int
    x: Array
    costs: Costs
    damping: float
    accepted: bool
    rebound: bool


@dataclass(frozen=True, eq=False)
class Solution:
    x: Array
    cost: float
    iterations: int
    stop: Stop


_FIRST_DAMPING = 1e-3
_DAMPING_RANGE = (1e-6, 1e4)


def minimise(
    objective: Objective,
    x: Array,
    *,
    iterations: int,
    tolerance: float,
    rebind_every: int = 1,
    on_step: Callable[[Step], None] = lambda step: None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Solution:
    """Lower the cost from `x`, rebinding after every `rebind_every` accepted steps.

    It has converged when a step taken straight after a rebind gains less than `tolerance` of the cost.
    """
    rebinds = objective.rebind(x)
    equations: NormalEquations | None = objective.linearise(x)
    assert equations is not None
    cost, damping = sum(equations.costs.values()), _FIRST_DAMPING
    if not _is_finite(equations):
        return Solution(x, 0.0, 0, Stop.NOT_FINITE)
    on_step(Step(0, x, equations.costs, damping, accepted=True, rebound=False))
    steps_since_rebind, stalled = 0, False

    for done in range(iterations):
        if should_stop():
            return Solution(x, cost, done, Stop.REQUESTED)
        rebound = False
        if equations is None:
            if stalled or steps_since_rebind >= rebind_every:
                rebound, steps_since_rebind = objective.rebind(x), 0
            equations = objective.linearise(x)
            if not _is_finite(equations):
                return Solution(x, cost, done, Stop.NOT_FINITE)
            cost = sum(equations.costs.values())
        if not np.diag(equations.hessian)[objective.lowest < objective.highest].any():
            return Solution(x, cost, done, Stop.NOTHING_TO_DO)

        trial = _damped_step(objective, equations, x, damping)
        trial_costs = objective.costs(trial)
        gain = cost - sum(trial_costs.values())
        shown = trial_costs if np.isfinite(gain) else equations.costs
        on_step(Step(done + 1, trial if gain > 0 else x, shown, damping, gain > 0, rebound))

        move = trial - x
        expected = -move @ (2 * equations.gradient + equations.hessian @ move)
        fresh = steps_since_rebind == 0 or not rebinds
        if gain > 0:
            stalled = gain < tolerance * cost
            x, cost, equations = trial, cost - gain, None
            steps_since_rebind += 1
            damping = max(damping * _damping_factor(gain / max(expected, gain)), _DAMPING_RANGE[0])
            if stalled and fresh:
                return Solution(x, cost, done + 1, Stop.CONVERGED)
        elif 0 <= expected <= tolerance * cost:
            return Solution(x, cost, done + 1, Stop.CONVERGED)
        elif (damping := damping * 10) > _DAMPING_RANGE[1]:
            return Solution(x, cost, done + 1, Stop.STUCK)
    return Solution(x, cost, iterations, Stop.ITERATIONS)


def _damping_factor(share_of_expected_gain: float) -> float:
    """Nielsen's rule: trust the quadratic more, the better it foretold the last step."""
    return max(1 / 5, 1 - (2 * share_of_expected_gain - 1) ** 3)


def _is_finite(equations: NormalEquations) -> bool:
    return bool(np.isfinite(sum(equations.costs.values())) and np.isfinite(equations.hessian).all())


def _damped_step(objective: Objective, equations: NormalEquations, x: Array, damping: float) -> Array:
    curvature, gradient = np.diag(equations.hessian), equations.gradient
    pinned = ((x <= objective.lowest) & (gradient >= 0)) | ((x >= objective.highest) & (gradient <= 0))
    # Scaling to a unit diagonal makes the damping independent of each unknown's unit.
    scales = np.where(pinned | (curvature <= 0), 0, 1 / np.sqrt(np.maximum(curvature, 1e-30)))
    system = equations.hessian * scales * scales[:, None]
    np.fill_diagonal(system, 1 + damping)
    _, step, failed = dposv(system.T, scales * gradient, overwrite_a=True)
    if failed:
        # Rounding in the Jacobian products can leave a lightly damped system short of positive definite.
        return _damped_step(objective, equations, x, damping * 10)
    return np.clip(x - scales * step, objective.lowest, objective.highest)
