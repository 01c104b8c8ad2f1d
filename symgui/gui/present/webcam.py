"""Taking a photo with the computer's camera."""

import sys
import time
from pathlib import Path

import cv2
from PySide6.QtCore import Signal

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.gui.present.chapter import Chapter
from symgui.gui.present.stage import PhotoCard, Portrait
from symgui.gui.present.style import button
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_row
from symgui.photo.photo import Photo

_COUNTDOWN = ("Ready…", "Steady…", "Hold still")
_BEAT_SECONDS = 0.8
_FRAME_SECONDS = 1 / 30
_PERMISSION_SECONDS = 60
_RETRY_SECONDS = 0.5
_MAC_ADVICE = "If macOS asks, allow the camera. It is also in System Settings > Privacy & Security > Camera."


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


class WebcamPage(Chapter):
    """The camera is on only while this page is on show."""

    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._pixels: Array | None = None
        self._counted: float | None = None
        self.mirror = PhotoCard()
        self.stage.addWidget(self.mirror)
        self.take = button(
            "Take the photo", "Take the photo in a moment (Space)", self.play_or_pause, "camera", "main"
        )
        cancel = button("Cancel", "Switch the camera off (Esc)", self.closed.emit)
        self.column.addLayout(in_a_row(None, self.take, cancel, None))

    def start(self) -> None:
        self.take.setEnabled(False)
        self.tell("Starting the camera…", _MAC_ADVICE if sys.platform == "darwin" else "")
        self.session.jobs.run("", _film, on_item=self._show, on_error=self._fail, key="webcam")

    def forget(self) -> None:
        self.session.jobs.cancel("webcam")
        self._pixels = self._counted = None
        self.mirror.show_portrait(None)

    def play_or_pause(self) -> None:
        if self._pixels is not None:
            self._counted = 0.0

    def advance(self, seconds: float) -> None:
        if self._counted is None or self._pixels is None:
            return
        self._counted += seconds
        beat = int(self._counted / _BEAT_SECONDS)
        if beat < len(_COUNTDOWN):
            self.headline.setText(_COUNTDOWN[beat])
        else:
            photo = Photo(self._pixels)
            self.closed.emit()
            self.session.importer.open_pixels(photo, "Webcam", fit=True, keep=False)

    def _show(self, pixels: Array) -> None:
        if self._pixels is None:
            self.take.setEnabled(True)
            self.tell("Look at the camera", "Glasses off and hair back give the best likeness.")
        self._pixels = pixels
        # People expect a mirror, but the photo must keep their left on their left.
        self.mirror.show_portrait(Portrait.of(cv2.flip(pixels, 1)))

    def _fail(self, error: Exception) -> None:
        self.forget()
        self.take.setEnabled(False)
        if isinstance(error, InputError):
            self.tell("No picture from the camera", str(error))
        else:
            self.session.report(error)


def _film(job: Job) -> None:
    camera = _open_once_allowed(job)
    try:
        while True:
            began = time.monotonic()
            job.check()
            read, pixels = camera.read()
            if not read:
                raise InputError(
                    "Check that it is plugged in, that symgui may use it, and that no other program does."
                )
            job.send(cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB))
            time.sleep(max(_FRAME_SECONDS - (time.monotonic() - began), 0))
    finally:
        camera.release()
