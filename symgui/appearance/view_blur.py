"""Blurring per-vertex values by distances in the photo, which is where a fit's misses are measured."""

import cv2
import numpy as np
from scipy import sparse

from symgui.arrays import Array
from symgui.model.smoothing import vertex_areas
from symgui.render.scene import Scene

_CELL = 1.5
"""Millimetres."""
_CELLS = 180


class ViewBlur:
    """Unlike `smoothing.blur`, it reaches as far over the nose and lids as over the cheeks."""

    def __init__(self, scene: Scene, weights: Array) -> None:
        offsets = scene.pixels - scene.pixels[scene.model.face_mask].mean(axis=0)
        places = offsets / (_CELL * scene.parameters.camera.scale) + _CELLS / 2
        whole, part = np.divmod(np.clip(places.T, 0, _CELLS - 2).astype(np.float32), 1)
        (x, y), (across, down) = whole.astype(np.int32), part
        cells = (y * _CELLS + x)[:, None] + np.array([0, 1, _CELLS, _CELLS + 1], np.int32)
        shares = np.column_stack([a * d for d in (1 - down, down) for a in (1 - across, across)])
        starts = np.arange(0, cells.size + 1, 4, dtype=np.int32)
        self._bilinear = sparse.csr_array((shares.ravel(), cells.ravel(), starts), (len(x), _CELLS**2))
        self._weights = weights * vertex_areas(scene.model)
        self._totals: dict[float, Array] = {}

    def __call__(self, values: Array, millimetres: float) -> Array:
        """The weighted mean of `values` (V,) around each vertex. It fades to 0 far from any weight."""
        if millimetres not in self._totals:
            self._totals[millimetres] = self._sums(self._weights, millimetres) + 1e-3
        return self._sums(values * self._weights, millimetres) / self._totals[millimetres]

    def _sums(self, values: Array, millimetres: float) -> Array:
        grid = self._bilinear.T @ values.astype(np.float32)
        grid = cv2.GaussianBlur(grid.reshape(_CELLS, _CELLS), (0, 0), millimetres / _CELL)
        return self._bilinear @ grid.ravel()
