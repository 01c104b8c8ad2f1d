"""Sees that closing the window loses nothing."""

from dataclasses import replace

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from symgui.errors import InputError
from symgui.gui.dialogs.questions import ask
from symgui.gui.session.session import Session
from symgui.gui.shell.files import Files
from symgui.gui.wording import listed


class Quitting(QObject):
    def __init__(self, session: Session, window: QWidget, files: Files) -> None:
        super().__init__(window)
        self._session, self._window, self._files = session, window, files
        self._waiting = False
        session.jobs.changed.connect(self._close_when_done)
        session.notices.failed.connect(self._stay)

    def may_close(self) -> bool:
        self._session.fitting.close()
        return self._writing_may_stop() and self._shots_may_go() and self._project_is_safe()

    def _writing(self) -> list[str]:
        return [job.title for job in self._session.jobs.running if job.writes and not job.should_stop()]

    def _writing_may_stop(self) -> bool:
        if not (titles := self._writing()):
            return True
        answer = ask(
            "Quit?", f"This is still going on: {listed(titles)}.", ["Quit When Done", "Stop and Quit"]
        )
        self._waiting = answer == "Quit When Done" and bool(self._writing())
        return answer is not None and not self._waiting

    def _close_when_done(self) -> None:
        if self._waiting and not self._writing():
            self._waiting = False
            self._window.close()

    def _stay(self) -> None:
        """The user has to be able to read why the work that was waited for failed."""
        self._waiting = False

    def _shots_may_go(self) -> bool:
        session = self._session
        photos = session.document.photos
        faces = [
            (path, face) for path in session.photos.unsaved if path in photos for face in photos[path].faces
        ]
        # The webcam groups its shots by itself, so that is no work of the user's.
        shots = [path.stem for path, face in faces if replace(face, person="").holds_work]
        text = f"You have worked on {listed(shots)}, which is kept only by File > Save Webcam Photo."
        return not shots or ask("Quit?", text, ["Forget and Quit"]) is not None

    def _project_is_safe(self) -> bool:
        try:
            self._session.project.flush()
        except InputError:
            answer = ask("Quit?", "Your latest changes could not be saved.", ["Save Elsewhere…", "Discard"])
            if answer == "Save Elsewhere…":
                self._files.save_as()
            return answer == "Discard"
        return True
