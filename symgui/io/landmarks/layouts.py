"""Tells which point is which, from a file's labels or from how many points it has."""

import cmath
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from symgui.io.text_file import ContentError
from symgui.landmarks.anchors import Anchor, Anchors
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.schemes import (
    ALL_NAMES,
    FIVE_POINT,
    IBUG68,
    WEBMORPH189,
    Names,
    mirror_name,
)


def _partly_known(stem: str, count: int, known: Mapping[str, int | tuple[int, int]]) -> Names:
    """A pair of numbers is the right point and the left one. Points that we have no name for are numbered."""
    names = [f"{stem}_{index}" for index in range(count)]
    for name, where in known.items():
        if isinstance(where, int):
            names[where] = name
        else:
            names[where[0]], names[where[1]] = f"right_{name}", f"left_{name}"
    return tuple(names)


# The two Face++ templates, in the order in which WebMorph saves them.
# fmt: off
_FACEPP83 = _partly_known("facepp83", 83, {
    "pupil": (63, 81), "eye_outer": (44, 40), "eye_inner": (79, 61),
    "upper_lid_1": (4, 34), "upper_lid_2": (56, 38), "upper_lid_3": (51, 67),
    "lower_lid_1": (25, 41), "lower_lid_2": (11, 17), "lower_lid_3": (58, 47),
    "brow_outer": (32, 66), "brow_inner": (48, 16), "nose_tip": 35, "nose_base": 37, "nose_wing": (54, 33),
    "mouth_corner": (29, 45), "upper_lip_side": (0, 42), "upper_lip_peak": (3, 72), "upper_lip_top": 26,
    "upper_lip_bottom": 82, "lower_lip_top": 14, "lower_lip_bottom": 12,
    "lower_lip_side_1": (10, 75), "lower_lip_side_2": (39, 2), "chin": 6,
    "jaw_1": (24, 73), "jaw_2": (23, 28), "jaw_3": (22, 27), "jaw_4": (21, 30),
})
_FACEPP106 = _partly_known("facepp106", 106, {
    "pupil": (0, 1), "eye_outer": (35, 48), "eye_inner": (39, 44),
    "upper_lid_1": (36, 47), "upper_lid_2": (37, 46), "upper_lid_3": (38, 45),
    "lower_lid_1": (42, 49), "lower_lid_2": (41, 50), "lower_lid_3": (40, 51),
    "brow_outer": (53, 67), "brow_inner": (58, 62), "nose_wing": (77, 83), "nose_base": 80,
    "nose_bridge_1": 71, "nose_bridge_2": 72, "nose_bridge_3": 73, "nose_tip": 74,
    "mouth_corner": (86, 92), "upper_lip_side": (87, 91), "upper_lip_peak": (88, 90), "upper_lip_top": 89,
    "mouth_inside": (93, 97), "upper_lip_bottom": 95, "lower_lip_top": 99, "lower_lip_bottom": 103,
    "lower_lip_side_1": (101, 105), "lower_lip_side_2": (102, 104), "chin": 18,
    **{f"jaw_{step}": (2 * step, 36 - 2 * step) for step in range(1, 9)},
})
# fmt: on

# WebMorph's template without ears, neck, halo, the lower lip's top and the lines on cheeks and chin.
_WEBMORPH132 = tuple(
    name
    for first, last in ((0, 43), (50, 98), (104, 114), (125, 144), (179, 182), (185, 188))
    for name in WEBMORPH189[first : last + 1]
)

LAYOUTS: dict[int, Names] = {
    len(names): names
    for names in sorted(
        (*(each.names for each in SCHEMES.values()), _FACEPP83, _FACEPP106, _WEBMORPH132), key=len
    )
}
"""The order of the points in a file that does not name them, by their number."""

NUMBERED_NOTE = "its points follow no known scheme, so they are kept under their numbers"

