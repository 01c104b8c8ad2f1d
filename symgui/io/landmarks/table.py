"""Spreadsheets with a row for each point, in our own coordinates, or a row for each face, from pixel 0."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple, cast, get_args

from symgui.io.landmarks.columns import (
    Column,
    Coordinates,
    filled_down,
    find_coordinates,
    id_columns,
    label_column,
    photo_column,
    photo_in,
    plain_heading,
)
from symgui.io.landmarks.layouts import (
    COUNTS,
    NUMBERED_NOTE,
    Layouts,
    counted_face,
    five_point_face,
    is_numbered,
    labelled_face,
    listed,
    numbered_face,
)
from symgui.io.landmarks.orientation import sides_agree
from symgui.io.landmarks.sheet import NotLandmarks, Sheet, cell_anchor, named_photo, photo_name, written_point
from symgui.io.spreadsheet import csv_rows, csv_text
from symgui.io.text_file import ContentError, Row, check_commas, is_coordinate, is_gap, is_number, number
from symgui.landmarks.anchors import Anchor, Anchors, Origin

_WIDE_OFFSET = 0.5
_LEAST_CONFIDENCE = 0.3
_MOST_TITLE_ROWS = 100
_PREFIXED_NUMBER = re.compile(r"(?:landmark|point|part|lm|pt|kp|p)[ _.]?([0-9]+)", re.IGNORECASE)
_FLAGS = ("origin", "hidden", "visible", "confidence", "success", "frame")
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


class _Table(NamedTuple):
    rows: list[Row]
    """All as long as the header."""
    coordinates: Coordinates
    flags: dict[str, int]
    others: list[Column]


def read(text: str, layouts: Layouts) -> list[Sheet]:
    table = _table(csv_rows(text))
    wide = len(table.coordinates.pairs) > 1
    photo = photo_column(table.others)
    face = _face_column(table, photo, wide)
    rest = [column for column in table.others if column not in (photo, face)]
    labels = None if wide else label_column(rest)
    names = [photo] if photo else id_columns([c for c in rest if c is not labels], labels, wide)
    if not names and len({_flag(table, row, "frame") for row in table.rows}) > 1:
        raise ContentError("holds many frames of a video; keep only the rows of the photo's frame")
    cells = [column.cells if wide else filled_down(column) for column in names]
    if photo:
        plain = {value: photo_in(value) or value for value in photo.values}
        cells = [[plain.get(cell, cell) for cell in cells[0]]]

    groups: dict[object, list[int]] = {}
    unnamed = []
    for index, row in enumerate(table.rows):
        if cells and all(is_gap(column[index]) for column in cells):
            unnamed.append(str(row.line))
        else:
            key = index if wide else (cells[0][index] if cells else "", face.cells[index] if face else "")
            groups.setdefault(key, []).append(index)
    faces = (
        _row_for_each_face(table, [index for index, *_ in groups.values()], layouts)
        if wide
        else _row_for_each_point(table, list(groups.values()), labels, layouts)
    )

    sheets = []
    first_face = 0 if face and "0" in face.values else 1
    for (index, *_), sheet in zip(groups.values(), faces, strict=True):
        called = tuple("" if is_gap(column[index]) else column[index] for column in cells)
        if face and re.fullmatch(r"[0-9]{1,3}", face.cells[index]):
            sheet = replace(sheet, numbers=(int(face.cells[index]) + 1 - first_face,))
        if photo:
            sheets.append(replace(sheet, photo=named_photo(called[0])))
        else:
            # With only one face, an unknown column may name the annotator, so a photo must confirm it.
            sure = called and (len(groups) > 1 or names[0].is_headed_id)
            by_id = bool(called) or not face
            sheets.append(
                replace(sheet, photo=named_photo(called[0]) if sure else None, by_id=by_id, ids=called)
            )
    notes = []
    if unnamed:
        notes.append(f"the rows that name no photo are left out (line {listed(unnamed)})")
    if table.coordinates.unread:
        notes.append(f"the points under {listed(table.coordinates.unread, 3)} are not read")
    return [sheet.noting(*notes) for sheet in sheets]


def write(sheets: list[Sheet]) -> str:
    rows: list[tuple[object, ...]] = [("photo", "face", "name", "x", "y", "origin", "hidden")]
    for sheet in sheets:
        photo = photo_name(sheet) if sheet.photo else ""
        for face_number, face in sheet.numbered():
            rows += [
                (photo, face_number, name, *written_point(anchor, 0), anchor.origin, int(anchor.hidden))
                for name, anchor in face.items()
            ]
    return csv_text(rows)


def _table(rows: list[Row]) -> _Table:
    header, body = _header_and_body(rows)
    coordinates = find_coordinates(header)
    assert coordinates is not None
    for row in body:
        if any(row.cells[len(header) :]):
            raise ContentError(
                f"line {row.line}: has more cells than the header; is a comma its decimal mark?"
            )
        row.cells.extend([""] * (len(header) - len(row.cells)))
    read = [index for pair in coordinates.pairs.values() for index in pair]
    check_commas((row.line, row.cells[index]) for row in body for index in read)
    headings = {index: plain_heading(cell) for index, cell in enumerate(header)}
    flags = {heading: index for index, heading in headings.items() if heading in _FLAGS}
    others = [
        Column(heading, [row.cells[index] for row in body])
        for index, heading in headings.items()
        if heading not in flags and index not in coordinates.taken
    ]
    return _Table(body, coordinates, flags, others)


def _header_and_body(rows: list[Row]) -> tuple[list[str], list[Row]]:
    """The header comes again where files were joined. A table without one is given one."""
    for position, row in enumerate(islice(rows, _MOST_TITLE_ROWS)):
        if find_coordinates(row.cells):
            if not (body := [below for below in rows[position + 1 :] if below.cells != row.cells]):
                raise NotLandmarks("holds no points")
            return [""] * _has_row_names(row.cells, body) + row.cells, body
    for position, row in enumerate(islice(rows, _MOST_TITLE_ROWS)):
        if any(plain_heading(cell) in ("x", "y") for cell in row.cells[1:]):
            break
        if header := _implied_header(row.cells):
            if 2 * sum(len(below.cells) >= len(header) for below in rows[position:]) > len(rows):
                return header, rows[position:]
            break
    raise NotLandmarks("has no columns headed x and y, or x_0, y_0 and so on")


def _has_row_names(header: list[str], body: list[Row]) -> bool:
    """R's `write.table` and CelebA's list leave the first column's heading out altogether."""
    first = Column("", [row.cells[0] for row in body])
    return (
        all(len(row.cells) == len(header) + 1 for row in body)
        and any(row.cells[-1] for row in body)
        and (first.counts_rows or photo_in(first.cells[0]) is not None or len(header) >= 2 * min(COUNTS))
    )


