"""Real hands at real faces."""

import numpy as np
import pytest

from symgui.api.fitter import fit_photo
from symgui.appearance.hands import without_hands
from symgui.appearance.view import View
from symgui.io.samples import sample_portrait


def as_taken(face):
    return View.of(face.model, face.photo, face.result)


@pytest.mark.parametrize("name", ["afw-038", "helen-020"])
def test_a_hand_at_the_chin_is_covered_and_the_eyes_are_not(data, name):
    face = fit_photo(data / f"everyday/{name}.jpg", data / f"everyday/{name}.pts")
    view = without_hands(face.model, as_taken(face))
    eyes, chin = np.split(
        face.model.anchor_points(("right_eye_inner", "left_eye_inner", "chin")).of(face.scene.pixels), [2]
    )
    nearest = view.hands[0][np.linalg.norm(view.hands[0] - chin, axis=1).argmin()]
    within = (nearest + view.hands[0].mean(axis=0))[None] / 2
    assert np.linalg.norm(nearest - chin) < 40 * face.parameters.camera.scale
    assert view.visibility.at(within) < 0.01 and view.visibility.at(eyes).min() > 0.5


def test_ears_and_a_helmet_are_no_hands(data):
    for path in (sample_portrait(), data / "london/views/032_02.jpg"):
        view = as_taken(face := fit_photo(path))
        assert without_hands(face.model, view) is view


def test_a_neighbours_hand_on_the_shoulder_hides_none_of_the_face(data):
    face = fit_photo(data / "everyday/afw-022.jpg", data / "everyday/afw-022.pts")
    view = without_hands(face.model, as_taken(face))
    assert view.hands and view.visibility.at(face.scene.pixels[face.model.face_mask]).mean() > 0.97
