import cv2
import numpy as np
import pytest

from symgui.io.video_file import Frame, open_video
from symgui.photo.photo import Photo
from symgui.presentation.edits import gesture_expressions, with_lids_lowered
from symgui.video.puppet import Puppeteer
from symgui.video.steadying import OneEuroFilter
from tests.gui.visitors import sitter


def test_the_filter_stills_noise_and_keeps_up_with_a_turn():
    rng, steadied = np.random.default_rng(0), OneEuroFilter(np.zeros(1), 0.8, 0.15)
    at_rest = [steadied.add(rng.normal(0, 0.3, 1), 1 / 30) for _ in range(90)]
    turning = [steadied.add(np.array([2.0 * step]), 1 / 30) for step in range(15)]
    assert np.std(at_rest) < 0.15 and 28 - turning[-1] < 2


def test_a_smile_and_one_blink_are_copied_from_a_video(model, data):
    puppeteer, names = Puppeteer(model), model.expressions.names
    with open_video(data / "video" / "short.mp4") as video:
        poses = [puppeteer.add(frame) for frame in video.frames(lambda number, _: number < 50)]
    smiles = [pose.expression[[names.index("smile"), names.index("grin")]].sum() for pose in poses]
    assert max(smiles[:10]) < 0.2 and min(smiles[40:]) > 0.5
    blinking = np.flatnonzero([pose.blink > 0.5 for pose in poses])
    assert 0 < len(blinking) < 6 and blinking == pytest.approx(27, abs=3)
    shut = max(poses, key=lambda pose: pose.blink)
    assert with_lids_lowered(model, shut.expression, shut.blink)[gesture_expressions(model, "blink")] > 0.6


def test_the_head_rests_when_the_face_leaves_and_finds_the_next_elsewhere(model, data):
    puppeteer, clock = Puppeteer(model), iter(np.arange(0, 99, 0.1))

    def show(seconds, person=None, pose="", left=0):
        pixels = np.full((360, 640, 3), 200, np.uint8)
        if person:
            pixels[:, left : left + 360] = cv2.cvtColor(sitter(data, person, pose), cv2.COLOR_BGR2RGB)
        return [puppeteer.add(Frame(0, next(clock), Photo(pixels))) for _ in range(round(10 * seconds))][-1]

    turned, hidden, gone = show(0.6, "017", "left"), show(0.3), show(1.5)
    assert turned.angles[0] > 20 and hidden.present and (hidden.angles == turned.angles).all()
    assert not gone.present and abs(gone.angles[0]) < 2
    assert show(0.9, "045", "right", 280).angles[0] < -20
