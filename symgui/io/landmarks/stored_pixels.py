"""Moves points between the upright photo and its pixels as stored, which dlib and menpo use.

Those tools ignore EXIF rotation. Our own files for a rotated photo are in stored pixels too, and say so. A
file that does not say may be theirs, or from a program that turns the photo upright, as symgui once did.
"""

import re
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from symgui.io.landmarks.layouts import face_pose, with_sides_swapped
from symgui.io.landmarks.sheet import Sheet, count_outside
from symgui.io.photo.file import read_photo
from symgui.io.text_file import ContentError
from symgui.landmarks.anchors import Anchor, Anchors, anchor_points
from symgui.landmarks.schemes import ALL_NAMES

_MARK = "pixels as stored, {} x {}, before EXIF orientation {}"
_MARK_PATTERN = re.compile(
    _MARK.format("([0-9]{1,6})", "([0-9]{1,6})", "([2-8])").replace(", ", r"\W+").replace(" ", r"\W+"),
    re.IGNORECASE,
)
_MIRRORING = (2, 4, 5, 7)
_ON_THE_FACE = 0.3
"""The mean distance to the detector's points, as a fraction of their spread about their centre."""


def as_stored(sheet: Sheet) -> tuple[Sheet, str | None]:
    """The sheet to write and, if its photo is rotated, the words that let `from_marked` undo that."""
    if sheet.orientation == 1 or sheet.size is None:
        return sheet, None
    stored = _turned(sheet, {6: 8, 8: 6}.get(sheet.orientation, sheet.orientation), sheet.size)
    assert stored.size is not None
    return stored, _MARK.format(*stored.size, sheet.orientation)


def from_marked(sheet: Sheet, text: str) -> Sheet:
    """The sheet upright, if `text` holds the words of `as_stored`. The photo is not needed."""
    if not (mark := _MARK_PATTERN.search(text)):
        return sheet
    width, height, orientation = map(int, mark.groups())
    return replace(_turned(sheet, orientation, (width, height)), frame="upright", orientation=orientation)


def from_unmarked(sheet: Sheet, photo: Path, size: tuple[int, int], orientation: int) -> Sheet:
    """Take the points as upright or as stored, by the first test that only one of the two readings passes."""
    if sheet.frame == "upright" or orientation == 1:
        return sheet
    stored_size = (size[1], size[0]) if orientation > 4 else size
    rotated = _turned(sheet, orientation, stored_size)
    if orientation in _MIRRORING:
        # Whoever marked the stored picture saw a mirror image, and may have named its sides so.
        rotated = replace(rotated, faces=[_unmirrored(face) for face in rotated.faces])
    if sheet.size and stored_size != size:
        return rotated if sheet.size == stored_size else sheet
    rotated = replace(rotated, size=sheet.size)
    on_photo = [reading for reading in (sheet, rotated) if _lies_on(reading, size)]
    if len(on_photo) < 2:
        return on_photo[0] if on_photo else sheet
    if seen := _nearest_to_detection(on_photo, photo):
        return seen
    upright = [reading for reading in on_photo if _is_upright(reading)]
    if len(upright) == 1:
        return upright[0]
    if not upright and sheet.frame == "unknown":
        raise ContentError(
            f"{photo.name} has an EXIF rotation, and these points could be for the upright photo or for its "
            "pixels as stored; if they are upright, convert the file to CSV away from the photo"
        )
    # Two upright faces are mirror images, and a mirrored photo is far rarer in dlib or menpo than here.
    chosen, words = (
        (rotated, "its pixels as stored")
        if sheet.frame == "likely stored" and not upright
        else (sheet, "the upright photo")
    )
    return chosen.noting(f"{photo.name} has an EXIF rotation, and the points are taken to be for {words}")


def _turned(sheet: Sheet, orientation: int, size: tuple[int, int]) -> Sheet:
    """Move the points of a picture of this size as the EXIF orientation moves its pixels."""

    def moved(anchor: Anchor) -> Anchor:
        x = size[0] - anchor.x if orientation in (2, 3, 7, 8) else anchor.x
        y = size[1] - anchor.y if orientation in (3, 4, 6, 7) else anchor.y
        x, y = (y, x) if orientation > 4 else (x, y)
        return msgspec.structs.replace(anchor, x=x, y=y)

    faces = [{name: moved(anchor) for name, anchor in face.items()} for face in sheet.faces]
    return replace(sheet, faces=faces, size=(size[1], size[0]) if orientation > 4 else size)


def _unmirrored(face: Anchors) -> Anchors:
    pose = face_pose(face)
    return with_sides_swapped(face) if pose and pose.mirrored else face


def _lies_on(sheet: Sheet, size: tuple[int, int]) -> bool:
    return all(2 * count_outside(face, size) <= len(face) for face in sheet.faces)


def _is_upright(sheet: Sheet) -> bool:
    poses = list(filter(None, map(face_pose, sheet.faces)))
    return 2 * sum(not pose.mirrored and abs(pose.roll) < 45 for pose in poses) > len(poses)


def _nearest_to_detection(readings: list[Sheet], photo: Path) -> Sheet | None:
    """The picture itself must be asked, since someone who is lying down is upright in the wrong reading."""
    from symgui.landmarks.detector.faces import detect_faces

    detected = [face.anchors(ALL_NAMES) for face in detect_faces(read_photo(photo))]

    def distance(sheet: Sheet) -> float:
        return min((_distance(face, other) for face in sheet.faces for other in detected), default=np.inf)

    nearest = min(readings, key=distance)
    return nearest if distance(nearest) < _ON_THE_FACE else None


def _distance(face: Anchors, detected: Anchors) -> float:
    if len(names := [name for name in face if name in detected]) < 3:
        return np.inf
    points = anchor_points(detected, names)
    spread = np.linalg.norm(points - points.mean(axis=0), axis=1).mean()
    return float(np.linalg.norm(anchor_points(face, names) - points, axis=1).mean() / spread)
