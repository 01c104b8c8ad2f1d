"""Cuts a head free of the people behind and beside it, whom the segmentation takes for one person with it.

Hair ends, and is about as deep on one side as on the other. So where the person runs on out of the picture,
or far out on one side alone, the depth is taken from the directions in which it does end.
"""

import cv2
import numpy as np

from symgui.arrays import Array

_ANGLES = np.radians(np.arange(-110, 111, 4, dtype=np.float32))
"""Clockwise from the crown. Lower down are the shoulders."""
_TOP = np.radians(50)
_RUNS_OUT, _LOPSIDED = 50.0, 60.0
"""Millimetres of depth from which either is suspect."""
_TILT, _NEARBY = np.ones((7, 1), np.uint8), np.ones((13, 1), np.uint8)
"""Directions: as many as a hat may be tilted by, and as a neighbour spoils around it."""
_USUAL, _SPARE = 16.0, 4.0
"""Millimetres: the depth if no direction tells, and what is allowed beyond any."""


def room_for_hair(person: Array, in_photo: Array, away: Array, middle: Array, frontal: bool) -> Array:
    """(h, w) bool, like the first two. `away` is millimetres from the head, and `middle` its dome's.

    Only a `frontal` head is expected to be alike on both sides.
    """
    radii = np.arange(len(person), dtype=np.float32)
    x, y = (
        np.outer(np.sin(_ANGLES), radii) + float(middle[0]),
        float(middle[1]) - np.outer(np.cos(_ANGLES), radii),
    )
    along, inside, distances = (
        cv2.remap(each.astype(np.float32), x, y, cv2.INTER_NEAREST) for each in (person, in_photo, away)
    )
    rays, ends = (
        np.arange(len(_ANGLES)),
        ((along * inside == 0) & ((distances > 0) | (inside == 0))).argmax(axis=1),
    )
    depths, cut = (
        distances[rays, np.maximum(ends - 1, 0)],
        inside[rays, np.minimum(ends + 2, len(radii) - 1)] == 0,
    )
    # A brim may leave the picture on one side, but it ends as far out on the other.
    opposite = cv2.dilate((depths * ~cut)[::-1, None].copy(), _TILT)[:, 0]
    lopsided = frontal & (depths > _LOPSIDED) & ~cut[::-1]
    suspect = ((cut & (depths > _RUNS_OUT)) | lopsided) & (opposite < 0.6 * depths)
    # People have bodies. What leaves the picture only at the top is a bun or a tall hat.
    if not suspect[np.abs(_ANGLES) > _TOP].any():
        return np.ones(person.shape, bool)
    # In a crowd, whatever else stands far out is probably somebody too.
    crowded = cv2.dilate((depths > _RUNS_OUT).view(np.uint8)[:, None], _NEARBY)[:, 0] > 0
    clear = ~crowded & ~cut
    usual = np.median(np.r_[depths[clear], np.full(5, _USUAL)])
    guess = np.where(clear[::-1], np.minimum(depths[::-1], 2 * usual), usual) + _SPARE
    limits = cv2.blur(np.where(crowded, guess, depths + _SPARE).astype(np.float32)[:, None], (1, 5))[:, 0]
    rows, columns = np.indices(person.shape, np.float32)
    angles = np.arctan2(columns - middle[0], middle[1] - rows)
    # Beside the neck, hair hangs on down from where it was last measured.
    slack = 45 * np.maximum(np.abs(angles) - _ANGLES[-1], 0)
    return (away < np.interp(angles, _ANGLES, limits) + slack) | (np.interp(angles, _ANGLES, crowded) == 0)
