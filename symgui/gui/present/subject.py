"""The person on show."""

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
from symgui.render.hair import Hair
from symgui.render.lamps import in_white_light, with_fill
from symgui.render.parameters import Parameters


@dataclass(frozen=True, eq=False)
class Subject:
    model: MorphableModel
    photo: Photo
    result: FitResult
    texture: Array
    views: Sequence[FittedView] = ()
    """All that were fitted together, if there were several."""
    hair: Hair | None = None

    @property
    def parameters(self) -> Parameters:
        return self.result.parameters

    @cached_property
    def albedo(self) -> Array:
        """(V, 3) what `texture` holds, at the vertices."""
        return Head(self.model, self.views or [FittedView(self.photo, self.result)]).albedo

    @cached_property
    def staged(self) -> Parameters:
        """For a head that turns."""
        return in_white_light(replace(self.parameters, light=with_fill(self.parameters.light)))

    @cached_property
    def portrait(self) -> Portrait:
        return Portrait.of(self.photo.pixels, anchor_points(self.result.anchors))
