"""Levenberg-Marquardt with bounds, for costs whose correspondences are renewed between steps.

A photo has detail that the model lacks, so J'J overstates the curvature, and plain steps creep. Once they
gain little, J'J is therefore corrected by secant updates, as in Fletcher and Xu's hybrid method (1987).
"""

from collections.abc import Callable, Sequence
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

    def gradients(self, x: Array) -> Sequence[Array]:
        """Each group's J'r, as `linearise` would give it."""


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
_LONG_STEP, _STALE = 0.02, 0.05
"""Gains, as shares of the cost: of a step that calls for a new J'J, and of steps that call for a rebind."""
_BOUND_PASSES = 3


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
    """Lower the cost from `x`, until a step gains less than `tolerance` of it.

    Correspondences are renewed (a rebind) once they are stale, but at most every `rebind_every` accepted
    steps while those still gain. Near the minimum they therefore stay, and the cost is one smooth function.
    It has not converged if a step was small only because larger ones, which promised more, were rejected.
    """
    rebinds = objective.update_correspondences(x)
    equations = objective.linearise(x)
    cost, damping = sum(equations.costs.values()), _FIRST_DAMPING
    if not equations.is_finite:
        return Solution(x, 0.0, 0, Stop.NOT_FINITE)
    on_step(Step(0, x, equations.costs, damping, accepted=True, rebound=False))
    if not equations.diagonal[objective.lower_bounds < objective.upper_bounds].any():
        return Solution(x, cost, 0, Stop.NOTHING_TO_DO)
    bound_cost, steps_since_rebind = cost, 0
    moved = refuted = rebound = secant = False
    shorter = None

    for number in range(1, iterations + 1):
        if should_stop():
            return Solution(x, cost, number - 1, Stop.REQUESTED)
        trial = _trial(objective, equations, x, damping) if shorter is None else shorter
        retried, shorter = shorter is not None, None
        step, trial_costs = trial - x, objective.costs(trial)
        gain, expected = cost - sum(trial_costs.values()), equations.expected_gain(step)
        shown = trial_costs if np.isfinite(gain) else equations.costs
        on_step(Step(number, trial if gain > 0 else x, shown, damping, gain > 0, rebound))

        if gain > 0:
            x, cost, moved, steps_since_rebind = trial, cost - gain, True, steps_since_rebind + 1
            damping = max(damping * _damping_factor(gain / max(expected, gain)), _DAMPING_RANGE[0])
            at_rest = max(gain, expected) < tolerance * cost
        else:
            at_rest = 0 <= expected <= tolerance * cost or damping * 10 > _DAMPING_RANGE[1]
            if not at_rest:
                if secant and not retried and np.isfinite(gain):
                    # A new J'J would forget the curvature that has been learnt.
                    shorter = x + _shortened(step, -equations.gradient @ step, gain)
                else:
                    equations = objective.linearise(x) if secant else equations
                    damping, refuted, secant = max(damping * 10, _FIRST_DAMPING), not secant, False
                rebound = False
                continue

        stale = rebinds and bound_cost - cost > _STALE * cost
        rebound = stale and (at_rest or steps_since_rebind >= rebind_every)
        if at_rest and not rebound:
            return Solution(x, cost, number, _why_at_rest(moved, refuted))
        refuted, secant = False, not rebound and gain < _LONG_STEP * cost
        if number == iterations:
            break
        if rebound:
            objective.update_correspondences(x)
        before = cost
        equations = (
            equations.after(step, trial_costs, objective.gradients(x)) if secant else objective.linearise(x)
        )
        if not equations.is_finite:
            return Solution(x, cost, number, Stop.NOT_FINITE)
        cost = sum(equations.costs.values())
        if rebound:
            # Winning back what a rebind has added is no progress, or rebinds could go round for ever.
            bound_cost, steps_since_rebind, damping = min(cost, before), 0, min(damping, _FIRST_DAMPING)
    return Solution(x, cost, iterations, Stop.NO_STEP if refuted and not moved else Stop.ITERATIONS)


def _shortened(step: Array, slope: float, gain: float) -> Array:
    """To near the bottom of the parabola that starts down at twice `slope`, and ends at `gain`."""
    return step * np.clip(slope / (2 * slope - gain), 0.1, 0.5)


def _why_at_rest(moved: bool, refuted: bool) -> Stop:
    """`refuted`: from the last point, a step that promised more than the tolerance was rejected."""
    if moved:
        return Stop.STUCK if refuted else Stop.CONVERGED
    return Stop.NO_STEP if refuted else Stop.AT_MINIMUM


def _damping_factor(gain_ratio: float) -> float:
    """Nielsen's rule. The gain ratio is the real gain divided by the quadratic model's."""
    return max(1 / 5, 1 - (2 * gain_ratio - 1) ** 3)


def _trial(objective: Objective, equations: NormalEquations, x: Array, damping: float) -> Array:
    """An active-set step. An unknown stays on a bound that the gradient presses it against.

    One that the step carries past a bound is held there and the rest are solved again. Only clipping it would
    leave the others making up for a move that does not happen.
    """
    lower, upper, gradient = objective.lower_bounds, objective.upper_bounds, equations.gradient
    fixed, trial = ((x <= lower) & (gradient >= 0)) | ((x >= upper) & (gradient <= 0)), x
    for _ in range(_BOUND_PASSES):
        # Rounding in the Jacobian products can leave a lightly damped system short of positive definite.
        while (step := equations.damped_step(damping, fixed, trial - x)) is None:
            damping *= 10
        aimed = np.where(fixed, trial, x + step)
        trial = np.clip(aimed, lower, upper)
        if not (past := trial != aimed).any():
            break
        fixed |= past
    return trial