def _implied_header(cells: list[str]) -> list[str] | None:
    """x and y; a name, x and y; a photo, a name, x and y; or a name and a whole scheme's x and y in turn."""
    cells = cells[: max(index for index, cell in enumerate(cells) if cell) + 1]
    if len(cells) < 2 or not all(map(is_coordinate, cells[-2:])):
        return None
    if len(cells) <= 3 or (len(cells) == 4 and photo_in(cells[0])):
        return ["photo", "name", "x", "y"][-len(cells) :]
    if len(cells) % 2 and len(cells) // 2 in COUNTS and all(map(is_coordinate, cells[1:])):
        points = [cell_anchor(x, y, 0, 0) for x, y in zip(cells[1::2], cells[2::2], strict=True)]
        if not is_number(cells[0]) and sides_agree(counted_face(points)):
            return ["id", *(f"{axis}{index}" for index in range(len(points)) for axis in "xy")]
    return None


def _face_column(table: _Table, photo: Column | None, wide: bool) -> Column | None:
    """The one that tells a photo's faces apart. With no photo column, `face_id` may be the person instead."""
    face = next((column for column in table.others if column.heading in ("face", "face_id")), None)
    if face is None or photo or "confidence" in table.flags:
        return None if face is photo else face
    has_id = any(c.is_headed_id and c.heading not in ("name", "label") for c in table.others if c is not face)
    counts = all(re.fullmatch(r"[0-9]|[1-9][0-9]", value) for value in face.values)
    return face if counts and (has_id or (not wide and face.heading == "face")) else None


