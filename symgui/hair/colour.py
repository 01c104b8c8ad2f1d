"""One head's hair has nearly one colour. What strays far from it is a lamp, the sun, or the wall behind."""

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.render.colour import LUMINANCE, TOE

_LOCK = 2.5
"""Coarse texels: the sigma under which a change of colour belongs to the strands, and is kept."""
_LIGHTER, _DARKER, _HUE = 0.25, 0.6, 0.05
"""How far a lock's log colour may lie from the usual. Shade gives hair its depth, so more of that is kept."""
_DYED = 0.2
"""The share that is kept beyond that, since some hair is streaked, or grey at the temples."""
_USUAL = 0.45
"""The quantile of the usual brightness."""
_YELLOWEST, _GREENEST_LIGHT = 0.55, 0.82
"""How far from its blue to its red the green of the fairest hair lies; and the least factor on green."""


def evening(albedo: Array, weights: Array, facing: Array, tint: Array) -> Array:
    """(h, w, 3) factors on an `albedo`, whose `weights` say where it is hair. It holds the factors `tint`."""
    logs = np.log(albedo + TOE)
    sums = cv2.GaussianBlur(np.dstack([logs * weights[..., None], weights]), (0, 0), _LOCK)
    locks, near = sums[..., :3] / (sums[..., 3:] + 1e-6), np.minimum(sums[..., 3:] * 30, 1)
    levels = locks @ LUMINANCE
    parts = np.dstack([levels, locks - levels[..., None]])
    # Hair that is seen at a slant shines.
    votes = weights * facing**2
    if not (votes > 0.01).any():
        return np.ones_like(albedo)
    usual = np.array(
        [
            np.quantile(part, share, weights=votes[votes > 0.01], method="inverted_cdf")
            for part, share in zip(parts[votes > 0.01].T, (_USUAL, 0.5, 0.5, 0.5), strict=True)
        ]
    )
    strays = parts - usual
    limits = np.where(strays > 0, (_LIGHTER, *3 * [_HUE]), (_DARKER, *3 * [_HUE])).astype(np.float32)
    change = (1 - _DYED) * (limits * np.tanh(strays / limits) - strays) * near
    wanted = np.exp(locks + change[..., :1] + change[..., 1:]) - TOE
    undone = _added_colour(usual[1:], np.log(tint))
    cast = _without_green(np.exp(usual[1:] - undone)) / np.exp(undone)
    return (wanted.clip(0) + 0.02) / (np.exp(locks) - TOE + 0.02) * cast.astype(np.float32)


def _added_colour(hue: Array, tint: Array) -> Array:
    """The part of a log `tint` that has led away from grey. It would turn white hair blond."""
    return tint * np.clip(hue @ tint / (tint @ tint + 1e-9), 0, 1)


def _without_green(colour: Array) -> Array:
    """(3,) factors. Melanin makes hair anything from grey to red, so what is greener is the light."""
    red, green, blue = colour
    gains = np.array([1, np.clip((blue + _YELLOWEST * (red - blue)) / green, _GREENEST_LIGHT, 1), 1])
    return gains / (gains @ LUMINANCE)
