"""The live mirror: the webcam or a video moves the head."""

import sys
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2
from PySide6.QtCore import Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent

from symgui.errors import InputError
from symgui.gui.dialogs.files import ask_open_path
from symgui.gui.present.camera import DESERTED_SECONDS, PERMISSION_ADVICE, film, may_have_camera, play
from symgui.gui.present.chapter import Chapter
from symgui.gui.present.stage import PhotoCard, Portrait
from symgui.gui.present.style import button
from symgui.gui.present.subject import Subject
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_row
from symgui.io.video_file import VIDEO_SUFFIXES, Frame, is_video
from symgui.photo.photo import Photo
from symgui.presentation.edits import with_lids_lowered
from symgui.render.orbit import PORTRAIT_NEARNESS
from symgui.video.puppet import Pose, Puppeteer

_DROP = "Drop a video of a face here, and the head will copy it."


class MirrorPage(Chapter):
    """The camera is on only while this page is on show. No frame is kept."""

    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.pose: Pose | None = None
        self._puppeteer: Puppeteer | None = None
        self._filming = False
        self._deserted = 0.0
        self.preview, self.head = PhotoCard(), self.add_head()
        self.stage.addWidget(self.preview, 2)
        self.stage.addWidget(self.head, 3)
        self.choose = button(
            "Use a video…", "Let the head copy a video", self._choose_clip, "movie-open-outline"
        )
        stop = button("Stop", "Switch the mirror off (Esc)", self.closed.emit, "stop")
        self.column.addLayout(in_a_row(None, self.choose, stop, None))
        self.setAcceptDrops(True)

    @property
    def has_visitor(self) -> bool:
        return self._filming and self.pose is not None and self.pose.present

    def open(self, subject: Subject) -> None:
        super().open(subject)
        self.head.show_figure(subject.model, subject.figure)

    def start(self, clip: Path | None = None) -> None:
        self.stop()
        if self.subject is None:
            return
        self._puppeteer, self._filming = Puppeteer(self.subject.model), clip is None and may_have_camera()
        if clip:
            self._run(partial(play, clip), "Opening the video…", "")
        elif self._filming:
            self._run(film, "Starting the camera…", PERMISSION_ADVICE if sys.platform == "darwin" else "")
        else:
            self.tell("There is no camera", _DROP)

    def stop(self) -> None:
        self.session.jobs.cancel(self)
        if self._puppeteer:
            self.session.jobs.cancel("camera")
        self.pose, self._puppeteer, self._filming, self._deserted = None, None, False, 0.0
        self.preview.show_portrait(None)

    def forget(self) -> None:
        self.stop()
        super().forget()

    def advance(self, seconds: float) -> None:
        self._deserted = self._deserted + seconds if self._filming and not self.has_visitor else 0.0
        if self._deserted > DESERTED_SECONDS:
            self.closed.emit()

    def play_or_pause(self) -> None:
        self.closed.emit()

    def figures(self) -> str:
        return "Yaw {:.0f}°, pitch {:.0f}°, roll {:.0f}°".format(*self.pose.angles) if self.pose else ""

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(_clip_in(event) is not None)

    def dropEvent(self, event: QDropEvent) -> None:
        self.start(_clip_in(event))

    def _choose_clip(self) -> None:
        patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in VIDEO_SUFFIXES)
        if clip := ask_open_path(self.session, self, "Choose a video of a face", f"Videos ({patterns})"):
            self.start(clip)

    def _run(self, source: Callable[[Job], None], headline: str, caption: str) -> None:
        self.tell(headline, caption)
        self.session.jobs.run("", source, on_item=self.copy, on_error=self._fail, key="camera")

    def copy(self, frame: Frame) -> None:
        """Only the newest frame waits its turn, so a slow computer skips frames and never falls behind."""
        puppeteer, mirrored = self._puppeteer, self._filming
        assert puppeteer
        if self.head.behind:  # Its pose would replace one that was never drawn, and slow the drawing.
            return

        def work(_: Job) -> tuple[Photo, Pose]:
            photo = Photo(cv2.flip(frame.photo.pixels, 1)) if mirrored else frame.photo
            return photo, puppeteer.add(frame._replace(photo=photo))

        self.session.jobs.run("", work, self._show, on_error=self._fail, key=self, patient=True)

    def _show(self, outcome: tuple[Photo, Pose]) -> None:
        assert self.subject
        photo, self.pose = outcome
        figure = self.subject.figure
        camera = replace(
            figure.parameters.camera.aimed_at_origin(), angles=self.pose.angles, nearness=PORTRAIT_NEARNESS
        )
        expression = with_lids_lowered(self.subject.model, self.pose.expression, self.pose.blink)
        posed = replace(figure.parameters, camera=camera, expression=expression)
        self.head.show_figure(self.subject.model, replace(figure, parameters=posed))
        self.preview.show_portrait(Portrait.of(photo.pixels))
        if not self.pose.present:
            self.tell("Looking for a face…", "Look at the camera." if self._filming else "")
        elif self._filming:
            self.tell("The head copies you", "Turn, smile, blink, or open your mouth. Nothing is recorded.")
        else:
            self.tell("The head copies the video", "It turns, smiles and blinks along with it.")

    def _fail(self, error: Exception) -> None:
        headline = "No picture from the camera" if self._filming else "That video would not play"
        self.stop()
        if isinstance(error, InputError):
            self.tell(headline, str(error))
        else:
            self.session.report(error)


def _clip_in(event: QDropEvent) -> Path | None:
    paths = (Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile())
    return next(filter(is_video, paths), None)
