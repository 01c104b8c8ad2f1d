"""Truth tables: a row for each photo. `docs/truth.md` lists the columns."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from symgui.analysis.truth import Truth
from symgui.errors import ContentError, InputError
from symgui.io.landmarks.sheet import named_photo
from symgui.io.spreadsheet import csv_rows
from symgui.io.text_file import Row, error_context, is_gap, number, read_text
from symgui.linking.neighbours import folded
from symgui.linking.reading import largest_face, read_sheet
from symgui.render.lighting import Light

TABLE_NAME = "truth.csv"
LIGHT, POSE = ("light_azimuth", "light_elevation"), ("yaw", "pitch", "roll")
_DIRECTION = ("light_x", "light_y", "light_z")
_COLUMNS = ("photo", "person", *LIGHT, *_DIRECTION, *POSE, "landmarks", "scan")
_SYNONYMS = {
    **dict.fromkeys(("image", "file", "filename", "file_name"), "photo"),
    "subject": "person",
    "azimuth": "light_azimuth",
    "elevation": "light_elevation",
    "mesh": "scan",
}
_LARGEST_BYTES = 20_000_000


class _Entry(NamedTuple):
    line: int
    photo: Path
    truth: Truth
    landmarks: Path | None


def read_truth(photos: Iterable[str | Path], table: str | Path | None = None) -> dict[Path, Truth]:
    """The truth of those of `photos` that `table` lists. By default, the `truth.csv` beside each.

    A table that is named and lists none of them is an `InputError`, as is any fault in one.
    """
    by_table: dict[Path, list[Path]] = {}
    for photo in map(Path, photos):
        by_table.setdefault(Path(table) if table else photo.with_name(TABLE_NAME), []).append(photo)
    found: dict[Path, Truth] = {}
    for path, covered in by_table.items():
        if table or path.is_file():
            with error_context(path):
                entries = _entries(csv_rows(read_text(path, _LARGEST_BYTES)), path.absolute().parent)
                found |= {photo: _whole(entry, photo) for photo, entry in _matched(entries, covered).items()}
    if table and not found:
        raise InputError(f"{table}: lists none of these photos")
    return found


def _whole(entry: _Entry, photo: Path) -> Truth:
    if entry.truth.scan and not entry.truth.scan.is_file():
        raise ContentError(f"line {entry.line}: there is no scan {entry.truth.scan}")
    if entry.landmarks is None:
        return entry.truth
    return replace(entry.truth, landmarks=largest_face(read_sheet(entry.landmarks, photo)))


def _matched(entries: Sequence[_Entry], photos: Sequence[Path]) -> dict[Path, _Entry]:
    """By the path from the table. A row whose file is not there, as after a move, matches by name."""
    rows: dict[object, list[_Entry]] = {}
    for entry in entries:
        key = entry.photo.resolve() if entry.photo.is_file() else folded(entry.photo.name)
        rows.setdefault(key, []).append(entry)
    found: dict[Path, _Entry] = {}
    taken: dict[int, Path] = {}
    for photo in photos:
        keys = [key for key in (photo.resolve(), folded(photo.name), folded(photo.stem)) if key in rows]
        if not keys:
            continue
        first, *others = rows[keys[0]]
        if clash := next((other for other in others if other[2:] != first[2:]), None):
            raise ContentError(f"lines {first.line} and {clash.line} differ, and both are for {photo.name}")
        if taken.setdefault(first.line, photo).resolve() != photo.resolve():
            raise ContentError(f"line {first.line}: could be for {taken[first.line]} or for {photo}")
        found[photo] = first
    return found


def _column(heading: str) -> str:
    """Its name as we spell it, without a unit such as (deg)."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())
    name = "_".join(word for word in words if word not in ("deg", "degrees"))
    return _SYNONYMS.get(name, name)


def _entries(rows: Sequence[Row], folder: Path) -> list[_Entry]:
    """Rows above the headings are a title."""
    headed = (i for i, row in enumerate(rows) if {"photo"} < {*map(_column, row.cells)} & {*_COLUMNS})
    if (top := next(headed, None)) is None:
        raise ContentError(f"needs a row of headings with photo and any of {', '.join(_COLUMNS[1:])}")
    columns = [_column(heading) for heading in rows[top].cells]
    if twice := [name for name in _COLUMNS if columns.count(name) > 1]:
        raise ContentError(f"line {rows[top].line}: two columns mean {twice[0]}")
    entries = []
    for line, cells in rows[top + 1 :]:
        if any(cells[len(columns) :]):
            raise ContentError(f"line {line}: has more cells than headings; quote any that holds a comma")
        given = {name: cell for name, cell in zip(columns, cells, strict=False) if not is_gap(cell)}
        if cells != rows[top].cells and (photo := _file(given, "photo", folder)):
            entries.append(
                _Entry(line, photo, _truth(given, line, folder), _file(given, "landmarks", folder))
            )
    return entries


def _file(given: Mapping[str, str], column: str, folder: Path) -> Path | None:
    path = named_photo(given.get(column))
    return path and folder / path


def _truth(given: Mapping[str, str], line: int, folder: Path) -> Truth:
    light, direction, pose = (_numbers(given, names, line) for names in (LIGHT, _DIRECTION, POSE))
    if direction and not light:
        if not any(direction):
            raise ContentError(f"line {line}: the light's direction has no length")
        light = Light().towards(np.array(direction)).angles.tolist()
    if any(abs(angle) > 360 for angle in (*light, *pose)):
        raise ContentError(f"line {line}: an angle is beyond 360 degrees")
    return Truth(
        person=" ".join(unicodedata.normalize("NFC", given.get("person", "")).split()),
        light=(light[0], light[1]) if light else None,
        pose=(pose[0], pose[1], pose[2]) if pose else None,
        scan=_file(given, "scan", folder),
    )


def _numbers(given: Mapping[str, str], names: Sequence[str], line: int) -> list[float]:
    """All of them, or none."""
    present, missing = ([name for name in names if (name in given) == has] for has in (True, False))
    if present and missing:
        raise ContentError(f"line {line}: has {present[0]} but no {missing[0]}; write 0 if that is meant")
    return [number(given[name].removesuffix("°").strip(), line) for name in present]
