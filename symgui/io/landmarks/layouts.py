"""Tells which point is which, from a file's labels or from how many points it has."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from symgui.io.text_file import ContentError
from symgui.photo.anchors import Anchor, Anchors
from symgui.photo.schemes import (
    ALL_NAMES,
    CONNECTIONS,
    FIVE_POINT,
    IBUG68,
    SCHEMES,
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
    len(names): names for names in sorted((*SCHEMES.values(), _FACEPP83, _FACEPP106, _WEBMORPH132), key=len)
}
"""The order of the points in a file that does not name them, by their number."""

_KNOWN = frozenset(ALL_NAMES)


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
    if names not in (FIVE_POINT, IBUG68, WEBMORPH189) and not _sides_agree(face):
        raise ContentError(f"its {len(points)} points are not in the order of any known scheme")
    return face


def labelled_face(
    points: Sequence[tuple[str, Anchor]], layouts: Mapping[int, Names] = LAYOUTS
) -> dict[str, Anchor]:
    """Name points by their labels: numbers from 0 or from 1, our names in any spelling, or the user's own."""
    if points and all(re.fullmatch(r"[0-9]{1,6}", label.strip()) for label, _ in points):
        return _numbered_face([(int(label), point) for label, point in points], layouts)
    face: dict[str, Anchor] = {}
    seen: Counter[str] = Counter()
    for label, point in points:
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


def closest_layout(face: Anchors) -> Names:
    """The smallest layout among those that hold most of the face's points."""
    return max(LAYOUTS.values(), key=lambda names: sum(name in face for name in names))


def complete_layout(face: Anchors) -> Names:
    """For formats that can neither name a point nor leave one out."""
    names = closest_layout(face)
    if missing := [name for name in names if name not in face]:
        raise ContentError(
            f"this format needs all {len(names)} points of a scheme, and {listed(missing)} "
            "would be missing; place them, or choose CSV, labelme, COCO or .tlms, which hold any points"
        )
    return names


def usual_lines(names: Names) -> list[list[int]]:
    """The polylines of the scheme that has exactly these names, as indices into them."""
    lines = next((CONNECTIONS[key] for key, scheme in SCHEMES.items() if scheme == names), ())
    return [[names.index(name) for name in line] for line in lines]


def joined_points(names: Names) -> list[tuple[int, int]]:
    return [(start, end) for line in usual_lines(names) for start, end in pairwise(line) if start != end]


def listed(names: Iterable[str], most: int = 6) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _our_spelling(label: str) -> str:
    if label in _KNOWN:
        return label
    plain = re.sub(r"[\s.\-_]+", "_", label.strip().casefold())
    return plain if plain in _KNOWN else label.strip() or "point"


def _numbered_face(points: Sequence[tuple[int, Anchor]], layouts: Mapping[int, Names]) -> dict[str, Anchor]:
    by_number = dict(points)
    if len(by_number) < len(points):
        repeated = Counter(number for number, _ in points).most_common(1)[0][0]
        raise ContentError(f"one face has two points numbered {repeated}")
    last = max(by_number)
    first = 0 if 0 in by_number or last + 1 in layouts else 1
    return counted_face([by_number.get(number) for number in range(first, last + 1)], layouts)


def _sides_agree(face: Anchors) -> bool:
    """On a face, the steps from right points to their left partners all run about the same way."""
    steps = [
        complex(partner.x - anchor.x, partner.y - anchor.y)
        for name, anchor in face.items()
        if name.startswith("right_") and (partner := face.get(mirror_name(name)))
    ]
    return abs(sum(steps)) >= 0.95 * sum(map(abs, steps))
