import numpy as np
import pytest

from symgui.annotation.anchor_checks import find_swapped, review_anchors, swap_sides
from symgui.annotation.anchor_moves import AnchorFitter, Following
from symgui.annotation.three_clicks import THREE_CLICKS
from symgui.errors import InputError
from symgui.landmarks.anchors import anchor_points, anchors_from_points
from symgui.landmarks.scheme import Place
from symgui.landmarks.schemes import FIVE_POINT, IBUG68, OUTLINE, SHORT, WEBMORPH189
from symgui.project.anchor_edits import hide, pin, shift
from symgui.render.camera import Camera
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.training.london import ibug_from_template, read_people

SIZE = (900, 900)
INNER = [name for name in IBUG68 if name not in OUTLINE]


@pytest.fixture(scope="module")
def fitter(model):
    return AnchorFitter(model, SIZE, {})


def posed(fitter, names, angles=(0, 0, 0), origin="placed"):
    """A random person's true anchors, and the pixels per millimetre."""
    model = fitter.model
    camera = Camera.framing(model.shape.mean, SIZE, angles)
    shape = np.random.default_rng(3).normal(size=model.shape.count) * 0.7
    located = fitter.locate(Scene(model, Parameters.mean(model, camera).with_blocks({"shape": shape})), names)
    return anchors_from_points(located, np.array(list(located.values())), origin), camera.scale


@pytest.mark.parametrize("names", [FIVE_POINT, SHORT, IBUG68, WEBMORPH189], ids=len)
@pytest.mark.parametrize("angles", [(0, 0, 0), (55, 15, 0), (-30, -20, 95), (10, 0, 180)])
def test_mirrored_names_are_found_and_mended_in_any_pose(fitter, names, angles):
    anchors, _ = posed(fitter, names, angles)
    assert find_swapped(fitter.model, anchors) == ()
    mirrored = swap_sides(anchors, names)
    mended = swap_sides(mirrored, find_swapped(fitter.model, mirrored))
    assert list(mended.items()) == list(anchors.items())


def test_one_swapped_pair_is_found_and_blames_no_other_point(fitter):
    anchors, _ = posed(fitter, IBUG68, (20, 0, 10))
    corners = ("right_mouth_corner", "left_mouth_corner")
    review = review_anchors(fitter, swap_sides(anchors, corners), IBUG68)
    assert (review.swapped, review.suspects) == (corners, ())


def test_a_misplaced_point_stands_out_unless_it_is_hidden(fitter):
    anchors, scale = posed(fitter, IBUG68, (25, 0, 0))
    moved = shift(anchors, {"left_eye_inner": np.array([0, 9 * scale])})
    review = review_anchors(fitter, moved, IBUG68)
    assert review.suspects == ("left_eye_inner",)
    assert review.distances["left_eye_inner"] / scale == pytest.approx(9, abs=1.5)
    assert review_anchors(fitter, hide(moved, ["left_eye_inner"], True), IBUG68).suspects == ()


def test_real_templates_are_seldom_doubted(fitter, data):
    faces = [ibug_from_template(person.template) for person in read_people(data / "london")[::6]]
    reviews = [review_anchors(fitter, anchors_from_points(IBUG68, points), IBUG68) for points in faces]
    assert not any(review.swapped for review in reviews)
    assert sum(bool(review.suspects) for review in reviews) <= 2


@pytest.mark.parametrize("angles", [(0, 0, 0), (0, 0, 140), (60, 0, 0), (-60, 0, -20)])
@pytest.mark.parametrize("order", [[0, 1, 2], [1, 0, 2]])
def test_three_clicks_place_the_whole_set(fitter, angles, order):
    clicks = anchor_points(posed(fitter, THREE_CLICKS, angles)[0])[order]
    truth, scale = posed(fitter, IBUG68, angles)
    anchors = fitter.from_three_clicks(clicks, IBUG68)
    assert tuple(anchors) == IBUG68
    assert (
        np.linalg.norm(anchor_points(anchors, INNER) - anchor_points(truth, INNER), axis=1).mean() < 5 * scale
    )


def test_three_clicks_on_one_spot_are_refused(fitter):
    with pytest.raises(InputError, match="one spot"):
        fitter.from_three_clicks(np.full((3, 2), 100.0), IBUG68)


def test_a_drag_moves_its_untouched_neighbours_and_little_else(fitter):
    anchors, scale = posed(fitter, IBUG68, origin="detected")
    anchors = pin(anchors, ["lower_lip_bottom", "nose_tip"])
    following = Following(fitter, anchors, ["lower_lip_bottom"])
    _, shifts = following.follow(shift(anchors, {"lower_lip_bottom": np.array([0, 5 * scale])}))
    assert shifts["left_lower_lip_side_2"][1] > 1.5 * scale
    assert np.linalg.norm(shifts["left_eye_outer"]) < 0.5 * scale
    assert "nose_tip" not in shifts
    assert np.abs(list(following.follow(anchors)[1].values())).max() == 0


def test_a_point_that_takes_no_part_in_the_fit_is_neither_judged_nor_swung_about(model):
    fitter = AnchorFitter(model, (400, 400), {}, {"parting": Place({"hairline_middle": 1}, fitted=False)})
    clicks = np.array([(160.0, 170), (240, 170), (200, 260)])
    anchors = shift(fitter.from_three_clicks(clicks, (*SHORT, "parting")), {"parting": (30, 0)})
    review = review_anchors(fitter, anchors, list(anchors))
    assert "parting" in review.expected and review.distances.keys() == {*SHORT}
    _, shifts = Following(fitter, anchors, ["nose_tip"]).follow(shift(anchors, {"nose_tip": (8, 0)}))
    assert "parting" not in shifts and shifts["left_nose_wing"][0] > 0.5
