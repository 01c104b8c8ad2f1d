"""The fit: a recipe's stages in turn. The window, the command line and the API all come here."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import msgspec
import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.fitting.coarse import on_workable_mesh
from symgui.fitting.first_light import first_light
from symgui.fitting.inputs import Lock
from symgui.fitting.problem import Problem
from symgui.fitting.recipe import Stage
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult, Progress, StageSummary
from symgui.fitting.setup import observe, stage_space, with_options
from symgui.fitting.view_cost import ViewCost
from symgui.model.morphable import REGIONS
from symgui.model.pairs import albedo_asymmetry
from symgui.render.parameters import BLOCKS, Parameters
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core
from symgui.solver.levenberg_marquardt import Solution, Step, Stop, minimise
from symgui.terms.catalogue import TERMS, check_known
from symgui.terms.skin_tone import first_albedo

_REBIND_EVERY = 3
"""Accepted steps. Visibility takes the whole mesh, and changes little from one step to the next."""


MOST_VIEWS = 32
_ALIKE_DEGREES, _ALIKE_CORRELATION = 12.0, 0.7
"""Views this near in angle repeat each other's errors, such as the detector's bias, with this correlation."""


class ViewError(InputError):
    """The anchors of the request numbered `view` cannot be used."""

    view: int


def check_view_count(count: int) -> None:
    if not 0 < count <= MOST_VIEWS:
        raise InputError(f"one head is fitted to 1 to {MOST_VIEWS} photos or frames, and these are {count}")


def fit(
    request: FitRequest,
    on_progress: Callable[[Progress], None] | None = None,
    should_stop: Callable[[], bool] | None = None,
) -> FitResult:
    """`fit_views` for one photo."""
    report = (lambda steps: on_progress(steps[0])) if on_progress else None
    return fit_views([request], report, should_stop)[0]


def fit_views(
    requests: Sequence[FitRequest],
    on_progress: Callable[[list[Progress]], None] | None = None,
    should_stop: Callable[[], bool] | None = None,
) -> list[FitResult]:
    """Run the recipe on photos of one person, as one problem. The results have the same `identity`.

    The requests agree in their model, recipe and pairs. A stage depends only on them and on the parameters
    that it starts from. `on_progress` hears of every iteration, in each view, on the calling thread, and may
    block to pause the fit. Once `should_stop` returns True, the state reached is returned. Raises
    `ViewError` for unusable anchors.
    """
    check_known(term for stage in requests[0].inputs.recipe.stages for term in stage.active_weights)
    with one_core(), np.errstate(all="ignore"):
        return _Run(requests, on_progress, should_stop or (lambda: False)).finish()


def stage_problem(
    requests: Sequence[FitRequest], parameters: Sequence[Parameters], stage: Stage, region: int | None = None
) -> Problem:
    """What `stage` minimises for these views, bound at their `parameters`.

    A term that is not loaded is left out, so that a stored fit can be examined without its owner's code.
    """
    stage = msgspec.structs.replace(stage, off=(*stage.off, *(stage.weights.keys() - TERMS.keys())))
    views = _views(requests, 0)
    for view, at in zip(views, parameters, strict=True):
        view.move_to(at)
    problem = _problem(views, stage, region)
    problem.update_correspondences(problem.start)
    return problem


class _View:
    """One photo's state as the stages pass."""

    def __init__(self, request: FitRequest, kept_stages: int, locked: Mapping[Lock, float]) -> None:
        self.request, self.restart, self._locked = request, request.restart, locked
        workable = on_workable_mesh(request)
        self.observed, parameters = observe(workable)
        self.stages: list[StageSummary] = []
        self.history: list[Progress] = []
        if resume := request.resume:
            self.stages += resume.earlier.stages[:kept_stages]
            self.history += [row for row in resume.earlier.history if row.stage < kept_stages]
            parameters = resume.start or (self.stages[-1].parameters if self.stages else parameters)
            earlier = resume.earlier
            if earlier.has_edited_start and earlier.restart and earlier.restart[0] < kept_stages:
                self.restart = self.restart or earlier.restart  # The kept stages came from that edit.
            if resume.start or (self.stages and not self.restart):
                self.restart = kept_stages, parameters
        self.scene = Scene(workable.model, parameters)
        self._sight: Scene | None = None

    def move_to(self, parameters: Parameters, like: Scene | None = None) -> None:
        self.scene = Scene(self.scene.model, parameters, like or self.scene)

    def take_restart(self, index: int) -> None:
        if self.restart and self.restart[0] == index:
            self.move_to(with_options(self.restart[1], self.request.inputs.recipe.options))

    def begin_stage(self, index: int) -> None:
        recipe = self.request.inputs.recipe
        stage, parameters = recipe.stages[index], self.scene.parameters
        if self.observed.focal is None and {"rotation", "position"} <= set(stage.free):
            parameters = replace(parameters, camera=parameters.camera.aimed_at_origin())
        if "light_direction" in stage.free and parameters.light.is_untouched:
            light = first_light(self.scene, self.observed, recipe.options.light_search)
            parameters = replace(parameters, light=light)
        self.move_to(_with_locks(parameters, self._locked))
        # A region moves by a fraction of a millimetre, so all four can share one look at the whole mesh.
        self._sight = self.scene if stage.regions else None

    def cost(self, stage: Stage, region: int | None, view_count: int, worth: float) -> ViewCost:
        """A prior on the person is shared out among the views, so that it counts once."""
        weights = {
            name: weight / view_count if TERMS[name].of_person else weight * worth
            for name, weight in stage.active_weights.items()
        }
        fixed = [*self._locked, *([("contrast", 0)] if self.observed.grey else [])]
        return ViewCost(self.observed, stage_space(self.scene, stage, region), weights, fixed, self._sight)

    def result(self, seconds: float, stopped: bool, view_count: int) -> FitResult:
        model = self.request.model
        return FitResult(
            self.scene.parameters, tuple(self.stages), tuple(self.history), seconds, stopped,
            self.request.inputs, model.name, model.digest, self.restart, model.corrections, view_count,
        )  # fmt: skip


