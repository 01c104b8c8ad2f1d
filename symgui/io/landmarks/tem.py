"""WebMorph `.tem`: a count, rows of x and y from the photo's corner, then the lines that join the points."""

from itertools import dropwhile

from symgui.io.landmarks.layouts import Layouts, counted_face, numbered_lines, scheme_to_write
from symgui.io.landmarks.sheet import Sheet, row_anchors, written_point
from symgui.io.text_file import ContentError, is_number, loose_rows, whole_number


def read(text: str, layouts: Layouts) -> list[Sheet]:
    rows = list(dropwhile(lambda row: not all(map(is_number, row.cells)), loose_rows(text)))
    if not rows or len(rows[0].cells) != 1:
        raise ContentError("must start with its number of points")
    count = whole_number(rows[0].cells[0], rows[0].line)
    points, rest = rows[1 : count + 1], rows[count + 1 :]
    if len(points) < count or (rest and len(rest[0].cells) != 1):
        raise ContentError(f"says it has {count} points, but {'more' if rest else 'fewer'} follow")
    lines = "".join(" ".join(row.cells) + "\n" for row in rest)
    return [Sheet(None, [counted_face(row_anchors(points, 0), layouts)], lines=lines or None)]


def write(sheets: list[Sheet]) -> str:
    face = sheets[0].faces[0]
    scheme = scheme_to_write(face, sheets[0].scheme)
    rows = ["{}\t{}\n".format(*written_point(face[name], 0)) for name in scheme.names]
    return (
        f"{len(rows)}\n{''.join(rows)}{sheets[0].lines or _definitions(numbered_lines(scheme, scheme.names))}"
    )


def lines_in(definitions: str, count: int) -> list[list[int]]:
    """The lines of a template of `count` points, from `Sheet.lines`. A closed one ends where it began."""
    numbers = [
        whole_number(cell, row.line + count + 1) for row in loose_rows(definitions) for cell in row.cells
    ]
    lines, at = [], 1
    for number in range(1, numbers[0] + 1 if numbers else 0):
        closed, length = numbers[at : at + 2] if at + 2 <= len(numbers) else (0, 1)
        line, at = numbers[at + 2 : at + 2 + length], at + 2 + length
        if len(line) < length or any(index >= count for index in line):
            raise ContentError(
                f"the definition of its line {number} is cut short, or names a point that it lacks"
            )
        lines.append(line + line[:1] if closed and line[:1] != line[-1:] else line)
    return [line for line in lines if len(line) > 1]


def _definitions(lines: list[list[int]]) -> str:
    """How many lines there are; then for each, 0 for open, how many points it has, and their numbers."""
    return f"{len(lines)}\n" + "".join(f"0\n{len(line)}\n{' '.join(map(str, line))}\n" for line in lines)
