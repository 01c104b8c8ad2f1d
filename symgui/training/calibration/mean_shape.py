"""Bending the average adult until it looks, from the front, like the average London face."""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.render.camera import Camera
from symgui.training.calibration.front_view import (
    POSE_DEVIATIONS,
    STUDIO,
    FrontView,
    posed,
    projection_slopes,
)
from symgui.training.calibration.landmarks import LandmarkPlacer, Landmarks
from symgui.training.calibration.marks import INDEX
from symgui.training.head.mesh import HeadMesh

_ROUNDS = 5


@dataclass(frozen=True, eq=False)
class MeanShape:
    controls: Array
    camera: Camera
    """The average pose in the studio, in whose picture `marks` (N, 2) are the average template."""
    marks: Array
    landmarks: Landmarks
    view: FrontView


def calibrate_mean(mesh: HeadMesh, placer: LandmarkPlacer, factors: Array, marks: Array) -> MeanShape:
    """The likeliest head under `factors` (C, 3, K) whose own landmarks fall on `marks` (N, 2)."""
    controls, camera = mesh.controls, STUDIO
    pupil = camera.project(mesh.refine(controls, mesh.piece_vertices["right_eyeball"][:1]))[0]
    marks = marks + np.array([0, pupil[1] - marks[INDEX["right_pupil"], 1]])
    coefficients = np.zeros(factors.shape[2])
    for _ in range(_ROUNDS):
        view = FrontView(mesh.refine(controls), mesh.triangles, camera)
        landmarks = placer.place(view, marks)
        points = landmarks.points.of(view.vertices)
        by_point, by_pose = projection_slopes(camera, points)
        by_shape = by_point @ mesh.refine(factors, landmarks.points)
        gaps = marks - camera.project(points) + by_shape @ coefficients + by_pose[..., 1] * camera.angles[1]
        design = landmarks.firmness @ np.concatenate([by_shape, by_pose * POSE_DEVIATIONS], axis=2)
        design, wanted = design.reshape(gaps.size, -1), (landmarks.firmness @ gaps[..., None]).ravel()
        found = design.T @ np.linalg.solve(design @ design.T + np.eye(len(design)), wanted)
        coefficients, pose = found[:-6], found[-6:] * POSE_DEVIATIONS * (0, 1, 0, 0, 1, 1)
        camera = posed(camera, pose - np.r_[camera.angles, 0, 0, 0])
        offsets = factors @ coefficients[:, None].astype(np.float32)
        controls = mesh.controls + (offsets + mesh.mirrored(offsets))[..., 0] / 2
    view = FrontView(mesh.refine(controls), mesh.triangles, camera)
    return MeanShape(controls, camera, marks, placer.place(view, marks), view)