class _Run:
    def __init__(
        self,
        requests: Sequence[FitRequest],
        on_progress: Callable[[list[Progress]], None] | None,
        should_stop: Callable[[], bool],
    ) -> None:
        self._on_progress, self._should_stop = on_progress, should_stop
        self._waited = 0.0
        self._started = self._clock()
        last = requests[0].last_stage
        self._stages = requests[0].inputs.recipe.stages[: None if last is None else last + 1]
        self._kept = min(each.resume.kept_stages if each.resume else 0 for each in requests)
        self._views = _views(requests, self._kept)
        self._started -= sum(stage.seconds for stage in self._views[0].stages)

    def _clock(self) -> float:
        """Seconds that leave out the listener's, so that a pause does not count as work."""
        return time.perf_counter() - self._waited

    def finish(self) -> list[FitResult]:
        stopped = any(map(self._run_stage, range(self._kept, len(self._stages))))
        seconds = self._clock() - self._started
        return [view.result(seconds, stopped, len(self._views)) for view in self._views]

    def _run_stage(self, index: int) -> bool:
        """Returns whether it was stopped on request."""
        started, stage = self._clock(), self._stages[index]
        for view in self._views:
            view.take_restart(index)
        _start_at_skin_tone(self._views, stage)
        for view in self._views:
            view.begin_stage(index)
        solutions: dict[str, Solution] = {}
        for region in range(len(REGIONS)) if stage.regions else [None]:
            solution = solutions["" if region is None else REGIONS[region]] = self._solve(index, region)
            if solution.stop is Stop.REQUESTED:
                break
        model = view.request.model
        summary = StageSummary(
            name=stage.name,
            iterations=sum(solution.iterations for solution in solutions.values()),
            cost=sum(solution.cost for solution in solutions.values()),
            albedo_asymmetry=albedo_asymmetry(model, Scene(model, view.scene.parameters, view.scene).albedo),
            seconds=self._clock() - started,
            stop=_in_words(solutions),
            parameters=view.scene.parameters,
        )
        for view in self._views:
            view.stages.append(replace(summary, parameters=view.scene.parameters))
        return solution.stop is Stop.REQUESTED

    def _solve(self, index: int, region: int | None) -> Solution:
        stage, views = self._stages[index], self._views
        problem = _problem(views, stage, region)
        name = None if region is None else REGIONS[region]

        def report(step: Step) -> None:
            table = np.reshape(list(step.costs.values()), (len(views), -1))
            by_term = dict(zip(stage.active_weights, table.sum(axis=0).tolist(), strict=True))
            for number, view in enumerate(views):
                state = problem.parameters(step.x)[number] if step.accepted else view.history[-1].parameters
                view.history.append(
                    Progress(
                        index, name, step.number, by_term, step.damping, step.accepted, step.rebound, state,
                        tuple(table.sum(axis=1).tolist()),
                    )
                )  # fmt: skip
            if self._on_progress:
                began = time.perf_counter()
                self._on_progress([view.history[-1] for view in views])
                self._waited += time.perf_counter() - began

        solution = minimise(
            problem,
            problem.start,
            iterations=stage.iterations,
            tolerance=stage.tolerance,
            rebind_every=_REBIND_EVERY,
            on_step=report,
            should_stop=self._should_stop,
        )
        for view, cost, parameters in zip(views, problem.views, problem.parameters(solution.x), strict=True):
            view.move_to(parameters, like=cost.scene)
        return solution


