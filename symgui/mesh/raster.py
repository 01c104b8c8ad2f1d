"""A z-buffer rasteriser for the CPU."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from symgui.arrays import Array
from symgui.mesh.surface import SurfacePoints
from symgui.runtime.kernels import kernel

_SLACK = 1e-7
"""Of a barycentric weight. It closes cracks along shared edges."""


@dataclass(frozen=True, eq=False)
class Raster:
    """The nearest triangle at each pixel's centre."""

    triangle: Array
    """(H, W) int32, or -1 where there is none."""
    depth: Array
    """(H, W) float32, or infinity."""
    _weights: Array
    """(H, W, 3) barycentric."""
    _triangles: Array

    @cached_property
    def mask(self) -> Array:
        return self.triangle >= 0

    @cached_property
    def covered(self) -> Array:
        """Flat indices of the pixels under `mask`."""
        return np.flatnonzero(self.mask)

    @cached_property
    def surface(self) -> SurfacePoints:
        """The surface point at each covered pixel, in row order."""
        corners = self._triangles.take(self.triangle.ravel()[self.covered], axis=0)
        return SurfacePoints(corners, self._weights.reshape(-1, 3).take(self.covered, axis=0))

    def where(self, depth: Array) -> "Raster":
        """Only what lies nearer than `depth` (H, W)."""
        return replace(self, triangle=np.where(self.depth < depth, self.triangle, np.int32(-1)))

    def spread(self, per_pixel: Array) -> Array:
        """A picture (H, W, ...) of the covered pixels' values (n, ...), zero elsewhere."""
        picture = np.zeros((self.triangle.size, *per_pixel.shape[1:]), per_pixel.dtype)
        picture[self.covered] = per_pixel
        return picture.reshape(*self.triangle.shape, *per_pixel.shape[1:])

    def interpolate(self, per_vertex: Array) -> Array:
        """A float32 picture (H, W, ...) of per-vertex values (V, ...)."""
        return self.spread(self.surface.of(per_vertex))

    def interpolate_corners(self, per_corner: Array) -> Array:
        """The same, for values (T, 3, ...) at each triangle's corners, such as UVs."""
        return self.spread(self.of_corners(per_corner))

    def of_corners(self, per_corner: Array) -> Array:
        """(n, ...) those values at the covered pixels alone."""
        corners = 3 * self.triangle.ravel()[self.covered, None] + np.arange(3, dtype=np.int32)
        flat = per_corner.reshape(-1, *per_corner.shape[2:])
        return SurfacePoints(corners, self.surface.weights).of(flat)


def rasterise(
    pixels: Array,
    depth: Array,
    triangles: Array,
    size: tuple[int, int],
    perspective: bool = True,
    backs: bool = True,
) -> Raster:
    """Draw `triangles` (T, 3), whose vertices lie at `pixels` (V, 2) and `depth` (V,).

    Smaller depths are nearer. With `perspective` they must be positive, and interpolation allows for it.
    Without `backs`, those that run clockwise in the picture are left out, which halves the work.
    """
    width, height = size
    triangles = np.ascontiguousarray(triangles, dtype=np.int32)
    nearest = np.full((height, width), -1, np.int32)
    depths = np.full((height, width), np.inf, np.float32)
    weights = np.empty((height, width, 3), np.float32)
    points = np.array([pixels[:, 0] - 0.5, pixels[:, 1] - 0.5, depth], dtype=np.float64)
    hits, hit_weights = np.empty((nearest.size, 2), np.uint32), np.empty((nearest.size, 2))
    _draw(points, triangles, perspective, backs, nearest, depths, weights, hits, hit_weights)
    return Raster(nearest, depths, weights, triangles)


@kernel(error_model="numpy")
def _draw(
    points: Array,
    triangles: Array,
    perspective: bool,
    backs: bool,
    nearest: Array,
    depths: Array,
    weights: Array,
    hits: Array,
    hit_weights: Array,
) -> None:
    """Each triangle first lists the pixels that it covers, in the scratch arrays `hits` and `hit_weights`.

    That needs no branch. With triangles of a few pixels, a mispredicted one costs more than the arithmetic.
    """
    height, width = nearest.shape
    for t in range(len(triangles)):
        a, b, c = triangles[t, 0], triangles[t, 1], triangles[t, 2]
        ax, bx, cx = points[0, a], points[0, b], points[0, c]
        ay, by, cy = points[1, a], points[1, b], points[1, c]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if area > 0 and not backs:
            continue
        left, right = max(np.ceil(min(ax, bx, cx)), 0.0), min(np.floor(max(ax, bx, cx)), width - 1.0)
        top, bottom = max(np.ceil(min(ay, by, cy)), 0.0), min(np.floor(max(ay, by, cy)), height - 1.0)
        if not (left <= right and top <= bottom and abs(area) > 1e-12):
            continue
        inverse_area = 1 / area
        az, bz, cz = points[2, a], points[2, b], points[2, c]
        if perspective:
            az, bz, cz = 1 / az, 1 / bz, 1 / cz
        count = np.uint64(0)  # numba checks a signed index for counting from the end.
        for y in range(np.uint32(top), np.uint32(bottom + 1)):
            for x in range(np.uint32(left), np.uint32(right + 1)):
                wb = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) * inverse_area
                wc = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) * inverse_area
                hits[count, 0], hits[count, 1], hit_weights[count, 0], hit_weights[count, 1] = x, y, wb, wc
                count += np.uint64((1 - wb - wc >= -_SLACK) & (wb >= -_SLACK) & (wc >= -_SLACK))
        for hit in range(count):
            x, y, wb, wc = hits[hit, 0], hits[hit, 1], hit_weights[hit, 0], hit_weights[hit, 1]
            wa = 1 - wb - wc
            z = wa * az + wb * bz + wc * cz
            if perspective:
                z = 1 / z
                wa, wb, wc = wa * az * z, wb * bz * z, wc * cz * z
            if z < depths[y, x]:
                depths[y, x], nearest[y, x] = z, t
                weights[y, x, 0], weights[y, x, 1], weights[y, x, 2] = wa, wb, wc
