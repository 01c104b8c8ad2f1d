"""Recipes as TOML files that people can read and edit."""

import difflib
import math
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any, get_args

import msgspec
import tomli_w

from symgui.errors import InputError
from symgui.fitting.recipe import Loss, Options, Recipe, Stage, upgraded_recipe
from symgui.fitting.recipes import RECIPES
from symgui.io.atomic import write_atomically
from symgui.io.text_file import ContentError, error_context, read_text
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
        return recipe_from_plain(_parsed(read_text(path, _MAX_BYTES)), path.stem)


def write_recipe(path: Path, recipe: Recipe) -> None:
    write_atomically(path, _HEADING + tomli_w.dumps(msgspec.to_builtins(recipe)))


def _parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        # The parser gives only a line number; the line itself names the key.
        place = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip()[:60] if place else ""
        hint = "; a decimal mark must be a point" if re.search(r"=\s*\d+,\d", line) else ""
        raise ContentError(f"is not valid TOML: {error}{f': {line!r}' if line else ''}{hint}") from error


def recipe_from_plain(plain: dict[str, Any], name: str) -> Recipe:
    plain = {"name": name, **_table(plain, Recipe.__struct_fields__, "")}
    if "options" in plain:
        plain["options"] = _table(plain["options"], (*Options.__struct_fields__, "robust"), "options: ")
    if "losses" in plain:
        table = _table(plain["losses"], [name for name, term in TERMS.items() if term.takes_loss], "losses: ")
        plain["losses"] = {term: _known(table[term], get_args(Loss), f"losses.{term}: ") for term in table}
    stages = plain.get("stages")
    if not isinstance(stages, list) or not 1 <= len(stages) <= _MAX_STAGES:
        raise ContentError(f"stages: there must be 1 to {_MAX_STAGES} [[stages]] tables")
    plain["stages"] = [_stage(stage, f"stage {number}: ") for number, stage in enumerate(stages, 1)]
    return _converted(upgraded_recipe(plain), Recipe, "")


def _stage(plain: object, where: str) -> Stage:
    table = _table(plain, Stage.__struct_fields__, where)
    if "weights" in table:
        table["weights"] = _table(table["weights"], TERMS, f"{where}weights: ")
        for term, weight in table["weights"].items():
            _check_range(weight, 0, MAX_WEIGHT, f"{where}weights.{term}")
    for key, (lowest, highest) in RANGES.items():
        if key in table:
            _check_range(table[key], lowest, highest, where + key)
    for key, known in (("free", BLOCKS.keys()), ("off", TERMS.keys())):
        if isinstance(names := table.get(key), list):
            table[key] = list(dict.fromkeys(_known(name, known, f"{where}{key}: ") for name in names))
    return _converted(table, Stage, where)


def _table(plain: object, keys: Collection[str], where: str) -> dict[str, Any]:
    if not isinstance(plain, dict):
        raise ContentError(f"{where}must be a table of keys and values")
    table = {}
    for key, value in plain.items():
        if (known := _known(key, keys, where)) in table:
            raise ContentError(f"{where}{known} is given twice")
        table[known] = value
    return table


def _known(name: object, choices: Collection[str], where: str) -> str:
    plain = re.sub(r"[\s-]+", "_", str(name).strip().casefold())
    if plain in choices:
        return plain
    close = difflib.get_close_matches(plain, choices, n=1)
    advice = f"did you mean {close[0]}?" if close else f"the choices are {', '.join(choices)}"
    hint = f"{'' if close else '.'} {HOW_TO_LOAD}" if choices is TERMS else ""
    raise ContentError(f"{where}{str(name)[:40]!r} is unknown; {advice}{hint}")


def _check_range(value: object, lowest: float, highest: float, key: str) -> None:
    number = value if isinstance(value, int | float) and not isinstance(value, bool) else math.nan
    if not lowest <= number <= highest:
        raise ContentError(f"{key} is {repr(value)[:40]}; it must be a number from {lowest:g} to {highest:g}")


def _converted(plain: dict[str, Any], kind: type, where: str) -> Any:
    try:
        return msgspec.convert(plain, kind, from_attributes=True)
    except msgspec.ValidationError as error:
        raise ContentError(where + str(error).replace("$.", "")) from error
