"""A person who is ready for the stage."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from symgui.analysis.head import FittedView, Head
from symgui.arrays import Array
from symgui.fitting.result import FitResult
from symgui.gui.present.stage import Portrait
from symgui.landmarks.anchors import anchor_points
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.presentation.figure import Figure
from symgui.project.document import FaceRef
from symgui.render.lamps import in_white_light, with_fill
from symgui.render.parameters import Parameters


@dataclass(frozen=True, eq=False)
class Subject:
    """The texture, the hair and the assessment have been worked out already, off the GUI thread."""

    ref: FaceRef
    head: Head
    result: FitResult
    bare: bool = False
    """Without the hair and headwear."""

    @property
    def model(self) -> MorphableModel:
        return self.head.model

    @property
    def photo(self) -> Photo:
        return self.head.fits[self.head.results.index(self.result)].photo

    @property
    def views(self) -> Sequence[FittedView]:
        """All that were fitted together, if there were several."""
        return self.head.fits if self.head.fits[1:] else ()

    @property
    def parameters(self) -> Parameters:
        return self.result.parameters

    @property
    def texture(self) -> Array:
        return self.head.texture

    @property
    def albedo(self) -> Array:
        return self.head.albedo

    @cached_property
    def figure(self) -> Figure:
        """For a head that turns."""
        filled = replace(self.parameters, light=with_fill(self.parameters.light))
        return Figure(in_white_light(filled), self.texture, None if self.bare else self.head.hair)

    @cached_property
    def portrait(self) -> Portrait:
        return Portrait.of(self.photo.pixels, anchor_points(self.result.anchors))
