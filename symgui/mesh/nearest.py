"""The closest spot on some triangles to each of many points."""

import numpy as np
from scipy.spatial import KDTree

from symgui.arrays import Array
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.vectors import cross, dot, lengths, unit
from symgui.runtime.kernels import kernel

_CANDIDATES = 12
"""How many triangles, those with the nearest middles, are tried for each point."""
_BATCH = 20_000
_SMALLEST_AREA = 1e-8


class NearestSpots:
    """Built once for `triangles` (T, 3) of `vertices` (V, 3), and then asked often."""

    def __init__(self, vertices: Array, triangles: Array) -> None:
        corners = vertices[triangles].astype(float)
        facings = cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
        kept = lengths(facings) > _SMALLEST_AREA
        self._triangles, self._corners, self._normals = triangles[kept], corners[kept], unit(facings[kept])
        self._tree = KDTree(self._corners.mean(axis=1))

    def to(self, points: Array, normals: Array | None = None) -> SurfacePoints:
        """With `normals`, a spot that faces the same way beats a slightly closer one, to keep lips apart."""
        count = min(_CANDIDATES * (1 if normals is None else 6), len(self._triangles))
        best, weights = np.zeros(len(points), int), np.zeros((len(points), 3), np.float32)
        for start in range(0, len(points), _BATCH):
            batch = slice(start, start + _BATCH)
            near = self._tree.query(points[batch], count)[1].reshape(-1, count)
            costs, spots = _closest(self._corners, near, np.ascontiguousarray(points[batch], float))
            if normals is not None:
                costs += 1.5 * (1 - dot(self._normals[near], normals[batch, None]))
            picked = np.arange(len(near)), costs.argmin(axis=1)
            best[batch], weights[batch] = near[picked], spots[picked]
        return SurfacePoints(self._triangles[best], weights)


@kernel()
def _closest(corners: Array, near: Array, points: Array) -> tuple[Array, Array]:
    """Distances (n, k) from each point to its `near` triangles, and those spots' weights (n, k, 3)."""
    distances, weights = np.empty(near.shape), np.empty((*near.shape, 3))
    for i in range(near.shape[0]):
        for k in range(near.shape[1]):
            uu = uv = vv = up = vp = pp = 0.0
            for axis in range(3):
                origin = corners[near[i, k], 0, axis]
                u, v = corners[near[i, k], 1, axis] - origin, corners[near[i, k], 2, axis] - origin
                p = points[i, axis] - origin
                uu, uv, vv = uu + u * u, uv + u * v, vv + v * v
                up, vp, pp = up + u * p, vp + v * p, pp + p * p
            # The spot is the foot of the perpendicular if that is inside, or else the best on the sides.
            determinant = max(uu * vv - uv * uv, 1e-30)
            across = min(max((vp - up + uu - uv) / (uu + vv - 2 * uv), 0.0), 1.0)
            least = np.inf
            for s, t in (
                ((vv * up - uv * vp) / determinant, (uu * vp - uv * up) / determinant),
                (min(max(up / uu, 0.0), 1.0), 0.0),
                (0.0, min(max(vp / vv, 0.0), 1.0)),
                (1 - across, across),
            ):
                square = pp + s * (s * uu + 2 * t * uv - 2 * up) + t * (t * vv - 2 * vp)
                if s >= 0 and t >= 0 and s + t <= 1 + 1e-12 and square < least:
                    least = square
                    weights[i, k, 0], weights[i, k, 1], weights[i, k, 2] = max(1 - s - t, 0.0), s, t
            distances[i, k] = np.sqrt(max(least, 0.0))
    return distances, weights
