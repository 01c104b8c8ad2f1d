"""Live frames, from the computer's camera or from a video that plays round and round."""

import sys
import time
from pathlib import Path

import cv2

from symgui.errors import InputError
from symgui.gui.session.jobs import Job
from symgui.io.video_file import Frame, open_video
from symgui.photo.photo import Photo

DESERTED_SECONDS = 60
"""With nobody there for this long, the camera is switched off."""
PERMISSION_ADVICE = (
    "If macOS asks, allow the camera. It is also in System Settings > Privacy & Security > Camera."
)
_FRAME_SECONDS = 1 / 30
_PERMISSION_SECONDS = 60
_RETRY_SECONDS = 0.5


def may_have_camera() -> bool:
    """Only Linux can tell without switching the camera on."""
    return sys.platform != "linux" or any(Path("/dev").glob("video*"))


def open_camera() -> cv2.VideoCapture:
    camera = cv2.VideoCapture(0)
    camera.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
    camera.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
    return camera


def _open_once_allowed(job: Job) -> cv2.VideoCapture:
    """On macOS, OpenCV asks for permission and fails at once, without waiting for the user's answer.

    A refusal and a missing camera fail in the same way, so the wait has a limit.
    """
    deadline = time.monotonic() + (_PERMISSION_SECONDS if sys.platform == "darwin" else 0)
    camera = open_camera()
    while time.monotonic() < deadline and not camera.isOpened():
        camera.release()
        time.sleep(_RETRY_SECONDS)
        job.check()
        camera = open_camera()
    return camera


def film(job: Job) -> None:
    """Sends each `Frame` until the job is cancelled."""
    camera = _open_once_allowed(job)
    try:
        while True:
            began = time.monotonic()
            job.check()
            read, pixels = camera.read()
            if not read:
                raise InputError("Is it plugged in? Is this app allowed to use it? Is another app using it?")
            job.send(Frame(0, time.monotonic(), Photo(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))))
            time.sleep(max(_FRAME_SECONDS - (time.monotonic() - began), 0))
    finally:
        camera.release()


def play(path: Path, job: Job) -> None:
    """Like `film`, at the video's own pace and at no more than the camera's rate."""
    while True:
        with open_video(path) as video:
            began, due = time.monotonic(), 0.0
            for frame in video.frames(lambda _, seconds: job.should_stop() or seconds >= due):  # noqa: B023
                while (early := began + frame.seconds - time.monotonic()) > 0 and not job.should_stop():
                    time.sleep(min(early, _FRAME_SECONDS))
                job.check()
                job.send(frame._replace(seconds=time.monotonic()))
                due = frame.seconds + 0.9 * _FRAME_SECONDS
        time.sleep(_FRAME_SECONDS)
