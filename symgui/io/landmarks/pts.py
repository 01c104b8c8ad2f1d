"""iBUG `.pts`: x and y between braces, counting pixels from 1 as MATLAB does."""

import re

from symgui.io.landmarks.layouts import Layouts, complete_layout, counted_face
from symgui.io.landmarks.sheet import Sheet, row_anchors, written_point
from symgui.io.landmarks.stored_pixels import as_stored, from_marked
from symgui.io.text_file import ContentError, loose_rows

_OFFSET = -0.5


def read(text: str, layouts: Layouts) -> list[Sheet]:
    header, opening, rest = text.partition("{")
    body, closing, after = rest.partition("}")
    if not opening or not closing:
        raise ContentError("its points must stand between { and }; it may be cut short")
    if "{" in after:
        raise ContentError("has more than one set of points")
    points = row_anchors(loose_rows("\n" * header.count("\n") + body), _OFFSET)
    promised = re.search(r"n_points\W*([0-9]{1,9})", header, re.IGNORECASE)
    if promised and int(promised[1]) != len(points):
        raise ContentError(f"n_points is {promised[1]}, but {len(points)} points follow")
    return [from_marked(Sheet(None, [counted_face(points, layouts)], frame="unknown"), header)]


def write(sheets: list[Sheet]) -> str:
    sheet, mark = as_stored(sheets[0])
    face = sheet.faces[0]
    # Readers skip three lines, or all up to the brace, so the mark cannot have a line of its own.
    version = f"version: 1 # {mark}" if mark else "version: 1"
    rows = [
        "{} {}\n".format(*written_point(face[name], _OFFSET)) for name in complete_layout(face, sheet.scheme)
    ]
    return f"{version}\nn_points: {len(rows)}\n{{\n{''.join(rows)}}}\n"
