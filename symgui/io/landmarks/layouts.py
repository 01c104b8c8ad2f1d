"""Tells which point is which, from a file's labels or from how many points it has."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import pairwise

from symgui.io.landmarks.orientation import face_pose, is_face
from symgui.io.text_file import ContentError
from symgui.landmarks.anchors import Anchor, Anchors
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.scheme import NO_KNOWN_SCHEME, Scheme
from symgui.landmarks.scheme_checks import MOST_POINTS
from symgui.landmarks.schemes import (
    FIVE_POINT,
    IBUG68,
    WEBMORPH189,
    Names,
    partly_known,
)

# The two Face++ templates, in the order in which WebMorph saves them.
# fmt: off
_FACEPP83 = partly_known("facepp83", 83, {
    "pupil": (63, 81), "eye_outer": (44, 40), "eye_inner": (79, 61),
    "upper_lid_1": (4, 34), "upper_lid_2": (56, 38), "upper_lid_3": (51, 67),
    "lower_lid_1": (25, 41), "lower_lid_2": (11, 17), "lower_lid_3": (58, 47),
    "brow_outer": (32, 66), "brow_inner": (48, 16), "nose_tip": 35, "nose_base": 37, "nose_wing": (54, 33),
    "mouth_corner": (29, 45), "upper_lip_side": (0, 42), "upper_lip_peak": (3, 72), "upper_lip_top": 26,
    "upper_lip_bottom": 82, "lower_lip_top": 14, "lower_lip_bottom": 12,
    "lower_lip_side_1": (10, 75), "lower_lip_side_2": (39, 2), "chin": 6,
    "jaw_1": (24, 73), "jaw_2": (23, 28), "jaw_3": (22, 27), "jaw_4": (21, 30),
})
_FACEPP106 = partly_known("facepp106", 106, {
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

_OTHERS = (
    Scheme("Face++ 83", _FACEPP83),
    Scheme("Face++ 106", _FACEPP106),
    Scheme("WebMorph-132", _WEBMORPH132),
)
_FOREMOST = ("five-point", "short", "ibug-68", "webmorph-189")
_BUILT_IN = (
    *sorted((*map(SCHEMES.__getitem__, _FOREMOST), *_OTHERS), key=lambda scheme: len(scheme.names)),
    *(scheme for key, scheme in SCHEMES.items() if key not in _FOREMOST),
)
"""Of two that suit a face equally well, the first is taken."""
_EVEN_WITH_GAPS = _BUILT_IN[: len(_FOREMOST) + len(_OTHERS)]
COUNTS = frozenset(len(scheme.names) for scheme in _BUILT_IN)

_GIVE_A_SCHEME = "make one with Anchors > Own Scheme, or with `symgui landmarks scheme` for --scheme"
NUMBERED_NOTE = f"its points follow no known scheme, so they are kept under their numbers; {_GIVE_A_SCHEME}"

_PARTNERS = {name: scheme.partner(name) for scheme in SCHEMES.values() for name in scheme.names}
_KNOWN = frozenset(_PARTNERS)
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


@cache
def numbered_names(count: int) -> Names:
    return tuple(map(point_name, range(1, count + 1)))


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


class UnknownOrder(ContentError):
    """The file's points have no names, and are those of no scheme that is at hand."""


