import numpy as np
import pytest
from scipy.spatial import procrustes

from symgui.analysis.agreement import EYES, PIXELS, MarkedTwice, common_unit, shape_agreement, spreads
from symgui.analysis.reliability import intraclass_correlation, repeatability, superimposed, technical_error
from symgui.landmarks.anchors import Anchor, anchors_from_points

# Table 2 of Shrout and Fleiss (1979): six targets, four judges.
JUDGES = np.array([[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]])


def test_the_correlations_are_those_of_shrout_and_fleiss():
    assert repeatability(JUDGES) == pytest.approx(0.17, abs=0.005)
    assert intraclass_correlation(JUDGES) == pytest.approx(0.29, abs=0.005)
    assert intraclass_correlation(np.ones((3, 2))) is None


def test_the_technical_error_is_the_deviation_of_one_measurement():
    assert technical_error(np.array([1, -2, 3, 0])) == pytest.approx(np.sqrt(14 / 8))
    first, second = np.random.default_rng(0).normal(50, 0.7, (2, 20_000))
    assert technical_error(first - second) == pytest.approx(0.7, rel=0.02)


def test_two_shapes_are_superimposed_as_scipy_does():
    shapes = np.random.default_rng(0).normal(size=(7, 2)) + np.random.default_rng(1).normal(0, 0.2, (2, 7, 2))
    first, second = superimposed(shapes)
    assert 1 - np.sum(first * second) ** 2 == pytest.approx(procrustes(*shapes)[2])


def test_repeatability_is_that_of_shape_wherever_the_heads_are():
    random, names, faces = np.random.default_rng(0), [f"p{i}" for i in range(12)], []
    mean = random.normal(0, 100, (12, 2))
    for _ in range(200):
        marked = mean + random.normal(0, 2, (12, 2)) + random.normal(0, 1, (2, 12, 2))
        moved = (marked @ (1, 1j)) * complex(*random.normal(1, 0.5, 2)) + random.normal(0, 500)
        sets = (anchors_from_points(names, np.column_stack([each.real, each.imag])) for each in moved)
        faces.append(MarkedTwice(*sets, {}))
    del faces[0].first["p0"]
    for face in faces[5:]:
        del face.second["p1"]
    shape = shape_agreement(faces)
    assert (shape.faces, len(shape.icc_by_point)) == (199, 11)
    assert [shape.repeatability, shape.icc] == pytest.approx([4 / (4 + 1)] * 2, abs=0.02)


def test_distances_come_in_each_unit_that_a_face_has():
    eyes = {"left_pupil": Anchor(200, 0), "right_pupil": Anchor(0, 0)}
    first = {**eyes, "chin": Anchor(0, 0), "ear": Anchor(0, 0, hidden=True)}
    second = {**eyes, "chin": Anchor(3, 4), "ear": Anchor(90, 0)}
    faces = [MarkedTwice(first, second, {"mm": 0.3}), MarkedTwice(first, {"chin": Anchor(0, 10)}, {})]
    assert spreads(faces, PIXELS).overall[:5] == pytest.approx(
        (4, 3.75, np.std([0, 0, 5, 10], ddof=1), 2.5, 10)
    )
    assert spreads(faces, PIXELS).by_point["chin"][-3:] == pytest.approx((np.sqrt(125 / 8), 1.5, 7))
    assert spreads(faces, "mm").by_point["chin"][:2] == pytest.approx((1, 1.5))
    assert spreads(faces, EYES).by_point["chin"].mean == pytest.approx(3.75)
    assert common_unit(faces) == EYES
