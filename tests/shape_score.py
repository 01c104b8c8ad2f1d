"""How far a mesh is from a scanned head, whatever its pose and size."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import trimesh

from symgui.arrays import Array
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.alignment import align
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
_AREA_PER_POINT = 12.0


@dataclass(frozen=True, eq=False)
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
        mesh = trimesh.Trimesh(self.vertices, self.triangles, process=False)
        points = trimesh.sample.sample_surface(mesh, int(mesh.area / _AREA_PER_POINT), seed=0)[0]
        front = DepthMap(
            self.vertices[:, :2] / _CELL, -self.vertices[:, 2], self.triangles, perspective=False, backs=True
        )
        seen = front.unoccluded(points[:, :2] / _CELL, -points[:, 2] - 1) > 0
        middle = 0.7 * self.landmarks[4] + 0.3 * self.landmarks[1:3].mean(axis=0)
        eyes = self.landmarks[:4, :2].reshape(2, 2, 2).mean(axis=1)
        on_eye = (lengths((points[:, None, :2] - eyes) / _EYE_HALF_AXES) < 1).any(axis=1)
        return points[seen & ~on_eye & (lengths(points - middle) < _REACH)]


def read_scan(folder: Path) -> Scan:
    mesh = trimesh.load(folder / "head.ply", process=False)
    landmarks = json.loads((folder / "truth.json").read_text(encoding="utf-8"))["landmarks_3d"]
    return Scan(np.array(mesh.vertices), np.array(mesh.faces), np.array(landmarks))


def scan_gaps(scan: Scan, model: MorphableModel, vertices: Array) -> Array:
    """(n, 3) from each of the scan's scored points to the nearest spot of one of `model`'s shapes.

    The shape is first aligned by a similarity: on the seven landmarks, then by iterated closest points.
    """
    skin = TriangleMesh(vertices, model.triangles)
    onto_scan = align(model.anchor_points(SCORED_ANCHORS).of(vertices), scan.landmarks)
    nearby = (lengths(onto_scan.apply(vertices) - scan.landmarks[4]) < 1.4 * _REACH)[model.triangles[:, 0]]
    for _ in range(_ROUNDS + 1):
        closest = skin.nearest(onto_scan.inverse().apply(scan.scored_points), nearby).of(vertices)
        gaps = onto_scan.apply(closest) - scan.scored_points
        onto_scan = align(closest, scan.scored_points)
    return gaps


def scan_error(scan: Scan, model: MorphableModel, vertices: Array) -> float:
    """The mean length of `scan_gaps`, in the scan's millimetres."""
    return float(lengths(scan_gaps(scan, model, vertices)).mean())


def shape_distance(model: MorphableModel, first: Array, second: Array) -> float:
    """The mean distance between two shapes' vertices over the face's skin, after a similarity alignment."""
    face = model.face_mask & (model.parts == Part.SKIN)
    return float(lengths(align(first[face], second[face]).apply(first[face]) - second[face]).mean())


def lid_gaps(model: MorphableModel, vertices: Array) -> Array:
    """(2,) millimetres between the lids of the right and the left eye."""
    heights = model.anchor_points(IBUG68).of(vertices)[:, 1]
    return (heights[[[37, 38], [43, 44]]] - heights[[[41, 40], [47, 46]]]).mean(axis=1)
