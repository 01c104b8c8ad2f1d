"""How far the shell swells from the scalp: to the person's outline in each view, and smoothly in between."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from scipy.linalg import solveh_banded

from symgui.arrays import Array, smoothstep
from symgui.hair.grid import (
    COLUMNS,
    DEGREES,
    DIRECTIONS,
    DOME_ROWS,
    DROPS,
    GIRTHS,
    ROWS,
    blurred,
    normals_of,
    wrapped,
)
from symgui.hair.hat import under_hat
from symgui.hair.matte import NAPE, Matte, at
from symgui.hair.scalp import Scalp
from symgui.mesh.vectors import dot

_STRIDE = 3.0
_DEPTHS = np.arange(0, 150, _STRIDE, dtype=np.float32)
"""Millimetres along each ray, at which the outline is looked for."""
_GAP = np.ones((1, 9), np.uint8)
"""The strides that a ray may cross, as over a collar between the neck and the hair."""
_BEFORE, _BEHIND = 0.18, 0.28
"""The sines of the angles within which a ray counts as lying across a view."""
_PINNED, _MIRRORED, _GUESSED = 30.0, 0.05, 1e-4
"""Weights, beside 1 for an outline: of bare skin, of the other side's outline, and of `_USUAL`."""

_TRIMMED = 0.04
"""The weight of `_USUAL` above bare ears."""
_CUT_OFF = 0.1
"""The weight of hair that the photo's edge cuts, which reaches at least that far."""
_JAW, _MOST_LENT = 150.0, 45.0
"""Millimetres: below the dome, under which what hides hair is a shoulder; and of depth."""
_USUAL = 8.0
"""Millimetres of hair on a scalp that no photo outlines."""
_POWER = 1.6
"""A membrane in this power of the thickness rises steeply from the hairline and rounds off, as hair does."""
_KNOB, _HOLLOW = np.ones((9, 1), np.uint8), np.ones((15, 1), np.uint8)
"""The rows of the tallest bump that is taken off an outline, and of the tallest hollow that is filled."""
_SHRINKAGE = 0.04
"""The share of the thickness that smoothing takes off, as the outlines of London's training people show."""
_ROUNDNESS = 0.25
"""From 0 for flat to 1 for the skull's own curve."""
_DRAPE = 7.0
"""Rows."""
_CURTAIN = (-20, 0.08)
"""The height from which hair falls clear of the neck, and how far it draws in for each millimetre."""
_LOCKS = 0.05
"""The deviation of the thickness from lock to lock, as a share of it."""


class Shell(NamedTuple):
    """Each is (ROWS, COLUMNS)."""

    thickness: Array
    """Millimetres."""
    covered: Array
    """From 0 to 1: where there must be hair, or probably is though no photo shows it."""
    under_hat: Array
    """From 0 to 1. With no hat, it is 0."""


class _Sight(NamedTuple):
    """What one view says of each ray."""

    rim: Array
    """From 0 to 1: how surely it ends on the outline."""
    reach: Array
    room: Array
    """Millimetres to the last of the hair, and to where the photo shows neither hair nor head."""
    bare: Array
    hair: Array
    """From 0 to 1: how surely the scalp there is seen to be either."""
    skin: Array
    """The part of `bare` that is seen to be skin, and not an arm or a dark wall."""


