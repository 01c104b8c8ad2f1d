"""Recipes from a script: edited, checked and saved."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from symgui.errors import ContentError, InputError
from symgui.fitting.recipe import Recipe
from symgui.io.overwrite import check_targets
from symgui.io.recipe_file import load_recipe, recipe_from_plain, write_recipe

StageName = int | str
"""A stage's name, or its index from 0."""


def loaded_recipe(recipe: str | Path | Recipe) -> Recipe:
    """One that was built in Python passes the same checks as a file."""
    return _checked(_plain(recipe)) if isinstance(recipe, Recipe) else load_recipe(recipe)


def edit_recipe(
    recipe: str | Path | Recipe,
    stages: StageName | Iterable[StageName] | None = None,
    *,
    name: str | None = None,
    weights: Mapping[str, float] | None = None,
    options: Mapping[str, bool] | None = None,
    losses: Mapping[str, str] | None = None,
    **settings: Any,
) -> Recipe:
    """A copy in which these stages, or all, have these weights and settings. What is not named stays."""
    recipe = recipe if isinstance(recipe, Recipe) else load_recipe(recipe)
    plain, names = _plain(recipe), [stage.name for stage in recipe.stages]
    chosen = range(len(names)) if stages is None else [stages] if isinstance(stages, int | str) else stages
    for stage in (plain["stages"][stage_index(names, each)] for each in chosen):
        stage["weights"] |= weights or {}
        stage["off"] = [term for term in stage["off"] if term not in (weights or {})]
        stage |= settings
    plain["options"] |= options or {}
    plain["losses"] |= losses or {}
    return _checked(plain | {"name": name or recipe.name})


def save_recipe(recipe: Recipe, path: str | Path, *, replace: bool = False) -> None:
    check_targets([Path(path)], replace)
    write_recipe(Path(path), loaded_recipe(recipe))


def stage_index(names: list[str], stage: StageName) -> int:
    folded = [name.casefold() for name in names]
    if isinstance(stage, str) and stage.casefold() in folded:
        return folded.index(stage.casefold())
    if not isinstance(stage, str) and -len(names) <= stage < len(names):
        return stage % len(names)
    raise InputError(f"there is no stage {stage!r}; they are {', '.join(names)}, or 0 to {len(names) - 1}")


def _plain(value: object) -> dict[str, Any]:
    """As a file would give it: with lists, and Python's own numbers."""
    return msgspec.json.decode(msgspec.json.encode(value, enc_hook=lambda number: number.tolist()))


def _checked(plain: dict[str, Any]) -> Recipe:
    try:
        return recipe_from_plain(_plain(plain), plain["name"])
    except ContentError as error:
        raise InputError(f"the recipe {plain['name']}: {error}") from error
