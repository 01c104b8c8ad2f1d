"""Self-occlusion: z-buffer visibility from the camera, and shadow maps from the light."""

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.mesh.raster import rasterise
from symgui.mesh.vectors import cross, picked, times, unit
from symgui.model.morphable import MorphableModel
from symgui.model.rough_mesh import rough_mesh
from symgui.render.camera import Camera
from symgui.runtime.kernels import kernel

_VIEW_CELL = 1.0
_SHADOW_CELL = 1.5
"""Millimetres to a cell of each depth map."""
_MARGIN = 4
_LARGEST_MAP = 1024


class DepthMap:
    """The head's nearest surface over a grid that just covers it. `places` are in cells, from any origin."""

    def __init__(
        self, places: Array, depth: Array, triangles: Array, perspective: bool, backs: bool = False
    ) -> None:
        x, y = places[:, 0], places[:, 1]
        self._corner = np.floor([x.min(), y.min()]) - _MARGIN
        extent = np.array([x.max(), y.max()]) - self._corner + _MARGIN
        # A head that nearly touches the lens would otherwise ask for a huge map.
        self._shrink = min(1.0, _LARGEST_MAP / extent.max())
        width, height = np.ceil(extent * self._shrink).astype(int)
        self.raster = rasterise(self._on_grid(places), depth, triangles, (width, height), perspective, backs)

    def _on_grid(self, places: Array) -> Array:
        return (places - self._corner) * self._shrink

    def cells(self, places: Array) -> Array:
        """The flat index of the cell under each place (..., 2), or of the nearest one on the border."""
        height, width = self.raster.depth.shape
        x, y = np.moveaxis(self._on_grid(places).astype(np.intp), -1, 0)
        return np.clip(y, 0, height - 1) * width + np.clip(x, 0, width - 1)

    def depth_at(self, places: Array) -> Array:
        return self.raster.depth.take(self.cells(places))

    def unoccluded(self, places: Array, depth: Array, softness: float = 0.0) -> Array:
        """Percentage-closer filtering: from 0 to 1, the depth test blended over the four nearest cells.

        The test fades out over `softness` behind the surface.
        """
        shares, grid = np.empty(len(depth), np.float32), self._on_grid(places)
        _filter(
            self.raster.depth, np.array([grid[:, 0] - 0.5, grid[:, 1] - 0.5, depth], float), softness, shares
        )
        return shares


@kernel("f4[:, ::1], f8[:, ::1], f8, f4[::1]")
def _filter(surface: Array, points: Array, softness: float, shares: Array) -> None:
    height, width = surface.shape
    for i in range(len(shares)):
        # With the bound first, a point that is not a number goes to the border.
        x, y = min(width - 1.001, max(0.0, points[0, i])), min(height - 1.001, max(0.0, points[1, i]))
        total = 0.0
        for row in (int(y), int(y) + 1):
            for column in (int(x), int(x) + 1):
                passed = min(1.0, max(0.0, 1 + (surface[row, column] - points[2, i]) / (softness + 1e-9)))
                total += passed * (1 - abs(x - column)) * (1 - abs(y - row))
        shares[i] = total


class DepthBuffer:
    """Which points the camera sees. The grid moves with the head, so its place in a photo changes nothing."""

    def __init__(self, pixels: Array, depth: Array, triangles: Array, parts: Array, camera: Camera) -> None:
        self._origin, self._cell = camera.position, _VIEW_CELL * camera.scale
        self._map = DepthMap(self._places(pixels), depth, triangles, perspective=True)
        self._triangles, self._parts = triangles, parts

    def _places(self, pixels: Array) -> Array:
        return (pixels - self._origin) / self._cell

    def depth_at(self, pixels: Array) -> Array:
        return self._map.depth_at(self._places(pixels))

    def relief(self, pixels: Array, depth: Array, sigma: float) -> Array:
        """The root mean square by which the depth around each pixel, within `sigma`, differs from its own.

        All in millimetres. It grows with the slope, and leaps beside the silhouette and any other step in
        depth. The two moments are those of variance shadow maps (Donnelly and Lauritzen 2006).
        """
        nearest = depth.min()
        surface = np.minimum(self._map.raster.depth, depth.max()) - nearest
        moments = cv2.GaussianBlur(np.dstack([surface, surface**2]), (0, 0), sigma / _VIEW_CELL)
        mean, square = moments.reshape(-1, 2)[self._map.cells(self._places(pixels))].T
        return np.sqrt(np.maximum(square - mean**2, 0) + (mean + nearest - depth) ** 2)

    def sees(self, pixels: Array, depth: Array, parts: Array, slack: float = 1.0) -> Array:
        """Whether points lie no more than `slack` millimetres behind the nearest surface."""
        places = self._places(pixels)
        nearest = self._map.raster.triangle.take(self._map.cells(places))
        # A lid lies too close on its eyeball for depth alone to tell them apart.
        same_part = (nearest < 0) | (self._parts[self._triangles[nearest, 0]] == parts)
        return same_part & (self._map.unoccluded(places, depth - slack) > 0)


def across_light(direction: Array) -> Array:
    """(2, 3) unit vectors: right and down, in a picture taken from that direction."""
    across = unit(cross(np.eye(3)[0 if abs(direction[1]) > 0.9 else 1], direction))
    return np.array([across, cross(across, direction)])


class ShadowMap:
    """What blocks a distant light. The mesh's `vertices` and all other vectors may be in any one frame."""

    def __init__(self, model: MorphableModel, vertices: Array, direction: Array) -> None:
        self._frame = np.vstack([across_light(direction) / _SHADOW_CELL, -direction]).T
        kept, triangles = rough_mesh(model)
        from_light = times(picked(vertices, kept), self._frame)
        self._blockers = DepthMap(from_light[:, :2], from_light[:, 2], triangles, perspective=False)

    def lit(self, points: Array, normals: Array, softness: float = 0.0) -> Array:
        """(n,) from 0 in a cast shadow to 1, at `points` on the mesh. A shadow deepens over `softness`."""
        # Lifting the points off the skin prevents shadow acne where the light grazes it.
        lifted = times(points + normals * (0.8 * _SHADOW_CELL), self._frame)
        return self._blockers.unoccluded(lifted[:, :2], lifted[:, 2] - _SHADOW_CELL + softness / 4, softness)
