"""Recipes as TOML files that people can read and edit."""

import math
from pathlib import Path
from typing import Any, get_args

import msgspec
import tomli_w

from symgui.errors import InputError
from symgui.fitting.recipe import Loss, Options, Recipe, Stage, upgraded_recipe
from symgui.fitting.recipes import RECIPES
from symgui.io.atomic import write_atomically
from symgui.io.text_file import ContentError, error_context, read_text
from symgui.io.toml_file import converted, known, parsed, table_of
from symgui.render.parameters import BLOCKS
from symgui.terms.catalogue import HOW_TO_LOAD, TERMS

SUFFIX = ".toml"

_MAX_BYTES = 1_000_000
_MAX_STAGES = 50
MAX_WEIGHT = 1e12
RANGES = {
    "shape_fraction": (0, 1),
    "albedo_fraction": (0, 1),
    "iterations": (0, 10_000),
    "tolerance": (0, 1),
}
_HEADING = "# A symgui recipe. Use it with: symgui fit PHOTO --out DIR --recipe THIS_FILE\n"


def load_recipe(name_or_path: str | Path | None = None) -> Recipe:
    """One of `RECIPES` by name, or the recipe in a file. Letter case does not matter in names and keys."""
    name, path = str(name_or_path or "default").casefold(), Path(name_or_path or "")
    if name in RECIPES:
        return RECIPES[name]
    with error_context(path):
        if not path.exists():
            raise InputError(f"{path}: is neither a recipe file nor one of {', '.join(RECIPES)}")
        return recipe_from_plain(parsed(read_text(path, _MAX_BYTES)), path.stem)


def write_recipe(path: Path, recipe: Recipe) -> None:
    write_atomically(path, _HEADING + tomli_w.dumps(msgspec.to_builtins(recipe)))


def recipe_from_plain(plain: dict[str, Any], name: str) -> Recipe:
    plain = {"name": name, **table_of(plain, Recipe.__struct_fields__, "")}
    if "options" in plain:
        plain["options"] = table_of(plain["options"], (*Options.__struct_fields__, "robust"), "options: ")
    if "losses" in plain:
        table = table_of(
            plain["losses"], [name for name, term in TERMS.items() if term.takes_loss], "losses: "
        )
        plain["losses"] = {term: known(table[term], get_args(Loss), f"losses.{term}: ") for term in table}
    stages = plain.get("stages")
    if not isinstance(stages, list) or not 1 <= len(stages) <= _MAX_STAGES:
        raise ContentError(f"stages: there must be 1 to {_MAX_STAGES} [[stages]] tables")
    plain["stages"] = [_stage(stage, f"stage {number}: ") for number, stage in enumerate(stages, 1)]
    return converted(upgraded_recipe(plain), Recipe, "")


def _stage(plain: object, where: str) -> Stage:
    table = table_of(plain, Stage.__struct_fields__, where)
    if "weights" in table:
        table["weights"] = table_of(table["weights"], TERMS, f"{where}weights: ", HOW_TO_LOAD)
        for term, weight in table["weights"].items():
            _check_range(weight, 0, MAX_WEIGHT, f"{where}weights.{term}")
    for key, (lowest, highest) in RANGES.items():
        if key in table:
            _check_range(table[key], lowest, highest, where + key)
    for key, choices in (("free", BLOCKS.keys()), ("off", TERMS.keys())):
        if isinstance(names := table.get(key), list):
            table[key] = list(dict.fromkeys(known(name, choices, f"{where}{key}: ") for name in names))
    return converted(table, Stage, where)


def _check_range(value: object, lowest: float, highest: float, key: str) -> None:
    number = value if isinstance(value, int | float) and not isinstance(value, bool) else math.nan
    if not lowest <= number <= highest:
        raise ContentError(f"{key} is {repr(value)[:40]}; it must be a number from {lowest:g} to {highest:g}")
