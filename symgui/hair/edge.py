"""Where the shell ends, and the skin shows."""

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.hair.matte import joined_to
from symgui.hair.reading import Reading, Sheet

_LOCK = np.full(11, 1 / 11)
"""Texels across. What is much narrower is not continued upwards."""
_SPECK = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
_ROUND = (1.2, 2.2)
"""Texels across and down: the sigmas that take the notches out of the edge."""


def coverage(texels: Sheet, every: Reading, behind: Array, scarf: bool) -> Array:
    """Where the shell must be, the thin hair that is seen beside that, and the hair `behind` its locks."""
    seen, hair = every.seen.sum(axis=0), (every.seen * every.hair).sum(axis=0)
    unseen = np.maximum(1 - seen, 0) ** 2 * (1 - texels.face)
    hair = (hair + unseen * hair[:, ::-1]) / np.maximum(seen + unseen * seen[:, ::-1], 1)
    # A fringe or a cap that the photo's edge cuts off goes on up to the scalp.
    guessed = np.maximum(1 - seen, 0) * (texels.heights > 0) * (texels.always < 1)
    for row in range(len(hair) // 2, -1, -1):
        below = smoothstep(np.convolve(hair[row + 1], _LOCK, "same"), 0.15, 0.7)
        hair[row] = np.minimum(hair[row] + guessed[row] * below, 1)
    hair = np.maximum(hair, behind)
    # What lies flat on the neck is a shadow, a collar or a stray lock.
    hair = np.maximum(hair * np.maximum(smoothstep(texels.heights, -95, -75), scarf), texels.covered)
    # Specks and thin lines are earrings, the arms of glasses, or hair that lies behind the cheek.
    solid = cv2.morphologyEx((hair > 0.6).view(np.uint8), cv2.MORPH_OPEN, _SPECK).view(bool)
    near = cv2.GaussianBlur(joined_to(texels.always > 0.9, solid).astype(np.float32), (0, 0), 1)
    hair = np.maximum(hair * smoothstep(near, 0.02, 0.4), texels.always)
    rounded = smoothstep(cv2.GaussianBlur(hair, (0, 0), _ROUND[0], sigmaY=_ROUND[1]), 0.1, 0.9)
    # Above the brows the photo shows each lock squarely, and they are kept.
    hair += (rounded - hair) * smoothstep(texels.heights - texels.degrees / 1.5, 0, -15)
    return np.max([hair, texels.beard, _sunglasses(texels, every)], axis=0) * texels.hem


def behind_locks(texels: Sheet, every: Reading) -> Array:
    """From 0 to 1. Hair on the far temple goes on back to the scalp, or it would be a streak."""
    locks = smoothstep((every.glimpsed * every.core).max(axis=0), 0.2, 0.6) * (texels.heights > 0)
    right, left = np.hsplit(cv2.blur(locks, (3, 3)), 2)
    behind = np.hstack([np.maximum.accumulate(right[:, ::-1], 1)[:, ::-1], np.maximum.accumulate(left, 1)])
    return behind * smoothstep((every.seen * every.skin).max(axis=0), 0.6, 0.2)


def _sunglasses(texels: Sheet, every: Reading) -> Array:
    """They are the same on both sides, and their shadow is not, so skin on either side ends them."""
    if not texels.lenses.any():
        return texels.lenses
    skin, seen = (
        np.maximum(each, each[..., ::-1]).max(axis=0) for each in (every.glimpsed * every.skin, every.seen)
    )
    skin = cv2.morphologyEx(np.maximum(skin, 1 - seen), cv2.MORPH_OPEN, _SPECK)
    dark = texels.lenses * smoothstep(cv2.GaussianBlur(skin, (0, 0), 0.8), 0.9, 0.5)
    # Their thin arms break up into blots.
    return dark * cv2.blur(
        joined_to((texels.degrees < 30) & (dark > 0.5), dark > 0.5).astype(np.float32), (3, 3)
    )