@dataclass(frozen=True)
class Layouts:
    """The orders that a file's unnamed points may have."""

    scheme: Scheme | None = None
    """The user's choice, which is tried first."""
    numbered: bool = False
    """Take them for no scheme's, as when one is to be made from them."""
    five: Names = FIVE_POINT

    def __hash__(self) -> int:
        return hash(self.scheme and self.scheme.names)

    def __contains__(self, count: int) -> bool:
        chosen = self.scheme is not None and count == len(self.scheme.names)
        return chosen or count in COUNTS or (self.numbered and count > len(FIVE_POINT))

    @cached_property
    def own(self) -> Scheme | None:
        return self.scheme if is_own(self.scheme) else None

    @cached_property
    def _own_names(self) -> dict[str, str]:
        """By their plain spelling, and by their own."""
        names = self.own.names if self.own else ()
        return {_plain(name): name for name in names} | dict(zip(names, names, strict=True))

    def spelling(self, label: str) -> str:
        """The name that the own scheme has for a label, or else ours."""
        return self._own_names.get(label) or self._own_names.get(_plain(label)) or _our_spelling(label)

    def has_names(self, labels: Iterable[str]) -> bool:
        """A lab may call its points by numbers, which then say nothing of their order."""
        return self._own_names.keys() >= set(labels)

    def names_of(self, points: Sequence[Anchor | None]) -> Names | None:
        count = len(points)
        if self.numbered:
            return numbered_names(count)
        if self.own and count == len(self.own.names):
            return self.own.names
        # Other tools use the remaining counts with other orders; these each mean one thing.
        for names in (self.five, IBUG68, WEBMORPH189):
            if count == len(names):
                return names
        likely = (each.names for each in (self.scheme, *_BUILT_IN) if each and len(each.names) == count)
        return next((names for names in likely if is_face(named(names, points))), None)


USUAL = Layouts()


def is_own(scheme: Scheme | None) -> bool:
    return scheme is not None and scheme not in _BUILT_IN


def named(names: Sequence[str], points: Sequence[Anchor | None]) -> dict[str, Anchor]:
    """None is a point that the file marks as missing."""
    return {name: point for name, point in zip(names, points, strict=True) if point is not None}


def counted_face(points: Sequence[Anchor | None], layouts: Layouts = USUAL) -> dict[str, Anchor]:
    """Name points by their order."""
    if (names := layouts.names_of(points)) is None:
        ours = f", and {layouts.own.title} has {len(layouts.own.names)}" if layouts.own else ""
        raise UnknownOrder(f"has {len(points)} unnamed points that {NO_KNOWN_SCHEME}{ours}; {_GIVE_A_SCHEME}")
    return named(names, points)


def labelled_face(points: Sequence[tuple[str, Anchor | None]], layouts: Layouts = USUAL) -> dict[str, Anchor]:
    """Name points by their labels: numbers from 0 or from 1, our names in any spelling, or the user's own."""
    labels, anchors = [label for label, _ in points], [point for _, point in points]
    if names := plain_names(tuple(labels), layouts):
        return named(names, anchors)
    if points and all(map(_is_number, labels)):
        return _counted_by_number([int(label) for label in labels], anchors, layouts)
    face: dict[str, Anchor] = {}
    seen: Counter[str] = Counter()
    for label, point in points:
        if point is None:
            continue
        name = layouts.spelling(label)
        seen[name] += 1
        if name in face and name in _KNOWN:
            raise ContentError(f"one face has two points named {name}")
        unique = name
        while unique in face:
            unique = f"{name} {seen[name]}"
            seen[name] += unique in face
        face[unique] = point
    return face


@lru_cache(maxsize=16)
def plain_names(labels: Names, layouts: Layouts) -> Names | None:
    """Our spelling of labels that are all different, and not mere numbers. A file repeats them often."""
    names = tuple(map(layouts.spelling, labels))
    counted = all(map(_is_number, labels)) and not layouts.has_names(labels)
    return None if len(set(names)) < len(names) or counted else names


def numbered_face(
    numbers: Sequence[int], points: Sequence[Anchor | None], span: tuple[int, int], layouts: Layouts
) -> dict[str, Anchor]:
    """A spreadsheet's numbered points: a scheme's if they can be, and else kept under their numbers.

    `span` is the lowest and highest number in the file, since a face may lack its first or last rows.
    """
    whole = len(numbers) in layouts and (min(numbers), max(numbers)) == (span[0], span[0] + len(numbers) - 1)
    try:
        return _counted_by_number(numbers, points, layouts, None if whole else span)
    except UnknownOrder:
        return _counted_by_number(numbers, points, Layouts(numbered=True), span)


def five_point_face(points: Sequence[tuple[str, Anchor | None]]) -> Anchors | None:
    """Labels such as CelebA's `lefteye`. Some sets mean the photo's left, so the face settles the sides."""
    names = [_FIVE_POINT_LABELS.get(label.replace("_", ""), label) for label, _ in points]
    if names == [label for label, _ in points] or not {"left_pupil", "right_pupil"} <= set(names):
        return None
    face = labelled_face([(name, point) for name, (_, point) in zip(names, points, strict=True)])
    # With too few points to tell, assume the photo's left, as CelebA and most other sets do.
    pose = face_pose({name: face[name] for name in FIVE_POINT if name in face})
    return with_sides_swapped(face) if pose is None or pose.mirrored else face


