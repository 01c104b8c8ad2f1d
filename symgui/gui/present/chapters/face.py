"""The opening: the photo, and beside it the head that grows out of it and starts to turn."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from symgui.analysis.doubts.doubt import Cause
from symgui.gui.present.cast import Cast
from symgui.gui.present.chapter import Chapter
from symgui.gui.present.group_view import GroupView
from symgui.gui.present.stage import PhotoCard, Portrait
from symgui.gui.present.style import button
from symgui.gui.present.subject import Subject
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_row
from symgui.io.samples import sample_photos
from symgui.landmarks.anchors import anchor_points
from symgui.presentation.looks import Bust, ClayToSkin, InTheRoom
from symgui.project.document import Face

_ADVICE = "It works best when the face looks at the camera."
_REMEDIES: dict[Cause, str] = {
    "cut_off": "Part of the face is outside the picture.",
    "burnt_out": "The light was too bright. Move out of it a little.",
    "dark": "The photo needs more light.",
    "small": "The face is very small in it. Come closer.",
    "blur": "The photo is blurry. Keep very still.",
    "cover": "Something hides part of the face.",
    "somebody_else": "The photos may show different people.",
}


class FaceChapter(Chapter):
    title = "The face"
    tour_seconds = 9.0

    retry_asked = Signal()
    mirror_asked = Signal()

    def __init__(self, session: Session, cast: Cast) -> None:
        super().__init__(session)
        self.photo, self.head, self.group = PhotoCard(), self.add_head(), GroupView(session, cast)
        self._framed: object = None
        self._shaped: object = None
        self.stage.addStretch(1)
        self.stage.addWidget(self.photo, 6)
        self.stage.addWidget(self.head, 10)
        self.stage.addWidget(self.group, 13)
        self.samples = [
            button(sample.title, "Try this sample", partial(session.importer.open, [sample.path], True))
            for sample in sample_photos()
        ]
        self.retry = button(
            "Try again", "Take or choose another photo", self.retry_asked.emit, "refresh", "main"
        )
        self.mirror = button("Live mirror", "Make the head copy you (M)", self.mirror_asked.emit, "mirror")
        offers = QWidget()
        offers.setLayout(in_a_row(None, *self.samples, self.retry, self.mirror, None, margins=(4, 4)))
        self.column.addWidget(offers)
        self.group.changed.connect(self._lay_out)
        cast.changed.connect(self._follow_group)

    def open(self, subject: Subject) -> None:
        super().open(subject)
        self.head.show_figure(subject.model, subject.figure)
        self.head.sway()
        self._follow_group()
        self._lay_out()

    def advance(self, seconds: float) -> None:
        for head in self.group.seats.values() or self.heads:
            head.advance(seconds)

    def play_or_pause(self) -> None:
        head = self.group.chosen or self.head
        head.hold() if head.swaying else head.sway()

    def turn(self, yaw: float, pitch: float) -> None:
        head = self.group.chosen or self.head
        head.steer(head.orbit.rotated(yaw, pitch))

    def forget(self) -> None:
        super().forget()
        self._framed = self._shaped = None
        self.photo.show_portrait(None)

    def show_progress(self, failed: bool) -> None:
        """What there is to see before there is a subject."""
        session, face = self.session, self.session.face
        model, parameters = session.model, session.display.parameters
        self._follow_group()
        self._lay_out()
        if model and session.path is None:
            self._shaped = model
            self.head.show_look(model, None, Bust(InTheRoom()))
            if not self.head.swaying:
                self.head.sway()
        elif model:
            self.head.hold()
            self.head.orbit = self.head.home
            if self.head.scene is None or parameters is not self._shaped:
                self._shaped = parameters
                self.head.show_look(model, parameters, Bust(ClayToSkin(0.0)))

        in_vain = failed and bool(session.path) and not (session.footage.reading or session.fitting.loading)
        self.retry.setVisible(in_vain)
        if session.models.problem:
            self.tell("The face model is missing", session.models.problem)
        elif session.footage.reading:
            self.tell("Watching the video…", "Its clearest moments will make one head.")
        elif session.path is None:
            self.tell("Drop a photo here", "It never leaves this computer. Or try a sample:")
        elif session.selection.photo_problem:
            self.tell("That picture would not open", "Try another photo.")
        elif session.fitting.loading:
            self.tell("Looking for the face…", "")
        elif not face.anchors:
            self.tell("No face was found", _ADVICE)
        elif failed:
            self.tell("That did not work", _ADVICE)
        else:
            self.tell("Shaping the head…", "A clay head is changing to match the photo.")

    def figures(self) -> str:
        if self.subject is None:
            return ""
        result = self.subject.result
        yaw, pitch, roll = result.parameters.camera.angles
        error = f", mean pixel error {self.subject.head.assessment(result).l1:.1f} of 255"
        return (
            f"Fitted in {result.seconds:.1f} s{error}; yaw {yaw:.0f}°, pitch {pitch:.0f}°, roll {roll:.0f}°"
        )

    def _follow_group(self) -> None:
        self.group.follow(self.subject is not None)

    def _lay_out(self) -> None:
        session, seats, subject = self.session, self.group.seats, self.subject
        faces = [session.document.face(ref) or Face() for ref in seats] or [session.face]
        if (framed := (session.path, session.photo, [face.anchors for face in faces])) != self._framed:
            self._framed, points = framed, [anchor_points(face.anchors) for face in faces]
            self.photo.show_portrait(Portrait.of(session.photo.pixels, *points) if session.photo else None)
        for sample in self.samples:
            sample.setVisible(session.path is None)
        self.photo.setVisible(session.path is not None)
        self.stage.setStretch(0, int(session.path is not None and not seats))
        self.head.setVisible(not seats)
        self.group.setVisible(bool(seats))
        self.mirror.setVisible(subject is not None)
        if subject:
            self._introduce(subject)

    def _introduce(self, subject: Subject) -> None:
        reasons = subject.head.assessment(subject.result).reasons
        self.retry.setVisible(bool(reasons) and not self.group.seats)
        warning = (
            f"The head may not look right. {_REMEDIES.get(reasons[0].cause, _ADVICE)}" if reasons else ""
        )
        if self.group.seats:
            self.tell("A head for everyone", warning or "Click a head to choose that person.")
        elif reasons:
            self.tell(
                "These photos were hard ones" if subject.views else "This photo was a hard one", warning
            )
        elif subject.views:
            self.tell(f"{len(subject.views)} photos, one head", "Drag the head to turn it.")
        else:
            self.tell("One photo, a whole head", "Drag the head to turn it.")
