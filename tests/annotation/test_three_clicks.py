import numpy as np
import pytest

from symgui.annotation.anchor_moves import AnchorFitter
from symgui.annotation.three_clicks import PROFILE_CLICKS, THREE_CLICKS
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import anchor_points, anchors_from_points
from symgui.landmarks.schemes import IBUG68, mirror_name
from symgui.linking.reading import read_faces
from symgui.photo.photo import Photo
from tests.rendered import locate_anchors, pose_error, rendered_face


def nose_miss(model, photo, clicks, nose):
    """In distances from the eyes to the mouth."""
    anchors = AnchorFitter(model, photo.size, {}).from_three_clicks(clicks, IBUG68, photo)
    miss = anchor_points(anchors, ["nose_tip"])[0] - nose
    return np.linalg.norm(miss) / np.linalg.norm(clicks[2] - clicks[:2].mean(axis=0))


@pytest.mark.parametrize("angles", [(25, 0, 0), (-25, 0, 0), (25, 0, 130)])
def test_the_photo_tells_which_way_the_head_is_turned(model, angles):
    misses = []
    for seed in range(5):
        face = rendered_face(model, seed, angles=angles, light=(10, 15))
        *clicks, nose = locate_anchors(model, face.truth, (*THREE_CLICKS, "nose_tip"))
        misses.append(nose_miss(model, face.photo, np.array(clicks), nose))
    assert np.median(misses) < 0.08


def test_real_turned_heads_get_their_noses(model, data):
    folder, misses = data / "landmarks" / "dlib", []
    for path in sorted(folder.glob("*.jpg")):
        for anchors in read_faces(folder / "training_with_face_landmarks.xml", path):
            points = anchor_points(anchors, IBUG68)
            clicks = np.array(
                [points[36:42].mean(axis=0), points[42:48].mean(axis=0), points[60:].mean(axis=0)]
            )
            misses.append(nose_miss(model, read_photo(path), clicks, points[30]))
    assert np.mean(misses) < 0.08


def test_a_rough_click_on_the_mouth_is_not_kept_as_an_anchor(model):
    face = rendered_face(model, angles=(20, 0, 0), light=(10, 15))
    truth = locate_anchors(model, face.truth, THREE_CLICKS)
    scale = face.truth.camera.scale
    clicks = truth + np.array([[0, 0], [0, 0], [-8, 4]]) * scale
    anchors = AnchorFitter(model, face.photo.size, {}).from_three_clicks(clicks, IBUG68, face.photo)
    assert np.linalg.norm(anchor_points(anchors, THREE_CLICKS[2:]) - truth[2]) < 4 * scale


@pytest.mark.parametrize("shift", [0, 5000])
def test_a_place_that_shows_no_face_leaves_it_to_the_clicks(model, shift):
    photo = Photo(np.random.default_rng(0).integers(0, 256, (300, 300, 3), np.uint8))
    fitter, clicks = AnchorFitter(model, photo.size, {}), np.array([[120.0, 120], [180, 120], [150, 185]])
    clicks += shift
    assert fitter.from_three_clicks(clicks, IBUG68, photo) == fitter.from_three_clicks(clicks, IBUG68)


def seen_from(model, yaw, names):
    face = rendered_face(model, angles=(yaw, 0, 8), light=(yaw / 3, 15))
    names = [name if yaw > 0 else mirror_name(name) for name in names]
    return face, anchors_from_points(names, locate_anchors(model, face.truth, names))


def assert_side_on(fitter, face, anchors):
    assert pose_error(fitter.fit(anchors).parameters.camera, face.truth.camera) < 15
    far, near = ("left", "right") if face.truth.camera.angles[0] > 0 else ("right", "left")
    assert anchors[f"{far}_eye_outer"].hidden and not anchors[f"{near}_eye_outer"].hidden


@pytest.mark.parametrize("yaw", [88, -80])
@pytest.mark.parametrize("with_photo", [True, False])
def test_a_profile_takes_an_eye_the_nose_and_the_mouth(model, yaw, with_photo):
    face, clicked = seen_from(model, yaw, PROFILE_CLICKS)
    fitter = AnchorFitter(model, face.photo.size, {})
    anchors = fitter.from_three_clicks(anchor_points(clicked), IBUG68, face.photo if with_photo else None)
    assert anchors["nose_tip"] == clicked["nose_tip"]
    assert_side_on(fitter, face, anchors)


@pytest.mark.parametrize("yaw", [88, -80])
def test_the_points_that_a_profile_shows_place_the_rest(fixed_model, yaw):
    names = ("right_eye_outer", "right_nose_wing", "nose_tip", "right_mouth_corner", "upper_lip_top", "chin")
    face, clicked = seen_from(fixed_model, yaw, names)
    fitter = AnchorFitter(fixed_model, face.photo.size, {})
    assert_side_on(fitter, face, fitter.complete(clicked, IBUG68))
