"""Lays a sheet on its photo: works out which way up its points are, and checks that they fit."""

from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np

from symgui.io.landmarks.layouts import with_sides_swapped
from symgui.io.landmarks.orientation import face_pose
from symgui.io.landmarks.sheet import Sheet
from symgui.io.landmarks.stored_pixels import turned
from symgui.io.photo.exif import turned_size
from symgui.io.photo.file import read_photo, read_size_and_orientation
from symgui.io.text_file import ContentError
from symgui.landmarks.anchors import Anchors, anchor_points
from symgui.landmarks.schemes import ALL_NAMES

_MEDIAPIPE_POINTS = 468
_MIRRORING = (2, 4, 5, 7)
ON_THE_FACE = 0.3
"""The mean distance to the detector's points, as a fraction of their spread about their centre."""


def laid_on(sheet: Sheet, photo: Path) -> Sheet:
    """The sheet on this photo. Refuses points that cannot have been made on it."""
    size, orientation = read_size_and_orientation(photo)
    sheet, (width, height) = _from_unmarked(sheet, photo, size, orientation), size
    actual = f"{photo.name} is {width} x {height}"
    if sheet.size and sheet.size != size:
        cause = "turned" if sheet.size == (height, width) else "resized or cropped"
        raise ContentError(
            f"is for a photo of {sheet.size[0]} x {sheet.size[1]}, but {actual}; was it {cause}?"
        )
    sheet = upright(replace(sheet, photo=photo, size=size, frame="upright", orientation=orientation))
    for face in sheet.faces:
        outside = _count_outside(face, size)
        if outside and 2 * outside > (seen := sum(not anchor.hidden for anchor in face.values())):
            raise ContentError(f"does not fit the photo: {outside} of {seen} points lie outside, as {actual}")
        if _in_fractions(face, sheet) and len({(anchor.x, anchor.y) for anchor in face.values()}) > 2:
            raise ContentError("its points seem to be fractions of the photo's size; they must be in pixels")
    return sheet


def upright(sheet: Sheet) -> Sheet:
    """The sheet in pixels, with y counting down."""
    if not sheet.from_bottom:
        return _in_pixels(sheet)
    if sheet.size is None:
        photo = sheet.photo.name if sheet.photo else "its photo"
        raise ContentError(
            f"its y counts up from the bottom, so the height of {photo} is needed; put it beside"
        )
    height = sheet.size[1]
    faces = [
        {name: msgspec.structs.replace(anchor, y=height - anchor.y) for name, anchor in face.items()}
        for face in sheet.faces
    ]
    return replace(sheet, faces=faces, from_bottom=False)


def _in_pixels(sheet: Sheet) -> Sheet:
    """MediaPipe gives fractions of the photo's width and height."""
    if not sheet.faces or not all(
        len(face) >= _MEDIAPIPE_POINTS and _in_fractions(face, sheet) for face in sheet.faces
    ):
        return sheet
    if sheet.size is None:
        raise ContentError("its points are fractions of the photo's size; put the photo beside it")
    (width, height), offset = sheet.size, sheet.offset
    faces = [
        {
            name: msgspec.structs.replace(at, x=(at.x - offset) * width, y=(at.y - offset) * height)
            for name, at in face.items()
        }
        for face in sheet.faces
    ]
    return replace(sheet, faces=faces)


def _in_fractions(face: Anchors, sheet: Sheet) -> bool:
    reach = 2 + sheet.offset
    return all(at.hidden or (abs(at.x) < reach and abs(at.y) < reach) for at in face.values())


def _from_unmarked(sheet: Sheet, photo: Path, size: tuple[int, int], orientation: int) -> Sheet:
    """Unmarked points may be upright or as stored. The first test that only one reading passes decides."""
    if sheet.frame == "upright" or orientation == 1:
        return sheet
    stored_size = turned_size(size, orientation)
    rotated = turned(sheet, orientation, stored_size)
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
    # Two upright readings are mirror images. Mirrored photos are rare in dlib and menpo, so ours wins.
    chosen, words = (
        (rotated, "its pixels as stored")
        if sheet.frame == "likely stored" and not upright
        else (sheet, "the upright photo")
    )
    return chosen.noting(f"{photo.name} has an EXIF rotation, and the points are taken to be for {words}")


def _unmirrored(face: Anchors) -> Anchors:
    pose = face_pose(face)
    return with_sides_swapped(face) if pose and pose.mirrored else face


def _lies_on(sheet: Sheet, size: tuple[int, int]) -> bool:
    return all(2 * _count_outside(face, size) <= len(face) for face in sheet.faces)


def _is_upright(sheet: Sheet) -> bool:
    poses = list(filter(None, map(face_pose, sheet.faces)))
    return 2 * sum(not pose.mirrored and abs(pose.roll) < 45 for pose in poses) > len(poses)


def _nearest_to_detection(readings: list[Sheet], photo: Path) -> Sheet | None:
    """Pose alone cannot decide, since someone who is lying down is upright in the wrong reading."""
    from symgui.landmarks.detector.faces import detect_faces

    detected = [face.anchors(ALL_NAMES) for face in detect_faces(read_photo(photo))]

    def distance(sheet: Sheet) -> float:
        return min(
            (distance_between(face, other) for face in sheet.faces for other in detected), default=np.inf
        )

    nearest = min(readings, key=distance)
    return nearest if distance(nearest) < ON_THE_FACE else None


def distance_between(face: Anchors, detected: Anchors) -> float:
    if len(names := [name for name in face if name in detected]) < 3:
        return np.inf
    points = anchor_points(detected, names)
    spread = np.linalg.norm(points - points.mean(axis=0), axis=1).mean()
    return float(np.linalg.norm(anchor_points(face, names) - points, axis=1).mean() / spread)


def _count_outside(face: Anchors, size: tuple[int, int]) -> int:
    """Hidden points may lie anywhere."""
    width, height = size
    return len([a for a in face.values() if not ((0 <= a.x <= width and 0 <= a.y <= height) or a.hidden)])
