"""What a fit reports as it runs, and what it leaves."""

from dataclasses import dataclass

from symgui.fitting.recipe import Recipe
from symgui.landmarks.anchors import Anchors
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import Pairs
from symgui.photo.photo import Photo
from symgui.render.parameters import Parameters

Disc = tuple[float, float, float]
"""x, y and radius in photo pixels."""
Lock = tuple[str, int]
"""A block's name, and the index of one of its values."""


@dataclass(frozen=True, eq=False)
class Progress:
    """One LM iteration. Iteration 0 is the state in which a stage, or a region of it, starts."""

    stage: int
    """Counted from 0."""
    region: str | None
    iteration: int
    costs: dict[str, float]
    """Each term's weighted cost. For a rejected step, the costs that it would have had."""
    damping: float
    accepted: bool
    rebound: bool
    """Visibility and matches were renewed before this step, so the cost may jump here."""
    parameters: Parameters
    """The state after this iteration: unchanged if the step was rejected."""

    @property
    def total(self) -> float:
        return sum(self.costs.values())


@dataclass(frozen=True, eq=False)
class StageSummary:
    name: str
    iterations: int
    cost: float
    seconds: float
    stop: str
    """Why it ended, in words."""
    albedo_asymmetry: float
    parameters: Parameters


@dataclass(frozen=True, eq=False)
class FitResult:
    """The state reached, how it was reached, and the inputs that reproduce it. It holds no pixels."""

    parameters: Parameters
    stages: tuple[StageSummary, ...]
    """One for each stage that ran. If `stopped`, the last one was cut short."""
    history: tuple[Progress, ...]
    seconds: float
    stopped: bool
    anchors: Anchors
    recipe: Recipe
    pairs: Pairs
    own_points: dict[str, int]
    excluded: tuple[Disc, ...]
    locked: dict[Lock, float]
    model_name: str
    model_digest: str
    restart: tuple[int, Parameters] | None = None
    """For a rerun, the stage that it began at and the values that it began with."""
    model_corrections: str = ""

    def suits(self, model: MorphableModel, photo: Photo) -> bool:
        """Whether it can be drawn with this model, over this photo."""
        return self.model_digest == model.digest and self.parameters.camera.size == photo.size
