"""Spreadsheets with a row for each point, in our own coordinates, or a row for each face, from pixel 0."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from io import BytesIO
from itertools import chain, groupby, repeat
from typing import TypeVar, get_args

import numpy as np

from symgui.arrays import Array
from symgui.io.atomic import as_bytes
from symgui.io.landmarks import our_table
from symgui.io.landmarks.columns import Column, filled_down, id_columns, label_column, photo_column, photo_in
from symgui.io.landmarks.layouts import (
    NUMBERED_NOTE,
    Layouts,
    counted_face,
    five_point_face,
    is_numbered,
    labelled_face,
    listed,
    named,
    numbered_face,
    plain_names,
)
from symgui.io.landmarks.sheet import Sheet, named_photo
from symgui.io.landmarks.table_cells import Table, read_table
from symgui.io.spreadsheet import csv_cells
from symgui.io.text_file import ContentError, is_gap, number
from symgui.landmarks.anchors import Anchor, Anchors, Origin
from symgui.landmarks.specimen import Specimen

_WIDE_OFFSET = 0.5
_LEAST_CONFIDENCE = 0.3
_PREFIXED_NUMBER = re.compile(r"(?:landmark|point|part|lm|pt|kp|p)[ _.]?([0-9]+)", re.IGNORECASE)
_FACE = re.compile(r"([0-9]{1,3})(?:[.,]0+)?")
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
_Value = TypeVar("_Value")
_Rows = list[slice]
"""One face's. They are usually one run."""


def read(text: str, layouts: Layouts) -> list[Sheet]:
    return sheets_of(read_table(text, layouts), layouts)


def sheets_of(table: Table, layouts: Layouts) -> list[Sheet]:
    wide = "" not in table.coordinates.pairs
    photo = photo_column(table.others)
    face = _face_column(table, photo, wide)
    rest = [column for column in table.others if column not in (photo, face)]
    labels = None if wide else next(iter(rest), None) if table.is_ours else label_column(rest)
    names = [photo] if photo else id_columns([c for c in rest if c is not labels], labels, wide)
    if not names and "frame" in table.flags and len(table.flags["frame"].values) > 1:
        raise ContentError("holds many frames of a video; keep only the rows of the photo's frame")
    cells = [column.cells if wide else filled_down(column) for column in names]
    if photo and (plain := {cell: name for cell in photo.values if (name := photo_in(cell) or cell) != cell}):
        cells = [[plain.get(cell, cell) for cell in cells[0]]]
    groups, notes = _grouped(table, cells, face, wide)
    if table.coordinates.unread:
        notes.append(f"the points under {listed(table.coordinates.unread, 3)} are not read")
    _to_pixels(table)
    faces = (
        _row_for_each_face(table, groups, layouts)
        if wide
        else _row_for_each_point(table, groups, labels, layouts)
    )

    sheets = []
    numbers = {
        cell: int(found[1]) for cell in (face.values if face else ()) if (found := _FACE.fullmatch(cell))
    }
    first_face = 0 if 0 in numbers.values() else 1
    for (first, *_), (anchors, note) in zip(groups, faces, strict=True):
        called = tuple("" if is_gap(column[first.start]) else column[first.start] for column in cells)
        counted = numbers.get(face.cells[first.start]) if face else None
        # With only one face, an unknown column may name the annotator, so a photo must confirm it.
        sure = photo or (called and (len(groups) > 1 or names[0].is_headed_id))
        sheets.append(
            Sheet(
                named_photo(called[0]) if sure else None,
                [anchors],
                by_id=not photo and (bool(called) or not face),
                ids=() if photo else called,
                numbers=() if counted is None else (counted + 1 - first_face,),
                notes=tuple(filter(None, (note, *notes))),
                specimen=_specimen(table, first.start),
                offset=_WIDE_OFFSET * (wide and not table.is_ours),
            )
        )
    return sheets


