"""Bending the scans' mean until it looks, from the front, like the average London face."""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.model.pca import combine
from symgui.training.calibration.front_view import (
    POSE_DEVIATIONS,
    STUDIO,
    FrontView,
    posed,
    projection_slopes,
)
from symgui.training.calibration.landmarks import LandmarkPlacer, Landmarks
from symgui.training.head.mesh import HeadMesh
from symgui.training.head.seating import with_lips_together
from symgui.training.head.variation import made_whole

_ROUNDS = 5
_DOUBT = np.array([[0.35], [0.35], [0.0]], np.float32)
"""How far the mean may move along x, y and z, against one person. Frontal photos cannot correct its depth."""
_SYMMETRIC_POSE = np.array([0, 1, 0, 0, 1, 1])


@dataclass(frozen=True, eq=False)
class MeanShape:
    controls: Array
    view: FrontView
    """In the average pose."""
    marks: Array
    """(N, 2) the average template, in that view's picture."""
    landmarks: Landmarks


def calibrate_mean(
    mesh: HeadMesh, placer: LandmarkPlacer, start: Array, factors: Array, marks: Array
) -> MeanShape:
    """The likeliest head, from `start` (C, 3) under `factors` (C, 3, K), to have `marks` (N, 2)."""
    camera, factors = STUDIO, made_whole(mesh, factors * _DOUBT)
    closed = with_lips_together(mesh, start[..., None], overlap=0.2)[..., 0]
    view, coefficients = FrontView(mesh.refine(closed), mesh.triangles, camera), np.zeros(factors.shape[2])
    for _ in range(_ROUNDS):
        landmarks = placer.place(view, marks)
        points = landmarks.points.of(view.vertices)
        by_point, by_pose = projection_slopes(camera, points)
        by_all = np.concatenate(
            [by_point @ mesh.refine(factors, landmarks.points), by_pose * POSE_DEVIATIONS], axis=2
        )
        design = (landmarks.firmness @ by_all).reshape(marks.size, -1)
        gaps = (landmarks.firmness @ (marks - camera.project(points))[..., None]).ravel()
        # The prior is centred on the unchanged head and a level camera, not on the latest round's.
        present = np.r_[coefficients, camera.angles / POSE_DEVIATIONS[:3], 0, 0, 0]
        total = design @ design.T + np.eye(marks.size)
        found = design.T @ np.linalg.solve(total, gaps + design @ present)
        coefficients = found[:-6]
        camera = posed(camera, (found - present)[-6:] * POSE_DEVIATIONS * _SYMMETRIC_POSE)
        offsets = combine(factors, coefficients[:, None])
        controls = closed + (offsets + mesh.mirrored(offsets))[..., 0] / 2
        view = FrontView(mesh.refine(controls), mesh.triangles, camera)
    return MeanShape(controls, view, marks, placer.place(view, marks))
