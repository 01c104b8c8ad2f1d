"""What named points tell by themselves: whether they make a face, and which way up it is."""

import cmath
import math
from functools import cache
from typing import NamedTuple

import numpy as np

from symgui.landmarks.anchors import Anchors
from symgui.landmarks.schemes import ALL_NAMES, mirror_name

_KNOWN = frozenset(ALL_NAMES)
_LEVELS = (("brow",), ("_eye_", "pupil", "_lid_"), ("nose_tip", "nose_base", "nose_wing"), ("mouth", "lip_"))
"""Words in the names of each feature's points, from the top of the face down."""
_LEAST_EXPLAINED = 0.8
"""Of the levels' variance, by position. Real faces of every scheme, also turned ones, reach 0.9."""


class Pose(NamedTuple):
    roll: float
    """Degrees from upright."""
    mirrored: bool


def face_pose(face: Anchors) -> Pose | None:
    """None if the face lacks the named points that would tell."""
    across, down = sum(_steps_across(face)), _downwards(face)
    if down is None or not across:
        return None
    return Pose(math.degrees(cmath.phase(down / 1j)), (across.conjugate() * down).imag <= 0)


def is_face(face: Anchors) -> bool:
    """Whether points lie as their names say. Those of another order, with the same count, hardly ever do."""
    return sides_agree(face) and _features_in_order(face) and _side_agrees(face)


def sides_agree(face: Anchors) -> bool:
    """On a face, the steps from right points to their left partners all run about the same way."""
    steps = _steps_across(face)
    return abs(sum(steps)) >= 0.95 * sum(map(abs, steps))


def _centre(face: Anchors, *words: str) -> complex | None:
    points = [
        complex(a.x, a.y) for name, a in face.items() if name in _KNOWN and any(w in name for w in words)
    ]
    return sum(points) / len(points) if points else None


def _downwards(face: Anchors) -> complex | None:
    eyes = _centre(face, "_eye_", "pupil")
    below = _centre(face, "mouth_corner", "chin") or _centre(face, "nose_tip", "nose_base")
    return None if eyes is None or below is None else below - eyes


def _steps_across(face: Anchors) -> list[complex]:
    return [
        complex(partner.x - anchor.x, partner.y - anchor.y)
        for name, anchor in face.items()
        if name.startswith("right_") and (partner := face.get(mirror_name(name)))
    ]


@cache
def _level(name: str) -> int | None:
    found = (level for level, words in enumerate(_LEVELS) if any(word in name for word in words))
    return len(_LEVELS) if name == "chin" else next(found, None)


def _features_in_order(face: Anchors) -> bool:
    """Brows, eyes, nose, mouth and chin follow each other in some direction: a linear regression tells."""
    rows = [(a.x, a.y, level) for name, a in face.items() if (level := _level(name)) is not None]
    if len(rows) < 4:
        return True
    x, y, levels = (np.array(rows) - np.mean(rows, axis=0)).T
    xx, xy, yy, xl, yl = x @ x, x @ y, y @ y, x @ levels, y @ levels
    explained = yy * xl * xl - 2 * xy * xl * yl + xx * yl * yl
    return bool(explained >= _LEAST_EXPLAINED * (levels @ levels) * (xx * yy - xy * xy))


def _side_agrees(face: Anchors) -> bool:
    """A profile with only the right side's points looks to the photo's right, when it is upright."""
    sides = {name.partition("_")[0] for name in face} & {"left", "right"}
    ear, nose, down = _centre(face, "_jaw_1"), _centre(face, "nose_tip"), _downwards(face)
    if len(sides) != 1 or ear is None or nose is None or down is None:
        return True
    return (((nose - ear).conjugate() * down).imag > 0) == ("right" in sides)
