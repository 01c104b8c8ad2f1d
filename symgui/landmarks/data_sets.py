"""The points of public data sets, in their order, under our names.

A point that is not one of `ALL_NAMES` has a place between some that are. Those stand in for it in a fit. The
places follow from each set's own definition of its points, such as "midway along the lid".
"""

from collections.abc import Mapping

import numpy as np

from symgui.landmarks.scheme import Place
from symgui.landmarks.schemes import IBUG68, Names, across, both, left, mirror_name, right, rightwards, run_of

_OUTLINE_START = -0.85
"""WFLW's and LaPa's outline starts at the temple, this many of iBUG's steps from its first point."""
_ON_THE_JAW = {6: 3, 8: 4, 10: 5, 15: 8}
"""Evenly spaced from there, these of its points fall within a seventh of a step of these of iBUG's. They
take iBUG's names, and so hold the jaw in a fit."""
_OUTLINE = tuple(f"jaw_{_ON_THE_JAW[n]}" if n in _ON_THE_JAW else f"contour_{n}" for n in range(1, 17))
_BROW_TOP = (*run_of("brow", 4), "brow_top_4")
_BROW_BOTTOM = ("brow_inner", "brow_under_inner", "brow_under_middle", "brow_under_outer")
_RIGHT_EYE = right("eye_outer", *run_of("upper_lid", 3), "eye_inner", *run_of("lower_lid", 3)[::-1])
_LEFT_EYE = left("eye_inner", *run_of("upper_lid", 3)[::-1], "eye_outer", *run_of("lower_lid", 3))
_JAW_BROWS_RIDGE = (
    *across(_OUTLINE, "chin"),
    *right(*_BROW_TOP, *_BROW_BOTTOM),
    *left(*_BROW_TOP[::-1], *_BROW_BOTTOM[::-1]),
    *IBUG68[27:31],
)
_MOUTH = (
    *IBUG68[48:60],
    *across(("mouth_inside", "upper_lip_midway"), "upper_lip_bottom"),
    *across(("lower_lip_midway",), "lower_lip_top")[::-1],
)

WFLW98: Names = (*_JAW_BROWS_RIDGE, *IBUG68[31:36], *_RIGHT_EYE, *_LEFT_EYE, *_MOUTH, *both("pupil"))

LAPA106: Names = (
    *_JAW_BROWS_RIDGE,
    *across(("nose_root", "nose_wing_top", "nose_wing", *run_of("nose_base", 2)), "nose_base"),
    *(*_RIGHT_EYE, "right_eye_centre", *_LEFT_EYE, "left_eye_centre"),
    *_MOUTH,
    *both("pupil"),
)

COFW29: Names = (
    *(*both("brow_outer"), *both("brow_inner"), *both("brow_3", "brow_under_middle")),
    *(*both("eye_outer"), *both("eye_inner"), *both("upper_lid_2", "lower_lid_2"), *both("pupil")),
    *(*both("nose_wing"), "nose_tip", "nose_base", *both("mouth_corner")),
    *("upper_lip_top", "upper_lip_bottom", "lower_lip_top", "lower_lip_bottom", "chin"),
)

AFLW19: Names = (
    *rightwards("brow_outer", "brow_middle", "brow_inner"),
    *rightwards("eye_outer", "pupil", "eye_inner"),
    *across(("nose_wing",), "nose_tip"),
    *across(("mouth_corner",), "mouth_middle"),
    "chin",
)

MENPO39_RIGHT: Names = (
    *right("jaw_1", *run_of("profile_jaw", 8)),
    *("chin", "chin_front", "chin_top"),
    *right("brow_1", *run_of("profile_brow", 2), "brow_5"),
    *(IBUG68[index] for index in (27, 28, 29, 30, 33, 31, 38, 37, 36, 41, 40)),
    *(IBUG68[index] for index in (51, 50, 49, 48, 59, 58, 57, 62, 61, 60, 67, 66)),
)
"""Of a profile that shows the subject's right side."""
MENPO39_LEFT: Names = tuple(map(mirror_name, MENPO39_RIGHT))


