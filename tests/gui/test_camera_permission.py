from itertools import count
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from symgui.errors import Cancelled, InputError
from symgui.gui.present import camera


def film(monkeypatch, platform, refusals, job):
    """With a clock that moves a second each time that it is read, and a camera that is refused at first."""
    cameras = []

    def open_camera():
        allowed = len(cameras) >= refusals
        frame = allowed, np.zeros((2, 2, 3), np.uint8)
        cameras.append(Mock(isOpened=lambda: allowed, read=lambda: frame))
        return cameras[-1]

    monkeypatch.setattr(camera, "open_camera", open_camera)
    monkeypatch.setattr(camera, "sys", SimpleNamespace(platform=platform))
    monkeypatch.setattr(camera, "time", SimpleNamespace(monotonic=count().__next__, sleep=lambda _: None))
    with pytest.raises((Cancelled, InputError)) as ended:
        camera.film(job)
    assert all(each.release.called for each in cameras)
    return ended.type


@pytest.mark.parametrize(
    ("platform", "refusals", "filmed"), [("darwin", 10, True), ("darwin", 999, False), ("linux", 1, False)]
)
def test_only_macos_is_given_time_to_ask_for_permission(monkeypatch, platform, refusals, filmed):
    job = Mock(send=Mock(side_effect=Cancelled))
    assert film(monkeypatch, platform, refusals, job) is (Cancelled if filmed else InputError)
    assert job.send.called == filmed


def test_the_wait_can_be_cancelled(monkeypatch):
    job = Mock(check=Mock(side_effect=[None, Cancelled]))
    assert film(monkeypatch, "darwin", 999, job) is Cancelled
