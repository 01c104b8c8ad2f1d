"""WebMorph `.tem`: a count, rows of x and y from the photo's corner, then the lines that join the points."""

from itertools import dropwhile

from symgui.io.landmarks.layouts import complete_layout, counted_face, usual_lines
from symgui.io.landmarks.sheet import Sheet, row_anchors, written_point
from symgui.io.text_file import ContentError, is_number, loose_rows, whole_number
from symgui.landmarks.schemes import Names


def read(text: str) -> list[Sheet]:
    rows = list(dropwhile(lambda row: not all(map(is_number, row.cells)), loose_rows(text)))
    if not rows or len(rows[0].cells) != 1:
        raise ContentError("must start with its number of points")
    count = whole_number(rows[0].cells[0], rows[0].line)
    points, rest = rows[1 : count + 1], rows[count + 1 :]
    if len(points) < count or (rest and len(rest[0].cells) != 1):
        raise ContentError(f"says it has {count} points, but {'more' if rest else 'fewer'} follow")
    lines = "".join(" ".join(row.cells) + "\n" for row in rest)
    return [Sheet(None, [counted_face(row_anchors(points, 0))], lines=lines or None)]


def write(sheets: list[Sheet]) -> str:
    face = sheets[0].faces[0]
    names = complete_layout(face)
    rows = ["{}\t{}\n".format(*written_point(face[name], 0)) for name in names]
    return f"{len(rows)}\n{''.join(rows)}{sheets[0].lines or _definitions(names)}"


def _definitions(names: Names) -> str:
    """How many lines there are; then for each, 0 for open, how many points it has, and their numbers."""
    lines = usual_lines(names)
    return f"{len(lines)}\n" + "".join(f"0\n{len(line)}\n{' '.join(map(str, line))}\n" for line in lines)
