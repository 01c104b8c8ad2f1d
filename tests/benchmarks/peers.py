"""Our fit beside others' on the same work: python -m tests.benchmarks.peers [eos] [scipy] [floor]

Times are of one thread's processor. `eos` needs the `bench` extra.
"""

import sys
import time
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from msgspec import structs
from rich.console import Console
from rich.table import Table
from scipy.optimize import least_squares

import symgui
from symgui.analysis.shape_score import scan_error
from symgui.annotation.landmark_fit import fit_anchors
from symgui.fitting.pipeline import fit, stage_problem
from symgui.fitting.recipes import RECIPES
from symgui.fitting.request import FitRequest
from symgui.model.morphable import REGIONS
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core
from symgui.solver.levenberg_marquardt import minimise
from symgui.solver.normal_equations import Group, NormalEquations
from tests.benchmarks import known_heads
from tests.benchmarks.accuracy import detected
from tests.benchmarks.speed import held_out, request_for

EOS_LAMBDAS = (30.0, 100.0, 10.0)
"""Its default regularisation first."""
CONVERGED = 1e-3
"""A solver has converged once it is within this share of the lowest cost that a long run finds."""
MOST_EVALUATIONS = 40


def used(work, repeats=1):
    """The least seconds of `repeats`, and the value."""
    times = []
    for _ in range(repeats):
        started = time.thread_time()
        value = work()
        times.append(time.thread_time() - started)
    return min(times), value


def eos():
    """Each gets the same 68 points and the loaded Surrey model, and ends with the mesh's vertices."""
    surrey = symgui.load_model(known_heads.SURREY)
    default = RECIPES["default"]
    # Like eos, it has no map of cover. The default's fine tolerance serves the stages that follow.
    quick = structs.replace(
        default,
        options=structs.replace(default.options, visibility=False),
        stages=tuple(structs.replace(stage, tolerance=CONVERGED) for stage in default.stages),
    )

    def from_landmarks(photo, anchors):
        return Scene(surrey, fit_anchors(surrey, anchors, photo.size)).vertices

    def through(stage, photo, anchors, recipe=default):
        # A photo remembers its visibility map, so each run gets a new one.
        request = replace(FitRequest.of(surrey, replace(photo), anchors, recipe), last_stage=stage)
        return Scene(surrey, fit(request).parameters).vertices

    fitters = {"None: the mean face": lambda *_: surrey.shape.mean}
    fitters |= {
        f"eos, lambda {each:g}": partial(known_heads.eos_vertices, weight=each) for each in EOS_LAMBDAS
    }
    fitters |= {"Ours, from the landmarks": from_landmarks}
    fitters |= {"Ours, two stages, to 0.1% and with no map": partial(through, 1, recipe=quick)}
    fitters |= {"Ours, two stages": partial(through, 1), "Ours, five stages": partial(through, 4)}
    real = (known_heads.real_scan, known_heads.older_man, known_heads.phone_portrait)
    heads = {make.__name__: [make()] for make in real}
    heads["3 Surrey heads"] = [known_heads.surrey_head(seed) for seed in range(3)]
    cases = [
        (name, scan, photo, detected(photo))
        for name, each in heads.items()
        for scan, photos in each
        for photo in photos
    ]
    table = Table("Fit", "ms", *heads, "Mean", title=f"Millimetres from the truth, on {len(cases)} photos")
    seconds = {title: [] for title in fitters}
    errors = {title: {name: [] for name in heads} for title in fitters}
    # They take turns, since the machine's speed drifts.
    for (name, scan, photo, anchors), (title, fitter) in product(cases, fitters.items()):
        took, vertices = used(partial(fitter, photo, anchors), 2)
        seconds[title].append(took)
        errors[title][name].append(scan_error(scan, surrey, np.asarray(vertices)))
    for title in fitters:
        means = [np.mean(each) for each in errors[title].values()]
        figures = (f"{error:.2f}" for error in (*means, np.mean(means)))
        table.add_row(title, f"{1000 * np.median(seconds[title]):.1f}", *figures)
    return table


class _Converged(Exception):
    pass


class Dense:
    """A stage with its correspondences frozen, as the same float64 residuals and Jacobian for any solver.

    Copying the blocks into one matrix is no solver's work, so the clock leaves it out.
    """

    def __init__(self, problem):
        self.problem, (self._view,) = problem, problem.views
        self.lower_bounds, self.upper_bounds = problem.lower_bounds, problem.upper_bounds
        self.goal, self.evaluations, self._copying = 0.0, 0, 0.0

    def race(self, solve):
        """Seconds and evaluations until the goal. None if it is not reached."""
        self.evaluations, self._copying, started = 0, 0.0, time.thread_time()
        try:
            solve()
        except _Converged:
            return time.thread_time() - started - self._copying, self.evaluations
        return None

    def judged(self, cost):
        self.evaluations += 1
        if cost <= self.goal:
            raise _Converged
        return cost

    def _parts(self, x, with_jacobians):
        (parameters,) = self.problem.parameters(x.copy())
        terms = self._view.terms.items()
        return [
            (self._view.weights[name] ** 0.5, term.evaluate(parameters, with_jacobians))
            for name, term in terms
        ]

    def residuals(self, x):
        values = _values(self._parts(x, False))
        self.judged(values @ values)
        return values

    def jacobian(self, x):
        return self._both(x)[1]

    def _both(self, x):
        parts, space, started = self._parts(x, True), self._view.space, time.thread_time()
        values, row = _values(parts), 0
        matrix = np.zeros((len(values), space.size))
        for scale, part in parts:
            blocks = part.jacobians | {block: np.diag(each) for block, each in part.diagonals.items()}
            for block in blocks.keys() & space.columns.keys():
                derivatives = blocks[block][:, : space.free[block]]
                matrix[row : row + len(derivatives), space.columns[block]] = scale * derivatives
            row += len(part.values)
        self._copying += time.thread_time() - started
        return values, matrix

    def update_correspondences(self, x):
        return False

    def costs(self, x):
        return {"all": float(np.sum(self.residuals(x) ** 2))}

    def gradients(self, x):
        return [np.dot(*self._both(x))]

    def linearise(self, x):
        values, matrix = self._both(x)
        group = Group(np.arange(len(x)), matrix.T @ matrix, values @ matrix)
        return NormalEquations({"all": values @ values}, [group], len(x))


