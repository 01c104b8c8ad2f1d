"""Everything that decides a fit's outcome."""

from dataclasses import dataclass, field

from symgui.fitting.recipe import Recipe
from symgui.fitting.recipes import RECIPES
from symgui.fitting.result import Disc, FitResult, Lock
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


@dataclass(frozen=True, eq=False)
class FitRequest:
    model: MorphableModel
    photo: Photo
    anchors: Anchors
    recipe: Recipe = RECIPES["default"]
    pairs: Pairs | None = None
    """None means the model's default pairs."""
    own_points: dict[str, int] = field(default_factory=dict)
    """The vertex of each anchor that the user defined or moved on the 3D face."""
    excluded: tuple[Disc, ...] = ()
    """Parts of the photo that are not to be believed."""
    locked: dict[Lock, float] = field(default_factory=dict)
    """Values that are set at the start of every stage that runs, and held there."""
    resume: Resume | None = None
    restart: tuple[int, Parameters] | None = None
    """To reproduce a rerun: this stage starts from these values, whatever the stages before it found."""
    last_stage: int | None = None
    """Stop after this stage, counted from 0."""

    @property
    def chosen_pairs(self) -> Pairs:
        """`pairs`, or the model's default ones."""
        return default_pairs(self.model) if self.pairs is None else self.pairs
