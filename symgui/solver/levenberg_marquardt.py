"""Levenberg-Marquardt with bounds, for costs whose correspondences are renewed between steps."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

import numpy as np

from symgui.arrays import Array
from symgui.solver.normal_equations import Costs, NormalEquations


class Objective(Protocol):
    """A sum of squares. Between calls of `update_correspondences` it must be one smooth function."""

    lower_bounds: Array
    upper_bounds: Array
    """Equal bounds fix an unknown."""

    def update_correspondences(self, x: Array) -> bool:
        """Renew whatever is held fixed while steps are judged. Returns whether there was any such thing."""

    def costs(self, x: Array) -> Costs: ...

    def linearise(self, x: Array) -> NormalEquations: ...


class Stop(StrEnum):
    CONVERGED = "converged: a step gained less than the tolerance"
    ITERATIONS = "reached the iteration limit"
    STUCK = "stalled: the cost does not fall as far as the Jacobians promise"
    AT_MINIMUM = "accepted no step: it began within the tolerance of its minimum"
    NO_STEP = "accepted no step: the cost rose where it should have fallen, so a Jacobian may be wrong"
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
    """Lower the cost from `x`, updating the correspondences (a rebind) every `rebind_every` accepted steps.

    It has converged when a step taken straight after a rebind gains less than `tolerance` of the cost.
    It has not if that step was small only because larger ones, which promised more, were rejected.
    """
    rebinds = objective.update_correspondences(x)
    equations: NormalEquations | None = objective.linearise(x)
    assert equations is not None
    cost, damping = sum(equations.costs.values()), _FIRST_DAMPING
    if not equations.is_finite:
        return Solution(x, 0.0, 0, Stop.NOT_FINITE)
    on_step(Step(0, x, equations.costs, damping, accepted=True, rebound=False))
    steps_since_rebind, stalled, moved, refuted = 0, False, False, False

    for done in range(iterations):
        if should_stop():
            return Solution(x, cost, done, Stop.REQUESTED)
        rebound = False
        if equations is None:
            refuted = False
            if stalled or steps_since_rebind >= rebind_every:
                rebound, steps_since_rebind = objective.update_correspondences(x), 0
            equations = objective.linearise(x)
            if not equations.is_finite:
                return Solution(x, cost, done, Stop.NOT_FINITE)
            cost = sum(equations.costs.values())
        if not equations.diagonal[objective.lower_bounds < objective.upper_bounds].any():
            return Solution(x, cost, done, Stop.NOTHING_TO_DO)

        trial = _trial(objective, equations, x, damping)
        trial_costs = objective.costs(trial)
        gain = cost - sum(trial_costs.values())
        shown = trial_costs if np.isfinite(gain) else equations.costs
        on_step(Step(done + 1, trial if gain > 0 else x, shown, damping, gain > 0, rebound))

        expected = equations.expected_gain(trial - x)
        fresh = steps_since_rebind == 0 or not rebinds
        if gain > 0:
            stalled = gain < tolerance * cost
            x, cost, equations = trial, cost - gain, None
            steps_since_rebind, moved = steps_since_rebind + 1, True
            damping = max(damping * _damping_factor(gain / max(expected, gain)), _DAMPING_RANGE[0])
            if stalled and fresh:
                return Solution(x, cost, done + 1, _why_at_rest(moved, refuted))
        elif 0 <= expected <= tolerance * cost:
            return Solution(x, cost, done + 1, _why_at_rest(moved, refuted))
        else:
            damping, refuted = damping * 10, True
            if damping > _DAMPING_RANGE[1]:
                return Solution(x, cost, done + 1, _why_at_rest(moved, refuted))
    return Solution(x, cost, iterations, Stop.NO_STEP if refuted and not moved else Stop.ITERATIONS)


def _why_at_rest(moved: bool, refuted: bool) -> Stop:
    """`refuted`: from the last point, a step that promised more than the tolerance was rejected."""
    if moved:
        return Stop.STUCK if refuted else Stop.CONVERGED
    return Stop.NO_STEP if refuted else Stop.AT_MINIMUM


def _damping_factor(gain_ratio: float) -> float:
    """Nielsen's rule. The gain ratio is the real gain divided by the quadratic model's."""
    return max(1 / 5, 1 - (2 * gain_ratio - 1) ** 3)


def _trial(objective: Objective, equations: NormalEquations, x: Array, damping: float) -> Array:
    """Projected LM: an unknown that the gradient presses against its bound is fixed there."""
    lower, upper, gradient = objective.lower_bounds, objective.upper_bounds, equations.gradient
    fixed = ((x <= lower) & (gradient >= 0)) | ((x >= upper) & (gradient <= 0))
    # Rounding in the Jacobian products can leave a lightly damped system short of positive definite.
    while (step := equations.damped_step(damping, fixed)) is None:
        damping *= 10
    return np.clip(x + step, lower, upper)
