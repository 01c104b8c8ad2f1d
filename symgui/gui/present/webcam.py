"""Taking a photo, or a guided turn of the head, with the computer's camera."""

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
from symgui.gui.session.footage import Shot
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_row
from symgui.io.video_file import Frame
from symgui.photo.photo import Photo
from symgui.project.proposals import proposed_face
from symgui.video.turn_guide import Prompt, TurnGuide

_COUNTDOWN = ("Ready…", "Steady…", "Hold still")
_PROMPTS = {  # The preview is a mirror, so the visitor's left is the screen's left.
    None: ("Step in front of the camera", "It will take three photos by itself."),
    "ahead": ("Look straight ahead", "Glasses off and hair back give the best likeness."),
    "left": ("←  Turn your head to your left", "Half way is enough. If you cannot, just wait."),
    "right": ("Turn your head to your right  →", "Half way is enough. If you cannot, just wait."),
}
_DESERTED_SECONDS = 60
"""With nobody there for this long, the camera is switched off."""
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
        self._guide, self._prompt = TurnGuide(), Prompt(None)
        self._seconds = self._last_visit = 0.0
        self.headline.setProperty("role", "order")
        self.mirror = PhotoCard()
        self.stage.addWidget(self.mirror)
        self.take = button(
            "Just one photo",
            "Take a single photo in a moment, with no turning (Space)",
            self.play_or_pause,
            "camera",
            "main",
        )
        cancel = button("Cancel", "Switch the camera off (Esc)", self.closed.emit)
        self.column.addLayout(in_a_row(None, self.take, cancel, None))

    @property
    def has_visitor(self) -> bool:
        return self._prompt.pose is not None

    def start(self) -> None:
        self.take.setEnabled(False)
        self.tell("Starting the camera…", _MAC_ADVICE if sys.platform == "darwin" else "")
        self.session.jobs.run("", _film, on_item=self._show, on_error=self._fail, key="webcam")

    def forget(self) -> None:
        self.session.jobs.cancel("webcam")
        self.session.jobs.cancel("webcam guide")
        self._pixels = self._counted = None
        self._guide, self._prompt, self._last_visit = TurnGuide(), Prompt(None), self._seconds
        self.mirror.show_portrait(None)

    def play_or_pause(self) -> None:
        if self._pixels is not None:
            self._counted = 0.0
            self.session.jobs.cancel("webcam guide")
            self.caption.setText(_PROMPTS["ahead"][1])

    def advance(self, seconds: float) -> None:
        self._seconds += seconds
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
            self.tell(*_PROMPTS[None])
        self._pixels = pixels
        # People expect a mirror, but the photo must keep their left on their left.
        self.mirror.show_portrait(Portrait.of(cv2.flip(pixels, 1)))
        if self._counted is None and not self.session.jobs.is_busy("webcam guide"):
            self._look(Frame(0, self._seconds, Photo(pixels)))

    def _look(self, frame: Frame) -> None:
        """Frames that come while one is being looked at are passed over."""
        guide, document, model = self._guide, self.session.document, self.session.model

        def work(_: Job) -> Prompt | list[Shot]:
            prompt = guide.add(frame)
            if not guide.finished:
                return prompt
            return [(photo, proposed_face(found, photo, document, model)) for photo, found in guide.shots()]

        self.session.jobs.run("", work, self._follow, on_error=self._fail, key="webcam guide")

    def _follow(self, outcome: Prompt | list[Shot]) -> None:
        if isinstance(outcome, list):
            self.closed.emit()
            self.session.footage.add_shots(outcome)
            return
        self._prompt = outcome
        headline, caption = _PROMPTS[outcome.pose]
        if outcome.holding and outcome.pose != "ahead":
            headline, caption = "Hold it there", "Eyes open, mouth shut."
        self.tell(headline, f"Photo {outcome.taken + 1}. {caption}" if outcome.pose else caption)
        if outcome.pose:
            self._last_visit = self._seconds
        elif self._seconds - self._last_visit > _DESERTED_SECONDS:
            self.closed.emit()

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
