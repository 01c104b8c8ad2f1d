"""How tightly a stage's terms hold its unknowns: Laplace's approximation, the inverse of the whole J'J.

It believes the recipe's weights and takes the residuals to be independent, so it is too sure by itself.
`uncertainty` calibrates it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.fitting.pipeline import stage_problem
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.runtime.one_core import one_core
from symgui.terms.pixels import PixelTerm

_RIDGE = 1e-5
"""On a unit diagonal, just over the rounding of J'J. Without priors, gain and light trade off exactly."""


@dataclass(frozen=True, eq=False)
class Covariance:
    matrix: Array
    """(n, n) over all that the stage frees, in the blocks' own units.

    A locked value has a row of zeros. One that no term depends on has an infinite variance.
    """
    columns: Mapping[tuple[str, int], Array]
    """By block and view. A block of the person has the same columns in every view."""
    misfit: float | None
    """The reduced chi-squared of the pixels that are seen, or None if the stage weighs none."""

    def of(self, *blocks: str, view: int = 0) -> Array:
        """Of these blocks' free values in turn, marginalised over all other unknowns."""
        at = np.concatenate([self.columns[block, view] for block in blocks])
        return self.matrix[np.ix_(at, at)]


def stage_covariance(
    model: MorphableModel,
    photos: Sequence[Photo],
    results: Sequence[FitResult],
    stage: int,
    region: int | None = None,
) -> Covariance:
    """Where `stage`, counted from 0, ended. `results` are those of one fit, one for each of its `photos`.

    For a stage that fits each region by itself, `region` says whose offsets "shape" and "albedo" mean.
    """
    requests = [FitRequest(model, photo, each.inputs) for photo, each in zip(photos, results, strict=True)]
    reached = [result.stages[stage].parameters for result in results]
    with one_core(), np.errstate(all="ignore"):
        problem = stage_problem(requests, reached, results[0].recipe.stages[stage], region)
        hessian = np.zeros((len(problem.start),) * 2)
        equations = problem.linearise(problem.start, whole=True)
        for group in equations.groups:
            hessian[np.ix_(group.columns, group.columns)] += group.hessian
        pixels = [
            (equations.costs["pixels", at] / view.weights["pixels"], term.share_seen)
            for at, view in enumerate(problem.views)
            if isinstance(term := view.terms.get("pixels"), PixelTerm)
        ]
        cost, seen = np.reshape(pixels, (-1, 2)).sum(axis=0)
        matrix = _inverse(hessian, problem.lower_bounds < problem.upper_bounds)
        return Covariance(matrix, problem.columns, float(cost / seen) if seen else None)


def _inverse(hessian: Array, free: Array) -> Array:
    held = free & (np.diag(hessian) > 0) & np.isfinite(hessian).all()
    within, scales = np.ix_(held, held), np.diag(hessian)[held] ** -0.5
    scaling = np.outer(scales, scales)
    inverse = np.diag(np.where(free, np.inf, 0))
    inverse[within] = np.linalg.inv(hessian[within] * scaling + _RIDGE * np.eye(len(scales))) * scaling
    return inverse