def _values(parts):
    return np.concatenate([scale * part.values.astype(float) for scale, part in parts])


def _races(request):
    start = fit(replace(request, last_stage=2)).parameters
    problem = stage_problem([request], [start], request.inputs.recipe.stages[3])
    problem.update_correspondences = lambda x: False
    dense, ours = Dense(problem), partial(minimise, x=problem.start, iterations=MOST_EVALUATIONS, tolerance=0)
    dense.goal = (1 + CONVERGED) * minimise(problem, problem.start, iterations=200, tolerance=1e-7).cost
    yield "Ours, float64", dense.race(partial(ours, dense))
    watch = {"on_step": lambda step: step.number and dense.judged(sum(step.costs.values()))}
    yield "Ours as shipped, float32 by blocks", dense.race(partial(ours, problem, **watch))
    for method, solver in product(("trf", "dogbox"), ("exact", "lsmr")):
        solve = partial(
            least_squares, dense.residuals, problem.start, dense.jacobian,
            (dense.lower_bounds, dense.upper_bounds), method, ftol=1e-12, xtol=1e-12, gtol=1e-12,
            x_scale="jac", tr_solver=solver, max_nfev=MOST_EVALUATIONS,
        )  # fmt: skip
        yield f"scipy, {method}, {solver}", dense.race(solve)


def scipy():
    races = [dict(_races(request_for(path))) for path in held_out(5)]
    title = f"Stage 4 to within {CONVERGED:.1%} of its lowest cost: medians where it got there"
    table = Table("Solver", "Seconds", "Evaluations", "Times ours", "Misses", title=title)
    for name in races[0]:
        ended = [race for race in races if race[name]]
        seconds, evaluations = np.median([race[name] for race in ended] or [(np.nan, np.nan)], axis=0)
        ratios = [race[name][0] / race["Ours, float64"][0] for race in ended if race["Ours, float64"]]
        figures = f"{seconds:.2f}", f"{evaluations:.0f}", f"{np.median(ratios or np.nan):.1f}"
        table.add_row(name, *(figures if ended else 3 * [""]), f"{len(races) - len(ended)} of {len(races)}")
    return table


def _product_seconds(problem):
    """The Jacobian's shape, without the priors' diagonal rows, and the seconds of such a float32 J'J."""
    (view,), (parameters,) = problem.views, problem.parameters(problem.start)
    parts = (term.evaluate(parameters, True) for term in view.terms.values())
    rows = sum(len(part.values) for part in parts if part.jacobians.keys() & view.space.columns.keys())
    matrix = np.random.default_rng(0).normal(size=(rows, view.space.size)).astype(np.float32)
    return *matrix.shape, used(lambda: matrix.T @ matrix, 5)[0]


def floor():
    """An iteration has its share of the stage's set-up and rebinds."""
    requests, rows = [request_for(path) for path in held_out(9)], []
    fit(requests[0])
    for request in requests:
        took, result = used(partial(fit, request))
        for stage, ran in zip(request.inputs.recipe.stages, result.stages, strict=True):
            regions = range(len(REGIONS)) if stage.regions else [None]
            problems = (stage_problem([request], [ran.parameters], stage, region) for region in regions)
            seconds = ran.seconds * took / result.seconds / ran.iterations
            *shape, least = np.mean([*map(_product_seconds, problems)], axis=0)
            rows.append((*shape, ran.iterations, 1000 * seconds, 1000 * least, seconds / least))
    table = Table(
        "Stage", "Rows", "Columns", "Iterations", "ms each", "J'J, ms", "Times J'J", title="Medians"
    )
    medians = np.median(np.reshape(rows, (len(requests), len(result.stages), -1)), axis=0)
    for stage, figures in zip(result.stages, medians, strict=True):
        table.add_row(stage.name, *map(format, figures, (".0f", ".0f", ".0f", ".2f", ".3f", ".1f")))
    return table


if __name__ == "__main__":
    parts = {part.__name__: part for part in (eos, scipy, floor)}
    with one_core():
        for name in sys.argv[1:] or parts:
            Console(width=120).print(parts[name]())
