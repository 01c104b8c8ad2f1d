"""One person's views, fitted together, with what they share worked out once. One photo is one view."""

from collections.abc import Sequence
from functools import cached_property

from symgui.analysis.assessment import Assessment, assess
from symgui.appearance.texture import recover_texture
from symgui.appearance.view_merge import View
from symgui.arrays import Array
from symgui.fitting.result import FitResult
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo


class Head:
    def __init__(self, model: MorphableModel, fits: Sequence[tuple[Photo, FitResult]]) -> None:
        self.model, self.results = model, [result for _, result in fits]
        self.views = [View(photo, result.parameters, result.inputs.excluded) for photo, result in fits]
        self._assessments: dict[FitResult, Assessment] = {}

    @cached_property
    def texture(self) -> Array:
        """The photos' own albedo over `model.uvs`, as uint8 RGB."""
        return recover_texture(self.model, self.views)

    def assessment(self, result: FitResult) -> Assessment:
        """Of one of `results`."""
        if result not in self._assessments:
            self._assessments[result] = assess(
                self.model, self.views[self.results.index(result)].photo, result
            )
        return self._assessments[result]
