"""Sets of symmetric pairs as CSV: a row that says which mesh they are for, then a row for each pair."""

import hashlib
import re
from itertools import dropwhile
from pathlib import Path

import numpy as np

from symgui.io.atomic import write_atomically
from symgui.io.spreadsheet import csv_rows, csv_text
from symgui.io.text_file import ContentError, Row, error_context, is_number, number, read_text, whole_number
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import Pairs

SUFFIX = ".csv"

_MAX_BYTES = 20_000_000
_MAX_WEIGHT = 1e6
_MARK = re.compile(r"mesh(?:-|[ _]?(?=[0-9a-f]{16}$))(.*)")
_COLUMNS = ("left", "right", "weight")


def write_pairs(path: Path, pairs: Pairs, model: MorphableModel) -> None:
    rows = zip(pairs.left, pairs.right, pairs.weights, strict=True)
    write_atomically(path, csv_text([("model", model.name, _mesh_mark(model)), _COLUMNS, *rows]))


def read_pairs(path: Path, model: MorphableModel) -> Pairs:
    """Refuses pairs for another mesh. A file that names no mesh must hold this one's mirror partners."""
    with error_context(path):
        rows = csv_rows(read_text(path, _MAX_BYTES))
        body = list(dropwhile(lambda row: not is_number(next(filter(None, row.cells))), rows))
        heading = [row.cells for row in rows[: len(rows) - len(body)]]
        marked = _check_mesh(heading, model)
        if not body and not marked:
            raise ContentError("holds no rows of left vertex, right vertex and weight")
        columns = _columns(heading)
        weights = dict(_pair(row, columns, model, marked) for row in body)
        if len({left for left, _ in weights}) < len(body):
            raise ContentError("has more than one pair for the same left vertex")
    return Pairs(
        tuple(left for left, _ in weights), tuple(right for _, right in weights), tuple(weights.values())
    )


def _mesh_mark(model: MorphableModel) -> str:
    """The same for all models with the same triangles. The prefix keeps it text in a spreadsheet."""
    return "mesh-" + hashlib.sha256(np.ascontiguousarray(model.triangles, "<i4").tobytes()).hexdigest()[:16]


def _check_mesh(heading: list[list[str]], model: MorphableModel) -> bool:
    """Whether the file says which mesh it is for."""
    for cells in heading:
        if marks := [f"mesh-{found[1]}" for cell in cells if (found := _MARK.fullmatch(cell.casefold()))]:
            if marks[-1] != _mesh_mark(model):
                theirs = cells[1] if len(cells) > 2 else "another model"
                raise ContentError(f"is for the mesh of {theirs}, not that of {model.name}")
            return True
    return False


def _columns(heading: list[list[str]]) -> list[int | None]:
    """Where left, right and weight are: under those headings, or else in that order."""
    for cells in heading:
        names = [next((name for name in _COLUMNS if name in cell.casefold()), "") for cell in cells]
        if "left" in names and "right" in names:
            return [names.index(column) if column in names else None for column in _COLUMNS]
    return [0, 1, 2]


def _pair(
    row: Row, columns: list[int | None], model: MorphableModel, marked: bool
) -> tuple[tuple[int, int], float]:
    first, second, weight_cell = (
        row.cells[i] if i is not None and i < len(row.cells) else "" for i in columns
    )
    if any(map(is_number, row.cells[max(index or 0 for index in columns) + 1 :])):
        raise ContentError(f"line {row.line}: has more numbers than two vertices and a weight")
    left, right = whole_number(first, row.line), whole_number(second, row.line)
    weight = number(weight_cell or "1", row.line)
    if max(left, right) >= model.vertex_count:
        raise ContentError(f"line {row.line}: {model.name} has no vertex {max(left, right)}")
    if left == right:
        raise ContentError(f"line {row.line}: vertex {left} is paired with itself")
    if not marked and right != model.mirror[left]:
        raise ContentError(
            f"names no mesh, and on line {row.line} {left} and {right} are not mirror partners"
        )
    if not 0 <= weight <= _MAX_WEIGHT:
        raise ContentError(f"line {row.line}: the weight is {weight:g}; it must be from 0 to {_MAX_WEIGHT:g}")
    if not marked and model.shape.mean[left, 0] < model.shape.mean[right, 0]:
        left, right = right, left
    return (left, right), weight
