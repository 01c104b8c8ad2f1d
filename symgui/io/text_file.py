"""Reads small text files as people save or type them."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from symgui.errors import ContentError, InputError

MAX_TEXT_BYTES = 200_000_000


@contextmanager
def error_context(path: Path) -> Iterator[None]:
    """Turn the faults of reading or parsing `path` into one line that names it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(f"{path}: is not UTF-8 text (it may be UTF-16); save it as UTF-8") from error
    except RecursionError as error:
        raise InputError(f"{path}: is nested too deeply") from error
    except (ContentError, msgspec.DecodeError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from error


def check_size(path: Path, limit: int = MAX_TEXT_BYTES) -> None:
    if path.stat().st_size > limit:
        raise ContentError(f"is larger than the limit of {limit // 1_000_000} MB")


def read_text(path: Path, limit: int = MAX_TEXT_BYTES) -> str:
    """The text, with any kind of line end as a newline."""
    check_size(path, limit)
    text = path.read_text(encoding="utf-8-sig")
    if "\0" in text:
        raise UnicodeError("UTF-16 without a byte-order mark decodes as UTF-8, with a NUL after each letter")
    return text


class Row(NamedTuple):
    line: int
    cells: list[str]


def loose_rows(text: str) -> list[Row]:
    """Rows split at blanks, semicolons or, failing those, commas. Empty rows and # comments are left out."""
    rows = []
    for line, content in enumerate(text.split("\n"), 1):
        cells = [cell.strip(',"') for cell in content.replace(";", " ").split()]
        if len(cells) == 1:
            cells = [cell.strip('"') for cell in cells[0].split(",")]
        cells = [cell for cell in cells if cell]
        if cells and not cells[0].startswith("#"):
            rows.append(Row(line, cells))
    return rows


_NUMBER = re.compile(r"[-+\u2212]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]?,[0-9]{3}")
_GAPS = frozenset(("", "na", "n/a", "#n/a", "<na>", "nan", "-nan", "null", "none", "-", "."))


def is_number(cell: str) -> bool:
    return _NUMBER.fullmatch(cell) is not None


def is_gap(cell: str) -> bool:
    return cell.casefold() in _GAPS


def is_coordinate(cell: str) -> bool:
    return is_number(cell) or is_gap(cell)


def number(cell: str, line: int) -> float:
    """A finite number, with a decimal point or a decimal comma."""
    value = float(cell.replace(",", ".").replace("\u2212", "-")) if is_number(cell) else math.nan
    if not math.isfinite(value):
        raise ContentError(f"line {line}: {cell[:40]!r} is not a number")
    return value


def whole_number(cell: str, line: int) -> int:
    value = number(cell, line)
    if not value.is_integer() or not 0 <= value < 2**31:
        raise ContentError(f"line {line}: {cell[:40]!r} is not a whole number from 0 up")
    return int(value)


def may_mark_thousands(cell: str) -> bool:
    return _THOUSANDS.fullmatch(cell) is not None


def check_commas(cells: Iterable[tuple[int, str]]) -> None:
    """Refuse numbers, each given with its line, in which every comma might as well mark thousands."""
    with_comma = [(line, cell) for line, cell in cells if "," in cell]
    if with_comma and all(may_mark_thousands(cell) for _, cell in with_comma):
        line, cell = with_comma[0]
        raise ContentError(f"line {line}: {cell!r} may be thousands or decimals; save it without that comma")
