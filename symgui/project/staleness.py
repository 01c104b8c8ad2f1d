"""Whether a result still matches its inputs, and from which stage on it does not."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symgui.fitting.request import FitRequest
    from symgui.fitting.result import FitResult
    from symgui.model.morphable import MorphableModel
    from symgui.photo.photo import Photo
    from symgui.project.document import Document, Face


@dataclass(frozen=True, order=True)
class Staleness:
    stage: int
    """The first stage that would come out differently now, counted from 0."""
    reason: str
    """Such as "the anchors have changed"."""


def request_for(document: Document, face: Face, model: MorphableModel, photo: Photo) -> FitRequest:
    """A full fit of `face` with the project's settings."""
    from symgui.fitting.request import FitRequest

    return FitRequest.of(
        model, photo, face.anchors, document.recipe, document.pairs, own_points=document.own_points,
        excluded=face.excluded, included=face.included, locked=face.locked,
    )  # fmt: skip


def find_staleness(result: FitResult, request: FitRequest) -> Staleness | None:
    """Stages that `result` never reached cannot be stale."""
    from symgui.terms.catalogue import TERMS

    old, new, stages = result.inputs, request.inputs, request.inputs.recipe.stages

    def first_stage_with(wanted: Callable[[str], bool]) -> int:
        return next(
            (i for i, stage in enumerate(stages) if any(map(wanted, stage.active_weights))), len(stages)
        )

    def has_another_loss(term: str) -> bool:
        return old.recipe.losses.get(term, "squared") != new.recipe.losses.get(term, "squared")

    causes = [
        (result.model_digest != request.model.digest, 0, "the model has changed"),
        (result.model_corrections != request.model.corrections, 0, "the model's corrections have changed"),
        (old.anchors != new.anchors, 0, "the anchors have changed"),
        (old.own_points != new.own_points, 0, "an anchor has moved on the 3D face"),
        (old.locked != new.locked, 0, "the locked values have changed"),
        (old.recipe.options != new.recipe.options, 0, "the recipe's options have changed"),
        (
            old.recipe.losses != new.recipe.losses,
            first_stage_with(has_another_loss),
            "a term's loss has changed",
        ),
        (
            (old.excluded, old.included) != (new.excluded, new.included),
            first_stage_with(lambda term: term in TERMS and TERMS[term].reads_photo),
            "the brushed regions have changed",
        ),
        # The photo's own albedo follows the pairs under any recipe.
        (
            old.pairs != new.pairs,
            min(first_stage_with("symmetry".__eq__), len(stages) - 1),
            "the pairs have changed",
        ),
    ]
    for i, stage in enumerate(result.recipe.stages):
        causes.append(((stage,) != stages[i : i + 1], i, f"stage {i + 1}'s settings have changed"))
    found = [Staleness(stage, reason) for differs, stage, reason in causes if differs]
    return min((stale for stale in found if stale.stage < len(result.stages)), default=None)