def _flag(table: _Table, row: Row, heading: str) -> str:
    cell = row.cells[table.flags[heading]] if heading in table.flags else ""
    return "" if is_gap(cell) else cell.casefold()


def _truth(table: _Table, row: Row, heading: str, default: bool) -> bool:
    cell = re.sub(r"[.,]0+$", "", _flag(table, row, heading))
    if cell and cell not in _TRUTH:
        raise ContentError(f"line {row.line}: {heading} is {cell[:40]!r}, not 1 or 0")
    return _TRUTH.get(cell, default)


def _point(table: _Table, row: Row) -> Anchor | None:
    x, y = table.coordinates.pairs[""]
    point = cell_anchor(row.cells[x], row.cells[y], row.line, 0)
    if point is None or not table.flags:
        return point
    origin = _flag(table, row, "origin") or "placed"
    if origin not in get_args(Origin):
        raise ContentError(f"line {row.line}: origin is {origin[:40]!r}, not placed, detected or followed")
    hidden = _truth(table, row, "hidden", False) or not _truth(table, row, "visible", True)
    return Anchor(point.x, point.y, cast(Origin, origin), hidden)


def _row_for_each_point(
    table: _Table, groups: Sequence[list[int]], labels: Column | None, layouts: Layouts
) -> Iterator[Sheet]:
    if labels and labels.counts_rows and len(groups) > 1:
        labels = None
    # Our own tables have an origin, and there a label such as p1 is the user's name for the point.
    if (
        labels
        and "origin" not in table.flags
        and len(labels.values) in COUNTS
        and all(map(_PREFIXED_NUMBER.fullmatch, labels.values))
    ):
        labels = Column(labels.heading, [_PREFIXED_NUMBER.sub(r"\1", cell) for cell in labels.cells])
    numbered = labels is not None and labels.is_numeric and not labels.is_measure
    numbers = [int(number(value, 0)) for value in labels.values] if labels and numbered else []
    span = (min(numbers), max(numbers)) if numbers else None
    for group in groups:
        points = [_point(table, table.rows[index]) for index in group]
        names = [labels.cells[index] for index in group] if labels else []
        try:
            if not any(points):
                yield _sheet({})
            elif not any(names):
                yield _sheet(counted_face(points, layouts))
            elif span and all(map(is_number, names)):
                yield _sheet(
                    numbered_face([int(number(name, 0)) for name in names], points, span, layouts), True
                )
            else:
                yield _sheet(labelled_face(list(zip(names, points, strict=True))))
        except ContentError as error:
            raise ContentError(f"from line {table.rows[group[0]].line}: {error}") from error


def _row_for_each_face(table: _Table, indices: Sequence[int], layouts: Layouts) -> Iterator[Sheet]:
    pairs = table.coordinates.pairs
    numbers = [int(label) for label in pairs] if all(map(str.isdecimal, pairs)) else None
    for row in map(table.rows.__getitem__, indices):
        confidence = number(_flag(table, row, "confidence") or "1", row.line)
        if confidence < _LEAST_CONFIDENCE or not _truth(table, row, "success", True):
            cause = f"its confidence is {confidence:g}" if confidence < _LEAST_CONFIDENCE else "it failed"
            yield Sheet(None, [{}], notes=(f"the face on line {row.line} is left out, because {cause}",))
            continue
        points = [cell_anchor(row.cells[x], row.cells[y], row.line, _WIDE_OFFSET) for x, y in pairs.values()]
        if numbers:
            yield _sheet(numbered_face(numbers, points, (min(numbers), max(numbers)), layouts), True)
        else:
            labelled = list(zip(pairs, points, strict=True))
            yield _sheet(five_point_face(labelled) or labelled_face(labelled))


def _sheet(face: Anchors, by_number: bool = False) -> Sheet:
    unknown = by_number and is_numbered(next(iter(face), ""))
    return Sheet(None, [face], notes=(NUMBERED_NOTE,) if unknown else ())