def swell(scalp: Scalp, mattes: Sequence[Matte]) -> Shell:
    normals = normals_of(scalp.points)
    sights = _Sight(*map(np.array, zip(*(_sight(scalp, normals, matte) for matte in mattes), strict=True)))
    bare, hair = sights.bare.sum(axis=0), sights.hair.sum(axis=0)
    # What is not seen is like the other side, or on the face, bare.
    unseen = np.maximum(1 - bare - hair, 0) ** 2
    bare, hair = (
        bare + unseen * (bare[:, ::-1] + scalp.face),
        hair + unseen * hair[:, ::-1] * (1 - scalp.face),
    )
    over_ears, loose = _style(scalp, sights, bare, hair)
    # A scarf goes all the way round, however little of it shows beside the face.
    scarf = np.float32(np.mean([matte.scarf for matte in mattes]) > 0.5)
    over_ears, bare = np.maximum(over_ears, scarf), bare * (1 - scarf * (1 - scalp.face))
    bare = smoothstep(bare / np.maximum(bare + hair, 0.5), 0.3, 0.8) * (1 - scalp.always)
    bare = np.where(scalp.on_ears, 1 - over_ears, bare * (1 - over_ears * smoothstep(DEGREES, 66, 76)))

    data = np.stack(
        [sights.rim * each for each in (1, sights.reach**_POWER, smoothstep(sights.reach, 4, 14))], axis=3
    ).sum(axis=0)
    data += _MIRRORED * data[:, ::-1] + _GUESSED * np.dstack(
        [1 + 0 * bare, _USUAL**_POWER * scalp.always, scalp.always]
    )
    # Hair that leaves the ears out is cut close above them, however far it stands out behind.
    trimmed = _TRIMMED * (1 - over_ears) * smoothstep(np.abs(DEGREES - 80), 45, 15) * scalp.always
    trimmed *= smoothstep(scalp.heights, 70, 30) * smoothstep(sights.rim.max(axis=0), 1, 0.5)
    data += np.multiply.outer(trimmed, (1, _USUAL**_POWER, 1))
    below = under_hat(scalp, normals, mattes)
    hatted, below = below is not None, np.zeros_like(bare) if below is None else below
    if hatted:
        # A hat is round, so its crown and brim stand out before and behind as they do at the sides.
        ring = (data * smoothstep(np.abs(DEGREES - 90), 45, 25)[:, None]).mean(axis=1, keepdims=True)
        data += ring * smoothstep(scalp.heights, -10, 10)[..., None] * (1 - sights.rim.max(axis=0))[..., None]
    solved = _membrane(data[..., 0] + _PINNED * bare**2, data[..., 1:])
    # Views disagree by a few millimetres, so the tightest of many does not have the last word.
    room = np.sort(sights.room, axis=0)[len(mattes) // 3]
    thickness = np.minimum(solved[..., 0] ** (1 / _POWER), room)
    # What stands far out on one side alone is more often a neighbour's head, or a chair.
    low = smoothstep(DROPS, 70, 95)[:, None]
    thickness = np.minimum(thickness, 1.4 * thickness[:, ::-1] + 25 * (1 if loose else 1 - low))
    hanging = smoothstep(solved[..., 1], 0.25, 0.5)
    if loose:
        thickness = np.maximum(thickness, 0.6 * smoothstep(DROPS, 10, 60)[:, None] * thickness[:, ::-1])
        hanging = np.maximum(hanging, hanging[:, ::-1])
    elif length := max(matte.length for matte in mattes):
        # Long hair that leaves the ears out falls behind the neck, where a photo shows only its edge.
        falls = smoothstep(DEGREES, 90, 106) * smoothstep(DROPS - length, 35, 5)[:, None] * (1 - bare)
        curtain = falls * np.minimum(scalp.draped(*_CURTAIN) - scalp.radii + 2 * _USUAL, room)
        thickness, hanging = np.maximum(thickness, curtain), np.maximum(hanging, falls)
    elif not scarf:
        # Below short hair, what is left is a collar or a neighbour.
        hanging *= smoothstep(DROPS - NAPE, 5, -15)[:, None]
    # Bare skin is no hollow in the hair, and must not thin what lies beside it.
    thickness += (
        bare * (0.4 + 0.6 * over_ears) * (cv2.dilate(thickness, np.ones((5, 5), np.uint8)) - thickness)
    )
    thickness = _combed(scalp, thickness, over_ears, hatted) / (1 - _SHRINKAGE)
    thickness = blurred(thickness * np.maximum(hanging, scalp.always), 4)
    # What shows behind bare ears is the underside of the brim, and the hair there is short.
    thickness -= below * (1 - over_ears) * np.maximum(thickness - 1.5 * _USUAL, 0)
    thickness *= (1 - bare) * (1 + _LOCKS * _locks() * (1 - sights.rim.max(axis=0)))
    thickness = _without_dents(scalp.radii + thickness) - scalp.radii
    # The first rows crowd round the crown, where they would make a point.
    thickness[:3] = thickness[3] + np.array([[0.85], [0.55], [0.25]]) * (thickness[3].mean() - thickness[3])
    ears = _draped_over(scalp.ears * over_ears)
    thickness = np.maximum(thickness, ears)
    hanging = np.maximum(hanging * smoothstep(thickness - 5 * low, 1, 4), smoothstep(thickness, 8, 13))
    hanging = np.maximum(
        hanging, over_ears * smoothstep(DEGREES, 62, 72) * smoothstep(scalp.heights, -95, -75)
    )
    # Hair that hangs by itself in a narrow strip looks like string.
    hanging = cv2.morphologyEx(hanging.astype(np.float32), cv2.MORPH_OPEN, np.ones((3, 7), np.uint8))
    hanging = smoothstep(cv2.blur(hanging, (3, 5), borderType=cv2.BORDER_REPLICATE), 0.15, 0.75)
    covered = np.max([hanging, scalp.always, scarf * (1 - scalp.face)], axis=0)
    return Shell(thickness.astype(np.float32), covered, below)


def _style(scalp: Scalp, sights: _Sight, bare: Array, hair: Array) -> tuple[Array, bool]:
    """(COLUMNS,) 1 on a side whose ear is covered; and whether the hair is long and let down.

    An ear is in or out as a whole, since a piece of one looks like a wound.
    """

    def mean(values: Array, weights: Array) -> Array:
        halves = [each.reshape(-1, 2, COLUMNS // 2).sum(axis=(0, 2)) for each in (values, weights)]
        sums, total = (each + _MIRRORED * each[::-1] for each in halves)
        return np.repeat(sums / (total + 1e-3), COLUMNS // 2)

    seen = mean(hair * scalp.on_ears, (bare + hair) * scalp.on_ears)
    # Beside one plainly bare ear, what covers the other is often a shadow or a neighbour.
    other = mean(sights.skin.max(axis=0) * scalp.on_ears, scalp.on_ears)[::-1]
    seen -= 0.4 * smoothstep(other, 0.3, 0.6)

    def thick(top: float, bottom: float, least: float) -> Array:
        beside = sights.rim * np.outer((top < DROPS) & (bottom > DROPS), np.abs(DEGREES - 90) < 35)
        return mean(beside * smoothstep(sights.reach - least, -7, 7), beside)

    long, bushy = thick(70, 120, 21), thick(30, 70, 26)
    # Such hair is on both sides, and would have a waist where it was tucked behind an ear.
    loose = bool(np.max(long * (seen > 0.5)) > 0.6 or np.maximum(long, bushy).min() > 0.6)
    return np.maximum(seen > 0.5, loose).astype(np.float32), loose


def _combed(scalp: Scalp, thickness: Array, over_ears: Array, hatted: bool) -> Array:
    """Without the knobs and notches of the outline, which the membrane would draw out into ledges."""
    median = cv2.medianBlur(wrapped(thickness.astype(np.float32), 2), 5)[:, 2:-2]
    opened = cv2.morphologyEx(median, cv2.MORPH_OPEN, _KNOB)
    plain: Array = np.minimum(median, opened + 3)
    outer = scalp.radii + plain
    # Hair that hangs bridges the hollows under it.
    bridged = cv2.morphologyEx(outer, cv2.MORPH_CLOSE, _HOLLOW) - outer
    plain = plain + bridged * over_ears * smoothstep(DEGREES, 60, 80) * smoothstep(plain, 2, 8)
    plain, skull = (
        cv2.GaussianBlur(each, (0, 0), 0.8, sigmaY=1.6, borderType=cv2.BORDER_REPLICATE)
        for each in (plain, scalp.radii)
    )
    plain = plain + (skull - scalp.radii) * smoothstep(plain, 4, 14)
    # Hair that hangs has no ledges.
    upright = cv2.GaussianBlur(scalp.radii + plain, (1, 0), 0.1, sigmaY=3.5, borderType=cv2.BORDER_REPLICATE)
    plain += (
        (upright - scalp.radii - plain)
        * over_ears
        * smoothstep(plain, 8, 20)
        * smoothstep(DROPS, 0, 30)[:, None]
    )
    # A hat has a brim.
    return plain + hatted * smoothstep(DROPS, 40, 10)[:, None] * (thickness - plain)


def _without_dents(radii: Array) -> Array:
    """The crown is at least as round as `_ROUNDNESS` between any two of its points, on arcs over the top."""
    half = COLUMNS // 2
    arcs = np.vstack([radii[DOME_ROWS - 1 :: -1, :half], radii[:DOME_ROWS, half:]])
    for span in (12, 6, 3):
        angle = span * np.pi / 2 / DOME_ROWS
        chord = 2 * np.cos(angle * (1 - _ROUNDNESS)) / (1 / arcs[: -2 * span] + 1 / arcs[2 * span :])
        arcs[span:-span] = np.maximum(arcs[span:-span], chord)
    dome = np.hstack([arcs[DOME_ROWS - 1 :: -1], arcs[DOME_ROWS:]])
    on_top = smoothstep(np.arange(DOME_ROWS), 13, 7)[:, None]
    return np.vstack([radii[:DOME_ROWS] + on_top * (dome - radii[:DOME_ROWS]), radii[DOME_ROWS:]])


def _draped_over(ears: Array) -> Array:
    """The least thickness that hides them, and falls away so gently above and below that no bump shows."""
    rows = np.arange(ROWS, dtype=np.float32)
    falls = np.exp(-((np.subtract.outer(rows, rows) / _DRAPE) ** 2) / 2)
    return blurred((falls[..., None] * cv2.dilate(ears, np.ones((1, 3), np.uint8))).max(axis=1), 7) * 1.1


def _sight(scalp: Scalp, normals: Array, matte: Matte) -> _Sight:
    towards, cells = matte.towards(scalp.grid.middle), matte.cells(scalp.points)
    steps = (matte.cells(scalp.points + 60 * DIRECTIONS) - cells) / 60
    along = cells.reshape(-1, 1, 2) + _DEPTHS[:, None] * steps.reshape(-1, 1, 2)
    crown = at(matte.crown, along)
    open_way = np.maximum(crown, at(np.maximum(matte.head, matte.skin), along))
    open_way = np.minimum.accumulate(cv2.morphologyEx(open_way, cv2.MORPH_CLOSE, _GAP), axis=1)
    last = np.maximum.accumulate((crown * open_way)[:, ::-1], axis=1)
    reach, room = (each.sum(axis=1).reshape(ROWS, COLUMNS) * _STRIDE for each in (last, open_way))
    # The photo's edge is no outline.
    ends = cells + (room[..., None] + 5) * steps
    outlined = cv2.remap(matte.in_photo, ends, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE) > 0
    across = DIRECTIONS @ towards
    rim = np.exp(-((across / np.where(across > 0, _BEFORE, _BEHIND)) ** 2)) * (room < _DEPTHS[-1])
    reach = np.maximum((reach + scalp.radii) * np.sqrt(1 - across**2) - scalp.radii, 0)
    # Behind an arm or a neighbour, or past that edge, hair goes on as it does on the other side.
    hidden = ((at(matte.others, ends) > 0.5) | ~outlined) & (rim[:, ::-1] > 0.1) & (DROPS < _JAW)[:, None]
    lent = np.where(hidden, np.minimum(reach[:, ::-1], _MOST_LENT), 0)
    reach, room = np.maximum(reach, lent), np.maximum(room, lent)
    rim *= np.where(outlined, 1, _CUT_OFF * smoothstep(reach, 6, 20))

    # An ear stands out, and so is seen from the front.
    sideways = np.sign(DIRECTIONS[..., 0]) * towards[0]
    seen = np.where(
        scalp.on_ears,
        smoothstep(sideways, -0.25, 0),
        smoothstep(dot(normals, towards) - 0.2 * scalp.face, 0.2, 0.45),
    )
    cells = cells + 0.6 * scalp.ears[..., None] * steps
    seen, hair = seen * at(matte.in_photo, cells), at(matte.hair, cells)
    # A fit's outline may lie outside the true one, and the wall there does not say that the head is bare.
    return _Sight(
        rim,
        reach,
        np.where(outlined, room, _DEPTHS[-1]),
        seen * (1 - hair) * np.maximum(at(matte.person, cells), scalp.on_ears),
        seen * hair,
        seen * at(matte.skin, cells),
    )


def _membrane(weights: Array, sums: Array) -> Array:
    """The smoothest values near `sums / weights`: a screened Poisson equation over the grid."""
    bands = _laplacian().copy(order="F")
    bands[0] += weights.ravel()
    solved = solveh_banded(
        bands, sums.reshape(weights.size, -1), overwrite_ab=True, lower=True, check_finite=False
    )
    return np.maximum(solved, 0).reshape(sums.shape).astype(np.float32)


@cache
def _laplacian() -> Array:
    """Its diagonal, and those below it. Rows hold together less away from the crown, as brims and hems do."""
    around, down = 1 / GIRTHS[:, None], (GIRTHS * (1 - 0.8 * GIRTHS**2))[1:, None]
    bands = np.zeros((COLUMNS + 1, ROWS, COLUMNS))
    bands[0] = 2 * around + np.pad(down, ((0, 1), (0, 0))) + np.pad(down, ((1, 0), (0, 0)))
    bands[1, :, :-1], bands[COLUMNS - 1, :, :1], bands[COLUMNS, :-1] = -around, -around, -down
    return np.asfortranarray(bands.reshape(COLUMNS + 1, -1))


@cache
def _locks() -> Array:
    """Noise with a deviation of 1, in upright streaks. Without it, hair has the outline of a helmet."""
    noise = np.random.default_rng(0).standard_normal((ROWS, COLUMNS))
    streaks = cv2.GaussianBlur(noise, (0, 0), 0.8, sigmaY=1.5) * GIRTHS[:, None]
    return streaks / streaks.std()
