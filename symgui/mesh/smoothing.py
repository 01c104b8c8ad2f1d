"""Blurring per-vertex values: along a mesh's edges, or in a picture of it."""

import cv2
import numpy as np
from scipy import sparse

from symgui.arrays import Array
from symgui.mesh.topology import half_edges


def diffusion_step(triangles: Array, vertex_count: int) -> sparse.csr_array:
    """Laplacian smoothing: the (V, V) matrix that averages each vertex with its neighbours."""
    start, end = half_edges(triangles)
    own = np.arange(vertex_count)
    rows, columns = np.array([np.r_[start, own], np.r_[end, own]], np.int32)
    weights = (1 / np.bincount(rows)[rows]).astype(np.float32)
    return sparse.csr_array((weights, (rows, columns)), shape=(vertex_count, vertex_count))


class PictureBlur:
    """Splats values at `places` (V, 2) onto a grid, blurs that, and reads it back.

    Unlike diffusion it crosses gaps, as from lid to eyeball, and a wide blur costs no more than a narrow one.
    The grid is `cells` squares of side `cell` each way, around the origin.
    """

    def __init__(self, places: Array, cell: float, cells: int) -> None:
        on_grid = np.clip(places.T / cell + (cells - 1) / 2, 0, cells - 2).astype(np.float32)
        (x, y), (across, down) = on_grid.astype(np.int32), on_grid - np.floor(on_grid)
        corners = (y * cells + x)[:, None] + np.array([0, 1, cells, cells + 1], np.int32)
        weights = np.column_stack([a * d for d in (1 - down, down) for a in (1 - across, across)])
        starts = np.arange(0, corners.size + 1, 4, dtype=np.int32)
        self._bilinear = sparse.csr_array((weights.ravel(), corners.ravel(), starts), (len(x), cells**2))
        self._cell, self._cells = cell, cells

    def mean(self, values: Array, weights: Array, sigma: float, prior: float = 1e-6) -> Array:
        """Normalised convolution: the mean of `values` (V,) or (V, n) under `weights` (V,) around each place.

        It fades to 0 where a cell holds less weight than `prior`.
        """
        grid = self._bilinear.T @ np.column_stack([(values.T * weights).T, weights]).astype(np.float32)
        blurred = cv2.GaussianBlur(grid.reshape(self._cells, self._cells, -1), (0, 0), sigma / self._cell)
        sums = self._bilinear @ blurred.reshape(grid.shape)
        return (sums[:, :-1] / (sums[:, -1:] + prior)).reshape(values.shape)

    def contrast(self, values: Array, weights: Array, sigma: float) -> Array:
        """About half the height of any step in `values` (V,) within `sigma`, and 0 on an even slope."""
        detail = values - self.mean(values, weights, sigma)
        return 2 * np.sqrt(self.mean(detail**2, weights, sigma))
