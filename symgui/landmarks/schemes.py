"""The names of landmarks, and the order in which each scheme lists them.

Left and right are the subject's own, so `right_...` points lie on the left of an ordinary photo. Two schemes
share a name only where they mean the same spot. A run such as `right_jaw_1` to `right_jaw_8` counts the same
way on both sides, so mirror partners differ only in their first word.
"""

from collections.abc import Mapping

Names = tuple[str, ...]


def mirror_name(name: str) -> str:
    """The same point on the other side. A midline point, or one that names no side, is its own partner."""
    side, separator, rest = name.partition("_")
    return {"left": "right", "right": "left"}.get(side, side) + separator + rest


def run_of(stem: str, count: int) -> Names:
    return tuple(f"{stem}_{number}" for number in range(1, count + 1))


def right(*stems: str) -> Names:
    return tuple(f"right_{stem}" for stem in stems)


def left(*stems: str) -> Names:
    return tuple(f"left_{stem}" for stem in stems)


def both(*stems: str) -> Names:
    """The right side's points, then the left side's in the same order."""
    return right(*stems) + left(*stems)


def rightwards(*stems: str) -> Names:
    """The right side's points, then the left side's in reverse: both run towards the photo's right."""
    return right(*stems) + left(*stems)[::-1]


def across(stems: Names, *middle: str) -> Names:
    """A curve from the subject's right, through the midline, to their left."""
    return right(*stems) + middle + left(*stems)[::-1]


def partly_known(stem: str, count: int, known: Mapping[str, int | tuple[int, int]]) -> Names:
    """A pair of numbers is the right point and the left one. Points that we have no name for are numbered."""
    names = [f"{stem}_{index}" for index in range(count)]
    for name, where in known.items():
        if isinstance(where, int):
            names[where] = name
        else:
            names[where[0]], names[where[1]] = f"right_{name}", f"left_{name}"
    return tuple(names)


IBUG68: Names = (
    *across(run_of("jaw", 8), "chin"),
    *rightwards(*run_of("brow", 5)),
    *run_of("nose_bridge", 3),
    "nose_tip",
    *across(run_of("nose_base", 2), "nose_base"),
    *right(
        "eye_outer", "eye_top_outer", "eye_top_inner", "eye_inner", "eye_bottom_inner", "eye_bottom_outer"
    ),
    *left("eye_inner", "eye_top_inner", "eye_top_outer", "eye_outer", "eye_bottom_outer", "eye_bottom_inner"),
    *across(("mouth_corner", "upper_lip_side", "upper_lip_peak"), "upper_lip_top"),
    *across(run_of("lower_lip_side", 2), "lower_lip_bottom")[::-1],
    *across(("mouth_inside", "upper_lip_inside"), "upper_lip_bottom"),
    *across(("lower_lip_inside",), "lower_lip_top")[::-1],
)

_IRIS = ("iris_top", "iris_top_outer", "iris_outer", "iris_bottom_outer")
_IRIS_INNER = ("iris_bottom", "iris_bottom_inner", "iris_inner", "iris_top_inner")

WEBMORPH189: Names = (
    *both("pupil"),
    *right(*_IRIS, *_IRIS_INNER),
    *left("iris_top", *_IRIS_INNER[::-1], *_IRIS[:0:-1]),
    *rightwards("eye_outer", *run_of("upper_lid", 3), "eye_inner"),
    *rightwards(*run_of("lower_lid", 3)),
    *rightwards(*run_of("lid_crease", 5)),
    *rightwards(*run_of("eye_hollow", 3)),
    *right(*run_of("nose_side", 5)),
    "nose_base",
    *left(*run_of("nose_side", 5)),
    *both("nose_wing_top", "nose_wing_upper", "nose_wing", "nose_wing_bottom", "nostril_1"),
    *rightwards("brow_outer", *run_of("brow_top", 4), "brow_inner"),
    *rightwards(*run_of("brow_bottom", 2)),
    *across(("mouth_corner", "upper_lip_top", "upper_lip_peak"), "upper_lip_top"),
    *across(run_of("upper_lip_bottom", 2), "upper_lip_bottom"),
    *across(run_of("lower_lip_top", 2), "lower_lip_top"),
    *across(run_of("lower_lip_bottom", 2), "lower_lip_bottom"),
    *both("face_edge_1", "face_edge_3", "face_edge_5"),
    *both(*run_of("ear", 5)),
    *across(run_of("jawline", 4), "chin"),
    *across(run_of("hairline", 5), "hairline_middle"),
    *across(("neck_side", *run_of("head_outline", 5)), "head_top"),
    *both(*run_of("smile_line", 3)),
    *both(*run_of("cheekbone", 3)),
    *both(*run_of("philtrum", 2)),
    *run_of("chin_cleft", 2),
    *across(("chin_crease",), "chin_crease"),
    *rightwards("nostril_2", "nostril_3"),
    *both("neck_front"),
    *both("face_edge_2", "face_edge_4"),
)

FIVE_POINT: Names = (*both("pupil"), "nose_tip", *both("mouth_corner"))

SHORT: Names = (
    *rightwards("eye_outer", "eye_inner"),
    *across(("nose_wing",), "nose_tip"),
    *both("mouth_corner"),
    "upper_lip_top",
    "lower_lip_bottom",
    "chin",
)

ALL_NAMES: Names = tuple(dict.fromkeys(IBUG68 + WEBMORPH189))
"""Every point that we know by name, starting with iBUG's 68 in their order."""

OUTLINE = frozenset((*IBUG68[:17], *both(*run_of("face_edge", 5), *run_of("jawline", 4))))
"""Points on the silhouette of the cheeks, jaw and chin. They slide over the skin as the head turns."""

