"""A beard, beyond the face whose skin is read: round to the ears, and hanging below the chin.

It continues the jaw's own colour, so a shadow that is taken for stubble does no harm.
"""

from typing import NamedTuple

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.hair.grid import DEGREES, blurred
from symgui.hair.matte import Matte, at
from symgui.hair.scalp import Scalp
from symgui.render.colour import LUMINANCE, TOE

_UPPER_EDGE = ((0, 22, 36, 50, 62, 72), (-110, -104, -86, -70, -52, -25))
_LOWER_EDGE = ((0, 40, 58, 70, 80), (-140, -136, -118, -88, -40))
"""Degrees round from the front, and heights over the dome's middle."""
_NOSE, _CHEEK, _CHIN, _JAW = (0, 12, -66, -44), (14, 32, -62, -42), (0, 14, -128, -110), (28, 44, -112, -88)
_BESIDE_JAW = (55, 80, -110, -70)
"""The least and most of each."""
_BEARDED = (0.17, 0.25)
"""How much darker or greyer than the cheeks a jaw is, in log albedo, from shaven to bearded."""
_BUSHY = (0.27, 0.35)
"""The same, as a beard becomes thick enough to hang."""
_HAIRY = np.array([(0.018, 0.4), (0.028, 0.5)])
"""A jaw's grain and a chin's darkness, from only shadow to hair. Either will do, as black shows no grain."""
CHIN_HEIGHT, _LONGEST, _TAPER = -122, 60, 0.35
"""Millimetres: where a beard leaves the chin, how far it may hang, and how far it draws in for each."""
_TUFT = np.ones((1, 5), np.uint8)
"""The columns of the narrowest beard that hangs. What is narrower is the gap in a collar."""


class Beard(NamedTuple):
    """Arrays are (ROWS, COLUMNS, ...)."""

    share: Array
    """From 0 to 1."""
    thickness: Array
    albedo: Array
    """The skin's, with the beard's continued over where it lies."""
    grain: float
    """The deviation of its brightness from hair to hair, as a share. 0 if there is none."""


def beard_of(scalp: Scalp, albedo: Array, covered: Array, front: Matte, moved: Array) -> Beard:
    """`albedo` is the skin's under each ray, and `covered` says where the head's hair lies.

    The expression in the `front` view has `moved` each ray's point. An open mouth lies where the chin was.
    """
    missed, albedo = _with_what_was_missed(scalp, albedo, front, moved)
    heights, logs = scalp.heights, np.log(albedo + TOE)
    steps = np.array([logs[_zone(scalp, zone)].mean(axis=0) for zone in (_CHIN, _JAW)]) - logs[
        _zone(scalp, _CHEEK)
    ].mean(axis=0)
    unlike = np.maximum(-steps @ LUMINANCE, 0) + 1.5 * np.maximum(steps[:, 2] - steps[:, 0], 0)
    grain = min(np.abs(logs - blurred(logs, 5))[_zone(scalp, _JAW)].mean() * 2, 0.25)
    unlike *= max(*smoothstep(np.array([grain, unlike[0]]), *_HAIRY), missed.max())
    chin, sides = smoothstep(unlike * (1, 1.15), *_BEARDED)
    below = smoothstep(heights - np.interp(DEGREES, *_UPPER_EDGE), 10, -8)
    above = smoothstep(heights - np.interp(DEGREES, *_LOWER_EDGE, right=99), -10, 6)
    grown = below * chin * np.interp(DEGREES, (16, 28), (1, sides)).astype(np.float32)

    read = smoothstep(DEGREES, 46, 34) * smoothstep(heights - DEGREES**2 / 90, -134, -122)
    known = (below * read + 1e-6)[..., None]
    continued = blurred(albedo * known, 16) / blurred(known[..., 0], 16)[..., None]
    draped = scalp.draped(CHIN_HEIGHT, _TAPER)
    hanging = blurred(_hanging(scalp, scalp.grid.points(draped) + moved, front), 4) * smoothstep(
        unlike[0], *_BUSHY
    )
    share = (
        np.maximum(grown * above, smoothstep(hanging, 0.1, 0.5))
        * np.maximum(1 - read, missed)
        * (1 - covered)
    )
    return Beard(
        share,
        hanging * (draped - scalp.radii),
        albedo + (smoothstep(share, 0, 0.5) * (1 - read))[..., None] * (continued - albedo),
        float(grain * chin),
    )


def _with_what_was_missed(scalp: Scalp, albedo: Array, matte: Matte, moved: Array) -> tuple[Array, Array]:
    """The visibility map may take a bushy beard for cover. Gives where, and the albedo with that put back.

    A mask hides the nose as well, a scarf goes on round the head, and a hand is seldom alike on both sides.
    """
    cells, cheeks = matte.cells(scalp.points + moved), _zone(scalp, _CHEEK)
    skin, colours = at(matte.skin, cells), at(matte.colours, cells)
    cover = (
        (1 - skin)
        * (1 - at(matte.others, cells))
        * at(matte.person * matte.in_photo, cells)
        * smoothstep(scalp.heights, -85, -100)
        * (DEGREES < 50)
    )
    wrapped = at(matte.hair, cells)[_zone(scalp, _BESIDE_JAW)].mean() > 0.4
    is_beard = (
        skin[_zone(scalp, _NOSE)].mean() > 0.7 and cover[_zone(scalp, _CHIN)].mean() > 0.6 and not wrapped
    )
    missed = smoothstep(blurred(np.minimum(cover, cover[:, ::-1]), 5), 0.2, 0.6) * is_beard
    shown = np.minimum(colours * albedo[cheeks].mean(axis=0) / (colours[cheeks].mean(axis=0) + TOE), 1)
    return missed, albedo + missed[..., None] * (shown - albedo)


def _zone(scalp: Scalp, zone: tuple[int, int, int, int]) -> Array:
    front, back, low, high = zone
    return (front <= DEGREES) & (back > DEGREES) & (scalp.heights > low) & (scalp.heights < high)


def _hanging(scalp: Scalp, points: Array, matte: Matte) -> Array:
    """1 below the chin, for as long as the photo keeps the chin's colour."""
    cells = matte.cells(points)
    logs = blurred(np.log(at(matte.colours, cells) + 2 * TOE), 4)
    chin, cheek = (logs[_zone(scalp, zone)].mean(axis=0) for zone in (_CHIN, _CHEEK))
    alike = np.linalg.norm(logs - chin, axis=2) < 0.6 * np.linalg.norm(cheek - chin)
    alike &= at(matte.person * matte.in_photo, cells) > 0.5
    drop = CHIN_HEIGHT - scalp.heights
    # It narrows to a point, as the shadow on a neck does not.
    within = (drop / _LONGEST) ** 2 + (DEGREES / 42) ** 2 < 1
    unbroken = np.minimum.accumulate((alike & alike[:, ::-1]) | (drop < 3))
    return cv2.morphologyEx(unbroken.view(np.uint8), cv2.MORPH_OPEN, _TUFT) * within * (drop > 0)
