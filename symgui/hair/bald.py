"""What is left of the hair on a bald head: a horseshoe round the back, of one height on both sides.

A front photo shows it only at a slant, where a shadow looks the same, so it is given that shape.
"""

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.hair.reading import Reading, Sheet, unlikeness
from symgui.render.colour import LUMINANCE

_HEIGHTS = np.arange(-5.0, 85, 5)
"""Millimetres over the dome's middle, at which it may end."""
_SOFT, _DIP = 20.0, 30.0
"""Millimetres to each side of its edge over which it thins, and by which that falls towards the back."""
_THIN = 0.4
"""The least share of hair, at a height that has any."""
_FRONT = ((-20, 10, 45, 80), (54, 48, 54, 72))
"""Heights, and the degrees round behind which it lies."""
_PLAINLY = (20, 80)
"""The texels that show its own pixels well enough to be used."""
_PALE, _DARK = (-50, 200), (0, 600)
"""The texels that are glimpsed, from no hair to thick. What is dark may be a shadow, so it takes more."""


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


def plainly_seen(every: Reading) -> float:
    """From 0 to 1. A few of the photo's own pixels, on a plain side, would look like a bruise."""
    return float(smoothstep((every.tone * every.core).sum(), *_PLAINLY))


def glimpsed_colour(texels: Sheet, every: Reading) -> Array:
    """(h, w, 3) the skin, under as much of the hair's colour as the glimpses of it allow."""
    weights = every.glimpsed * every.core
    colour = np.average(every.albedo, axis=(0, 1, 2), weights=weights + 1e-9)
    # At the rim it mirrors the wall, and no hair is bluer than grey.
    colour = colour if colour[0] > colour[2] else np.full(3, colour @ LUMINANCE)
    pale, dark = (smoothstep(weights.sum(), *each) for each in (_PALE, _DARK))
    share = np.interp(colour @ LUMINANCE / (texels.albedo @ LUMINANCE + 1e-3), (0.4, 0.7), (dark, pale))
    return (texels.albedo + share[..., None] * (colour - texels.albedo)).astype(np.float32)


def believed(texels: Sheet, every: Reading, hair: Array) -> Array:
    """(views, h, w) from 0 to 1. Beside the `hair`, a crown's rim shows shine, shadow and the wall."""
    plain = smoothstep(every.facing, 0.4, 0.75) * smoothstep(
        unlikeness(every.albedo, texels.albedo), 0.3, 0.12
    )
    plain = np.array([cv2.blur(cv2.erode(each, np.ones((5, 5))), (5, 5)) for each in plain])
    own = plainly_seen(every) * smoothstep(hair, 0.5, 0.9)
    return np.maximum(plain * smoothstep(hair, 0.9, 0.5), np.maximum(own, texels.beard + texels.lenses > 0))
