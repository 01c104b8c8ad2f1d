"""A mask as the brush's discs, so that it is stored, shown and repeated as they are."""

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.visibility.map import Disc

_CELLS_A_FACE = 100
"""A cell is then a millimetre or two, about as fine as the visibility map."""
_REACH = 1.25
"""Face sizes from the face's middle, which takes in the whole head."""


def discs_covering(mask: Array, anchors: Array) -> tuple[Disc, ...]:
    """For (H, W) bool, near the face at `anchors` (n, 2). Greedy: the largest disc that fits comes first."""
    low, high = anchors.min(axis=0), anchors.max(axis=0)
    size = float((high - low).max())
    cell = max(size / _CELLS_A_FACE, 1.0)
    offsets = np.arange(-_REACH * size, _REACH * size + cell, cell)
    xs, ys = (np.floor(middle + offsets) + 0.5 for middle in (low + high) / 2)
    xs, ys = xs[(xs > 0) & (xs < mask.shape[1])], ys[(ys > 0) & (ys < mask.shape[0])]
    waiting = mask[np.ix_(ys.astype(int), xs.astype(int))].astype(np.uint8)
    if not waiting.any():
        return ()
    depths = np.minimum(
        cv2.distanceTransform(waiting, cv2.DIST_L2, cv2.DIST_MASK_PRECISE), sum(waiting.shape)
    )
    discs = []
    for row, column in zip(*np.unravel_index(np.argsort(-depths, axis=None), depths.shape), strict=True):
        if waiting[row, column]:
            # A cell's depth is to the middle of the first cell outside, so the disc ends just short of that.
            radius = float(depths[row, column]) - 0.25
            discs.append((float(xs[column]), float(ys[row]), round(radius * cell, 2)))
            cv2.circle(waiting, (int(column), int(row)), int(radius), (0,), cv2.FILLED)
    return tuple(discs)