def with_sides_swapped(face: Anchors) -> dict[str, Anchor]:
    swapped = {_PARTNERS.get(name, name): anchor for name, anchor in face.items()}
    return {name: swapped[name] for name in face if name in swapped} | swapped


def closest_scheme(face: Anchors, given: Scheme | None = None) -> Scheme:
    """The one that holds most of the face's points, and of those a complete one, or else the likeliest."""
    present = set(face)

    def merit(scheme: Scheme) -> tuple[int, bool]:
        held = len(present.intersection(scheme.names))
        whole = held == len(scheme.names)
        # iBUG's points and one pupil are not WebMorph's 70 with a gap.
        likely = scheme is given or scheme in _EVEN_WITH_GAPS or not present.isdisjoint(scheme.places)
        return held * (whole or likely), whole

    if given and present == set(given.names):
        return given
    return max(filter(None, (given, *_BUILT_IN)), key=merit)


def scheme_to_write(face: Anchors, given: Scheme | None = None) -> Scheme:
    """`given` if it has all of the face's points, so that gaps do not change a file's columns."""
    return given if given and face.keys() <= set(given.names) else closest_scheme(face, given)


def complete_layout(face: Anchors, given: Scheme | None = None) -> Names:
    """For formats that can neither name a point nor leave one out."""
    names = scheme_to_write(face, given).names
    if face.keys().isdisjoint(names):
        raise ContentError(
            "this format holds only a scheme's points; give theirs, or choose CSV, labelme, COCO or .tlms"
        )
    if missing := [name for name in names if name not in face]:
        raise ContentError(
            f"this format needs all {len(names)} points of a scheme, and {listed(missing)} "
            "would be missing; place them, or choose CSV, labelme, COCO or .tlms, which hold any points"
        )
    return names


def numbered_lines(scheme: Scheme, names: Names) -> list[list[int]]:
    """Those of the scheme's lines and curves that run within `names`, as indices into them."""
    index = {name: number for number, name in enumerate(names)}
    return [[index[name] for name in line] for line in scheme.all_lines if index.keys() >= set(line)]


def joined_points(scheme: Scheme, names: Names) -> list[tuple[int, int]]:
    lines = numbered_lines(scheme, names)
    return [(start, end) for line in lines for start, end in pairwise(line) if start != end]


def listed(names: Iterable[str], most: int = 6) -> str:
    names = list(names)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def _our_spelling(label: str) -> str:
    if label in _KNOWN:
        return label
    return plain if (plain := _plain(label)) in _KNOWN else label.strip() or "point"


@lru_cache(maxsize=MOST_POINTS)
def _plain(label: str) -> str:
    return re.sub(r"[\s.\-_]+", "_", unicodedata.normalize("NFKC", label).casefold()).strip("_")


def _is_number(label: str) -> bool:
    return re.fullmatch(r"[0-9]{1,6}", label.strip()) is not None


def _counted_by_number(
    numbers: Sequence[int],
    points: Sequence[Anchor | None],
    layouts: Layouts,
    span: tuple[int, int] | None = None,
) -> dict[str, Anchor]:
    by_number = dict(zip(numbers, points, strict=True))
    if len(by_number) < len(points):
        raise ContentError(f"one face has two points numbered {Counter(numbers).most_common(1)[0][0]}")
    lowest, last = span or (min(numbers), max(numbers))
    if last > _HIGHEST_NUMBER:
        raise ContentError(f"has a point numbered {last}; the limit is {_HIGHEST_NUMBER}")
    ordered = list(map(by_number.get, range(last + 1)))
    # Numbers that start above 0 may count from 1, or lack their first point.
    for run in (ordered[1:], ordered) if lowest > 0 else ():
        if names := layouts.names_of(run):
            return named(names, run)
    return counted_face(ordered[lowest > 0 :], layouts)
