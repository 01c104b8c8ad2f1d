"""Canny edges of one pyramid level, and the search for a model point's correspondence among them."""

from functools import cached_property

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.photo.pyramid import Level

_SEARCH_RADIUS = 5
"""How far the search goes each way, in the level's pixels."""
_OFFSETS = np.array(sorted(np.arange(-_SEARCH_RADIUS, _SEARCH_RADIUS + 0.1, 0.5), key=abs))
_LEAST_AGREEMENT = np.cos(np.radians(30))


class EdgeMap:
    def __init__(self, level: Level) -> None:
        self.level = level

    @cached_property
    def _gradients(self) -> list[Array]:
        # The root evens out contrast between the lit and the dark side of a face.
        tone = np.sqrt(np.maximum(cv2.cvtColor(self.level.pixels, cv2.COLOR_RGB2GRAY), 0) + 0.02)
        tone = cv2.GaussianBlur(tone * (1000 / float(np.median(tone[::4, ::4]))), (0, 0), 1.0)
        return [cv2.Sobel(tone, cv2.CV_32F, dx, 1 - dx).astype(np.int16) for dx in (1, 0)]

    @cached_property
    def _edges(self) -> Array:
        return cv2.Canny(self._gradients[0], self._gradients[1], 50, 110, L2gradient=True) > 0

    def points(self) -> Array:
        """(n, 2) photo positions of all the edge pixels."""
        return self.level.to_photo(np.argwhere(self._edges)[:, ::-1] + 0.5)

    def match(self, points: Array, normals: Array) -> tuple[Array, Array]:
        """The nearest edge along each unit normal (n, 2) that runs the same way as the model's.

        Shadow borders and hair make false edges, and most of them point elsewhere. Returns whether each of
        the photo `points` (n, 2) found one, and where.
        """
        height, width = self._edges.shape
        x, y = (
            (start[:, None] + way[:, None] * _OFFSETS).clip(0, size - 1).astype(int)
            for start, way, size in zip(
                self.level.from_photo(points).T, normals.T, (width, height), strict=True
            )
        )
        cells = y * width + x
        hits = self._edges.take(cells)
        crossed = np.flatnonzero(hits)
        cells, normals = cells.take(crossed), normals[crossed // len(_OFFSETS)]
        gradient_x, gradient_y = (gradients.take(cells).astype(np.float32) for gradients in self._gradients)
        along = np.abs(gradient_x * normals[:, 0] + gradient_y * normals[:, 1])
        hits.put(crossed, along > _LEAST_AGREEMENT * np.hypot(gradient_x, gradient_y))
        first = np.arange(len(points)), hits.argmax(axis=1)
        found = self.level.to_photo(np.column_stack([x[first], y[first]]) + 0.5)
        return hits[first] & self.level.holds(points, 2) & self.level.holds(found, 2), found