def write(sheets: list[Sheet]) -> bytes:
    """As bytes that grow in place: joining the rows would need the room of a large table twice."""
    (headings, details), name_cell = our_table.details_of(sheets), cache(lambda name: csv_cells([name]))
    fitted = our_table.FITTED if any(sheet.fitted is not None for sheet in sheets) else ()
    content, header = BytesIO(), (*our_table.KEYS, "x", "y", "origin", "hidden", *headings, *fitted)
    content.write(as_bytes(",".join(header) + our_table.END))
    for sheet in sheets:
        for which, face in sheet.numbered():
            keys, more = our_table.keys_of(sheet, which), f",{details(sheet, which)}"[:-1]
            pixels = our_table.coordinate_cells(sheet, face.values())
            ends = [more + our_table.END] * len(face)
            if fitted:
                cells = iter(our_table.fitted_cells(sheet, which, list(face)))
                ends = [f"{more},{x},{y},{z}{our_table.END}" for x, y, z in zip(*[cells] * 3, strict=True)]
            points = zip(map(name_cell, face), face.values(), pixels[::2], pixels[1::2], ends, strict=True)
            rows = [
                f"{keys}{name}{x},{y},{at.origin},{'01'[at.hidden]}{end}" for name, at, x, y, end in points
            ]
            content.write(as_bytes("".join(rows)))
    return content.getvalue()


def _grouped(
    table: Table, cells: list[list[str]], face: Column | None, wide: bool
) -> tuple[list[_Rows], list[str]]:
    """Each face's rows, and a note on those that name no photo."""
    count, start = len(table.lines), 0
    groups: dict[object, _Rows] = {}
    unnamed: list[int] = []
    for (which, *called), run in groupby(
        zip(range(count) if wide else face.cells if face else repeat("", count), *cells, strict=True)
    ):
        rows = slice(start, start := start + len(list(run)))
        if called and all(map(is_gap, called)):
            unnamed += table.lines[rows].tolist()
        else:
            groups.setdefault((which, *called[:1]), []).append(rows)
    if faulty := table.faults.keys() - set(unnamed):
        raise table.faults[min(faulty)]
    left_out = f"the rows that name no photo are left out (line {listed(map(str, unnamed))})"
    return list(groups.values()), [left_out] * bool(unnamed)


def _face_column(table: Table, photo: Column | None, wide: bool) -> Column | None:
    """The one that tells a photo's faces apart. With no photo column, `face_id` may be the person instead."""
    face = next((column for column in table.others if column.heading in ("face", "face_id")), None)
    if face is None or photo or "confidence" in table.flags:
        return None if face is photo else face
    has_id = any(c.is_headed_id and c.heading not in ("name", "label") for c in table.others if c is not face)
    counts = all(re.fullmatch(r"[0-9]|[1-9][0-9]", value) for value in face.values)
    return face if counts and (has_id or (not wide and face.heading == "face")) else None


def _cell(table: Table, heading: str, row: int) -> str:
    return table.flags[heading].cells[row] if heading in table.flags else ""


def _flags(
    table: Table, heading: str, meaning: Callable[[str, int], _Value], default: _Value
) -> list[_Value]:
    """Each row's value, by the `meaning` of its cell and line. A gap is the `default`."""
    if (column := table.flags.get(heading)) is None:
        return [default] * len(table.lines)
    meanings = {}
    for cell in column.values:
        try:
            meanings[cell] = meaning(cell.casefold(), 0)
        except ContentError:
            meaning(cell.casefold(), table.lines[column.cells.index(cell)])
    return list(map(meanings.get, column.cells, repeat(default)))


def _truths(table: Table, heading: str, default: bool) -> list[bool]:
    def truth(cell: str, line: int) -> bool:
        if (word := re.sub(r"[.,]0+$", "", cell)) not in _TRUTH:
            raise ContentError(f"line {line}: {heading} is {word[:40]!r}, not 1 or 0")
        return _TRUTH[word]

    return _flags(table, heading, truth, default)


def _origin(cell: str, line: int) -> Origin:
    for origin in get_args(Origin):
        if cell == origin:
            return origin
    raise ContentError(f"line {line}: origin is {cell[:40]!r}, not placed, detected or followed")


def _specimen(table: Table, row: int) -> Specimen:
    scale, comments = _cell(table, "scale", row), _cell(table, "comment", row).splitlines()
    size = 0.0 if is_gap(scale) else number(scale, table.lines[row])
    return Specimen(
        _cell(table, "id", row), tuple(comments), size if size > 0 else None, _cell(table, "scale_unit", row)
    )


def _to_pixels(table: Table) -> None:
    """Our tables may be in the scale's units."""
    if (
        "unit" in table.flags
        and (scaled := np.array(_flags(table, "unit", lambda cell, _: cell != our_table.PIXELS, False))).any()
    ):
        scales = np.array(_flags(table, "scale", number, 0.0))
        if len(lacking := table.lines[scaled & (scales <= 0)]):
            raise ContentError(f"line {lacking[0]}: its points are not in pixels, and it has no scale")
        table.points[scaled] /= scales[scaled, None, None]


