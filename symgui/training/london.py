"""The Face Research Lab London Set: frontal photos, each with a 189-point WebMorph template.

Point numbers count from 0. A template names sides by the image, so its first side is the subject's right.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError

TEMPLATE_POINTS = 189
HELD_OUT_STEP = 9
TEST_PEOPLE = (
    *("001", "010", "020", "042", "067", "090", "102", "125", "135", "144"),
    *("006", "016", "027", "036", "061", "081", "097", "112", "122", "136"),
    *("031", "115"),
)
"""Nothing is learnt from these or tuned on them. The last two have no side views."""

_SCORED_IBUG = [36, 39, 42, 45, 33, 48, 54]
_SCORED_TEMPLATE = [18, 22, 23, 27, 55, 87, 93]
_RIGHT_JAW = (134, 109, 185, 110, 186, 111, 125, 126, 127, 128, 129)
_LEFT_JAW = (144, 112, 187, 113, 188, 114, 133, 132, 131, 130, 129)
_JAW_DROP = 0.15
"""Pupil distances below the pupils at which iBUG's jaw starts: just under the lower lids."""


@dataclass(frozen=True, eq=False)
class Person:
    name: str
    """The number that starts the file's name, such as "001"."""
    photo: Path
    template: Array
    """(189, 2) in photo pixels."""
    held_out: bool
    """One of the twelve who are measured on. The detector's calibration leaves them out, and so do the
    benchmarks' models. The shipped model learns from everyone."""


def read_people(london: Path) -> list[Person]:
    """Everyone in `london`/neutral, sorted by name."""
    templates = sorted((london / "neutral").glob("*.tem"))
    if not templates:
        raise InputError(f"{london}: holds no neutral/*.tem files of the London Set")
    return [
        Person(
            name=path.stem.split("_")[0],
            photo=path.with_suffix(".jpg"),
            template=np.loadtxt(path, skiprows=1, max_rows=TEMPLATE_POINTS),
            held_out=index % HELD_OUT_STEP == 0,
        )
        for index, path in enumerate(templates)
    ]


def pupil_distance(template: Array) -> float:
    return float(np.linalg.norm(template[0] - template[1]))


def landmark_error(ibug: Array, template: Array) -> float:
    """How far the eye corners, nose base and mouth corners of `ibug` (68, 2) are off, in pupil distances."""
    gaps = np.linalg.norm(ibug[_SCORED_IBUG] - template[_SCORED_TEMPLATE], axis=1)
    return float(gaps.mean() / pupil_distance(template))


def ibug_from_template(template: Array) -> Array:
    """The (68, 2) iBUG points, from the curves of a (189, 2) template."""

    def along(points: Sequence[int], shares: Sequence[float] | Array) -> Array:
        return _along(_spline(template[list(points)]), shares)

    def between(first: int, second: int, share: float = 0.5) -> Array:
        return template[first] + share * (template[second] - template[first])

    fifths, lids, lip = np.linspace(0, 1, 5), (0.3, 0.65), (0.42, 0.75)
    # The template has no points on the ridge of the nose, only along both of its flanks.
    bridge = _along(_below_eyes((template[50:55] + template[56:61]) / 2, template, -0.02), [0])[0]
    tip = 0.87 * between(54, 60) + 0.13 * template[55]
    right_jaw, left_jaw = (
        _along(_below_eyes(_spline(template[list(jaw)]), template, _JAW_DROP), np.linspace(0, 1, 9))
        for jaw in (_RIGHT_JAW, _LEFT_JAW)
    )
    return np.vstack(
        [
            right_jaw,
            left_jaw[-2::-1],
            # A brow's points keep to its upper edge, right to its inner end.
            0.85 * along(range(71, 76), fifths) + 0.15 * along((71, 83, 84, 76), fifths),
            0.85 * along(range(78, 83), fifths) + 0.15 * along((77, 85, 86, 82), fifths),
            np.linspace(bridge, tip, 4),
            [between(64, 63, 0.3), between(64, 55), template[55], between(69, 55), between(69, 68, 0.3)],
            [template[18], *along(range(18, 23), lids), template[22]],
            along((18, 28, 29, 30, 22), lids)[::-1],
            [template[23], *along(range(27, 22, -1), lids)[::-1], template[27]],
            along((27, 33, 32, 31, 23), lids),
            template[87:94],
            # The lower lip's points lie under the upper lip's.
            [*along((93, 108, 107, 106), lip), template[106], *along((87, 104, 105, 106), lip)[::-1]],
            [(between(87, 94, 0.4) + between(87, 99, 0.4)) / 2, *along((87, 94, 95, 96), lip[1:])],
            [
                template[96],
                *along((93, 98, 97, 96), lip[1:]),
                (between(93, 98, 0.4) + between(93, 103, 0.4)) / 2,
            ],
            [*along((93, 103, 102, 101), lip[1:]), template[101], *along((87, 99, 100, 101), lip[1:])],
        ]
    )


def _spline(points: Array) -> Array:
    """A dense polyline along the smooth curve through `points`."""
    from scipy.interpolate import Akima1DInterpolator

    lengths = _lengths(points) + 1e-6 * np.arange(len(points))
    return Akima1DInterpolator(lengths, points, method="makima")(np.linspace(0, lengths[-1], 200))


def _lengths(polyline: Array) -> Array:
    return np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(polyline, axis=0), axis=1))])


def _along(polyline: Array, shares: Sequence[float] | Array) -> Array:
    """The points at these shares of a polyline's length."""
    lengths = _lengths(polyline)
    return np.column_stack(
        [np.interp(np.multiply(shares, lengths[-1]), lengths, axis) for axis in polyline.T]
    )


def _below_eyes(polyline: Array, template: Array, drop: float) -> Array:
    """The part of a descending polyline that lies more than `drop` pupil distances below the pupils."""
    across = template[1] - template[0]
    below = (polyline - template[0]) @ (-across[1], across[0]) / (across @ across) - drop
    first = int(np.argmax(below >= 0))
    if first == 0:
        return polyline
    share = below[first] / (below[first] - below[first - 1])
    return np.vstack([polyline[first] + share * (polyline[first - 1] - polyline[first]), polyline[first:]])
