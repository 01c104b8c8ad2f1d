import numpy as np
import pytest

from symgui.errors import InputError
from symgui.landmarks.anchors import Anchor
from symgui.landmarks.scheme import Place, Scheme
from symgui.landmarks.schemes import FIVE_POINT, IBUG68
from symgui.project import strokes
from symgui.project.anchor_edits import carry_over, names_for, nearest, next_missing, place
from symgui.project.document import Document
from symgui.project.own_schemes import with_own_scheme


def test_points_keep_their_scheme_order_however_they_are_placed():
    anchors = {}
    for name in reversed(FIVE_POINT):
        anchors = place(anchors, name, np.zeros(2), FIVE_POINT)
    assert tuple(anchors) == FIVE_POINT


def test_a_face_is_marked_in_the_scheme_that_its_points_belong_to():
    assert names_for({}, IBUG68) == IBUG68
    assert names_for(dict.fromkeys(FIVE_POINT), IBUG68) == FIVE_POINT
    assert names_for(dict.fromkeys([*IBUG68[:60], "mole"]), IBUG68) == (*IBUG68, "mole")
    assert names_for(dict.fromkeys(["p1", "p2"]), IBUG68) == ("p1", "p2")


def test_the_next_missing_point_goes_round_to_those_that_were_skipped():
    assert next_missing(dict.fromkeys("bc"), "abcd", "a") == "d"
    assert next_missing(dict.fromkeys("bcd"), "abcd", "d") == "a"
    assert next_missing(dict.fromkeys("abcd"), "abcd", "d") is None
    assert next_missing({}, IBUG68, None) == "right_eye_outer"


def test_of_two_points_on_one_spot_the_selected_one_is_taken():
    anchors = {"upper": Anchor(10, 10), "lower": Anchor(10, 10.2)}
    assert nearest(anchors, np.array([10, 9]), 5) == "upper"
    assert nearest(anchors, np.array([10, 9]), 5, ["lower"]) == "lower"
    assert nearest(anchors, np.array([10, 19]), 5) is None


def test_copied_anchors_are_scaled_and_are_only_a_proposal():
    copied = carry_over({"chin": Anchor(60, 80, hidden=True)}, (100, 100), (400, 200))
    assert copied == {"chin": Anchor(220, 160, "followed", True)}


def test_a_stroke_is_covered_once_and_can_be_rubbed_out():
    start, end = np.array([0.0, 0.0]), np.array([200.0, 0.0])
    discs = strokes.paint((), start, end, 10)
    edge = np.column_stack([np.arange(200), np.full(200, 9.4)])
    assert np.linalg.norm(edge[:, None] - np.array(discs)[:, :2], axis=2).min(axis=1).max() < 10
    assert strokes.paint(discs, end, start, 10) == discs
    rest = strokes.erase(discs, np.array([100.0, -50.0]), np.array([100.0, 50.0]), 5)
    assert 15 <= min(abs(x - 100) for x, _, _ in rest) < 25


@pytest.mark.parametrize(
    ("title", "points", "cause"),
    [
        ("ibug-68", [("mole", 1)], "name of its own"),
        ("mine", [], "at least one"),
        ("mine", [("", 1)], "needs a name"),
        ("mine", [("chin", 1)], "built-in"),
        ("mine", [("mole", None)], "no place"),
        ("mine", [("mole", 1), ("mole", 2)], "Two points"),
    ],
)
def test_an_unusable_own_scheme_is_refused_with_the_cause(title, points, cause, model):
    places = {name: Place({"chin": 1}) for name, placed in points if placed}
    with pytest.raises(InputError, match=cause):
        with_own_scheme(Document(), Scheme(title, tuple(name for name, _ in points), places=places), model)
