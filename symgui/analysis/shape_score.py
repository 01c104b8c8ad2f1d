"""How far a mesh is from a scanned head, whatever its pose and size. `docs/truth.md` defines the score."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.alignment import Similarity, align
from symgui.mesh.nearest import NearestSpots
from symgui.mesh.triangle_mesh import TriangleMesh
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel, Part
from symgui.render.occlusion import DepthMap

SCORED_ANCHORS = tuple(IBUG68[index] for index in (36, 39, 42, 45, 33, 48, 54))
"""The eyes' four corners, the base of the nose and the mouth's corners."""

_ROUNDS = 15
_REACH = 80.0
_EYE_HALF_AXES = (16.0, 8.0)
_CELL = 0.5
"""Millimetres, these three."""
_AREA_PER_POINT = 12.0
_EDGE = 0.999
"""A spot lies on the scan's edge if the border's vertices have all of its weight."""


@dataclass(frozen=True, eq=False, repr=False)
class Scan:
    """A true head in millimetres, facing +z with y up, and its `SCORED_ANCHORS` (7, 3)."""

    vertices: Array
    triangles: Array
    landmarks: Array

    @cached_property
    def scored_points(self) -> Array:
        """Spots that are seen from the front and near the middle of the face, but not on the eyes.

        They are spread evenly by area. The scan's own vertices crowd on lips and nose, and would flatter.
        """
        from trimesh import Trimesh
        from trimesh.sample import sample_surface

        mesh = Trimesh(self.vertices, self.triangles, process=False)
        points = sample_surface(mesh, int(mesh.area / _AREA_PER_POINT), seed=0)[0]
        front = DepthMap(
            self.vertices[:, :2] / _CELL, -self.vertices[:, 2], self.triangles, perspective=False, backs=True
        )
        seen = front.unoccluded(points[:, :2] / _CELL, -points[:, 2] - 1) > 0
        middle = 0.7 * self.landmarks[4] + 0.3 * self.landmarks[1:3].mean(axis=0)
        eyes = self.landmarks[:4, :2].reshape(2, 2, 2).mean(axis=1)
        on_eye = (lengths((points[:, None, :2] - eyes) / _EYE_HALF_AXES) < 1).any(axis=1)
        return points[seen & ~on_eye & (lengths(points - middle) < _REACH)]

    @cached_property
    def on_border(self) -> Array:
        return TriangleMesh(self.vertices, self.triangles).on_border

    @cached_property
    def surface(self) -> NearestSpots:
        return NearestSpots(self.vertices, self.triangles)


def aligned_gaps(scan: Scan, model: MorphableModel, vertices: Array) -> tuple[Similarity, Array]:
    """What lays one of `model`'s shapes on the scan, and (n, 3) from each scored point to that shape.

    The similarity is found on the seven landmarks, and then by iterated closest points.
    """
    onto_scan = align(model.anchor_points(SCORED_ANCHORS).of(vertices), scan.landmarks)
    nearby = (lengths(onto_scan.apply(vertices) - scan.landmarks[4]) < 1.4 * _REACH)[model.triangles[:, 0]]
    skin = NearestSpots(vertices, model.triangles[nearby])

    def closest() -> Array:
        return skin.to(onto_scan.inverse().apply(scan.scored_points)).of(vertices)

    for _ in range(_ROUNDS):
        onto_scan = align(closest(), scan.scored_points)
    return onto_scan, onto_scan.apply(closest()) - scan.scored_points


def scan_error(scan: Scan, model: MorphableModel, vertices: Array) -> float:
    """The mean distance from the scan's scored points to the aligned shape, in the scan's millimetres."""
    return float(lengths(aligned_gaps(scan, model, vertices)[1]).mean())


def scan_distances(scan: Scan, model: MorphableModel, vertices: Array) -> Array:
    """(V,) millimetres from each vertex to the scan's surface, in the alignment that the score uses.

    NaN outside the face, inside the mouth, and beyond the scan's edge.
    """
    face = model.face_mask & (model.parts != Part.MOUTH_INSIDE)
    laid = aligned_gaps(scan, model, vertices)[0].apply(vertices[face])
    spots = scan.surface.to(laid)
    distances = np.full(len(vertices), np.nan)
    distances[face] = np.where(
        spots.of(scan.on_border) < _EDGE, lengths(spots.of(scan.vertices) - laid), np.nan
    )
    return distances
