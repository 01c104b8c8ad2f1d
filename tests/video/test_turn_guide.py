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
