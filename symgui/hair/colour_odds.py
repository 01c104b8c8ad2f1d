"""Which of two sets of a picture's pixels each pixel is more like, by their colour histograms."""

import cv2
import numpy as np

from symgui.arrays import Array

_BINS = 16
_SPREADS = [
    np.exp(-((np.subtract.outer(*2 * [np.arange(_BINS)]) / sigma) ** 2) / 2) / (2.5 * sigma)
    for sigma in (0.8, 0.55, 0.55)
]
"""A Gaussian blur along each axis of a histogram."""
_RARE, _SUREST = 3e-4, 3.0
"""The share of a set that any colour has, and the most that a colour can say, in log odds."""


class ColourOdds:
    def __init__(self, colours: Array) -> None:
        """`colours` are (h, w, 3), from 0 to 1. They are binned by the root of brightness and two hues."""
        red, green, blue = cv2.split(cv2.GaussianBlur(colours, (3, 3), 0))
        total = red + green + blue
        hue = 1.3 / (total + 0.3)
        axes = (np.sqrt(total / 3), 0.4 + hue * (red - blue), 0.5 + hue * (2 * green - red - blue))
        first, second, third = (np.clip(axis * _BINS, 0, _BINS - 1).astype(np.intp) for axis in axes)
        self._bins = (first * _BINS + second) * _BINS + third

    def between(self, these: Array, those: Array, among: Array, sigma: float) -> Array:
        """(h, w) log odds for `these`, pooled over `sigma` pixels `among` some. All three are masks."""
        ratios = np.log(self._likelihood(these) / self._likelihood(those)).clip(-_SUREST, _SUREST)
        weights = among.astype(np.float32)
        sums, total = (
            cv2.GaussianBlur(each, (0, 0), sigma)
            for each in (ratios.astype(np.float32)[self._bins] * weights, weights)
        )
        return sums / (total + 1e-3)

    def sharpened(self, chances: Array, among: Array, say: float) -> Array:
        """Blurred `chances` (kinds, h, w), brought to where the colours of their kinds part, as in GrabCut.

        Only pixels `among` a mask tell of a kind's colours. `say` is the power of their likelihood.
        """
        tables = np.array([self._likelihood(among & (each > 0.7)) for each in chances], np.float32)
        tables = np.maximum(tables / tables.max(axis=0), np.exp(-_SUREST)) ** say
        joint = chances * tables.astype(np.float32).take(self._bins, axis=1)
        return joint / joint.sum(axis=0)

    def _likelihood(self, chosen: Array) -> Array:
        shares = np.bincount(self._bins[chosen], minlength=_BINS**3).reshape(3 * (_BINS,)) / (
            chosen.sum() + 1
        )
        for spread in _SPREADS:
            shares = np.tensordot(shares, spread, (0, 0))
        return shares.ravel() + _RARE
