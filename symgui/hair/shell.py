"""How far the shell swells from the scalp: to the person's outline in each view, and smoothly in between."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from scipy.linalg import solveh_banded

from symgui.arrays import Array, smoothstep
from symgui.hair.grid import COLUMNS, DIRECTIONS, GIRTHS, ROWS, blurred, normals_of
from symgui.hair.matte import Matte
from symgui.hair.scalp import Scalp
from symgui.mesh.vectors import dot

_DEPTHS = np.arange(0, 150, 3, dtype=np.float32)
"""Millimetres along each ray, at which the outline is looked for."""
_RIM = 0.2
"""The sine of the angle within which a ray counts as lying across a view."""
_PINNED, _MIRRORED = 30.0, 0.03
_DOWNWARD = 0.25
"""How strongly rows hold together, beside the points of one row. Brims and hems run round the head."""
_UNKNOWN = 8.0
"""Millimetres of hair on a scalp that no photo outlines."""


def swell(scalp: Scalp, mattes: Sequence[Matte]) -> Array:
    """(ROWS, COLUMNS) the shell's thickness in millimetres."""
    normals = normals_of(scalp.points)
    rims, reaches, bares, hairs = (
        np.array(each) for each in zip(*(_read(scalp, normals, matte) for matte in mattes), strict=True)
    )
    bare = bares.sum(axis=0) / np.maximum((bares + hairs).sum(axis=0), 1)
    bare = smoothstep(bare, 0.3, 0.8) * (1 - scalp.always)
    unseen = 1 - np.minimum((bares + hairs).sum(axis=0), 1)
    bare = np.maximum(bare, unseen * bare[:, ::-1] * 0.1)
    weights, sums = rims.sum(axis=0), (rims * reaches**1.5).sum(axis=0)
    weights, sums = weights + _MIRRORED * weights[:, ::-1], sums + _MIRRORED * sums[:, ::-1]
    # A membrane in a power of the thickness rises steeply from the hairline and rounds off, as hair does.
    thickness = _membrane(weights + _PINNED * bare**2 + 1e-4, sums + 1e-4 * _UNKNOWN**1.5 * scalp.always) ** (
        1 / 1.5
    )
    hull = np.sort(reaches, axis=0)[len(mattes) // 4]
    thickness = np.minimum(thickness, hull + 1)
    thickness = np.minimum(blurred(thickness, 4), hull + 3) * (1 - bare)
    return thickness.astype(np.float32)


def _read(scalp: Scalp, normals: Array, matte: Matte) -> tuple[Array, Array, Array, Array]:
    """For each ray: how surely it lies on the outline, how far it may reach, and if it is bare or not."""
    towards = matte.towards(scalp.grid.middle)
    cells = matte.cells(scalp.points)
    steps = (matte.cells(scalp.points + 60 * DIRECTIONS) - cells) / 60
    along = cells.reshape(-1, 1, 2) + _DEPTHS[:, None] * steps.reshape(-1, 1, 2)
    outline = np.maximum(matte.hair, matte.head)
    inside = cv2.remap(outline, along, None, cv2.INTER_LINEAR)
    # Narrow gaps, as between an ear and the hair behind it, do not stop a ray.
    inside = cv2.morphologyEx(inside, cv2.MORPH_CLOSE, np.ones((1, 7), np.uint8))
    reach = np.minimum.accumulate(inside, axis=1).sum(axis=1).reshape(ROWS, COLUMNS) * _DEPTHS[1]
    reach = np.maximum(reach - _DEPTHS[1] / 2, 0)
    end = cells + (reach[..., None] + 5) * steps
    outlined = cv2.remap(matte.in_photo, end, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    across = DIRECTIONS @ towards
    rim = np.exp(-((across / _RIM) ** 2)) * (reach < _DEPTHS[-1])
    seen = smoothstep(dot(normals, towards), 0.1, 0.35) * matte.at(matte.in_photo, cells)
    hair = matte.at(matte.hair, cells)
    # A fit's outline may lie outside the true one, and the wall there does not say that the head is bare.
    bare = (1 - hair) * matte.at(matte.person, cells)
    return rim * outlined, np.where(outlined > 0, reach, _DEPTHS[-1]), seen * bare, seen * hair


def _membrane(weights: Array, sums: Array) -> Array:
    """The smoothest values near `sums / weights`: a screened Poisson equation over the grid."""
    bands = _laplacian().copy()
    bands[0] += weights.ravel()
    return np.maximum(solveh_banded(bands, sums.ravel(), lower=True, check_finite=False), 0).reshape(
        ROWS, COLUMNS
    )


@cache
def _laplacian() -> Array:
    """Its diagonal, and those below it."""
    around, down = 1 / GIRTHS[:, None], _DOWNWARD * GIRTHS[1:, None]
    bands = np.zeros((COLUMNS + 1, ROWS, COLUMNS))
    bands[0] = 2 * around + np.pad(down, ((0, 1), (0, 0))) + np.pad(down, ((1, 0), (0, 0)))
    bands[1, :, :-1], bands[COLUMNS - 1, :, :1], bands[COLUMNS, :-1] = -around, -around, -down
    return bands.reshape(COLUMNS + 1, -1)