OFF_SURFACE = frozenset(
    (
        *both(
            *run_of("hairline", 5), *run_of("head_outline", 5), *run_of("ear", 5), "neck_side", "neck_front"
        ),
        "hairline_middle",
        "head_top",
    )
)
"""Points on hair, ears and neck, which say too little about the face to be trusted in a fit."""


_PLACES = {
    "pupil": "Centre of the {side} pupil",
    "eye_outer": "Outer corner of the {side} eye",
    "eye_inner": "Inner corner of the {side} eye",
    "eye_top_outer": "Edge of the {side} upper lid, a third of the way from the outer corner",
    "eye_top_inner": "Edge of the {side} upper lid, a third of the way from the inner corner",
    "eye_bottom_outer": "Edge of the {side} lower lid, a third of the way from the outer corner",
    "eye_bottom_inner": "Edge of the {side} lower lid, a third of the way from the inner corner",
    "iris_top": "Top of the {side} iris",
    "iris_bottom": "Bottom of the {side} iris",
    "iris_outer": "Rim of the {side} iris, on the ear's side",
    "iris_inner": "Rim of the {side} iris, on the nose's side",
    "iris_top_outer": "Upper rim of the {side} iris, on the ear's side",
    "iris_top_inner": "Upper rim of the {side} iris, on the nose's side",
    "iris_bottom_outer": "Lower rim of the {side} iris, on the ear's side",
    "iris_bottom_inner": "Lower rim of the {side} iris, on the nose's side",
    "brow_outer": "Outer end of the {side} eyebrow",
    "brow_inner": "Inner end of the {side} eyebrow, at its lower edge",
    "nose_tip": "Tip of the nose",
    "nose_base": "Where the nose meets the upper lip",
    "nose_wing_top": "Top of the {side} wing of the nose",
    "nose_wing_upper": "Upper outer edge of the {side} wing of the nose",
    "nose_wing": "Outer edge of the {side} wing of the nose, level with the nostril",
    "nose_wing_bottom": "Bottom of the {side} wing of the nose",
    "mouth_corner": "{Side} corner of the mouth",
    "mouth_inside": "Just inside the {side} corner of the mouth, where the lips part",
    "upper_lip_top": "Top edge of the upper lip, {where}",
    "upper_lip_side": "Top edge of the upper lip, between the {side} corner and the peak",
    "upper_lip_peak": "{Side} peak of the upper lip",
    "upper_lip_bottom": "Bottom edge of the upper lip, in the middle",
    "upper_lip_inside": "Bottom edge of the upper lip, below its {side} peak",
    "lower_lip_top": "Top edge of the lower lip, in the middle",
    "lower_lip_inside": "Top edge of the lower lip, a little to the {side} of the middle",
    "lower_lip_bottom": "Bottom edge of the lower lip, in the middle",
    "chin": "Bottom of the chin",
    "chin_crease": "Crease between the lower lip and the chin, {where}",
    "hairline_middle": "Middle of the hairline",
    "head_top": "Top of the head",
    "neck_side": "{Side} edge of the neck",
    "neck_front": "Base of the neck, on the {side}",
}

_RUNS = {
    "jaw": ("{Side} outline of the face", "eye level down to the chin"),
    "face_edge": ("{Side} outline of the face, beside the ear", "the top"),
    "jawline": ("{Side} outline of the jaw", "the ear"),
    "brow": ("{Side} eyebrow", "its outer end"),
    "brow_top": ("Top edge of the {side} eyebrow", "its outer end"),
    "brow_bottom": ("Bottom edge of the {side} eyebrow", "its outer end"),
    "upper_lid": ("Edge of the {side} upper lid", "the outer corner"),
    "lower_lid": ("Edge of the {side} lower lid", "the outer corner"),
    "lid_crease": ("Crease above the {side} eye", "its outer end"),
    "eye_hollow": ("Hollow under the {side} eye", "its outer end"),
    "nose_bridge": ("Ridge of the nose", "between the eyes"),
    "nose_side": ("{Side} side of the nose's ridge", "the top"),
    "nose_base": ("Under the {side} nostril", "the outside"),
    "nostril": ("Rim of the {side} nostril", "its top towards the middle"),
    "lower_lip_side": ("Bottom edge of the lower lip", "the {side} corner"),
    "lower_lip_bottom": ("Bottom edge of the lower lip", "the {side} corner"),
    "lower_lip_top": ("Top edge of the lower lip", "the {side} corner"),
    "upper_lip_bottom": ("Bottom edge of the upper lip", "the {side} corner"),
    "philtrum": ("{Side} ridge between the nose and the lip", "the top"),
    "smile_line": ("{Side} smile line", "the nose"),
    "cheekbone": ("Under the {side} cheekbone", "the ear"),
    "chin_cleft": ("Middle of the chin", "the top"),
    "ear": ("Rim of the {side} ear", "the top"),
    "hairline": ("{Side} half of the hairline", "the ear"),
    "head_outline": ("{Side} outline of the head", "the neck"),
}


def describe(name: str) -> str:
    """Where the point belongs, in plain words. A name that we do not know describes itself."""
    if name not in ALL_NAMES:
        return name
    side = "" if mirror_name(name) == name else name.partition("_")[0]
    stem = name.removeprefix(f"{side}_")
    if stem in _PLACES:
        words = _PLACES[stem]
    else:
        run, _, number = name.rpartition("_")
        count = sum(f"{run}_{other}" in ALL_NAMES for other in range(1, 10))
        curve, start = _RUNS[stem.rpartition("_")[0]]
        words = f"{curve}: point {number} of {count}, counting from {start}"
    where = f"towards the {side} corner" if side else "in the middle"
    return words.format(side=side, Side=side.capitalize(), where=where)
