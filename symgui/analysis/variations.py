"""One photo under several recipes, and the figures by which the fits are compared."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from symgui.analysis.metrics import compare
from symgui.annotation.landmark_fit import anchor_misses
from symgui.errors import Cancelled
from symgui.fitting.pipeline import fit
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
    )


def fit_each(
    request: FitRequest, recipes: Iterable[Recipe], should_stop: Callable[[], bool] | None = None
) -> Iterator[FitResult]:
    """A fit for each recipe. The first stages that one shares with the one before are not run again."""
    earlier: FitResult | None = None
    for recipe in recipes:
        resume = Resume(earlier, _shared_stages(earlier.recipe, recipe)) if earlier else None
        earlier = fit(replace(request.with_inputs(recipe=recipe), resume=resume), should_stop=should_stop)
        if earlier.stopped:
            raise Cancelled
        yield earlier


def _shared_stages(first: Recipe, second: Recipe) -> int:
    if (first.options, first.losses) != (second.options, second.losses):
        return 0
    alike = [a == b for a, b in zip(first.stages, second.stages, strict=False)]
    return [*alike, False].index(False)
