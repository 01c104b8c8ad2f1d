"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import NamedTuple

from symgui.io.text_file import ContentError, Row

BATCH_ROWS = 500
_PIECE = 1 << 20
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe; pass numbers as numbers."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def csv_cells(cells: Iterable[object]) -> str:
    """Part of a row, as `csv_text` writes it, with a comma after each cell."""
    return csv_text([[*cells, "."]]).removesuffix(".\r\n")


class Batch(NamedTuple):
    """Some rows, just as the file has them."""

    lines: Sequence[int]
    rows: list[list[str]]

    def tidied(self) -> list[Row]:
        """Those that are not empty or # comments, with each cell `tidied`."""
        rows = (Row(line, list(map(tidied, cells))) for line, cells in zip(*self, strict=True))
        return [row for row in rows if any(row.cells[1:]) or "".join(row.cells)[:1] not in ("", "#")]


def tidied(cell: str) -> str:
    """Trimmed, and without `csv_text`'s apostrophe."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell.strip()


def csv_rows(text: str) -> list[Row]:
    return [row for batch in csv_batches(text) for row in batch.tidied()]


def csv_batches(text: str) -> Iterator[Batch]:
    """A large table is never held whole as cells, which take twenty times the room of its text."""
    lines = chain.from_iterable(map(io.StringIO, _pieces(text)))
    reader = csv.reader(lines, delimiter=_delimiter(text), skipinitialspace=True, strict=False)
    try:
        last = 0
        while rows := list(islice(reader, BATCH_ROWS)):
            if reader.line_num - last == len(rows):
                yield Batch(range(last + 1, reader.line_num + 1), rows)
            else:
                heights = (1 + sum(cell.count("\n") for cell in cells) for cells in rows)
                yield Batch([last + height for height in accumulate(heights)], rows)
            last = reader.line_num
    except csv.Error as error:
        raise ContentError(f"line {reader.line_num}: {error}") from error


def _pieces(text: str) -> Iterator[str]:
    """Of whole lines. A `StringIO` takes four bytes for each letter."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def _delimiter(text: str) -> str:
    """The first that most lines have. The comma comes late, since it may also be the decimal mark."""
    lines = [
        line.strip(" ") for line in re.sub(r'"[^"\n]*"', "x", text[:100_000]).split("\n") if line.strip()
    ]
    for delimiter in "\t;|,":
        if 2 * sum(delimiter in line for line in lines) > len(lines):
            return delimiter
    # A few long rows may stand below more lines of title.
    for delimiter in "\t;|, ":
        if 2 * sum(len(line) for line in lines if line.count(delimiter) > 1) > sum(map(len, lines)):
            return delimiter
    return " " if 2 * sum(" " in line for line in lines) > len(lines) else ","
