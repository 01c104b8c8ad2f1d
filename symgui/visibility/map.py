"""The one soft map of a view that the fit, the texture, the doubts and the identity all read.

It is Bayes' rule, after Egger et al. 2018: segmentation gives each pixel's odds of being the face, and a
fit's residuals move them. So the residuals decide only where the segmentation is unsure, and a beard, which
no fit explains, stays. The user's brush overrules both.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from scipy.special import expit

from symgui.arrays import Array
from symgui.landmarks.detector.crops import RotatedBox
from symgui.mesh.vectors import lengths
from symgui.model.morphable import Part
from symgui.photo.photo import Photo
from symgui.render.lighting import error_spreads
from symgui.render.scene import Scene
from symgui.visibility.segmentation import SIDE, SIZE

Disc = tuple[float, float, float]
"""x, y and radius in photo pixels."""

_PER_MILLIMETRE = SIZE / SIDE
_RESIDUAL_SIGMA, _REACH, _MARGIN = 3.0, 6.0, 4.5
"""Millimetres: over which residuals are pooled; within which a point is beside the face, or cover."""
_LEAST_ERROR = 0.01
_PERFECT_MATCH, _TAIL, _WORST_MATCH = 2.5, 3.5, -4.0
"""The log likelihood ratio of skin, whose errors follow Student's law, to cover of any colour."""


@dataclass(frozen=True, eq=False)
class VisibilityMap:
    box: RotatedBox
    log_odds: Array
    """(SIZE, SIZE) over `box`."""
    excluded: Sequence[Disc] = ()
    included: Sequence[Disc] = ()

    @cached_property
    def _painted(self) -> tuple[Array, Array]:
        return self._under(self.excluded), self._under(self.included)

    def _under(self, discs: Sequence[Disc]) -> Array:
        steps, cells = (np.arange(SIZE) + 0.5) / SIZE, np.zeros((SIZE, SIZE), bool)
        for *centre, size in discs:
            (x, y), radius = self.box.from_photo(np.array(centre)), size / self.box.side
            rows = slice(*np.searchsorted(steps, (y - radius, y + radius)))
            cells[rows] |= (steps - x) ** 2 + (steps[rows, None] - y) ** 2 <= radius**2
        return cells

    @cached_property
    def values(self) -> Array:
        """(SIZE, SIZE) float32, from 0 on cover and background to 1 on the person's own."""
        excluded, included = self._painted
        return np.maximum(expit(self.log_odds), included) * ~excluded

    @cached_property
    def _nearby(self) -> Array:
        return cv2.dilate(self.values, _disc(_REACH)) * ~self._painted[0]

    @cached_property
    def _inner(self) -> Array:
        return cv2.erode(self.values, _disc(_MARGIN))

    def at(self, points: Array) -> Array:
        """(n,) the map at photo points (n, 2). Past the box, its edge is continued."""
        return self._sample(self.values, points)

    def clear(self, points: Array) -> Array:
        """(n,) the least of the map around each point. To a moving sample, the edge of cover is a wall."""
        return self._sample(self._inner, points)

    def beside(self, points: Array) -> Array:
        """(n,) bool: on the face or next to it, as its outline is, and not brushed out."""
        return self._sample(self._nearby, points) > 0.5

    def over(self, window: tuple[slice, slice]) -> Array:
        """The map at each pixel of these rows and columns of the photo."""
        rows, columns = window
        first = self.box.from_photo(np.array([columns.start, rows.start]) + 0.5) * SIZE - 0.5
        return cv2.warpAffine(
            self.values,
            np.column_stack([self.box.axes * SIZE / self.box.side**2, first]),
            (columns.stop - columns.start, rows.stop - rows.start),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )

    def _sample(self, values: Array, points: Array) -> Array:
        # `fmax` also takes a point that is not a number to the corner.
        places = np.minimum(np.fmax(self.box.from_photo(points).T * SIZE - 0.5, 0), SIZE - 1.001)
        x, y = cells = places.astype(int)
        across, down = (places - cells).astype(np.float32)
        left, right = values.take(y * SIZE + x + np.array([[[0], [SIZE]], [[1], [SIZE + 1]]]))
        above, below = left + across * (right - left)
        return above + down * (below - above)

    def given_errors(self, points: Array, errors: Array) -> "VisibilityMap":
        """With the evidence of a fit's colour errors (n, 3) at photo points (n, 2)."""
        sizes, prior = lengths(errors), self.at(points)
        if not prior.sum() > 1:
            return self
        usual = np.quantile(sizes, 0.5, weights=prior, method="inverted_cdf") + _LEAST_ERROR
        evidence = np.maximum(_PERFECT_MATCH - _TAIL * np.log1p((sizes / usual / 2) ** 2), _WORST_MATCH)
        cells = np.clip(self.box.from_photo(points) * SIZE, 0, SIZE - 1).astype(int) @ (1, SIZE)
        sums = np.dstack([np.bincount(cells, each, SIZE**2).reshape(SIZE, SIZE) for each in (evidence, None)])
        pooled = cv2.GaussianBlur(sums.astype(np.float32), (0, 0), _RESIDUAL_SIGMA * _PER_MILLIMETRE)
        return replace(self, log_odds=self.log_odds + pooled[..., 0] / (pooled[..., 1] + 0.01))

    def given_fit(self, scene: Scene, photo: Photo) -> "VisibilityMap":
        """With the evidence of the whole face, if its light has been fitted."""
        if scene.parameters.light.is_untouched:
            return self
        model, points = scene.model, scene.pixels
        inside = ((points >= 0) & (points < photo.size)).all(axis=1)
        shown = scene.visible & inside & model.face_mask & (model.parts == Part.SKIN)
        x, y = points[shown].astype(int).T
        errors = scene.colours[shown].clip(0, 1) - photo.pixels[y, x] / 255
        spreads = error_spreads(scene.illumination.irradiance[shown], scene.parameters.colour.gamma)
        return self.given_errors(points[shown], errors / spreads[:, None])


def _disc(millimetres: float) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, 2 * (2 * round(millimetres * _PER_MILLIMETRE) + 1,))


EVERYTHING = VisibilityMap(RotatedBox(np.zeros(2), 1.0), np.full((SIZE, SIZE), np.inf, np.float32))
"""For a picture in which nothing covers the face."""
