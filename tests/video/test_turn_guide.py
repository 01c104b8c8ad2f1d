import numpy as np
import pytest

from symgui.io.video_file import Frame
from symgui.photo.photo import Photo
from symgui.video.turn_guide import GONE_SECONDS, PATIENCE_SECONDS, TurnGuide
from tests.gui.visitors import sitter


@pytest.fixture
def visit(data):
    """Plays scenes of a person, a pose and seconds. Returns what was asked for after each, and the shots."""

    def play(*scenes):
        guide, now, asked, sources = TurnGuide(), 100.0, [], {}
        for person, pose, seconds in scenes:
            pixels = sitter(data, person, pose)[..., ::-1] if person else np.zeros((90, 90, 3), np.uint8)
            sources[photo := Photo(pixels.copy())] = person, pose
            for _ in range(round(seconds)):
                if not guide.finished:
                    prompt = guide.add(Frame(0, now := now + 1, photo))
            asked.append("done" if guide.finished else prompt.pose)
        return asked, [sources[photo] for photo, _ in guide.shots()]

    return play


def test_a_visitor_who_turns_the_other_way_first_is_not_sent_back(visit):
    asked, shots = visit(("017", "left", 2), ("017", "ahead", 3), ("017", "right", 2), ("017", "left", 2))
    assert asked == ["ahead", "left", "left", "done"]
    assert [pose for _, pose in shots] == ["ahead", "right", "left"]


def test_a_visitor_who_cannot_turn_gets_one_photo(visit):
    assert visit(("005", "ahead", 2 * PATIENCE_SECONDS + 6)) == (["done"], [("005", "ahead")])


def test_a_visitor_who_leaves_is_not_blended_with_the_next(visit):
    asked, shots = visit(("005", "ahead", 3), (None, "", GONE_SECONDS + 1), ("045", "ahead", 3))
    assert asked == ["left", None, "left"] and shots == [("045", "ahead")]


def test_a_face_that_keeps_being_lost_is_still_taken(visit):
    asked, shots = visit(*[("017", "ahead", 1), (None, "", 1)] * 6)
    assert asked[-1] == "left" and shots == [("017", "ahead")]


def advice_on(pixels):
    guide = TurnGuide()
    prompts = [guide.add(Frame(0, second, Photo(np.ascontiguousarray(pixels)))) for second in range(4)]
    assert prompts[-1].taken == (prompts[-1].advice is None)
    return prompts[-1].advice


def test_dim_light_is_told_from_dark_skin(data):
    dark, light = (sitter(data, person, "ahead")[..., ::-1] for person in ("137", "001"))
    dark, dimmed = (0.7 * dark).astype(np.uint8), (0.33 * light).astype(np.uint8)
    assert np.median(dark[170:200, 140:220]) < np.median(dimmed[170:200, 140:220])
    assert (advice_on(dark), advice_on(dimmed)) == (None, "light")


def test_a_face_that_is_far_off_too_near_or_at_the_edge_is_coached(data):
    pixels = sitter(data, "017", "ahead")[..., ::-1]
    far = np.pad(pixels, ((300, 300), (300, 300), (0, 0)), "edge")
    assert [advice_on(each) for each in (far, pixels[100:290], pixels[:, 112:])] == [
        "closer",
        "back",
        "middle",
    ]


def test_advice_that_is_not_followed_does_not_stop_the_photo(data):
    guide, photo = TurnGuide(), Photo((0.33 * sitter(data, "001", "ahead")[..., ::-1]).astype(np.uint8))
    prompts = [guide.add(Frame(0, second, photo)) for second in (0, 1, PATIENCE_SECONDS + 1)]
    assert prompts[1].advice == "light" and prompts[2].taken == 1
