"""The settings that are compared: every combination of some recipes, models and sets of pairs."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count, product
from pathlib import Path
from typing import TypeVar

import msgspec

from symgui.errors import InputError
from symgui.fitting.recipe import Recipe
from symgui.fitting.recipe_edits import with_settings
from symgui.fitting.recipes import RECIPES
from symgui.io.pairs_file import read_pairs
from symgui.io.recipe_file import MAX_WEIGHT, load_recipe
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import Pairs, spread_pairs
from symgui.model_store.library import find_model, load_model, reference_to, shares_mesh
from symgui.project.document import Document, ModelRecord
from symgui.project.pair_edits import PRESETS
from symgui.terms.catalogue import check_known

_Value = TypeVar("_Value")
MOST_VARIANTS = 64
PAIR_SETS = ("default", "none", *(name.replace(" ", "-") for name in PRESETS))
RecipeChoice = str | Path | Recipe
Choice = str | Path | None
"""Of a model or of pairs: a name or a path, or None for what the settings have."""


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    """Unique in its comparison, and made of the names in which the variants differ."""
    recipe_name: str
    model_name: str
    pairs_name: str
    settings: Document
    """A project without photos."""

    def load_model(self) -> MorphableModel:
        return find_model(self.settings.model.source, self.settings.model.digest)


def plan_variants(
    recipes: Sequence[Recipe],
    models: Sequence[Choice] = (None,),
    pairs: Sequence[Choice | int] = (None,),
    project: Document | None = None,
) -> tuple[Variant, ...]:
    """The first of each makes the first variant. Whatever is not chosen is as in `project`."""
    if (total := len(recipes) * len(models) * len(pairs)) > MOST_VARIANTS:
        raise InputError(f"these make {total} variants, and at most {MOST_VARIANTS} are compared at once")
    check_known(term for recipe in recipes for stage in recipe.stages for term in stage.active_weights)
    base, variants = replace(project or Document(), photos={}), []
    by_model = _unique(_with_model(base, choice) for choice in models)
    by_recipe = _unique((recipe.name, recipe) for recipe in recipes)
    for (recipe_name, recipe), (model_name, (settings, model)) in product(
        by_recipe.items(), by_model.items()
    ):
        by_pairs = _unique(_pair_set(choice, settings, model) for choice in pairs)
        for pairs_name, chosen in by_pairs.items():
            parts = [recipe_name] * (len(by_recipe) > 1) + [model_name] * (len(by_model) > 1)
            name = ", ".join(parts + [f"pairs: {pairs_name}"] * (len(pairs) > 1)) or recipe_name
            own = replace(settings, recipe=recipe, pairs=chosen)
            variants.append(Variant(name, recipe_name, model_name, pairs_name, own))
    return tuple(variants)


def named_recipe(choice: RecipeChoice) -> Recipe:
    """An edited recipe that still has a shipped one's name is renamed, so that no table mistakes the two."""
    recipe = choice if isinstance(choice, Recipe) else load_recipe(choice)
    if RECIPES.get(recipe.name, recipe) == recipe:
        return recipe
    stem = recipe.name if isinstance(choice, Recipe) else Path(choice).stem
    return msgspec.structs.replace(recipe, name=f"{stem}-edited" if stem in RECIPES else stem)


def scaled(recipe: Recipe, term: str, factor: float) -> Recipe:
    """With a term's weight multiplied: in every stage for "shape_prior", and in one for "shape_prior@4"."""
    name, _, number = (part.strip() for part in term.partition("@"))
    name, where = re.sub(r"[\s-]+", "_", name.casefold()), f" in stage {number}" * bool(number)
    stages = {index: stage for index, stage in enumerate(recipe.stages) if number in ("", str(index + 1))}
    if not stages:
        raise InputError(f"{term}: the stages of {recipe.name} are numbered 1 to {len(recipe.stages)}")
    if name not in (used := {key: None for stage in stages.values() for key in stage.active_weights}):
        raise InputError(f"{term}: {recipe.name} has no such weight{where}; it has {', '.join(used)}")
    for index, stage in stages.items():
        if name in stage.active_weights:
            if not 0 <= (weight := stage.weights[name] * factor) <= MAX_WEIGHT:
                raise InputError(f"{term}: times {factor:g} is not a weight from 0 to {MAX_WEIGHT:g}")
            recipe = with_settings(recipe, index, weights={**stage.weights, name: float(weight)})
    return msgspec.structs.replace(recipe, name=f"{recipe.name}, {name} x {factor:g}{where}")


def with_scaled(recipes: Iterable[Recipe], scale: Mapping[str, float | Iterable[float]]) -> list[Recipe]:
    """Each recipe as it is, and then with each term scaled by each of its factors, one at a time."""
    changes = [
        (term, factor)
        for term, factors in scale.items()
        for factor in (factors if isinstance(factors, Iterable) else [factors])
    ]
    return [each for recipe in recipes for each in (recipe, *(scaled(recipe, *change) for change in changes))]


def _with_model(project: Document, choice: Choice) -> tuple[str, tuple[Document, MorphableModel]]:
    source, digest = (project.model.source, project.model.digest) if choice is None else (choice, "")
    model = find_model(source, digest) if digest else load_model(reference_to(source))
    move = project.on_same_mesh if shares_mesh(model, project.model.digest) else project.with_model
    return model.name, (move(ModelRecord(reference_to(source), model.digest)), model)


def _pair_set(choice: Choice | int, settings: Document, model: MorphableModel) -> tuple[str, Pairs | None]:
    if choice is None:
        return "default" if settings.pairs is None else "the project's", settings.pairs
    name = str(choice).casefold()
    if name in ("default", "none"):
        return name, None if name == "default" else Pairs()
    if preset := PRESETS.get(name.replace("-", " ")):
        return name, preset(model)
    if re.fullmatch("[1-9][0-9]{0,5}", name):
        return name, spread_pairs(model, int(name))
    if not (path := Path(str(choice))).exists():
        raise InputError(
            f"{path}: is not a file of pairs, a number of them, or one of {', '.join(PAIR_SETS)}"
        )
    return path.stem, read_pairs(path, model)


def _unique(named: Iterable[tuple[str, _Value]]) -> dict[str, _Value]:
    """What is given twice counts once, and different things of one name are numbered."""
    found: dict[str, _Value] = {}
    for name, value in named:
        names = (f"{name} ({number})" if number > 1 else name for number in count(1))
        found[next(free for free in names if found.get(free, value) == value)] = value
    return found
