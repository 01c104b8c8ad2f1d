"""Brush strokes over the parts of a photo that the user excludes from a fit, or includes."""

import numpy as np

from symgui.arrays import Array
from symgui.visibility.map import Disc

_SPACING = 0.4
"""Between a stroke's discs, in radii: its edge then ripples by 2% of the radius."""


def _along(start: Array, end: Array, radius: float) -> Array:
    return np.linspace(start, end, int(np.linalg.norm(end - start) / (_SPACING * radius)) + 2)


def paint(discs: tuple[Disc, ...], start: Array, end: Array, radius: float) -> tuple[Disc, ...]:
    """With a stroke from `start` to `end` (2,). Going over the same place again adds nothing."""
    radius = round(radius, 1)
    painted = np.reshape(discs, (-1, 3))
    for centre in _along(start, end, radius).round(1):
        uncovered = np.linalg.norm(painted[:, :2] - centre, axis=1) + radius - painted[:, 2]
        if (uncovered > 0.75 * _SPACING * radius).all():
            painted = np.vstack([painted, (*centre, radius)])
    return (*discs, *((x, y, size) for x, y, size in painted[len(discs) :].tolist()))


def erase(discs: tuple[Disc, ...], start: Array, end: Array, radius: float) -> tuple[Disc, ...]:
    """Without the discs that the stroke touches."""
    painted = np.reshape(discs, (-1, 1, 3))
    gaps = np.linalg.norm(painted[..., :2] - _along(start, end, radius), axis=2) - painted[..., 2]
    return tuple(disc for disc, gap in zip(discs, gaps.min(axis=1), strict=True) if gap >= radius)
