"""Moves points between the upright photo and its pixels as stored, which dlib and menpo use.

Those tools ignore EXIF rotation. So our files for a rotated photo are in stored pixels too, and say so.
"""

import re
from dataclasses import replace

import msgspec

from symgui.io.landmarks.sheet import Sheet
from symgui.io.photo.exif import turned_size
from symgui.landmarks.anchors import Anchor

_MARK = "pixels as stored, {} x {}, before EXIF orientation {}"
_MARK_PATTERN = re.compile(
    _MARK.format("([0-9]{1,6})", "([0-9]{1,6})", "([2-8])").replace(", ", r"\W+").replace(" ", r"\W+"),
    re.IGNORECASE,
)


def as_stored(sheet: Sheet) -> tuple[Sheet, str | None]:
    """The sheet to write and, if its photo is rotated, the words that let `from_marked` undo that."""
    if sheet.orientation == 1 or sheet.size is None:
        return sheet, None
    stored = turned(sheet, {6: 8, 8: 6}.get(sheet.orientation, sheet.orientation), sheet.size)
    assert stored.size is not None
    return stored, _MARK.format(*stored.size, sheet.orientation)


def from_marked(sheet: Sheet, text: str) -> Sheet:
    """The sheet upright, if `text` holds the words of `as_stored`. The photo is not needed."""
    if not (mark := _MARK_PATTERN.search(text)):
        return sheet
    width, height, orientation = map(int, mark.groups())
    return replace(turned(sheet, orientation, (width, height)), frame="upright", orientation=orientation)


def turned(sheet: Sheet, orientation: int, size: tuple[int, int]) -> Sheet:
    """Move the points of a picture of this size as the EXIF orientation moves its pixels."""

    def moved(anchor: Anchor) -> Anchor:
        x = size[0] - anchor.x if orientation in (2, 3, 7, 8) else anchor.x
        y = size[1] - anchor.y if orientation in (3, 4, 6, 7) else anchor.y
        x, y = (y, x) if orientation > 4 else (x, y)
        return msgspec.structs.replace(anchor, x=x, y=y)

    faces = [{name: moved(anchor) for name, anchor in face.items()} for face in sheet.faces]
    return replace(sheet, faces=faces, size=turned_size(size, orientation))