_KNOWN = frozenset(ALL_NAMES)
_HIGHEST_NUMBER = 9999
_POINT_NAME = re.compile(r"point_([1-9][0-9]{0,5})")
_CURVE_NAME = re.compile(r"curve_([1-9][0-9]{0,3})_([1-9][0-9]{0,5})")
# What CelebA, MTCNN and their like call the five points, without separators.
_FIVE_POINT_LABELS = {
    "nose": "nose_tip",
    **{
        label.format(side): f"{side}_{name}"
        for side in ("left", "right")
        for name, labels in (
            ("pupil", ("{}eye", "eye{}", "{}eyecenter", "{}eyecentre")),
            ("mouth_corner", ("{}mouth", "mouth{}", "{}mouthcorner", "mouth{}corner")),
        )
        for label in labels
    },
}


def point_name(number: int) -> str:
    """For a point that follows no scheme. Numbers count from 1, as tpsDig shows them."""
    return f"point_{number}"


def point_number(name: str) -> int | None:
    return int(found[1]) if (found := _POINT_NAME.fullmatch(name)) else None


def curve_name(curve: int, number: int) -> str:
    return f"curve_{curve}_{number}"


def curve_place(name: str) -> tuple[int, int] | None:
    return (int(found[1]), int(found[2])) if (found := _CURVE_NAME.fullmatch(name)) else None


def is_numbered(name: str) -> bool:
    return bool(point_number(name) or curve_place(name))


def is_known(label: str) -> bool:
    return _our_spelling(label) in _KNOWN


def counted_face(
    points: Sequence[Anchor | None], layouts: Mapping[int, Names] = LAYOUTS
) -> dict[str, Anchor]:
    """Name points by their order. None is a point that the file marks as missing."""
    if len(points) not in layouts:
        known = ", ".join(map(str, layouts))
        raise ContentError(f"has {len(points)} unnamed points; the known schemes have {known}")
    names = layouts[len(points)]
    face = {name: point for name, point in zip(names, points, strict=True) if point is not None}
    # Other tools use these counts with other orders; 5, 68 and 189 each mean one thing.
    if names not in (FIVE_POINT, IBUG68, WEBMORPH189) and not sides_agree(face):
        raise ContentError(f"its {len(points)} points are not in the order of any known scheme")
    return face


def labelled_face(
    points: Sequence[tuple[str, Anchor | None]], layouts: Mapping[int, Names] = LAYOUTS
) -> dict[str, Anchor]:
    """Name points by their labels: numbers from 0 or from 1, our names in any spelling, or the user's own."""
    if points and all(re.fullmatch(r"[0-9]{1,6}", label.strip()) for label, _ in points):
        return counted_face(
            _in_order([int(label) for label, _ in points], [p for _, p in points], layouts), layouts
        )
    face: dict[str, Anchor] = {}
    seen: Counter[str] = Counter()
    for label, point in points:
        if point is None:
            continue
        name = _our_spelling(label)
        seen[name] += 1
        if name in face and name in _KNOWN:
            raise ContentError(f"one face has two points named {name}")
        unique = name
        while unique in face:
            unique = f"{name} {seen[name]}"
            seen[name] += unique in face
        face[unique] = point
    return face


def numbered_face(
    numbers: Sequence[int], points: Sequence[Anchor | None], span: tuple[int, int]
) -> dict[str, Anchor]:
    """A spreadsheet's numbered points: a scheme's if they can be, and else kept under their numbers.

    `span` is the lowest and highest number in the file, since a face may lack its first or last rows.
    """
    whole = len(numbers) in LAYOUTS and (min(numbers), max(numbers)) == (span[0], span[0] + len(numbers) - 1)
    ordered = _in_order(numbers, points, LAYOUTS, None if whole else span)
    with suppress(ContentError):
        return counted_face(ordered)
    return {point_name(number): point for number, point in enumerate(ordered, 1) if point}


def five_point_face(points: Sequence[tuple[str, Anchor | None]]) -> Anchors | None:
    """Labels such as CelebA's `lefteye`. Some sets mean the photo's left, so the face settles the sides."""
    names = [_FIVE_POINT_LABELS.get(label.replace("_", ""), label) for label, _ in points]
    if names == [label for label, _ in points] or not {"left_pupil", "right_pupil"} <= set(names):
        return None
    face = labelled_face([(name, point) for name, (_, point) in zip(names, points, strict=True)])
    # With too few points to tell, assume the photo's left, as CelebA and most other sets do.
    pose = face_pose({name: face[name] for name in FIVE_POINT if name in face})
    return with_sides_swapped(face) if pose is None or pose.mirrored else face


