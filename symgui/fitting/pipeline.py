"""The fit: a recipe's stages in turn. The window, the command line and the API all call `fit`."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np

from symgui.fitting.coarse import on_workable_mesh
from symgui.fitting.first_light import first_light
from symgui.fitting.problem import Problem
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult, Lock, Progress, StageSummary
from symgui.fitting.setup import observe, stage_space, with_options
from symgui.model.morphable import REGIONS
from symgui.model.pairs import albedo_asymmetry
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core
from symgui.solver.levenberg_marquardt import Solution, Step, Stop, minimise

_REBIND_EVERY = 4
"""Accepted steps. Visibility takes the whole mesh, and changes little from one step to the next."""


def fit(
    request: FitRequest,
    on_progress: Callable[[Progress], None] | None = None,
    should_stop: Callable[[], bool] | None = None,
) -> FitResult:
    """Run the recipe. Each stage depends only on the request and on the parameters that it starts from.

    `on_progress` hears of every iteration, on the calling thread, and may block to pause the fit. Once
    `should_stop` returns True, the state reached is returned. Raises `InputError` for unusable anchors.
    """
    with one_core(), np.errstate(all="ignore"):
        return _Run(request, on_progress, should_stop or (lambda: False)).finish()


class _Run:
    def __init__(
        self,
        request: FitRequest,
        on_progress: Callable[[Progress], None] | None,
        should_stop: Callable[[], bool],
    ) -> None:
        self._asked, self._on_progress, self._should_stop = request, on_progress, should_stop
        self._waited = 0.0
        self._started = self._clock()
        self._request = request = on_workable_mesh(request)
        self._observed, parameters = observe(request)
        self._stages: list[StageSummary] = []
        self._history: list[Progress] = []
        self._restart = request.restart
        if resume := request.resume:
            finished = len(resume.earlier.stages) - resume.earlier.stopped
            self._stages += resume.earlier.stages[: min(resume.stage, finished)]
            self._history += [row for row in resume.earlier.history if row.stage < len(self._stages)]
            self._started -= sum(stage.seconds for stage in self._stages)
            parameters = resume.start or (self._stages[-1].parameters if self._stages else parameters)
            if self._stages or resume.start:
                self._restart = len(self._stages), parameters
        self._scene = Scene(request.model, parameters)

    def _clock(self) -> float:
        """Seconds that leave out the listener's, so that a pause does not count as work."""
        return time.perf_counter() - self._waited

    def finish(self) -> FitResult:
        request, stopped = self._asked, False
        end = len(request.recipe.stages) if request.last_stage is None else request.last_stage + 1
        for index in range(len(self._stages), min(end, len(request.recipe.stages))):
            if stopped := self._run_stage(index):
                break
        return FitResult(
            parameters=self._scene.parameters,
            stages=tuple(self._stages),
            history=tuple(self._history),
            seconds=self._clock() - self._started,
            stopped=stopped,
            anchors=dict(request.anchors),
            recipe=request.recipe,
            pairs=request.chosen_pairs,
            own_points=dict(request.own_points),
            excluded=request.excluded,
            locked=dict(request.locked),
            model_name=request.model.name,
            model_digest=request.model.digest,
            restart=self._restart,
            model_corrections=request.model.corrections,
        )

    def _move_to(self, parameters: Parameters, like: Scene | None = None) -> None:
        self._scene = Scene(self._request.model, parameters, like or self._scene)

    def _run_stage(self, index: int) -> bool:
        """Returns whether it was stopped on request."""
        started, recipe = self._clock(), self._request.recipe
        if self._restart and self._restart[0] == index:
            self._move_to(with_options(self._restart[1], recipe.options))
        stage, parameters = recipe.stages[index], self._scene.parameters
        if self._observed.focal is None and {"rotation", "position"} <= set(stage.free):
            parameters = replace(parameters, camera=parameters.camera.aimed_at_origin())
        if "light_direction" in stage.free and _is_untouched(parameters.light):
            light = first_light(self._scene, self._observed, recipe.options.light_search)
            parameters = replace(parameters, light=light)
        self._move_to(_with_locks(parameters, self._request.locked))

        solutions: dict[str, Solution] = {}
        for region in range(len(REGIONS)) if stage.regions else [None]:
            solution = solutions["" if region is None else REGIONS[region]] = self._solve(index, region)
            if solution.stop is Stop.REQUESTED:
                break
        stops = {solution.stop for solution in solutions.values()}
        self._stages.append(
            StageSummary(
                name=stage.name,
                iterations=sum(solution.iterations for solution in solutions.values()),
                cost=sum(solution.cost for solution in solutions.values()),
                albedo_asymmetry=albedo_asymmetry(self._scene.albedo, self._observed.pairs),
                seconds=self._clock() - started,
                stop=_in_words(solutions),
                parameters=self._scene.parameters,
            )
        )
        return Stop.REQUESTED in stops

    def _solve(self, index: int, region: int | None) -> Solution:
        stage = self._request.recipe.stages[index]
        held = [*self._request.locked, *([("contrast", 0)] if self._observed.grey else [])]
        problem = Problem(self._observed, stage_space(self._scene, stage, region), stage.active_weights, held)
        name = None if region is None else REGIONS[region]

        def report(step: Step) -> None:
            parameters = problem.parameters(step.x) if step.accepted else self._history[-1].parameters
            row = Progress(
                index, name, step.number, step.costs, step.damping, step.accepted, step.rebound, parameters
            )
            self._history.append(row)
            if self._on_progress:
                began = time.perf_counter()
                self._on_progress(row)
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
        self._move_to(problem.parameters(solution.x), like=problem.scene)
        return solution


def _is_untouched(light: Light) -> bool:
    """Whether neither a stage nor the user has set the light yet."""
    plain = Light()
    return all(
        np.array_equal(getattr(light, part), getattr(plain, part))
        for part in ("angles", "ambient", "directed")
    )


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
