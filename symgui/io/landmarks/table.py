"""CSV: a row for each point, in our own coordinates; or a row for each face, as OpenFace writes it."""

import re
from collections.abc import Iterator
from typing import cast, get_args

from symgui.io.landmarks.layouts import counted_face, labelled_face
from symgui.io.landmarks.sheet import NotLandmarks, Sheet, named_photo, photo_name, read_anchor, written_point
from symgui.io.spreadsheet import csv_rows, csv_text
from symgui.io.text_file import ContentError, Row, is_number, number, number_rows
from symgui.photo.anchors import Anchor, Anchors, Origin

_OPENFACE_OFFSET = 0.5
_LEAST_CONFIDENCE = 0.3

_HEADINGS = {
    "photo": ("photo", "image", "img", "file", "filename", "file_name", "image_name", "image_id", "path"),
    "face": ("face", "face_id"),
    "name": ("name", "label", "landmark", "point", "index", "id", "number", "n", "#"),
    "x": ("x", "x_px", "x_(px)"),
    "y": ("y", "y_px", "y_(px)"),
    **{heading: (heading,) for heading in ("origin", "hidden", "visible", "confidence", "success", "frame")},
}
_TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}

Columns = dict[str, int]
PhotoFace = tuple[str, Anchors]


def read(text: str) -> list[Sheet]:
    rows = csv_rows(text)
    for position, row in enumerate(rows):
        columns = _columns(row.cells)
        if "x" in columns and "y" in columns:
            faces = _row_for_each_point(_body(rows, position), columns)
        elif "x_1" in columns and "y_1" in columns:
            faces = _row_for_each_face(_body(rows, position), columns)
        elif headless := _headless_columns(row):
            faces = _row_for_each_point(rows[position:], headless)
        else:
            continue
        return [Sheet(named_photo(photo), [face]) for photo, face in faces]
    raise NotLandmarks("has no columns headed x and y, or x_0, y_0 and so on")


def write(sheets: list[Sheet]) -> str:
    rows: list[tuple[object, ...]] = [("photo", "face", "name", "x", "y", "origin", "hidden")]
    for sheet in sheets:
        photo = photo_name(sheet) if sheet.photo else ""
        for face_number, face in enumerate(sheet.faces, 1):
            rows += [
                (photo, face_number, name, *written_point(anchor, 0), anchor.origin, int(anchor.hidden))
                for name, anchor in face.items()
            ]
    return csv_text(rows)


def _columns(cells: list[str]) -> Columns:
    # The first of equal headings wins: OpenFace's X_0, in millimetres, comes after its x_0.
    headings: Columns = {}
    for index, cell in enumerate(cells):
        heading = re.sub(r"^([xy])_?0*([0-9]+)$", r"\1_\2", re.sub(r"[\s-]+", "_", cell.casefold()))
        headings.setdefault(heading, index)
    columns = {
        heading: index for heading, index in headings.items() if re.fullmatch(r"[xy]_[0-9]{1,6}", heading)
    }
    for meaning, spellings in _HEADINGS.items():
        if found := [headings[spelling] for spelling in spellings if spelling in headings]:
            columns[meaning] = found[0]
    return columns


def _body(rows: list[Row], header: int) -> list[Row]:
    """The rows below the header. It comes again where files were joined."""
    headings = rows[header].cells
    body = [row for row in rows[header + 1 :] if row.cells != headings]
    for row in body:
        if any(row.cells[len(headings) :]):
            raise ContentError(
                f"line {row.line}: has more cells than the header; is a comma its decimal mark?"
            )
    return body


def _headless_columns(row: Row) -> Columns:
    """x and y, or a name or number and then x and y."""
    count = max(index for index, cell in enumerate(row.cells) if cell) + 1
    if count not in (2, 3) or not all(map(is_number, row.cells[count - 2 : count])):
        return {}
    return {"x": 0, "y": 1} if count == 2 else {"name": 0, "x": 1, "y": 2}


def _cell(row: Row, columns: Columns, meaning: str) -> str:
    index = columns.get(meaning, len(row.cells))
    return row.cells[index] if index < len(row.cells) else ""


def _truth(row: Row, columns: Columns, meaning: str, default: bool) -> bool:
    cell = _cell(row, columns, meaning).casefold().removesuffix(".0")
    if cell and cell not in _TRUTH:
        raise ContentError(f"line {row.line}: {meaning} is {cell[:40]!r}, not 1 or 0")
    return _TRUTH.get(cell, default)


def _origin(row: Row, columns: Columns) -> Origin:
    origin = _cell(row, columns, "origin").casefold() or "placed"
    if origin not in get_args(Origin):
        raise ContentError(f"line {row.line}: origin is {origin[:40]!r}, not placed, detected or followed")
    return cast(Origin, origin)


def _row_for_each_point(rows: list[Row], columns: Columns) -> Iterator[PhotoFace]:
    places = number_rows(
        [Row(row.line, [_cell(row, columns, "x"), _cell(row, columns, "y")]) for row in rows]
    )
    faces: dict[tuple[str, str], list[tuple[str, Anchor]]] = {}
    for row, (x, y) in zip(rows, places, strict=True):
        hidden = _truth(row, columns, "hidden", False) or not _truth(row, columns, "visible", True)
        points = faces.setdefault((_cell(row, columns, "photo"), _cell(row, columns, "face")), [])
        points.append((_cell(row, columns, "name"), read_anchor(x, y, 0, hidden, _origin(row, columns))))
    for (photo, _), points in faces.items():
        labelled = any(label for label, _ in points)
        yield photo, labelled_face(points) if labelled else counted_face([point for _, point in points])


def _row_for_each_face(rows: list[Row], columns: Columns) -> Iterator[PhotoFace]:
    if len({_cell(row, columns, "frame") for row in rows}) > 1:
        raise ContentError("holds many frames of a video; keep only the rows of the photo's frame")
    numbers = sorted(int(heading[2:]) for heading in columns if heading.startswith("x_"))
    for row in rows:
        confidence = number(_cell(row, columns, "confidence") or "1", row.line)
        if confidence >= _LEAST_CONFIDENCE and _truth(row, columns, "success", True):
            cells = [[_cell(row, columns, f"{axis}_{index}") for axis in "xy"] for index in numbers]
            places = number_rows([Row(row.line, pair) for pair in cells])
            photo = _cell(row, columns, "photo")
            yield photo, counted_face([read_anchor(x, y, _OPENFACE_OFFSET) for x, y in places])
