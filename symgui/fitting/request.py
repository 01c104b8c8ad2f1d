"""Everything that decides a fit's outcome."""

from dataclasses import dataclass, replace
from typing import Any

from symgui.fitting.inputs import FitInputs
from symgui.fitting.recipe import Recipe
from symgui.fitting.recipes import RECIPES
from symgui.fitting.result import FitResult
from symgui.landmarks.anchors import Anchors
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import Pairs, default_pairs
from symgui.photo.photo import Photo
from symgui.render.parameters import Parameters


@dataclass(frozen=True, eq=False)
class Resume:
    """Keep `earlier`'s stages before `stage` (counted from 0), and run from there."""

    earlier: FitResult
    stage: int
    start: Parameters | None = None
    """Edited values to start from, in place of those that the kept stages ended with."""

    @property
    def kept_stages(self) -> int:
        return min(self.stage, self.earlier.finished_stages)


@dataclass(frozen=True)
class FitRequest:
    model: MorphableModel
    photo: Photo
    inputs: FitInputs
    resume: Resume | None = None
    restart: tuple[int, Parameters] | None = None
    """To reproduce a rerun: this stage starts from these values, whatever the stages before it found."""
    last_stage: int | None = None
    """Stop after this stage, counted from 0."""

    @classmethod
    def of(
        cls, model: MorphableModel, photo: Photo, anchors: Anchors, recipe: Recipe = RECIPES["default"],
        pairs: Pairs | None = None, **others: Any,
    ) -> "FitRequest":  # fmt: skip
        """With the model's default pairs, unless given. `others` are the remaining fields of `FitInputs`."""
        return cls(
            model,
            photo,
            FitInputs(anchors, recipe, default_pairs(model) if pairs is None else pairs, **others),
        )

    def with_inputs(self, **changes: Any) -> "FitRequest":
        return replace(self, inputs=replace(self.inputs, **changes))
