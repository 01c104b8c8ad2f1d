"""One albedo from several views, against the truth."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from symgui.appearance.albedo import recover_albedo, solve_albedo
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.topology import half_edges
from symgui.photo.photo import Photo
from symgui.render.scene import Scene
from tests.appearance.faces import bare_skin, view_of
from tests.rendered import rendered_face


@pytest.fixture(scope="module")
def views(model):
    faces = [rendered_face(model, 2, (yaw, 0, 0), (0, 10), size=(500, 500)) for yaw in (0, 50, -50)]
    return [view_of(model, face.photo, face.truth) for face in faces]


def test_a_mark_that_only_a_side_view_has_comes_through(model, views):
    scenes = [Scene(model, view.parameters) for view in views]
    cheek = bare_skin(model) & (np.abs(scenes[0].facing - 0.5) < 0.05)
    inner = np.abs(model.shape.mean[:, 1] - model.anchor_points(["nose_tip"]).of(model.shape.mean)[0, 1]) < 12
    spot = (cheek * inner * scenes[1].facing).argmax()
    pixels = views[1].photo.pixels.copy()
    cv2.circle(pixels, scenes[1].pixels[spot].astype(int).tolist(), 4, (70, 45, 35), -1)
    marked = recover_albedo(model, [views[0], views[1]._replace(photo=Photo(pixels)), views[2]])
    assert marked[spot].mean() < 0.7 * recover_albedo(model, views)[spot].mean()


def test_photos_of_another_tint_leave_no_seam(model, views):
    tinted = Photo((views[1].photo.pixels * (0.7, 0.85, 1.0)).astype(np.uint8))
    change = np.log(recover_albedo(model, [views[0], views[1]._replace(photo=tinted), views[2]])[:, 0] + 0.05)
    change -= np.log(recover_albedo(model, views)[:, 0] + 0.05)
    skin = bare_skin(model)
    start, end = half_edges(model.triangles)
    assert change[skin].min() < -0.1
    assert np.abs(change[start] - change[end])[skin[start] & skin[end]].max() < 0.05


def test_each_feature_comes_from_one_view_even_of_two_that_are_as_good(model, views):
    camera = views[0].parameters.camera
    missed = replace(views[0].parameters, camera=replace(camera, position=camera.position + 2))
    albedo = solve_albedo(model, [views[0], views[0]._replace(parameters=missed)], 2)
    shares = albedo.places[..., 2].reshape(2, 2, -1).sum(axis=0)
    for feature in (IBUG68[17:27] + IBUG68[36:48], IBUG68[48:60]):
        at = shares[:, model.anchor_points(feature).nearest_vertices()]
        assert at.sum() > 0.5 * len(feature)
        assert at.max(axis=1).min() < 0.05
