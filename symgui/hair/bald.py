"""What is left of the hair on a bald head: a horseshoe round the back, of one height on both sides.

A front photo shows it only at a slant, where a shadow looks the same, so it is given that shape.
"""

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.hair.reading import Reading, Sheet, unlikeness

_HEIGHTS = np.arange(-5.0, 85, 5)
"""Millimetres over the dome's middle, at which it may end."""
_SOFT, _DIP = 20.0, 30.0
"""Millimetres to each side of its edge over which it thins, and by which that falls towards the back."""
_THIN = 0.4
"""The least share of hair, at a height that has any."""
_FRONT = ((-20, 10, 45, 80), (54, 48, 54, 72))
"""Heights, and the degrees round behind which it lies."""


def horseshoe(texels: Sheet, every: Reading) -> Array:
    """From 0 to 1 for each texel. A head is shaved if either side is seen to be."""
    behind = smoothstep(texels.degrees - np.interp(texels.heights, *_FRONT), -8, 10)
    votes = every.glimpsed * behind * texels.always
    halves = np.array([np.split(each.sum(axis=0), 2, axis=1) for each in (votes, votes * every.hair)])
    rows = np.abs(texels.heights[:, : halves.shape[-1], None] - _HEIGHTS) < 8
    seen, hair = np.einsum("ksyx,syxh->ksh", halves, np.array([rows, rows[:, ::-1]], np.float32))
    # Each side ends at the height that best parts its hair from its skin. One that is unseen has no say.
    tops = _HEIGHTS[(hair - _THIN * seen).cumsum(axis=1).argmax(axis=1)]
    shown = seen.sum(axis=1) >= seen.sum() / 6
    if not (hair.sum(axis=1) > _THIN / 2 * seen.sum(axis=1))[shown].all():
        return np.zeros_like(behind)
    top = tops[shown].mean() - _DIP * smoothstep(texels.degrees, 85, 170)
    return behind * smoothstep(texels.heights - top, _SOFT, -_SOFT)


def believed(texels: Sheet, every: Reading, hair: Array) -> Array:
    """(views, h, w) from 0 to 1. Beside the `hair`, a crown's rim shows shine, shadow and the wall."""
    plain = smoothstep(every.facing, 0.4, 0.75) * smoothstep(
        unlikeness(every.albedo, texels.albedo), 0.3, 0.12
    )
    plain = np.array([cv2.blur(cv2.erode(each, np.ones((5, 5))), (5, 5)) for each in plain])
    return np.maximum(plain, np.maximum(smoothstep(hair, 0.5, 0.9), texels.beard + texels.lenses > 0))
