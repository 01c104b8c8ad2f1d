"""One person's photos, fitted under one recipe after another and measured: the unit of every comparison."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from symgui.analysis.assessment import Assessment, assess
from symgui.analysis.truth import Truth
from symgui.errors import Cancelled
from symgui.evaluation.measures import Figures, figures_of
from symgui.fitting.pipeline import fit_views
from symgui.fitting.recipe import Recipe
from symgui.fitting.request import FitRequest, Resume
from symgui.fitting.result import FitResult
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.project.staleness import find_staleness


@dataclass(frozen=True, eq=False)
class Trial:
    results: list[FitResult]
    """One for each view."""
    assessment: Assessment
    figures: Figures
    """Both are of the one view that was asked for."""


def measured(model: MorphableModel, photo: Photo, result: FitResult, truth: Truth) -> Figures:
    """The figures of a fit that was made already."""
    return figures_of(model, result, assess(model, photo, result), truth)


def try_each(
    requests: Sequence[FitRequest],
    recipes: Iterable[Recipe],
    truth: Truth,
    view: int = 0,
    should_stop: Callable[[], bool] | None = None,
) -> Iterator[Trial]:
    """`fit_each`, with the view numbered `view` measured against its `truth`."""
    model, photo = requests[view].model, requests[view].photo
    for results in fit_each(requests, recipes, should_stop):
        assessment = assess(model, photo, results[view])
        yield Trial(results, assessment, figures_of(model, results[view], assessment, truth))


def fit_each(
    requests: Sequence[FitRequest], recipes: Iterable[Recipe], should_stop: Callable[[], bool] | None = None
) -> Iterator[list[FitResult]]:
    """A joint fit for each recipe. The first stages that one shares with the one before are not run again."""
    results: list[FitResult] = []
    for recipe in recipes:
        varied = [request.with_inputs(recipe=recipe) for request in requests]
        if results:
            stale = find_staleness(results[0], varied[0])
            shared = stale.stage if stale else len(results[0].stages)
            varied = [
                replace(request, resume=Resume(earlier, shared))
                for request, earlier in zip(varied, results, strict=True)
            ]
        results = fit_views(varied, should_stop=should_stop)
        if results[0].stopped:
            raise Cancelled
        yield results
