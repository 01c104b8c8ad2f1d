"""What a fit reports as it runs, and what it leaves."""

from dataclasses import dataclass, replace

from symgui.fitting.inputs import FitInputs
from symgui.fitting.recipe import Recipe
from symgui.landmarks.anchors import Anchors
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.render.parameters import Parameters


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
    """Visibility and correspondences were renewed before this step, so the cost may jump here."""
    parameters: Parameters
    """The state after this iteration: unchanged if the step was rejected."""
    view_costs: tuple[float, ...] = ()
    """The total, split by view."""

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
    inputs: FitInputs
    model_name: str
    model_digest: str
    restart: tuple[int, Parameters] | None = None
    """For a rerun, the stage that it began at and the values that it began with."""
    model_corrections: str = ""
    view_count: int = 1
    """How many views were fitted together. Each has a result of its own, with the same `identity`."""

    def __repr__(self) -> str:
        stages = f"{len(self.stages)} stages of {self.recipe.name}{', stopped' * self.stopped}"
        return f"<FitResult: {stages}, on {self.model_name}, in {self.seconds:.2f} s>"

    @property
    def anchors(self) -> Anchors:
        return self.inputs.anchors

    @property
    def recipe(self) -> Recipe:
        return self.inputs.recipe

    @property
    def finished_stages(self) -> int:
        """How many stages ran to their end."""
        return max(len(self.stages) - self.stopped, 0)

    @property
    def has_edited_start(self) -> bool:
        """Whether `restart` holds other values than the stage before it had found."""
        if self.restart is None:
            return False
        stage, start = self.restart
        return (
            not 0 < stage <= len(self.stages)
            or start.to_plain() != self.stages[stage - 1].parameters.to_plain()
        )

    def until(self, stage: int) -> "FitResult":
        """As if the fit had ended after that stage, counted from 0, or after its last."""
        stages = self.stages[: stage + 1]
        return replace(
            self,
            parameters=stages[-1].parameters,
            stages=stages,
            history=tuple(step for step in self.history if step.stage <= stage),
            seconds=self.seconds - sum(later.seconds for later in self.stages[stage + 1 :]),
            stopped=self.stopped and len(stages) == len(self.stages),
            restart=self.restart if self.restart and self.restart[0] <= stage else None,
        )

    def suits(self, model: MorphableModel, photo: Photo) -> bool:
        """Whether it can be drawn with this model, over this photo."""
        return self.model_digest == model.digest and self.parameters.camera.size == photo.size
