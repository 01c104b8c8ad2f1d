"""Tells hair that hangs from clothes, in the square crop of the matte."""

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.hair.colour_odds import ColourOdds

_LOCK = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
"""The narrowest hair that is followed down."""
_BESIDE_OTHERS = np.ones((1, 51), np.uint8)
"""Next to other people, the outline says nothing of where the shoulders are."""
_COLLAR = np.ones((13, 3), np.uint8)
_SHOULDER_ROWS, _SHOULDER_SLOPE = 14, 0.95
"""A shoulder widens the outline by more than this many pixels a row, over so many rows."""


def hanging_hair(
    odds: ColourOdds,
    person: Array,
    others: Array,
    cover: Array,
    aside: Array,
    below_ears: Array,
    below_chin: Array,
    away: Array,
) -> Array:
    """All `cover` above the shoulders, and whatever of the hair's colour hangs on down from it.

    A dark suit has the colour of dark hair, but does not hang from it. The last four maps are millimetres:
    from the middle column, from two rows, and from the fitted head.
    """
    wide = cv2.morphologyEx(cover.view(np.uint8), cv2.MORPH_OPEN, _LOCK).view(bool)
    clear, shoulders = _shoulders(person, below_ears[:, 0] > 0)
    clear &= cv2.dilate(others.view(np.uint8), _BESIDE_OTHERS) == 0
    # A collar, too, may rise above a shoulder, but not far.
    beside = wide & clear & (below_chin < -15) & (away < 40)
    beside = cv2.morphologyEx(beside.view(np.uint8), cv2.MORPH_OPEN, _COLLAR).view(bool)
    sure = cover & (((below_ears < 0) & (away < 10)) | (beside & (below_ears > -50) & (away < 25)))
    chest = ((below_chin > 30) & (aside < 45)) | (below_chin > 110)
    evidence = odds.between(sure, others | (cover & (chest | shoulders)), cover, 2)
    # Long hair lies on the chest too, so a colour that is common in the hair is never held against a pixel.
    common = odds.common_in(sure)
    likely = cover & (common | (evidence > np.where(clear & (below_chin < 0), -2.7, -1.3)))
    hangs = cv2.morphologyEx(likely.view(np.uint8), cv2.MORPH_OPEN, _LOCK).view(bool)
    # It spreads sideways freely only where the colour is plainly the hair's, or like a scarf over the neck.
    free = (evidence > 0.7) | (common & (away < 10))
    hair = cover & (below_ears < 0)
    first = max(int((below_ears[:, 0] < 0).sum()), 1)
    above = hair[first - 1] & hangs[first - 1]
    for row in range(first, len(hair)):
        spread = (np.convolve(above, np.ones(5), "same") > 0) & (free[row] | (row % 5 == 0))
        above = hair[row] = hangs[row] & (above | spread | beside[row])
    return hair


def _shoulders(person: Array, low: Array) -> tuple[Array, Array]:
    """Masks of all that lies above each side's shoulder, and of the shoulders. They begin in a `low` row."""
    size = len(person)
    rows, columns = np.arange(size)[:, None], np.arange(size // 2)
    halves = []
    for half in (person[:, : size // 2][:, ::-1], person[:, size // 2 :]):
        widths = half.sum(axis=1)
        flares = np.roll(widths, -_SHOULDER_ROWS) - widths > _SHOULDER_SLOPE * _SHOULDER_ROWS
        top = int(np.r_[(flares & low)[:-_SHOULDER_ROWS], True].argmax())
        beyond = columns > widths[top] + _SHOULDER_ROWS
        halves.append(np.broadcast_arrays(rows < top + 3, (rows > top + _SHOULDER_ROWS / 2) & beyond))
    clear, shoulders = (np.hstack([left[:, ::-1], right]) for left, right in zip(*halves, strict=True))
    return clear, shoulders