def _views(requests: Sequence[FitRequest], kept_stages: int) -> list[_View]:
    locks = (lock for each in requests for lock in each.inputs.locked.items())
    of_person = {lock: value for lock, value in locks if BLOCKS[lock[0]].of_person}
    views: list[_View] = []
    for each in requests:
        try:
            views.append(_View(each, kept_stages, {**each.inputs.locked, **of_person}))
        except InputError as error:
            blame = ViewError(str(error))
            blame.view = len(views)
            raise blame from error
    return views


def _start_at_skin_tone(views: Sequence[_View], stage: Stage) -> None:
    """Before any light is found: from the mean albedo, dark skin is a long way along a curved valley."""
    if "skin_tone" in stage.active_weights and all(
        view.scene.parameters.light.is_untouched for view in views
    ):
        count = stage_space(views[0].scene, stage).free.get("albedo", 0)
        albedo = first_albedo([(view.scene, view.observed) for view in views], count)
        for view in views:
            view.move_to(view.scene.parameters.with_blocks({"albedo": albedo}))


def _problem(views: Sequence[_View], stage: Stage, region: int | None) -> Problem:
    worths = _worths(np.array([view.scene.parameters.camera.angles[:2] for view in views])).tolist()
    return Problem(
        [view.cost(stage, region, len(views), worth) for view, worth in zip(views, worths, strict=True)]
    )


def _worths(angles: Array) -> Array:
    """Each view's effective sample size, from yaws and pitches (n, 2): 1 alone, and less among like views."""
    apart = np.linalg.norm(angles[:, None] - angles, axis=2)
    correlations = _ALIKE_CORRELATION * np.exp(-0.5 * (apart / _ALIKE_DEGREES) ** 2)
    np.fill_diagonal(correlations, 1)
    return 1 / correlations.sum(axis=1)


def _with_locks(parameters: Parameters, locked: Mapping[Lock, float]) -> Parameters:
    blocks = {block: parameters.block(block).astype(float) for block, _ in locked}
    for (block, index), value in locked.items():
        blocks[block][index : index + 1] = value
    return parameters.with_blocks(blocks)


def _in_words(solutions: dict[str, Solution]) -> str:
    regions: dict[Stop, list[str]] = {}
    for region, solution in solutions.items():
        regions.setdefault(solution.stop, []).append(region)
    if len(regions) == 1:
        return next(iter(regions)).value
    return "; ".join(f"{', '.join(names)}: {stop}" for stop, names in regions.items())
