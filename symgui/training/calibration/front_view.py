"""The head as the studio's camera sees it."""

from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from symgui.arrays import Array
from symgui.mesh.raster import rasterise
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.vectors import cross
from symgui.render.camera import Camera

STUDIO = Camera(np.zeros(3), np.zeros(2), 1.0, 1 / 1.5, np.zeros(2), (1, 1))
"""A millimetre to a pixel, with the mesh's origin at (0, 0). The set does not record its distance: we
take 1.5 m, as is usual for such portraits."""

POSE_DEVIATIONS = np.array([3, 4, 30, 30, 30, 0.3])
"""Of yaw, pitch, roll, x, y and scale between photos. Only the first two are meant to constrain."""

_CELLS_PER_MILLIMETRE = 5
_HALF_SIZE = np.array([105, 165])


def projection_slopes(camera: Camera, points: Array) -> tuple[Array, Array]:
    """Derivatives of mesh points' pixels by the points (n, 2, 3), and by the six values of the pose."""
    rotated = camera.rotate(points)
    by_rotated, blocks = camera.vjp(rotated, np.broadcast_to(np.eye(2), (len(points), 2, 2)))
    by_angles = np.einsum("nmc,nac->nma", by_rotated, cross(camera.rotation_axes, rotated[:, None]))
    return by_rotated @ camera.rotation, np.concatenate(
        [by_angles, blocks["position"], blocks["scale"]], axis=2
    )


def posed(camera: Camera, step: Array) -> Camera:
    return replace(
        camera,
        angles=camera.angles + step[:3],
        position=camera.position + step[3:5],
        scale=camera.scale + step[5],
    )


class FrontView:
    """Finds the surface under places in the picture of a camera that is much like `STUDIO`."""

    def __init__(self, vertices: Array, triangles: Array, camera: Camera) -> None:
        self.vertices, self.camera, self.pixels = vertices, camera, camera.project(vertices)
        width, height = 2 * _HALF_SIZE * _CELLS_PER_MILLIMETRE + 1
        depth = camera.depth(camera.rotate(vertices))
        self._raster = rasterise(self._on_grid(self.pixels), depth, triangles, (width, height))

    def _on_grid(self, places: Array) -> Array:
        return (places + _HALF_SIZE) * _CELLS_PER_MILLIMETRE + 0.5

    def _cells(self, places: Array) -> Array:
        height, width = self._raster.mask.shape
        x, y = np.clip(self._on_grid(places), 0, (width - 1, height - 1)).astype(int).T
        return y * width + x

    def covers(self, places: Array) -> Array:
        return self._raster.mask.ravel()[self._cells(places)]

    def under(self, places: Array) -> SurfacePoints:
        """The nearest surface under each place (n, 2) or, beside the head, the closest vertex."""
        rows = np.searchsorted(self._raster.covered, self._cells(places))
        found = self._raster.surface[np.minimum(rows, len(self._raster.covered) - 1)]
        missed = ~self.covers(places)
        closest = SurfacePoints.at_vertices(KDTree(self.pixels).query(places[missed])[1])
        found.corners[missed], found.weights[missed] = closest.corners, closest.weights
        return found
