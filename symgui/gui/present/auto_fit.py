"""Fits whatever photo arrives while Present is on show, and says when it is ready for the stage."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from symgui.gui.present.cast import Cast
from symgui.gui.present.subject import Subject
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.project.triage import can_be_fitted


class AutoFit(QObject):
    recast = Signal()
    """`subject` is another, or None."""
    progressed = Signal(bool)
    """Something has changed while there is no subject. True if there will be none."""

    def __init__(self, session: Session, cast: Cast, stage: QWidget) -> None:
        super().__init__(stage)
        self._session, self._cast, self._stage = session, cast, stage
        self.subject: Subject | None = None
        self._attempted: object = None
        # The session's signals come in bursts, between which its state is not whole.
        self.look_soon = Later(self, self._look)
        display = session.display
        for signal in (
            display.changed,
            display.textured,
            session.face_changed,
            session.model_changed,
            session.footage.changed,
            session.fitting.changed,
        ):
            signal.connect(self.look_soon.throttle)

    def _look(self) -> None:
        session, visible = self._session, self._stage.isVisible()
        subject = self._ready()
        if subject is not self.subject and (self.subject or visible):
            self.subject = subject if visible else None
            self.recast.emit()
        if visible and subject is None:
            self._fit_if_needed()
            self.progressed.emit(session.display.result is None and session.fitting.state == "idle")

    def _ready(self) -> Subject | None:
        ref, display = self._session.face_ref, self._session.display
        if not (ref and display.result and display.head) or self._session.fitting.running:
            return None
        wanted = display.result, display.head.results, display.bare
        for known in (self.subject, self._cast.get(ref)):
            if known and (known.result, known.head.results, known.bare) == wanted:
                return known
        if display.texture is None:
            return None
        return self._cast.add(Subject(ref, display.head, display.result, display.bare))

    def _fit_if_needed(self) -> None:
        """Once for each face and its anchors, so that a fit that fails or is stopped is not started again."""
        session = self._session
        attempt = session.face_ref, session.model, session.face.anchors
        ready = (
            session.photo and session.model and can_be_fitted(session.face) and not session.fitting.loading
        )
        if ready and session.display.result is None and attempt != self._attempted:
            self._attempted = attempt
            if not (session.fitting.running and session.display.history):
                session.fitting.start()
