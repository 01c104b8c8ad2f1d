"""Changing one setting of a recipe."""

from typing import Any

from msgspec.structs import replace

from symgui.fitting.recipe import Recipe, Stage
from symgui.fitting.recipes import RECIPES
from symgui.render.parameters import BLOCKS


def with_settings(recipe: Recipe, index: int, **settings: Any) -> Recipe:
    return recipe.with_stage(index, replace(recipe.stages[index], **settings))


def with_weight(recipe: Recipe, index: int, term: str, weight: float) -> Recipe:
    """Giving a term a weight also switches it on."""
    stage = recipe.stages[index]
    off = tuple(other for other in stage.off if other != term)
    return with_settings(recipe, index, weights={**stage.weights, term: float(weight)}, off=off)


def with_term_on(recipe: Recipe, index: int, term: str, on: bool) -> Recipe:
    """A term that is switched off keeps its weight for when it comes back."""
    stage = recipe.stages[index]
    if on:
        return with_weight(recipe, index, term, usual_weight(stage, term))
    return with_settings(recipe, index, off=(*stage.off, term)) if term in stage.active_weights else recipe


def with_loss(recipe: Recipe, term: str, robust: bool) -> Recipe:
    others = {other: loss for other, loss in recipe.losses.items() if other != term}
    return replace(recipe, losses={**others, term: "cauchy"} if robust else others)


def with_block_free(recipe: Recipe, index: int, block: str, free: bool) -> Recipe:
    """A shipped stage that frees the same lends its order, so that switching back compares equal."""
    stage = recipe.stages[index]
    chosen = {*stage.free, block} if free else {*stage.free} - {block}
    orders = [other.free for other in (stage, *_shipped_stages(stage)) if set(other.free) == chosen]
    return with_settings(
        recipe, index, free=next(iter(orders), tuple(name for name in BLOCKS if name in chosen))
    )


def usual_weight(stage: Stage, term: str) -> float:
    """The stage's own weight, or else one from the shipped recipes, by preference from its namesake."""
    return next(
        (weight for other in (stage, *_shipped_stages(stage)) if (weight := other.weights.get(term))), 1.0
    )


def _shipped_stages(like: Stage) -> list[Stage]:
    """Its namesakes come first."""
    stages = [stage for name in ("paper", "default") for stage in RECIPES[name].stages]
    return sorted(stages, key=lambda stage: stage.name != like.name)


def symmetry_pair(recipe: Recipe) -> tuple[Recipe, Recipe]:
    """The recipe with the symmetry term and without it, as in the paper's Figure 1.

    If no stage uses the term, it is switched on where it was switched off, or else in the stage that first
    fits the albedo.
    """
    stages = recipe.stages
    if not any("symmetry" in stage.active_weights for stage in stages):
        listed = [index for index, stage in enumerate(stages) if "symmetry" in stage.weights]
        for index in listed or [index for index, stage in enumerate(stages) if "albedo" in stage.free][:1]:
            recipe = with_term_on(recipe, index, "symmetry", True)
    return recipe, recipe.without_term("symmetry")
