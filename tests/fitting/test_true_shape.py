"""The fitted head is the person's, whichever way the photo is turned and whatever the face does."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from symgui.fitting.pipeline import fit
from symgui.fitting.recipes import RECIPES
from symgui.fitting.request import FitRequest
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.schemes import IBUG68, mirror_name
from symgui.model.morphable import Expressions
from symgui.photo.photo import Photo
from symgui.render.scene import Scene
from symgui.terms.samples import sample_vertices
from tests.shape_score import lid_gaps, shape_distance


def fitted(model, photo, recipe=RECIPES["default"]):
    request = FitRequest.of(model, photo, detect_largest_face(photo).anchors(), recipe)
    return Scene(model, fit(request).parameters)


@pytest.fixture(scope="module")
def sitter(data):
    return read_photo(data / "london/neutral/004_03.jpg")


@pytest.mark.parametrize("region", [None, 0, 3])
def test_each_sample_is_followed_by_its_partner(model, region):
    left, right = sample_vertices(model, region).reshape(-1, 2).T
    assert np.array_equal(model.mirror[left], right)


def test_a_mirror_image_gives_the_mirrored_head(model, sitter):
    image = fitted(model, Photo(np.ascontiguousarray(sitter.pixels[:, ::-1]))).vertices
    assert shape_distance(model, fitted(model, sitter).vertices, image[model.mirror] * (-1, 1, 1)) < 0.2


@pytest.mark.parametrize("name", ["neutral/004_03", "views/004_02"])
def test_a_mirror_image_gets_the_mirrored_anchors(data, name):
    photo = read_photo(data / f"london/{name}.jpg")
    image = Photo(np.ascontiguousarray(photo.pixels[:, ::-1]))
    own = anchor_points(detect_largest_face(photo).anchors(), IBUG68)
    mirrored = anchor_points(detect_largest_face(image).anchors(), map(mirror_name, IBUG68))
    gaps = np.linalg.norm(own - (mirrored * (-1, 1) + (photo.size[0], 0)), axis=1)
    assert np.median(gaps) < 0.002 * np.linalg.norm(own[27] - own[8])


def test_lids_in_deep_shadow_stay_shut(model, data):
    shut = fitted(model, read_photo(data / "scan/yaw-30_A-065E+20.png"))
    assert lid_gaps(model, shut.vertices).max() < 1.5


def test_shut_eyes_are_a_blink_and_open_eyes_stay_open(model, data, sitter):
    shut = fitted(model, read_photo(data / "scan/yaw+00_A+000E+15.png"))
    assert lid_gaps(model, shut.vertices).max() < 1.5
    assert lid_gaps(model, shut.neutral).min() > 6
    assert lid_gaps(model, fitted(model, sitter).vertices).min() > 6


def test_a_moustache_is_not_an_open_mouth(model, sitter):
    points = anchor_points(detect_largest_face(sitter).anchors(), IBUG68)
    corners = points[[48, 31, 33, 35, 54, 62]] + [(-12, 8), (-10, 18), (0, 12), (10, 18), (12, 8), (0, -8)]
    painted = cv2.fillPoly(sitter.pixels.copy(), [np.int32(corners)], (35, 25, 22))
    vertices = fitted(model, Photo(cv2.GaussianBlur(painted, (0, 0), 1.5))).vertices
    upper, lower = model.anchor_points(["upper_lip_bottom", "lower_lip_top"]).of(vertices)[:, 1]
    assert upper - lower < 1


def test_a_model_that_cannot_blink_is_not_bent_to_shut_the_eyes(model, data):
    stiff = replace(model, expressions=Expressions((), model.expressions.basis[..., :0].copy(), np.zeros(0)))
    shut = fitted(stiff, read_photo(data / "scan/yaw+00_A+000E+15.png"))
    assert lid_gaps(stiff, shut.neutral).min() > 6
