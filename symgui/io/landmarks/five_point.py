"""Bare rows of x and y in a `.txt`, as MTCNN-style detectors give their five points. The first pixel is 0."""

from itertools import dropwhile

from symgui.io.landmarks.layouts import Layouts, counted_face
from symgui.io.landmarks.sheet import NotLandmarks, Sheet, row_anchors
from symgui.io.text_file import Row, is_coordinate, is_number, loose_rows

_OFFSET = 0.5
_WITH_DEPTH = (468, 478)
"""MediaPipe gives x, y and z."""


def read(text: str, layouts: Layouts) -> list[Sheet]:
    rows = list(dropwhile(lambda row: not any(map(is_coordinate, row.cells[:2])), loose_rows(text)))
    if len(rows) in _WITH_DEPTH and all(len(row.cells) == 3 for row in rows):
        rows = [Row(line, cells[:2]) for line, cells in rows]
    pairs = [row for row in rows if len(row.cells) == 2 and all(map(is_coordinate, row.cells))]
    if 2 * len(pairs) <= len(rows):
        raise NotLandmarks("does not hold rows of x and y")
    rows = list(dropwhile(lambda row: len(row.cells) > 2 and not is_number(row.cells[0]), rows))
    return [Sheet(None, [counted_face(row_anchors(rows, _OFFSET), layouts)], offset=_OFFSET)]