def _anchors(points: Array, origins: Sequence[Origin], hidden: Sequence[bool]) -> list[Anchor | None]:
    """From `points` (n, 2), with None for a gap."""
    xs, ys = points.T.tolist()
    anchors: list[Anchor | None] = list(map(Anchor, xs, ys, origins, hidden))
    for gap in np.flatnonzero(np.isnan(points[:, 0])):
        anchors[gap] = None
    return anchors


def _row_for_each_point(
    table: Table, groups: Sequence[_Rows], labels: Column | None, layouts: Layouts
) -> Iterator[tuple[Anchors, str]]:
    if labels and len(groups) > 1 and labels.counts_rows:
        labels = None
    # Our own tables have an origin, and there a label such as p1 is the user's name for the point.
    if (
        labels
        and "origin" not in table.flags
        and len(labels.values) in layouts
        and all(map(_PREFIXED_NUMBER.fullmatch, labels.values))
    ):
        bare = {value: _PREFIXED_NUMBER.sub(r"\1", value) for value in labels.values}
        labels = Column(labels.heading, [bare.get(cell, cell) for cell in labels.cells])
    numbered = labels is not None and labels.is_numeric and not labels.is_measure
    counted = labels.values if labels and numbered and not layouts.has_names(labels.values) else ()
    numbers = {value: int(number(value, 0)) for value in counted}
    span = (min(numbers.values()), max(numbers.values())) if numbers else None
    origins: list[Origin] = _flags(table, "origin", _origin, "placed")
    hidden = _truths(table, "hidden", False)
    if "visible" in table.flags:
        hidden = [
            hide or not show for hide, show in zip(hidden, _truths(table, "visible", True), strict=True)
        ]
    for group in groups:
        points = [*chain(*(_anchors(table.points[rows, 0], origins[rows], hidden[rows]) for rows in group))]
        names = tuple(chain(*(labels.cells[rows] for rows in group))) if labels else ()
        try:
            if not any(points):
                yield {}, ""
            elif not any(names):
                yield counted_face(points, layouts), ""
            elif span and numbers.keys() >= set(names):
                yield _noted(numbered_face([numbers[name] for name in names], points, span, layouts), layouts)
            elif plain := plain_names(names, layouts):
                yield named(plain, points), ""
            else:
                yield labelled_face(list(zip(names, points, strict=True)), layouts), ""
        except ContentError as error:
            raise ContentError(f"from line {table.lines[group[0].start]}: {error}") from error


def _row_for_each_face(
    table: Table, groups: Sequence[_Rows], layouts: Layouts
) -> Iterator[tuple[Anchors, str]]:
    labels = tuple(table.coordinates.pairs)
    counted = all(map(str.isdecimal, labels)) and not layouts.has_names(labels)
    numbers = [int(label) for label in labels] if counted else None
    confidences, successes = _flags(table, "confidence", number, 1.0), _truths(table, "success", True)
    origins: list[Origin] = ["placed"] * len(labels)
    names = list(map(layouts.spelling, labels))
    for row in (rows.start for rows, *_ in groups):
        if (doubtful := confidences[row] < _LEAST_CONFIDENCE) or not successes[row]:
            cause = f"its confidence is {confidences[row]:g}" if doubtful else "it failed"
            yield {}, f"the face on line {table.lines[row]} is left out, because {cause}"
            continue
        cell = _cell(table, "hidden", row) if table.is_ours else ""
        hidden = set(map(layouts.spelling, cell.split(our_table.BETWEEN_NAMES)) if cell else ())
        offset = 0 if table.is_ours else _WIDE_OFFSET
        points = _anchors(table.points[row] + offset, origins, list(map(hidden.__contains__, names)))
        if numbers:
            yield _noted(numbered_face(numbers, points, (min(numbers), max(numbers)), layouts), layouts)
        else:
            labelled = list(zip(labels, points, strict=True))
            yield (not table.is_ours and five_point_face(labelled)) or labelled_face(labelled, layouts), ""


def _noted(face: Anchors, layouts: Layouts) -> tuple[Anchors, str]:
    return face, NUMBERED_NOTE * (not layouts.own and is_numbered(next(iter(face), "")))
