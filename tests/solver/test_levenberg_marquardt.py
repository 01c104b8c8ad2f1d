from itertools import pairwise

import numpy as np
import pytest

from symgui.solver.levenberg_marquardt import NormalEquations, Stop, minimise


class Rosenbrock:
    def __init__(self, lowest=(-np.inf, -np.inf), highest=(np.inf, np.inf), rebinds=False):
        self.lowest, self.highest, self.rebinds = np.array(lowest), np.array(highest), rebinds

    def residuals(self, x):
        return np.array([10 * (x[1] - x[0] ** 2), 1 - x[0]])

    def rebind(self, x):
        return self.rebinds

    def costs(self, x):
        return {"valley": float(np.sum(self.residuals(x) ** 2))}

    def linearise(self, x):
        jacobian = np.array([[-20 * x[0], 10], [-1, 0]])
        return NormalEquations(self.costs(x), jacobian.T @ jacobian, jacobian.T @ self.residuals(x))


START = np.array([-1.2, 1.0])


def test_finds_the_minimum_and_never_accepts_a_worse_step():
    steps = []
    solution = minimise(Rosenbrock(), START, iterations=100, tolerance=1e-9, on_step=steps.append)
    assert solution.x == pytest.approx([1, 1], abs=1e-4)
    assert [step.number for step in steps] == list(range(solution.iterations + 1))
    assert any(not step.accepted for step in steps)
    accepted = [step.costs["valley"] for step in steps if step.accepted]
    assert accepted == sorted(accepted, reverse=True)
    assert all(now.x is before.x for before, now in pairwise(steps) if not now.accepted)


def test_stops_on_a_bound():
    solution = minimise(Rosenbrock(highest=(0.5, np.inf)), START, iterations=100, tolerance=1e-12)
    assert solution.x == pytest.approx([0.5, 0.25], abs=1e-5)


def test_equal_bounds_hold_a_value():
    solution = minimise(Rosenbrock((-1.2, -np.inf), (-1.2, np.inf)), START, iterations=50, tolerance=1e-9)
    assert solution.x == pytest.approx([-1.2, 1.44])
    assert solution.stop is Stop.CONVERGED


def test_a_request_to_stop_keeps_the_state_reached():
    steps = []
    solution = minimise(
        Rosenbrock(),
        START,
        iterations=50,
        tolerance=0,
        on_step=steps.append,
        should_stop=lambda: len(steps) > 5,
    )
    assert (solution.stop, solution.iterations) == (Stop.REQUESTED, 5)
    assert solution.x is steps[-1].x


def test_rebinds_are_marked_at_the_interval():
    steps = []
    minimise(
        Rosenbrock(rebinds=True), START, iterations=12, tolerance=0, rebind_every=3, on_step=steps.append
    )
    first = next(i for i, step in enumerate(steps) if step.rebound)
    assert sum(step.accepted for step in steps[1:first]) == 3


def test_says_why_it_cannot_go_on():
    assert minimise(Rosenbrock(), np.array([np.nan, 0]), iterations=5, tolerance=0).stop is Stop.NOT_FINITE
    assert minimise(Rosenbrock(START, START), START, iterations=5, tolerance=0).stop is Stop.NOTHING_TO_DO
