from itertools import pairwise

import numpy as np
import pytest

from symgui.solver.levenberg_marquardt import Stop, minimise
from symgui.solver.normal_equations import Group, NormalEquations


class Rosenbrock:
    def __init__(self, lowest=(-np.inf, -np.inf), highest=(np.inf, np.inf), rebinds=False):
        self.lower_bounds, self.upper_bounds, self.rebinds = np.array(lowest), np.array(highest), rebinds

    def residuals(self, x):
        return np.array([10 * (x[1] - x[0] ** 2), 1 - x[0]])

    def update_correspondences(self, x):
        return self.rebinds

    def costs(self, x):
        return {"valley": float(np.sum(self.residuals(x) ** 2))}

    def linearise(self, x):
        jacobian = np.array([[-20 * x[0], 10], [-1, 0]])
        return NormalEquations(
            self.costs(x), [Group(np.arange(2), jacobian.T @ jacobian, jacobian.T @ self.residuals(x))]
        )

    def gradients(self, x):
        return [self.linearise(x).gradient]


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


@pytest.mark.parametrize(("own", "shared"), [((3, 3, 3), 4), ((0, 0), 4), ((2, 5), 0), ((6,), 1)])
def test_eliminating_each_group_gives_the_dense_step(own, shared):
    rng, size = np.random.default_rng(0), sum(own) + shared
    hessian, gradient, groups = np.zeros((size, size)), np.zeros(size), []
    for end, count in zip(np.cumsum(own), own, strict=True):
        columns = np.r_[end - count : end, size - shared : size]
        jacobian = rng.normal(size=(20, len(columns))) * rng.uniform(0.01, 100, len(columns))
        groups.append(Group(columns, jacobian.T @ jacobian, jacobian.T @ rng.normal(size=20)))
        hessian[np.ix_(columns, columns)] += groups[-1].hessian
        gradient[columns] += groups[-1].gradient
    equations, free = NormalEquations({}, groups, shared), np.arange(size) % 3 != 1
    given = rng.normal(size=size) * ~free
    step = equations.damped_step(0.1, ~free, given)
    damped = (hessian + 0.1 * np.diag(np.diag(hessian)))[np.ix_(free, free)]
    assert step[free] == pytest.approx(-np.linalg.solve(damped, (gradient + hessian @ given)[free]))
    assert step[~free] == pytest.approx(given[~free])
    assert equations.expected_gain(step) == pytest.approx(-2 * gradient @ step - step @ hessian @ step)


class Bowl:
    """A quadratic cost whose J'J is given as `hessian`, which need not be its curvature."""

    def __init__(self, curvature, hessian, target, lowest=-np.inf):
        self.curvature, self.hessian, self.target, self.rebinds = curvature, hessian, target, 0
        self.lower_bounds, self.upper_bounds = np.full(len(target), lowest), np.full(len(target), np.inf)

    def update_correspondences(self, x):
        self.rebinds += 1
        return True

    def costs(self, x):
        return {"bowl": 1000 + (x - self.target) @ self.curvature @ (x - self.target)}

    def gradients(self, x):
        return [self.curvature @ (x - self.target)]

    def linearise(self, x):
        return NormalEquations(self.costs(x), [Group(np.arange(len(x)), self.hessian, *self.gradients(x))])


def test_an_overstated_curvature_is_learnt_and_small_gains_need_no_rebind():
    bowl = Bowl(np.eye(3), np.diag([30.0, 10, 1]), np.ones(3))
    solution = minimise(bowl, np.zeros(3), iterations=15, tolerance=1e-10)
    assert solution.x == pytest.approx(bowl.target, abs=1e-3)  # Plain steps would leave 0.6 to go.
    assert (solution.stop, bowl.rebinds) == (Stop.CONVERGED, 1)


def test_rebinds_that_move_the_minimum_to_and_fro_come_to_an_end():
    class Restless(Bowl):
        def update_correspondences(self, x):
            self.target = -self.target
            return super().update_correspondences(x)

    bowl = Restless(np.eye(2), np.eye(2), np.full(2, 20.0))
    solution = minimise(bowl, np.zeros(2), iterations=50, tolerance=1e-8, rebind_every=3)
    assert (solution.stop, bowl.rebinds) == (Stop.CONVERGED, 2)
    assert solution.x == pytest.approx(bowl.target, abs=1e-2)


def test_a_learnt_step_that_overshoots_is_shortened_without_a_new_jacobian():
    class Vee(Bowl):
        jacobians = 0

        def costs(self, x):
            return {"vee": 1000 + 2 * np.hypot(1, x[0])}

        def gradients(self, x):
            return [x / np.hypot(1, x)]

        def linearise(self, x):
            self.jacobians += 1
            return super().linearise(x)

    vee, steps = Vee(None, np.eye(1), np.zeros(1)), []
    solution = minimise(vee, np.array([2.0]), iterations=20, tolerance=1e-10, on_step=steps.append)
    assert not all(step.accepted for step in steps[:4])
    assert (solution.x[0], vee.jacobians) == (pytest.approx(0, abs=1e-3), 1)


def test_one_step_allows_for_an_unknown_that_meets_its_bound():
    curvature = np.array([[1, 0.9], [0.9, 1]])
    bowl = Bowl(curvature, curvature, np.array([-1.0, 3]), lowest=0)
    assert minimise(bowl, np.ones(2), iterations=1, tolerance=0).x == pytest.approx([0, 2.1], abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_secant_updates_keep_the_matrix_positive_definite(seed):
    rng = np.random.default_rng(seed)
    equations = NormalEquations({}, [Group(np.arange(4), np.eye(4), np.zeros(4))])
    for step, gradient in rng.normal(size=(6, 2, 4)):
        equations = equations.after(step, {}, [gradient])
        assert np.linalg.eigvalsh(equations.groups[0].hessian).min() > 0


class Uphill(Rosenbrock):
    def linearise(self, x):
        (right,) = super().linearise(x).groups
        return NormalEquations(self.costs(x), [Group(right.columns, right.hessian, -right.gradient)])


@pytest.mark.parametrize(("iterations", "tolerance"), [(2, 1e-3), (50, 1e-2), (50, 0)])
def test_a_wrong_jacobian_is_never_taken_for_convergence(iterations, tolerance):
    solution = minimise(Uphill(), START, iterations=iterations, tolerance=tolerance)
    assert (solution.stop, solution.x is START) == (Stop.NO_STEP, True)
    assert minimise(Rosenbrock(), np.ones(2), iterations=5, tolerance=tolerance).stop is Stop.AT_MINIMUM
