"""A fixed mesh, and the questions that registration asks of it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.spatial.transform import Rotation

from symgui.arrays import Array
from symgui.mesh.nearest import NearestSpots
from symgui.mesh.raster import Raster, rasterise
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.topology import half_edges, twin_edges
from symgui.mesh.vectors import cross, lengths, unit

_VIEWS = ((0, 0), (45, 0), (-45, 0), (90, 0), (-90, 0), (0, 35), (0, -35))
"""Yaw and pitch of the directions from which photos see a head."""
_HALF_WIDTH = 150
"""Millimetres around the built-in head's middle that a view covers."""


def islands(starts: Array, ends: Array, count: int) -> Array:
    """(count,) the same label for all things that a chain of links joins."""
    links = sparse.coo_array((np.ones(len(starts), bool), (starts, ends)), shape=(count, count))
    return connected_components(links, directed=False)[1]


def bounds_by_label(points: Array, labels: Array) -> tuple[Array, Array]:
    """The least and the greatest coordinates of the `points` (n, d) that share each of `labels` (n,)."""
    low = np.full((labels.max() + 1, points.shape[1]), np.inf)
    high = -low
    np.minimum.at(low, labels, points)
    np.maximum.at(high, labels, points)
    return low, high


@dataclass(frozen=True, eq=False)
class TriangleMesh:
    vertices: Array
    triangles: Array

    @cached_property
    def facings(self) -> Array:
        """(T, 3) each triangle's normal times its area."""
        a, b, c = self.vertices[self.triangles.T]
        return cross(b - a, c - a) / 2

    @cached_property
    def areas(self) -> Array:
        return lengths(self.facings)

    @cached_property
    def normals(self) -> Array:
        summed = np.zeros_like(self.vertices)
        np.add.at(summed, self.triangles, self.facings[:, None])
        return unit(summed)

    @cached_property
    def pieces(self) -> Array:
        """(V,) which connected piece each vertex belongs to."""
        return islands(*half_edges(self.triangles), len(self.vertices))

    @cached_property
    def on_border(self) -> Array:
        border = np.zeros(len(self.vertices), bool)
        border[self.triangles.ravel()[twin_edges(self.triangles) < 0]] = True
        return border

    def view(self, rotation: Array, middle: Array, half_width: float, side: int) -> Raster:
        """An orthographic view of `middle` along -z after `rotation`, `side` pixels wide."""
        rotated = (self.vertices - middle) @ rotation.T
        pixels = (rotated[:, :2] * (1, -1) / half_width + 1) * side / 2
        return rasterise(pixels, -rotated[:, 2], self.triangles, (side, side), perspective=False)

    def outside(self, middle: Array) -> tuple[SurfacePoints, Array]:
        """Points a millimetre or so apart on what a photo can show, and (T,) the triangles seen."""
        rotations = Rotation.from_euler("yx", _VIEWS, degrees=True).as_matrix()
        seen = np.zeros(len(self.triangles), bool)
        samples = []
        for rotation in rotations:
            raster = self.view(rotation, middle, _HALF_WIDTH, 4 * _HALF_WIDTH)
            triangles = raster.triangle.ravel()[raster.covered]
            front = self.facings[triangles] @ rotation[2] > 0.1 * self.areas[triangles]
            seen[triangles[front]] = True
            samples.append(raster.surface[np.flatnonzero(front)[:: 3 if rotation[2, 2] > 0.9 else 11]])
        return SurfacePoints.joined(samples), seen

    def nearest(self, points: Array, among: Array, normals: Array | None = None) -> SurfacePoints:
        """The closest spot to each of `points` on the triangles `among` (T,) bool. See `NearestSpots`."""
        return NearestSpots(self.vertices, self.triangles[among]).to(points, normals)
