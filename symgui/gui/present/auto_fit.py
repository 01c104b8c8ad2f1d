"""Fits whatever photo arrives while Present is on show, and says when it is ready for the stage."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from symgui.gui.present.subject import Subject
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.project.triage import can_be_fitted


class AutoFit(QObject):
    recast = Signal()
    """`subject` is another, or None."""
    progressed = Signal(bool)
    """Something has changed while there is no subject. True if there will be none."""

    def __init__(self, session: Session, stage: QWidget) -> None:
        super().__init__(stage)
        self._session, self._stage = session, stage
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
        session, display = self._session, self._session.display
        texture = None if session.fitting.running else display.texture
        if self.subject and (
            self.subject.texture is not texture
            or self.subject.result is not display.result
            or self.subject.hair is not display.hair
        ):
            self.subject = None
            self.recast.emit()
        if self.subject or not self._stage.isVisible():
            return
        if session.model and session.photo and display.result and display.head and texture is not None:
            views = display.head.fits if display.head.fits[1:] else ()
            self.subject = Subject(session.model, session.photo, display.result, texture, views, display.hair)
            self.recast.emit()
        else:
            self._fit_if_needed()
            self.progressed.emit(display.result is None and session.fitting.state == "idle")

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
