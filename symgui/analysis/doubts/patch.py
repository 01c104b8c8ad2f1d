"""The photo under a fitted face at a pixel to the millimetre, and what is measured on it.

Detail is read from the logarithm of the brightness, as ratios and correlations. So neither the exposure nor
the skin's tone changes it.
"""

from functools import cached_property

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.render.colour import LUMINANCE
from symgui.render.picture import bounding_window
from symgui.render.scene import Scene
from symgui.visibility.map import VisibilityMap

_LARGEST_SIDE = 300
_FEWEST_PIXELS = 50
_FEATURE_BAND, _CONTRAST_REACH = (1.0, 4.0), 10.0
"""Millimetres: the sigmas between which lids, lips and nostrils show, and that of the local contrast."""
_SHARPEST_SHARE = 0.02
_DEEP_SHADOW = 0.15
"""Of the fit's brightest tenth."""
_LEAST_DETAIL = 0.3
"""The mean square of detail over its local contrast: near 1 on any face, and near 0 on a plain wall."""
_ENOUGH_SKIN = 0.5
"""A share of the face: about what a mask leaves."""


class Patch:
    """`landmarks` are the fit's (68, 2), and `reconstruction` is RGBA at the size of `pixels`."""

    def __init__(
        self, scene: Scene, pixels: Array, reconstruction: Array, landmarks: Array, visibility: VisibilityMap
    ) -> None:
        window = bounding_window(scene, scene.model.face_mask)
        if not pixels[window].size:
            window = slice(0, 1), slice(0, 1)
        corner, extent = np.array([window[1].start, window[0].start]), np.array(pixels[window].shape[1::-1])
        size = np.clip(extent / scene.parameters.camera.scale, 1, _LARGEST_SIDE).astype(int)
        how = cv2.INTER_AREA if size[0] < extent[0] else cv2.INTER_CUBIC
        self.seen, self._drawn = (
            cv2.resize(each[window], size.tolist(), interpolation=how) for each in (pixels, reconstruction)
        )
        self.face: Array = self._drawn[..., 3] > 250
        self._landmarks = np.clip((landmarks - corner) * size / extent, -1e4, 1e4).astype(np.int32)
        centres = corner + (np.argwhere(self.face)[:, ::-1] + 0.5) * extent / size
        self._visible = np.zeros(self.face.shape, np.float32)
        self._visible[self.face] = visibility.at(centres)

    @property
    def is_empty(self) -> bool:
        return bool(self.face.sum() < _FEWEST_PIXELS)

    def covered(self, part: Array | slice = slice(None)) -> float:
        """The share of the face between these of iBUG's points that is not the person's own.

        Deep shadow is left out, since nobody can tell skin from cover there.
        """
        drawn = self._drawn[..., 1]
        lit = drawn >= _DEEP_SHADOW * np.quantile(drawn[self.face], 0.9)
        visible = self._visible[self._within(self._landmarks[part]) & lit]
        return float(1 - visible.mean()) if visible.size else 0.0

    def relief(self, part: Array | slice) -> float:
        """How strong the photo's detail is there, over the fit's: about 1, or far less on plain cloth."""
        within, weights = self._within(self._landmarks[part]), self.face.astype(np.float32)
        if within.sum() < _FEWEST_PIXELS:
            return 1.0
        seen, drawn = (self._detail(each, weights)[within] for each in (self.seen, self._drawn))
        return float(np.sqrt((seen @ seen + 1e-6) / (drawn @ drawn + 1e-6)))

    @cached_property
    def resemblance(self) -> float:
        """From -1 to 1: how the fit's features correlate with the photo's, over visible skin.

        A fit can match a few scraps of anything, so it counts for less where little skin is seen, and on
        a photo with next to no detail.
        """
        if self.is_empty:
            return 0.0
        weights = self._visible

        def features(picture: Array) -> Array:
            detail = self._detail(picture, weights)
            return (detail * np.sqrt(weights / (_mean(detail**2, weights, _CONTRAST_REACH) + 1e-4))).ravel()

        seen, drawn = features(self.seen), features(self._drawn)
        evidence = min(weights[self.face].mean() / _ENOUGH_SKIN, 1)
        energy = max(seen @ seen, _LEAST_DETAIL * weights.sum())
        return float(evidence * seen @ drawn / np.sqrt(energy * (drawn @ drawn) + 1e-9))

    @cached_property
    def softness(self) -> float:
        """How much of the features' sharpest curvature survives a further blur, in the worst direction.

        A sharp line keeps about a tenth. One that is blurred already loses little (Zhuo and Sim 2011).
        """
        features, level = self._within(self._landmarks[17:]), self._log_grey(self.seen, 0.5)
        if features.sum() < _FEWEST_PIXELS:
            return 0.0

        def sharpest(sigma: float) -> Array:
            smooth = _blurred(level, sigma)
            xx, yy, xy = (cv2.Sobel(smooth, -1, dx, dy)[features] for dx, dy in ((2, 0), (0, 2), (1, 1)))
            curvatures = np.sort(np.abs([xx, yy, (xx + yy) / 2 + xy, (xx + yy) / 2 - xy]))
            return curvatures[:, int((1 - _SHARPEST_SHARE) * len(xx)) :].mean(axis=1) + 1e-5

        return float(np.max(sharpest(_FEATURE_BAND[1]) / sharpest(_FEATURE_BAND[0])))

    def _detail(self, picture: Array, weights: Array) -> Array:
        fine, coarse = (_mean(self._log_grey(picture, 0.15), weights, sigma) for sigma in _FEATURE_BAND)
        return fine - coarse

    def _within(self, points: Array) -> Array:
        hull = np.zeros(self.face.shape, np.uint8)
        cv2.fillConvexPoly(hull, cv2.convexHull(points), (1,))
        return self.face & (hull > 0)

    def _log_grey(self, picture: Array, lift: float) -> Array:
        """`lift` times the face's mean is added first, so that the noise in shadows counts for little."""
        grey = picture[..., :3] @ LUMINANCE.astype(np.float32)
        return np.log(grey + 1 + lift * grey[self.face].mean())


def _blurred(values: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(values, (0, 0), sigma)


def _mean(values: Array, weights: Array, sigma: float) -> Array:
    return _blurred(values * weights, sigma) / (_blurred(weights, sigma) + 1e-3)
