"""One person's views, fitted together, with what they share worked out once. One photo is one view."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from symgui.analysis.assessment import Assessment, assess
from symgui.analysis.coverage import missing_angle
from symgui.analysis.doubts.doubt import Doubt
from symgui.analysis.same_person import residual_correlations, same_person
from symgui.analysis.uncertainty import Posterior, Uncertainty
from symgui.appearance.glasses import without_glasses
from symgui.appearance.hands import without_hands
from symgui.appearance.relight import bare_skin
from symgui.appearance.texture import recover_skin
from symgui.appearance.view import View
from symgui.arrays import Array
from symgui.fitting.result import FitResult
from symgui.hair.growing import grow_hair
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.render.hair import Hair
from symgui.runtime.one_core import one_core

SOMEBODY_ELSE = "This photo seems to show somebody else than the others. If it does, leave it out."
ANOTHER_IS = "Another of the photos seems to show somebody else, so this head may be a blend of two people."


class FittedView(NamedTuple):
    photo: Photo
    result: FitResult
    name: str = ""
    stamp: str = ""
    """The name and stamp of the photo or video. Empty for pixels that have no file."""
    frame: int | None = None


class Head:
    def __init__(self, model: MorphableModel, fits: Sequence[FittedView]) -> None:
        self.model, self.fits = model, fits
        self.results = [fit.result for fit in fits]
        self._assessments: dict[FitResult, Assessment] = {}

    @cached_property
    @one_core()
    def _as_taken(self) -> list[View]:
        return [View.of(self.model, fit.photo, fit.result) for fit in self.fits]

    @cached_property
    def views(self) -> list[View]:
        return [without_hands(self.model, without_glasses(self.model, view)) for view in self._as_taken]

    @cached_property
    def _skin(self) -> tuple[Array, Array]:
        return recover_skin(self.model, self.views)

    @property
    def albedo(self) -> Array:
        """(V, 3) the photos' own albedo at the vertices, from 0 to 1."""
        return self._skin[0]

    @property
    def texture(self) -> Array:
        """The photos' own albedo over `model.uvs`, as uint8 RGB."""
        return self._skin[1]

    @cached_property
    def hair(self) -> Hair | None:
        """With any headwear. None if the model is a face without a scalp."""
        return grow_hair(self.model, self.views, self.texture)

    def bare_skin(self, result: FitResult) -> Array:
        """(V,) from 0 to 1: where the photo of one of `results` shows skin, for relighting."""
        return bare_skin(self.model, self.views[self.results.index(result)])

    @property
    def missing_angle(self) -> str | None:
        return missing_angle(result.parameters.camera.angles[0] for result in self.results)

    @cached_property
    def same_person(self) -> Array:
        """(n, n) bool: the views that may show each view's person. All may, until the fit has ended."""
        first, count = self.results[0], len(self.fits)
        judged = count > 1 and first.finished_stages == len(first.recipe.stages)
        return same_person(self._correlations) if judged else np.ones((count, count), bool)

    @property
    def strangers(self) -> Array:
        """(n,) bool: the views outside the largest group of one person, or of equal ones the first."""
        return ~self.same_person[self.same_person.sum(axis=1).argmax()]

    def assessment(self, result: FitResult, alone: bool = False) -> Assessment:
        """Of one of `results`, with the doubts that the other views raise unless `alone`."""
        view = self.results.index(result)
        if result not in self._assessments:
            self._assessments[result] = assess(
                self.model, self.fits[view].photo, result, self._as_taken[view]
            )
        own = self._assessments[result]
        if alone or not self.strangers.any():
            return own
        stranger = Doubt("somebody_else", SOMEBODY_ELSE if self.strangers[view] else ANOTHER_IS)
        # A view whose anchors are off the face would pass for a stranger too.
        return replace(own, reasons=(*own.reasons, stranger) if own.offer else (stranger, *own.reasons))

    @cached_property
    def posterior(self) -> Posterior:
        return Posterior(self.model, [fit.photo for fit in self.fits], self.results)

    def uncertainty(self, result: FitResult) -> Uncertainty:
        """Of one of `results`, given all the views."""
        return self.posterior.uncertainty(self.results.index(result))

    @cached_property
    def _correlations(self) -> Array:
        return residual_correlations(self.model, self.views)
