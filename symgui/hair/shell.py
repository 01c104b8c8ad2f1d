"""How far the shell swells from the scalp: to the person's outline in each view, and smoothly in between."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from scipy.linalg import solveh_banded

from symgui.arrays import Array, smoothstep
from symgui.hair.grid import COLUMNS, DIRECTIONS, DROPS, GIRTHS, ROWS, blurred, normals_of
from symgui.hair.matte import Matte, at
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
_CUT_OFF = 0.1
"""The weight of hair that the photo's edge cuts, which reaches at least that far."""
_JAW, _MOST_LENT = 150.0, 45.0
"""Millimetres: below the dome, under which what hides hair is a shoulder; and of depth."""
_USUAL = 8.0
"""Millimetres of hair on a scalp that no photo outlines."""
_POWER = 1.6
"""A membrane in this power of the thickness rises steeply from the hairline and rounds off, as hair does."""
_LOCKS = 0.05
"""The deviation of the thickness from lock to lock, as a share of it."""


class Shell(NamedTuple):
    """Each is (ROWS, COLUMNS)."""

    thickness: Array
    """Millimetres."""
    covered: Array
    """From 0 to 1: where there must be hair, or probably is though no photo shows it."""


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
    over_ears = smoothstep(
        blurred(hair * scalp.on_ears, 14) / blurred((bare + hair) * scalp.on_ears + 1e-4, 14), 0.45, 0.6
    )
    # A scarf goes all the way round, however little of it shows beside the face.
    wrapped = np.float32(np.mean([matte.scarf for matte in mattes]) > 0.5)
    over_ears, bare = np.maximum(over_ears, wrapped), bare * (1 - wrapped * (1 - scalp.face))
    bare = smoothstep(bare / np.maximum(bare + hair, 0.5), 0.3, 0.8) * (1 - scalp.always)
    bare = np.where(scalp.on_ears, 1 - over_ears, bare)

    data = np.stack(
        [sights.rim * each for each in (1, sights.reach**_POWER, smoothstep(sights.reach, 4, 14))], axis=3
    ).sum(axis=0)
    data += _MIRRORED * data[:, ::-1] + _GUESSED * np.dstack(
        [1 + 0 * bare, _USUAL**_POWER * scalp.always, scalp.always]
    )
    solved = _membrane(data[..., 0] + _PINNED * bare**2, data[..., 1:])
    # Views disagree by a few millimetres, so the tightest of many does not have the last word.
    room = np.sort(sights.room, axis=0)[len(mattes) // 3]
    thickness = np.minimum(solved[..., 0] ** (1 / _POWER), room)
    # What stands far out on one side alone is more often a neighbour's head, or a chair.
    thickness = np.minimum(thickness, 1.4 * thickness[:, ::-1] + 25)
    # Hair that hangs has no ledges.
    upright = cv2.GaussianBlur(cv2.medianBlur(thickness, 5), (1, 9), 0, borderType=cv2.BORDER_REPLICATE)
    thickness += smoothstep(DROPS, 30, 80)[:, None] * (upright - thickness)
    hanging = smoothstep(solved[..., 1], 0.25, 0.5)
    thickness = blurred(thickness * np.maximum(hanging, scalp.always), 4)
    thickness *= (1 - bare) * (1 + _LOCKS * _locks() * (1 - sights.rim.max(axis=0)))
    # The first rows crowd round the crown, where they would make a point.
    thickness[:3] = thickness[3] + np.array([[0.85], [0.55], [0.25]]) * (thickness[3].mean() - thickness[3])
    ears = scalp.ears * over_ears
    thickness = np.max([thickness, 1.2 * blurred(ears, 4), 1.8 * blurred(ears, 12)], axis=0)
    hanging = np.maximum(hanging * smoothstep(thickness, 1, 4), smoothstep(thickness, 8, 13))
    return Shell(
        thickness.astype(np.float32), np.max([hanging, scalp.always, wrapped * (1 - scalp.face)], axis=0)
    )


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
