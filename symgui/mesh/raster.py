"""A z-buffer rasteriser for the CPU."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from symgui.arrays import Array
from symgui.mesh.surface import SurfacePoints
from symgui.runtime.kernels import kernel

_SLACK = 1e-7
"""Of a barycentric weight. It closes cracks along shared edges."""
_BATCH = 512
"""So many covered pixels are listed before they are drawn."""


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
    if perspective:
        with np.errstate(all="ignore"):
            points[2] = 1 / points[2]
    room = nearest.size + _BATCH
    hits, hit_weights = np.empty((room, 3), np.uint32), np.empty((room, 2))
    boxes = np.empty((len(triangles), 5), np.uint32)
    _draw(points, triangles, perspective, backs, nearest, depths, weights, boxes, hits, hit_weights)
    return Raster(nearest, depths, weights, triangles)


@kernel(
    "f8[:, ::1], i4[:, ::1], b1, b1, i4[:, ::1], "
    "f4[:, ::1], f4[:, :, ::1], u4[:, ::1], u4[:, ::1], f8[:, ::1]",
    error_model="numpy",
)
def _draw(
    points: Array,
    triangles: Array,
    perspective: bool,
    backs: bool,
    nearest: Array,
    depths: Array,
    weights: Array,
    boxes: Array,
    hits: Array,
    hit_weights: Array,
) -> None:
    """With triangles of a few pixels, a mispredicted branch costs more than the arithmetic.

    So the triangles that matter are first listed in `boxes`, and the pixels that they cover in `hits` and
    `hit_weights`, by writing each one and counting only some. Indices are unsigned, since numba checks a
    signed one for counting from the end.
    """
    height, width = nearest.shape
    drawn = count = np.uint64(0)
    for t in range(len(triangles)):
        a, b, c = np.uint32(triangles[t, 0]), np.uint32(triangles[t, 1]), np.uint32(triangles[t, 2])
        ax, bx, cx = points[0, a], points[0, b], points[0, c]
        ay, by, cy = points[1, a], points[1, b], points[1, c]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        left, right = max(np.ceil(min(ax, bx, cx)), 0.0), min(np.floor(max(ax, bx, cx)), width - 1.0)
        top, bottom = max(np.ceil(min(ay, by, cy)), 0.0), min(np.floor(max(ay, by, cy)), height - 1.0)
        boxes[drawn, 0], boxes[drawn, 1], boxes[drawn, 2] = t, left, right + 1
        boxes[drawn, 3], boxes[drawn, 4] = top, bottom + 1
        drawn += np.uint64((left <= right) & (top <= bottom) & (abs(area) > 1e-12) & (backs | (area < 0)))
    for box in range(drawn):
        own = boxes[box, 0]
        a, b, c = np.uint32(triangles[own, 0]), np.uint32(triangles[own, 1]), np.uint32(triangles[own, 2])
        ax, bx, cx = points[0, a], points[0, b], points[0, c]
        ay, by, cy = points[1, a], points[1, b], points[1, c]
        inverse_area = 1 / ((bx - ax) * (cy - ay) - (cx - ax) * (by - ay))
        for y in range(boxes[box, 3], boxes[box, 4]):
            for x in range(boxes[box, 1], boxes[box, 2]):
                wb = ((x - ax) * (cy - ay) - (cx - ax) * (y - ay)) * inverse_area
                wc = ((bx - ax) * (y - ay) - (x - ax) * (by - ay)) * inverse_area
                hits[count, 0], hits[count, 1], hits[count, 2] = x, y, own
                hit_weights[count, 0], hit_weights[count, 1] = wb, wc
                count += np.uint64((1 - wb - wc >= -_SLACK) & (wb >= -_SLACK) & (wc >= -_SLACK))
        if count < _BATCH and box + 1 < drawn:
            continue
        for hit in range(count):
            x, y, own, wb, wc = (
                hits[hit, 0],
                hits[hit, 1],
                hits[hit, 2],
                hit_weights[hit, 0],
                hit_weights[hit, 1],
            )
            a, b, c = np.uint32(triangles[own, 0]), np.uint32(triangles[own, 1]), np.uint32(triangles[own, 2])
            az, bz, cz, wa = points[2, a], points[2, b], points[2, c], 1 - wb - wc
            z = wa * az + wb * bz + wc * cz
            if perspective:
                z = 1 / z
                wa, wb, wc = wa * az * z, wb * bz * z, wc * cz * z
            if z < depths[y, x]:
                depths[y, x], nearest[y, x] = z, own
                weights[y, x, 0], weights[y, x, 1], weights[y, x, 2] = wa, wb, wc
        count = np.uint64(0)
