from dataclasses import replace

import numpy as np
import pytest

import symgui
from symgui.analysis.head import FittedView, Head
from symgui.fitting.pipeline import fit, fit_views
from symgui.fitting.request import FitRequest
from symgui.mesh.vectors import degrees_between
from tests.rendered import rendered_face


@pytest.fixture(scope="module")
def faces(model):
    return [rendered_face(model, 5, angles=(yaw, 0, 0), light=(-45, 20)) for yaw in (0, 35, -35)]


@pytest.fixture(scope="module")
def requests(model, faces):
    return [FitRequest.of(model, face.photo, face.anchors) for face in faces]


def head_of(*requests):
    results = fit_views(requests)
    return Head(
        requests[0].model,
        [FittedView(each.photo, result) for each, result in zip(requests, results, strict=True)],
    )


def radii(head):
    return head.uncertainty(head.results[0])


@pytest.fixture(scope="module")
def alone(requests):
    return head_of(requests[0])


def test_the_radius_holds_the_true_light(alone, faces):
    error = degrees_between(alone.results[0].parameters.light.direction, faces[0].truth.light.direction)
    assert error < radii(alone).light_degrees < 15


def test_more_views_leave_less_uncertain(alone, requests):
    joint = head_of(*requests)
    assert radii(joint).shape_mm < 0.8 * radii(alone).shape_mm
    assert radii(joint).pose_degrees < radii(alone).pose_degrees


def test_what_is_brushed_out_is_less_known(model, alone, requests, faces):
    mouth, scale = faces[0].anchors["upper_lip_top"], faces[0].truth.camera.scale
    brushed = head_of(
        requests[0].with_inputs(
            excluded=((mouth.x, mouth.y, 45 * scale),),
            anchors={name: at for name, at in faces[0].anchors.items() if "lip" not in name},
        )
    )
    lips = model.anchor_points(("upper_lip_top", "lower_lip_bottom"))
    known = alone.posterior.shape_known
    assert radii(brushed).shape_mm > radii(alone).shape_mm
    assert lips.of(brushed.posterior.shape_known).mean() < lips.of(known).mean() - 0.05
    assert known[model.face_mask].mean() > known[np.argsort(model.shape.mean[:, 2])[:300]].mean() + 0.1


def test_what_was_not_fitted_has_no_radius(model, requests):
    early = radii(head_of(replace(requests[0], last_stage=2)))
    assert early.light_degrees > 0 and early.pose_degrees is early.shape_mm is None
    locked = requests[0].with_inputs(locked={("light_direction", 0): 10.0})
    assert symgui.FittedFace(model, locked.photo, fit(locked)).uncertainty.light_degrees is None
