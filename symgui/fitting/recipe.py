"""What each stage frees and weighs. Stages are data."""

from typing import Any, Literal

import msgspec

Loss = Literal["squared", "cauchy"]
EDGE_LOSSES: dict[str, Loss] = {"texture_edges": "cauchy", "contour_edges": "cauchy"}
ROBUST_LOSSES: dict[str, Loss] = {**EDGE_LOSSES, "anchors": "cauchy", "pixels": "cauchy"}


class Stage(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str
    free: tuple[str, ...]
    """Names from `render.parameters.BLOCKS`."""
    weights: dict[str, float]
    """By the names of `terms.catalogue.TERMS`."""
    off: tuple[str, ...] = ()
    """Terms that are switched off, but keep their weight for when they come back."""
    shape_fraction: float = 1.0
    albedo_fraction: float = 1.0
    iterations: int = 10
    tolerance: float = 1e-3
    """Stop when a step lowers the cost by less than this fraction of it."""
    regions: bool = False
    """Fit eyes, nose, mouth and the rest each by itself."""

    @property
    def active_weights(self) -> dict[str, float]:
        return {term: weight for term, weight in self.weights.items() if weight > 0 and term not in self.off}


class Options(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Departures from the paper that are not terms or unknowns. `OPTION_DESCRIPTIONS` explains each."""

    cast_shadows: bool = False
    linear_light: bool = False
    clipping: bool = False
    light_search: bool = False
    detector_noise: bool = False
    visibility: bool = False
    blur: bool = False


OPTION_DESCRIPTIONS = {
    "cast_shadows": "Let the nose and brows cast shadows.",
    "linear_light": "Add up light in physical units, then apply the camera's response curve.",
    "clipping": "Treat a saturated pixel as a bound, not as a value.",
    "light_search": "Try lights from all directions before refining the best.",
    "detector_noise": "Beside the pixels, trust the detected anchors of a turned face less.",
    "visibility": "Leave out hair, hats, hands, masks and the background, as the visibility map finds them.",
    "blur": "Fit the whole face to the photo without its grain. Only the regions see it sharp.",
}


class Recipe(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str
    options: Options = Options()
    losses: dict[str, Loss] = msgspec.field(default_factory=EDGE_LOSSES.copy)
    """By term, for those that `takes_loss`. One that is not named has the squared loss."""
    stages: tuple[Stage, ...]

    def with_stage(self, index: int, stage: Stage) -> "Recipe":
        return msgspec.structs.replace(self, stages=(*self.stages[:index], stage, *self.stages[index + 1 :]))

    def without_term(self, term: str) -> "Recipe":
        """The same, with `term` weighing nothing in any stage."""
        stages = tuple(
            msgspec.structs.replace(stage, weights={**stage.weights, term: 0.0})
            if term in stage.weights
            else stage
            for stage in self.stages
        )
        return msgspec.structs.replace(self, stages=stages)


def upgraded_recipe(plain: dict[str, Any]) -> dict[str, Any]:
    """Recipes that version 0.1.0 stored have the option `robust` in place of `losses`."""
    if not isinstance(options := plain.get("options"), dict) or not isinstance(options.get("robust"), bool):
        return plain
    losses = ROBUST_LOSSES if options["robust"] else EDGE_LOSSES
    return {"losses": losses, **plain, "options": {key: options[key] for key in options.keys() - {"robust"}}}
