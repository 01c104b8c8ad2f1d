"""CSV as spreadsheets save it, and CSV that is safe to open in one."""

import csv
import io
import re
from collections.abc import Iterable

from symgui.io.text_file import ContentError, Row

_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe; pass numbers as numbers."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in row]
        for row in rows
    )
    return text.getvalue()


def csv_rows(text: str) -> list[Row]:
    """The rows that are not empty or # comments, with trimmed cells and without `csv_text`'s apostrophes."""
    reader = csv.reader(io.StringIO(text), delimiter=_delimiter(text), skipinitialspace=True, strict=False)
    rows = []
    try:
        for cells in reader:
            cells = [cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell.strip() for cell in cells]
            if any(cells) and not (cells[0].startswith("#") and not any(cells[1:])):
                rows.append(Row(reader.line_num, cells))
    except csv.Error as error:
        raise ContentError(f"line {reader.line_num}: {error}") from error
    return rows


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
