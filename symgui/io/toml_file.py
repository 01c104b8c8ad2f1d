"""TOML as people type it: keys in any letter case, and errors that show the line or suggest the key."""

import difflib
import re
import tomllib
from collections.abc import Collection
from itertools import islice
from typing import Any, TypeVar

import msgspec

from symgui.io.text_file import ContentError

_MOST_LISTED = 30
_Value = TypeVar("_Value")


def parsed(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except ValueError as error:
        # The parser gives only a line number; the line itself names the key.
        place = re.search(r"line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].strip()[:60] if place else ""
        hint = "; a decimal mark must be a point" if re.search(r"=\s*\d+,\d", line) else ""
        raise ContentError(f"is not valid TOML: {error}{f': {line!r}' if line else ''}{hint}") from error


def table_of(plain: object, keys: Collection[str], where: str, hint: str = "") -> dict[str, Any]:
    if not isinstance(plain, dict):
        raise ContentError(f"{where}must be a table of keys and values")
    table = {}
    for key, value in plain.items():
        if (name := known(key, keys, where, hint)) in table:
            raise ContentError(f"{where}{name} is given twice")
        table[name] = value
    return table


def known(name: object, choices: Collection[str], where: str, hint: str = "") -> str:
    plain = re.sub(r"[\s-]+", "_", str(name).strip().casefold())
    if plain in choices:
        return plain
    close = difflib.get_close_matches(plain, choices, n=1)
    listed = ", ".join(islice(choices, _MOST_LISTED)) + " and others" * (len(choices) > _MOST_LISTED)
    advice = f"did you mean {close[0]}?" if close else f"the choices are {listed}"
    hint = hint and f"{'' if close else '.'} {hint}"
    raise ContentError(f"{where}{str(name)[:40]!r} is unknown; {advice}{hint}")


def converted(plain: dict[str, Any], kind: type[_Value], where: str) -> _Value:
    try:
        return msgspec.convert(plain, kind, from_attributes=True)
    except msgspec.ValidationError as error:
        raise ContentError(where + str(error).replace("$.", "")) from error
