import cv2
import numpy as np
import pytest

from symgui import fit_photo
from symgui.annotation.landmark_fit import anchors_on_mesh, fit_anchors, out_of_sight
from symgui.fitting.pipeline import fit
from symgui.fitting.recipes import RECIPES
from symgui.fitting.request import FitRequest
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import anchors_at, anchors_from_points
from symgui.landmarks.schemes import IBUG68
from symgui.photo.boundary import OFFSETS, find_boundary
from symgui.photo.photo import Photo
from symgui.photo.pyramid import Level
from symgui.render.camera import Camera
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from tests.profile_score import PROFILE_SIDES, mesh_profile, profile_error, read_profile
from tests.rendered import locate_anchors, pose_error, rendered_face


def mean_face(model, *angles):
    return Parameters.mean(model, Camera.framing(model.shape.mean, (500, 500), angles))


def unseen(model, parameters):
    scene = Scene(model, parameters)
    return set(np.array(IBUG68)[out_of_sight(scene, anchors_on_mesh(scene, IBUG68))])


@pytest.mark.parametrize("angles", [(90, 0, 0), (-90, 10, 30), (70, -10, 170), (-45, 0, 0)])
def test_the_anchors_in_sight_give_the_pose(model, angles):
    truth = mean_face(model, *angles)
    places = dict(zip(IBUG68, locate_anchors(model, truth, IBUG68), strict=True))
    found = fit_anchors(model, anchors_at(places, "placed", unseen(model, truth)), (500, 500))
    assert pose_error(found.camera, truth.camera) < 3


def test_only_the_far_side_is_out_of_sight(model):
    assert not unseen(model, mean_face(model, 0, 20, 0))
    hidden = unseen(model, mean_face(model, 85, 0, 0))
    assert {"left_eye_outer", "left_mouth_corner", "left_jaw_3", "left_brow_1"} <= hidden
    assert all(name.startswith("left_") for name in hidden)


@pytest.mark.parametrize("yaw", [35, 60, 90])
def test_the_near_jaw_is_a_smooth_line(model, yaw):
    steps = np.diff(locate_anchors(model, mean_face(model, yaw, 0, 0), IBUG68[:9]) @ (1, 1j))
    bends = np.degrees(np.angle(steps[:-1] / steps[1:]))
    assert bends.min() > -12 and bends.max() < 35


@pytest.mark.parametrize("contrast", [0.4, -0.2])
def test_a_boundary_is_found_beside_a_stronger_edge(contrast):
    pixels = np.full((200, 100, 3), 0.45, np.float32)
    pixels[:, 54:] += contrast
    pixels[:100, 64:] = (0.9, 0.1, 0.1)
    pixels += np.random.default_rng(0).normal(0, 0.01, pixels.shape).astype(np.float32)
    lines = np.stack(np.meshgrid(25 + OFFSETS, np.arange(5, 95, 2.0)), axis=2)
    offsets, _ = find_boundary(Level(pixels, np.zeros(2), np.full(2, 2.0)), lines, lines[..., 0] > 25)
    assert np.quantile(np.abs(offsets - 2), 0.8) < 0.3


def test_the_outline_mends_a_profile_whose_anchors_are_rough(model):
    face, rng = rendered_face(model, 1, angles=(-88, 0, 5), light=(-30, 10)), np.random.default_rng(0)
    clutter = np.kron(rng.integers(0, 256, (10, 10, 3), np.uint8), np.ones((40, 40, 1), np.uint8))
    photo = Photo(np.where((face.photo.pixels == 110).all(axis=2, keepdims=True), clutter, face.photo.pixels))
    names = [name for name in IBUG68 if name not in unseen(model, face.truth)]
    points = locate_anchors(model, face.truth, names) + rng.normal(
        0, 2 * face.truth.camera.scale, (len(names), 2)
    )
    line = mesh_profile(model, Scene(model, face.truth).vertices)

    def error(recipe):
        result = fit(FitRequest.of(model, photo, anchors_from_points(names, points, "detected"), recipe))
        return profile_error(
            line[np.abs(line[:, 1] - 6) < 62], model, Scene(model, result.parameters).vertices
        )

    assert error(RECIPES["default"]) < min(0.35, 0.8 * error(RECIPES["default"].without_term("outline")))


@pytest.mark.parametrize(("name", "grey_and_small"), [("017_05", False), ("066_01", False), ("104_01", True)])
def test_a_real_profile_is_fitted_side_on_with_no_click(data, name, grey_and_small):
    path = data / "london" / "views" / f"{name}.jpg"
    pixels = read_photo(path).pixels
    if grey_and_small:
        pixels = cv2.resize(pixels[..., [1, 1, 1]], (270, 270), interpolation=cv2.INTER_AREA)
    face = fit_photo(Photo(pixels))
    assert face.parameters.camera.angles[0] * PROFILE_SIDES[name[-2:]] > 72
    assert profile_error(read_profile(path), face.model, face.scene.neutral) < 0.55
    assert not face.assessment.doubts