def _along(line: Names, at: float) -> dict[str, float]:
    """Weights for the spot `at` steps along a line of points, by Lagrange interpolation of those around.

    Before its start the line goes on straight, since a curve would magnify the points' errors.
    """
    around = range(max(int(at) - 1, 0), min(int(at) + 3, len(line))) if at >= 0 else range(2)
    weights = dict.fromkeys(around, 1.0)
    for this in around:
        for other in set(around) - {this}:
            weights[this] *= (at - other) / (this - other)
    return {line[index]: round(weight, 4) for index, weight in weights.items()}


_JAW, _BROW = IBUG68[:17], IBUG68[17:22]
_OUTLINE_STEPS = (
    np.interp(range(1, 17), (1, *_ON_THE_JAW, 17), (1 + _OUTLINE_START, *_ON_THE_JAW.values(), 9)) - 1
)
_OUTLINE_NOTE = "{{Side}} outline of the face: point {} of 16, counting from the temple down to the chin"
# For each point on the right or on the midline: its note, and the weights of the points that it lies between.
_BETWEEN: Mapping[str, tuple[str, Mapping[str, float]]] = {
    **{
        f"right_contour_{number}": (_OUTLINE_NOTE.format(number), _along(_JAW, step))
        for number, step in enumerate(_OUTLINE_STEPS.tolist(), 1)
        if number not in _ON_THE_JAW
    },
    **{
        f"right_profile_jaw_{step}": (
            f"{{Side}} outline of the jaw, {step} of 9 steps from the ear to the chin",
            _along(_JAW, step * 8 / 9),
        )
        for step in range(1, 9)
    },
    "right_profile_brow_1": ("{Side} eyebrow, a third of the way from its outer end", _along(_BROW, 4 / 3)),
    "right_profile_brow_2": ("{Side} eyebrow, a third of the way from its inner end", _along(_BROW, 8 / 3)),
    "right_brow_under_outer": (
        "Bottom edge of the {side} eyebrow, a quarter of the way from its outer end",
        {"right_brow_bottom_1": 0.85, "right_brow_outer": 0.15},
    ),
    "right_brow_under_middle": (
        "Bottom edge of the {side} eyebrow, in the middle",
        {"right_brow_bottom_2": 0.7, "right_brow_bottom_1": 0.3},
    ),
    "right_brow_under_inner": (
        "Bottom edge of the {side} eyebrow, a quarter of the way from its inner end",
        {"right_brow_bottom_2": 0.6, "right_brow_inner": 0.4},
    ),
    "right_brow_middle": (
        "Middle of the {side} eyebrow",
        {"right_brow_3": 0.5, "right_brow_bottom_2": 0.35, "right_brow_bottom_1": 0.15},
    ),
    "right_eye_centre": ("Centre of the {side} eye", {"right_pupil": 1.0}),
    "right_nose_root": (
        "{Side} side of the nose, beside the inner corner of the eye",
        {"right_eye_inner": 0.6, "right_nose_side_2": 0.4},
    ),
    "right_upper_lip_midway": (
        "Bottom edge of the upper lip, midway between the middle and the {side} corner",
        {"right_upper_lip_bottom_2": 0.6, "right_upper_lip_bottom_1": 0.4},
    ),
    "right_lower_lip_midway": (
        "Top edge of the lower lip, midway between the middle and the {side} corner",
        {"right_lower_lip_top_2": 0.6, "right_lower_lip_top_1": 0.4},
    ),
    "mouth_middle": ("Between the lips, in the middle", {"upper_lip_bottom": 0.5, "lower_lip_top": 0.5}),
    "chin_front": ("Front of the chin", {"chin_cleft_2": 1.0}),
    "chin_top": ("Between the chin and the lower lip", {"chin_crease": 1.0}),
}

PLACES: dict[str, Place] = {}
NOTES: dict[str, str] = {}
for _name, (_note, _near) in _BETWEEN.items():
    for _side, _named in (("left", mirror_name), ("right", str)):
        PLACES[_named(_name)] = Place({_named(name): share for name, share in _near.items()}, fitted=False)
        NOTES[_named(_name)] = _note.format(side=_side, Side=_side.capitalize())
for _number, _step in _ON_THE_JAW.items():
    for _side in ("left", "right"):
        NOTES[f"{_side}_jaw_{_step}"] = _OUTLINE_NOTE.format(_number).format(Side=_side.capitalize())
