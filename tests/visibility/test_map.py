from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit

from symgui.landmarks.detector.crops import RotatedBox
from symgui.visibility.map import VisibilityMap
from symgui.visibility.segmentation import SIZE

BOX = RotatedBox(np.array([120.0, 120.0]), 240.0)


def flat(log_odds, **strokes):
    return VisibilityMap(BOX, np.full((SIZE, SIZE), log_odds, np.float32), **strokes)


def test_the_brushes_overrule_the_odds_and_excluding_wins():
    points = np.array([(60.0, 60), (180, 60), (120, 180)])
    strokes = {"excluded": [(60, 60, 10), (120, 180, 5)], "included": [(180, 60, 10), (120, 180, 10)]}
    for log_odds in (-9, 9):
        assert flat(log_odds, **strokes).at(points) == pytest.approx([0, 1, 0])


def test_residuals_decide_only_where_the_segmentation_is_unsure():
    points = np.mgrid[20:220:3, 20:220:3].reshape(2, -1).T.astype(float)
    errors = np.random.default_rng(0).normal(0, 0.02, (len(points), 3))
    errors[np.linalg.norm(points - 120, axis=1) < 20] = 0.4
    odd, plain = np.array([[(120.0, 120)], [(60, 60)]])
    unsure, sure = (flat(log_odds).given_errors(points, errors) for log_odds in (0.5, 7))
    assert unsure.at(odd) < 0.1
    assert unsure.at(plain) > 0.85
    assert sure.at(odd) > 0.9


def test_an_outline_is_beside_the_face_unless_it_is_brushed_out():
    half = replace(flat(0), log_odds=np.tile(np.repeat(np.float32([9, -9]), SIZE // 2), (SIZE, 1)))
    points = np.array([(123.0, 60), (135, 60), (123, 180)])
    assert replace(half, excluded=[(123, 180, 4)]).beside(points).tolist() == [True, False, False]


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.floats(-3, 3), st.floats(50, 900))
def test_a_picture_of_the_map_agrees_with_its_points(angle, side):
    ramp = np.add.outer(np.linspace(-3, 3, SIZE), np.linspace(-1, 1, SIZE)).astype(np.float32)
    visibility = VisibilityMap(RotatedBox(np.array([300.0, 200.0]), side, angle), ramp)
    picture = visibility.over(np.s_[190:215, 280:320])
    centres = np.indices((40, 25)).T.reshape(-1, 2) + np.array([280.5, 190.5])
    assert picture.ravel() == pytest.approx(visibility.at(centres), abs=1e-3)
    corner = visibility.box.to_photo(np.array([[0.5 / SIZE, 1 - 0.5 / SIZE]]))
    assert visibility.at(corner) == pytest.approx(expit(2), abs=1e-3)
