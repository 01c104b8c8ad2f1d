"""Taking a photo, or a guided turn of the head, with the computer's camera."""

import sys

import cv2
from PySide6.QtCore import Signal

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.gui.present.camera import DESERTED_SECONDS, PERMISSION_ADVICE, film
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
    "ahead": ("Look straight ahead", "Keep your face still for a moment."),
    "left": ("←  Turn your head to your left", "Half way is enough. If you cannot, just wait."),
    "right": ("Turn your head to your right  →", "Half way is enough. If you cannot, just wait."),
}
_ADVICE = {
    "closer": ("Come closer", "Your face is very small in the picture."),
    "back": ("Move back a little", "Your whole head should be in the picture."),
    "middle": ("Move to the middle", "Your whole head should be in the picture."),
    "light": ("More light, please", "Turn to face a lamp or a window."),
}
_BEAT_SECONDS = 0.8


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
        self.tell("Starting the camera…", PERMISSION_ADVICE if sys.platform == "darwin" else "")
        self.session.jobs.run("", film, on_item=self._show, on_error=self._fail, key="camera")

    def forget(self) -> None:
        self.session.jobs.cancel("camera")
        self.session.jobs.cancel("webcam guide")
        self._pixels = self._counted = None
        self._guide, self._prompt, self._last_visit = TurnGuide(), Prompt(None), self._seconds
        self.mirror.show_portrait(None)

    def play_or_pause(self) -> None:
        if self._pixels is not None:
            self._counted = 0.0
            self.session.jobs.cancel("webcam guide")
            advice = self._prompt.advice
            self.caption.setText(f"{(_ADVICE[advice] if advice else _PROMPTS['ahead'])[0]}.")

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

    def _show(self, frame: Frame) -> None:
        if self._pixels is None:
            self.take.setEnabled(True)
            self.tell(*_PROMPTS[None])
        self._pixels = frame.photo.pixels
        # People expect a mirror, but the photo must keep their left on their left.
        self.mirror.show_portrait(Portrait.of(cv2.flip(self._pixels, 1)))
        if self._counted is None and not self.session.jobs.is_busy("webcam guide"):
            self._look(frame._replace(seconds=self._seconds))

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
        headline, caption = _ADVICE[outcome.advice] if outcome.advice else _PROMPTS[outcome.pose]
        if outcome.holding and outcome.pose != "ahead":
            headline, caption = "Hold it there", "Eyes open, mouth shut."
        self.tell(
            headline,
            f"Photo {outcome.taken + 1}. {caption}" if outcome.pose and not outcome.advice else caption,
        )
        if outcome.pose:
            self._last_visit = self._seconds
        elif self._seconds - self._last_visit > DESERTED_SECONDS:
            self.closed.emit()

    def _fail(self, error: Exception) -> None:
        self.forget()
        self.take.setEnabled(False)
        if isinstance(error, InputError):
            self.tell("No picture from the camera", str(error))
        else:
            self.session.report(error)
