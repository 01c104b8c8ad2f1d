"""The opening: the photo, and beside it the head that grows out of it and starts to turn."""

from functools import partial

from PySide6.QtWidgets import QWidget

from symgui.gui.present.chapter import Chapter
from symgui.gui.present.stage import PhotoCard, Portrait
from symgui.gui.present.style import button
from symgui.gui.present.subject import Subject
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_row
from symgui.io.samples import sample_photos
from symgui.landmarks.anchors import anchor_points
from symgui.presentation.looks import Bust, ClayToSkin, InTheRoom

_ADVICE = "Try another photo: one face, looking roughly this way, works best."


class FaceChapter(Chapter):
    title = "The face"
    tour_seconds = 9.0

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.photo, self.head = PhotoCard(), self.add_head()
        self._framed: object = None
        self._shaped: object = None
        self.stage.addStretch(1)
        self.stage.addWidget(self.photo, 6)
        self.stage.addWidget(self.head, 10)
        offers = (
            button(sample.title, "Try this sample", partial(session.importer.open, [sample.path], True))
            for sample in sample_photos()
        )
        self.samples = QWidget()
        self.samples.setLayout(in_a_row(None, *offers, None, margins=(9, 9)))
        self.column.addWidget(self.samples)

    def open(self, subject: Subject) -> None:
        super().open(subject)
        self._show_portrait(subject.portrait)
        self.head.show_look(subject.model, subject.staged, Bust(InTheRoom(subject.texture)), subject.hair)
        self.head.sway()
        assessment = self.session.display.assessment
        if assessment and assessment.doubts:
            headline = "These photos were hard ones" if subject.views else "This photo was a hard one"
            self.tell(headline, f"The head may not be a good likeness. {_ADVICE}")
        elif subject.views:
            self.tell(f"{len(subject.views)} photos, one head", "Drag the head to turn it.")
        else:
            self.tell("One photo, a whole head", "Drag the head to turn it.")

    def forget(self) -> None:
        super().forget()
        self._framed = self._shaped = None
        self.photo.show_portrait(None)

    def show_progress(self, failed: bool) -> None:
        """What there is to see before there is a subject."""
        session, face = self.session, self.session.face
        photo, model, parameters = session.photo, session.model, session.display.parameters
        if (framed := (session.path, photo, bool(face.anchors))) != self._framed:
            self._framed = framed
            self._show_portrait(Portrait.of(photo.pixels, anchor_points(face.anchors)) if photo else None)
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

        if session.models.problem:
            self.tell("The face model is missing", session.models.problem)
        elif session.footage.reading:
            self.tell("Watching the video…", "Its best frames will make one head.")
        elif session.path is None:
            self.tell("Drop a photo here", "It never leaves this computer. Or try a sample:")
        elif session.selection.photo_problem:
            self.tell("That picture would not open", "Try another photo.")
        elif session.fitting.loading:
            self.tell("Looking for the face…", "")
        elif not face.anchors:
            self.tell("No face was found", f"{_ADVICE} Or mark it yourself under Annotate.")
        elif failed:
            self.tell("That did not work", _ADVICE)
        else:
            self.tell("Shaping the head…", "An average head is changing to match the photo.")

    def figures(self) -> str:
        if self.subject is None:
            return ""
        result, assessment = self.subject.result, self.session.display.assessment
        yaw, pitch, roll = result.parameters.camera.angles
        error = f", mean pixel error {assessment.l1:.1f} of 255" if assessment else ""
        return (
            f"Fitted in {result.seconds:.1f} s{error}; yaw {yaw:.0f}°, pitch {pitch:.0f}°, roll {roll:.0f}°"
        )

    def _show_portrait(self, portrait: Portrait | None) -> None:
        self.photo.show_portrait(portrait)
        self.samples.setVisible(self.session.path is None)
        self.photo.setVisible(self.session.path is not None)
        self.stage.setStretch(0, int(self.session.path is not None))
