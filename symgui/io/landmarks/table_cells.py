"""A spreadsheet's text as columns: its coordinates as numbers, and the rest as words."""

import math
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from symgui.arrays import Array
from symgui.io.landmarks import our_table
from symgui.io.landmarks.columns import Column, Coordinates, find_coordinates, photo_in, plain_heading
from symgui.io.landmarks.layouts import COUNTS, Layouts, counted_face
from symgui.io.landmarks.orientation import sides_agree
from symgui.io.landmarks.sheet import FARTHEST, PADDING, NotLandmarks, cell_anchor, no_place
from symgui.io.spreadsheet import Batch, csv_batches, tidied
from symgui.io.text_file import (
    ContentError,
    Row,
    check_commas,
    is_coordinate,
    is_gap,
    is_number,
    may_mark_thousands,
    number,
)

_MOST_TITLE_ROWS = 100
_FLAGS = ("origin", "hidden", "visible", "confidence", "success", "frame")


class Table(NamedTuple):
    lines: Array
    """(rows,) each row's line in the file."""
    points: Array
    """(rows, pairs, 2) as the file has them, with NaN for a gap."""
    faults: dict[int, ContentError]
    """By line, why a row has no numbers. That does no harm in one that is left out, as of units."""
    coordinates: Coordinates
    flags: dict[str, Column]
    """Those that say something of the row's points, by heading."""
    others: list[Column]
    """Those that may name the photo, the face or the point."""
    is_ours: bool


class _Doubts(NamedTuple):
    faults: dict[int, ContentError]
    commas: list[tuple[int, str]]


class _Words(dict[str, str]):
    """Tidies a cell only the first time, so that all rows with one word share it."""

    def __missing__(self, cell: str) -> str:
        self[cell] = tidied(cell)
        return self[cell]


def read_table(text: str, layouts: Layouts) -> Table:
    batches = csv_batches(text)
    first: list[Row] = []
    while len(first) < 2 * _MOST_TITLE_ROWS and (batch := next(batches, None)):
        first += batch.tidied()
    header, body = _header_and_body(first, layouts)
    ours = our_table.coordinates_of(header)
    coordinates = ours or find_coordinates(header)
    assert coordinates is not None
    read = [index for pair in coordinates.pairs.values() for index in pair]
    columns = {
        index: Column(plain_heading(cell), [])
        for index, cell in enumerate(header)
        if index not in coordinates.taken
    }
    words, lines, points = _Words(), [], []
    doubts = _Doubts({}, [])
    for batch in chain([None], batches):
        values = _plain_numbers(batch, len(header), read) if batch else None
        word: Callable[[str], str] = words.__getitem__
        if batch is None or values is None:
            rows = [row for row in batch.tidied() if row.cells not in (header, header[1:])] if batch else body
            batch, word = _as_batch(rows, len(header)), sys.intern
            values = _any_numbers(batch, read, doubts)
        lines.append(np.array(batch.lines, np.int32))
        points.append(values)
        for index, column in columns.items():
            column.cells.extend(map(word, map(itemgetter(index), batch.rows)))
    check_commas(doubts.commas)
    kept = our_table.DETAILS if ours else ()
    flags = {column.heading: column for column in columns.values() if column.heading in (*_FLAGS, *kept)}
    others = [column for column in columns.values() if column.heading not in flags]
    if ours:
        others = [column for column in others if column.heading in our_table.KEYS]
    pairs = np.concatenate(points).reshape(-1, len(read) // 2, 2)
    x, y = pairs[..., 0], pairs[..., 1]
    pairs[np.isnan(x) | np.isnan(y) | ((x == y) & np.isin(x, PADDING))] = np.nan
    return Table(np.concatenate(lines), pairs, doubts.faults, coordinates, flags, others, bool(ours))


def _as_batch(rows: Sequence[Row], width: int) -> Batch:
    """With every row as long as the header."""
    for row in rows:
        if any(row.cells[width:]):
            raise ContentError(
                f"line {row.line}: has more cells than the header; is a comma its decimal mark?"
            )
    return Batch([row.line for row in rows], [(row.cells + [""] * width)[:width] for row in rows])


def _plain_numbers(batch: Batch, width: int, read: list[int]) -> Array | None:
    """(rows, columns), if all rows are whole and hold only plain numbers there, as in most large files."""
    if set(map(len, batch.rows)) != {width}:
        return None
    cells = [cells[index] for cells in batch.rows for index in read]
    with suppress(ValueError):
        values, joined = np.fromiter(map(float, cells), float, len(cells)), "".join(cells)
        # Python also takes 1_000, inf and other scripts' digits for numbers.
        if (np.abs(values) < FARTHEST).all() and joined.isascii() and "_" not in joined:
            return values.reshape(len(batch.rows), -1)
    return None


def _any_numbers(batch: Batch, read: list[int], doubts: _Doubts) -> Array:
    values = np.full((len(batch.rows), len(read)), np.nan)
    for row, line, all_cells in zip(values, *batch, strict=True):
        cells = [all_cells[index] for index in read]
        try:
            row[:] = [math.nan if is_gap(cell) else number(cell, line) for cell in cells]
            if (np.abs(row) >= FARTHEST).any():
                raise no_place(*next(pair for pair in row.reshape(-1, 2) if max(abs(pair)) >= FARTHEST))
        except ContentError as error:
            doubts.faults[line] = error
        # One comma that cannot mark thousands settles them all.
        if not doubts.commas or may_mark_thousands(doubts.commas[-1][1]):
            doubts.commas.extend(
                sorted(
                    ((line, cell) for cell in cells if "," in cell),
                    key=lambda at: not may_mark_thousands(at[1]),
                )
            )
    return values


def _header_and_body(rows: list[Row], layouts: Layouts) -> tuple[list[str], list[Row]]:
    """The header comes again where files were joined. A table without one is given one."""
    for position, row in enumerate(islice(rows, _MOST_TITLE_ROWS)):
        if our_table.coordinates_of(row.cells) or find_coordinates(row.cells):
            if not (body := [below for below in rows[position + 1 :] if below.cells != row.cells]):
                raise NotLandmarks("holds no points")
            return [""] * _has_row_names(row.cells, body) + row.cells, body
    for position, row in enumerate(islice(rows, _MOST_TITLE_ROWS)):
        if any(plain_heading(cell) in ("x", "y") for cell in row.cells[1:]):
            break
        if header := _implied_header(row.cells, layouts):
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


def _implied_header(cells: list[str], layouts: Layouts) -> list[str] | None:
    """x and y, with z after them or a name and a photo before; or a name and a whole scheme's x and y."""
    cells = cells[: max(index for index, cell in enumerate(cells) if cell) + 1]
    if len(cells) < 2 or not all(map(is_coordinate, cells[-2:])):
        return None
    if len(cells) == 3 and is_number(cells[0]) and not number(cells[0], 0).is_integer():
        return ["x", "y", "z"]
    if len(cells) <= 3 or (len(cells) == 4 and photo_in(cells[0])):
        return ["photo", "name", "x", "y"][-len(cells) :]
    if len(cells) % 2 and len(cells) // 2 in layouts and all(map(is_coordinate, cells[1:])):
        points = [cell_anchor(x, y, 0, 0) for x, y in zip(cells[1::2], cells[2::2], strict=True)]
        if not is_number(cells[0]) and sides_agree(counted_face(points, layouts)):
            return ["id", *(f"{axis}{index}" for index in range(len(points)) for axis in "xy")]
    return None
