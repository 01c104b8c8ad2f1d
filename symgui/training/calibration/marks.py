"""The named points of the London faces, brought to one size and place."""

from collections.abc import Sequence

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.schemes import ALL_NAMES, IBUG68, OFF_SURFACE, WEBMORPH189, mirror_name
from symgui.training.london import Person, ibug_from_template

INDEX = {name: index for index, name in enumerate(ALL_NAMES)}
PARTNERS = np.array([INDEX[mirror_name(name)] for name in ALL_NAMES])
ON_FACE = np.array([name not in OFF_SURFACE for name in ALL_NAMES])
PUPIL_DISTANCE = 63.0
_PUPIL_HEIGHT = -30.0
"""About where the studio's camera sees the mesh's pupils."""


def named(*stems: str) -> Array:
    """A mask over `ALL_NAMES` of those that start with one of `stems`, on either side."""
    return np.array(
        [name.removeprefix("left_").removeprefix("right_").startswith(stems) for name in ALL_NAMES]
    )


def photo_marks(person: Person) -> Array:
    """(N, 2) photo positions of `ALL_NAMES`."""
    points = dict(
        zip(IBUG68 + WEBMORPH189, [*ibug_from_template(person.template), *person.template], strict=True)
    )
    return np.array([points[name] for name in ALL_NAMES])


def mirror_marks(marks: Array) -> Array:
    return marks[..., PARTNERS, :] * (-1, 1)


def moved_like(points: Array, sources: Array, targets: Array) -> Array:
    """`points` (n, 2) under the similarity that best takes `sources` (m, 2) to `targets`."""
    moving, start, end = (values @ (1, 1j) for values in (points, sources, targets))
    turn, shift = np.linalg.lstsq(np.column_stack([start, np.ones_like(start)]), end)[0]
    moved = turn * moving + shift
    return np.column_stack([moved.real, moved.imag])


def average_marks(marks: Sequence[Array]) -> Array:
    """(N, 2): upright and symmetric about x = 0, in millimetres, with y down."""
    pupils = [INDEX["right_pupil"], INDEX["left_pupil"]]
    level = np.array([(-PUPIL_DISTANCE / 2, _PUPIL_HEIGHT), (PUPIL_DISTANCE / 2, _PUPIL_HEIGHT)])
    average = np.mean([moved_like(one, one[pupils], level) for one in marks], axis=0)
    return (average + mirror_marks(average)) / 2
