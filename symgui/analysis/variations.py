"""One person's photos under several recipes, and the figures by which the fits are compared."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from symgui.analysis.metrics import compare
from symgui.annotation.landmark_fit import anchor_misses
from symgui.errors import Cancelled
from symgui.fitting.pipeline import fit_views
from symgui.fitting.recipe import Recipe
from symgui.fitting.request import FitRequest, Resume
from symgui.fitting.result import FitResult
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import albedo_asymmetry
from symgui.photo.photo import Photo
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core


@dataclass(frozen=True)
class Figures:
    l1: float
    region_l1: dict[str, float]
    anchor_distance: float
    """The mean distance between the anchors and the fitted face's points, in millimetres at the face."""
    albedo_asymmetry: float
    shape_spread: float
    """The root mean square of the shape coefficients, in standard deviations."""
    view_count: int


@one_core()
def measure(model: MorphableModel, photo: Photo, result: FitResult) -> Figures:
    parameters = result.parameters
    scene = Scene(model, parameters)
    comparison = compare(scene, photo.pixels)
    return Figures(
        comparison.l1,
        comparison.region_l1,
        float(np.mean(list(anchor_misses(scene, result.inputs).values()))),
        albedo_asymmetry(scene.albedo, result.inputs.pairs),
        float(np.sqrt(np.mean(parameters.identity.shape**2))),
        result.view_count,
    )


def fit_each(
    requests: Sequence[FitRequest], recipes: Iterable[Recipe], should_stop: Callable[[], bool] | None = None
) -> Iterator[list[FitResult]]:
    """A joint fit for each recipe. The first stages that one shares with the one before are not run again."""
    results: list[FitResult] = []
    for recipe in recipes:
        resumes = [Resume(earlier, _shared_stages(earlier.recipe, recipe)) for earlier in results]
        varied = [
            replace(request.with_inputs(recipe=recipe), resume=resume)
            for request, resume in zip_longest(requests, resumes)
        ]
        results = fit_views(varied, should_stop=should_stop)
        if results[0].stopped:
            raise Cancelled
        yield results


def _shared_stages(first: Recipe, second: Recipe) -> int:
    if (first.options, first.losses) != (second.options, second.losses):
        return 0
    alike = [a == b for a, b in zip(first.stages, second.stages, strict=False)]
    return [*alike, False].index(False)