class Pose(NamedTuple):
    roll: float
    """Degrees from upright."""
    mirrored: bool


def face_pose(face: Anchors) -> Pose | None:
    """None if the face lacks the named points that would tell."""

    def centre(*words: str) -> complex | None:
        points = [
            complex(a.x, a.y) for name, a in face.items() if name in _KNOWN and any(w in name for w in words)
        ]
        return sum(points) / len(points) if points else None

    eyes = centre("_eye_", "pupil")
    below = centre("mouth_corner", "chin") or centre("nose_tip", "nose_base")
    across = sum(_steps_across(face))
    if eyes is None or below is None or not across:
        return None
    down = below - eyes
    return Pose(math.degrees(cmath.phase(down / 1j)), (across.conjugate() * down).imag <= 0)


def with_sides_swapped(face: Anchors) -> dict[str, Anchor]:
    swapped = {mirror_name(name) if name in _KNOWN else name: anchor for name, anchor in face.items()}
    return {name: swapped[name] for name in face if name in swapped} | swapped


def closest_layout(face: Anchors) -> Names:
    """The smallest layout among those that hold most of the face's points."""
    return max(LAYOUTS.values(), key=lambda names: sum(name in face for name in names))


def complete_layout(face: Anchors) -> Names:
    """For formats that can neither name a point nor leave one out."""
    names = closest_layout(face)
    if face.keys().isdisjoint(names):
        raise ContentError("this format holds only a scheme's points; choose CSV, labelme, COCO or .tlms")
    if missing := [name for name in names if name not in face]:
        raise ContentError(
            f"this format needs all {len(names)} points of a scheme, and {listed(missing)} "
            "would be missing; place them, or choose CSV, labelme, COCO or .tlms, which hold any points"
        )
    return names


def usual_lines(names: Names) -> list[list[int]]:
    """The polylines of the scheme that has exactly these names, as indices into them."""
    lines = next((scheme.lines for scheme in SCHEMES.values() if scheme.names == names), ())
    return [[names.index(name) for name in line] for line in lines]


def joined_points(names: Names) -> list[tuple[int, int]]:
    return [(start, end) for line in usual_lines(names) for start, end in pairwise(line) if start != end]


def listed(names: Iterable[str], most: int = 6) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _our_spelling(label: str) -> str:
    if label in _KNOWN:
        return label
    plain = re.sub(r"[\s.\-_]+", "_", unicodedata.normalize("NFKC", label).casefold()).strip("_")
    return plain if plain in _KNOWN else label.strip() or "point"


def _in_order(
    numbers: Sequence[int],
    points: Sequence[Anchor | None],
    layouts: Mapping[int, Names],
    span: tuple[int, int] | None = None,
) -> list[Anchor | None]:
    by_number = dict(zip(numbers, points, strict=True))
    if len(by_number) < len(points):
        raise ContentError(f"one face has two points numbered {Counter(numbers).most_common(1)[0][0]}")
    lowest, last = span or (min(numbers), max(numbers))
    if last > _HIGHEST_NUMBER:
        raise ContentError(f"has a point numbered {last}; the limit is {_HIGHEST_NUMBER}")
    first = 0 if lowest == 0 or last + 1 in layouts else 1
    return [by_number.get(number) for number in range(first, last + 1)]


def sides_agree(face: Anchors) -> bool:
    """On a face, the steps from right points to their left partners all run about the same way."""
    steps = _steps_across(face)
    return abs(sum(steps)) >= 0.95 * sum(map(abs, steps))


def _steps_across(face: Anchors) -> list[complex]:
    return [
        complex(partner.x - anchor.x, partner.y - anchor.y)
        for name, anchor in face.items()
        if name.startswith("right_") and (partner := face.get(mirror_name(name)))
    ]
