"""Opening, saving and closing projects."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from symgui.errors import InputError
from symgui.gui.session.autosave import Autosave, untitled_folder, untitled_name
from symgui.gui.session.earlier_work import SUFFIX, projects_in
from symgui.gui.session.project_lock import RENEW_SECONDS
from symgui.photo.photo import Photo
from symgui.project.document import Document, FaceRef
from symgui.project.triage import is_checked

if TYPE_CHECKING:
    from symgui.gui.session.jobs import Job
    from symgui.gui.session.session import Session

_AUTOSAVE_MS = 500
_RETRY_MS = 3000
_MOST_RECENT = 8
_MOST_REMEMBERED = 500
"""Projects that are searched for earlier work on a photo."""


class Project(QObject):
    changed = Signal()
    """`path`, `title`, `problem` or `recent` may have changed."""
    switched = Signal()
    """Another project is open."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.problem = ""
        """Why the latest edits are not on disk."""
        self.started_afresh = False
        """The user asked for a new project, so earlier untitled work is not taken up."""
        self._autosave = Autosave(session.preferences.home)
        self._saving = False
        self._warning = ""
        self._last_remembered: Path | None = None
        self._scheduled: Document | None = None
        self._before_private: tuple[Document, dict[Path, Photo], FaceRef | None] = (Document(), {}, None)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save_in_background)
        session.document_changed.connect(self._schedule)
        self._heartbeat = QTimer(self, interval=1000 * RENEW_SECONDS)
        self._heartbeat.timeout.connect(lambda: self._autosave.renew_lock())
        self._heartbeat.start()

    @property
    def path(self) -> Path | None:
        """None while the project is untitled."""
        return self._autosave.titled_path

    @property
    def file_path(self) -> Path | None:
        """Where it is kept, titled or not. None until it is first saved."""
        file = self._autosave.file
        return file.path if file else None

    @property
    def title(self) -> str:
        return self.path.stem if self.path else "Untitled"

    @property
    def saved(self) -> bool:
        return self._autosave.up_to_date

    @property
    def holds_work(self) -> bool:
        return self._autosave.holds_work

    def note_work(self) -> None:
        """The user has done more than look, so the project is worth keeping even if it stays untitled."""
        if not self._session.private:
            self._autosave.holds_work = True

    def recent(self) -> dict[Path, str]:
        """Other projects and their titles: the user's files first, then untitled work."""
        if self._session.private:
            return {}
        untitled = projects_in([untitled_folder(self._session.preferences.home)])
        paths = [*islice(filter(Path.is_file, self.remembered()), _MOST_RECENT), *untitled]
        return {path: self.title_of(path) for path in paths if path != self.file_path}

    def remembered(self) -> list[Path]:
        """The user's own project files that have been open, the latest first."""
        self._session.preferences.flush()  # Another window may have added to them.
        return list(map(Path, self._session.preferences.recall("recent", [])))

    def title_of(self, path: Path) -> str:
        untitled = path.parent == untitled_folder(self._session.preferences.home)
        return f"{untitled_name(path.stem)} (untitled)" if untitled else path.stem

    def new(self) -> None:
        self.switch_to(Autosave(self._session.preferences.home))
        self.started_afresh = True

    def open(self, path: Path, then: Callable[[], object] | None = None) -> None:
        self._refuse_if_private()
        path, autosave = path.resolve(), Autosave(self._session.preferences.home)
        if path == self.file_path:
            return

        def opened(notice: str) -> None:
            self.switch_to(autosave)
            if notice:
                self._session.failed.emit(notice)
            if then:
                then()

        self._session.jobs.run(
            f"Opening {path.name}", lambda _: autosave.open(path), opened,
            on_end=lambda: self.drop_unless_used(autosave), key="open project",
        )  # fmt: skip

    def switch_to(self, autosave: Autosave) -> None:
        """Go over to another project. Raises, and stays, if the present one cannot be saved."""
        self._refuse_if_private()
        self._session.fitting.close()
        self.flush()
        previous, self._autosave = self._autosave, autosave
        self._session.undo_stack.clear()
        self._show(autosave.latest)
        previous.close(self.remembered())
        self._session.photos.unsaved.clear()
        self._note_saved("")
        self.switched.emit()
        if autosave.latest.photos:
            self._session.photo_check.run()

    def drop_unless_used(self, autosave: Autosave) -> None:
        if autosave is not self._autosave:
            autosave.close()

    def save_as(self, path: Path) -> None:
        self._refuse_if_private()
        autosave = self._autosave
        path = (path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX)).resolve()

        def saved(_: None) -> None:
            self._note_saved("")
            left_out = self._session.photos.unsaved.keys() & self._session.document.photos.keys()
            rest = "Webcam photos are not in it" if left_out else "From now on every change is saved there"
            self._session.say(f"Saved {path.name}. {rest}.")

        def work(_: Job) -> None:
            autosave.save_as(path)

        self._session.jobs.run(f"Saving {path.name}", work, saved, writes=True)

    def flush(self) -> None:
        """Save now. Raises if there is work to save, and nowhere to."""
        try:
            self._note_saved(self._autosave.save())
        except InputError:
            if self.holds_work:
                raise

    def set_private(self, private: bool) -> None:
        """While private, nothing is written. Afterwards the project is as it was before, with no trace."""
        session = self._session
        if private == session.private:
            return
        session.fitting.close()
        if private:
            with suppress(InputError):  # The work stays in memory, and saving is tried again afterwards.
                self.flush()
            session.preferences.flush()
            self._before_private = (session.document, dict(session.photos.unsaved), session.face_ref)
        else:
            document, session.photos.unsaved, face = self._before_private
            self._show(document)
            session.show_face(face)
        session.preferences.frozen = private
        session.private_changed.emit()
        self._schedule()
        self.changed.emit()

    def close(self) -> None:
        self._timer.stop()
        self._heartbeat.stop()
        with suppress(InputError):  # The window has asked about this already.
            self._autosave.save()
        self._autosave.close(self.remembered())

    def _show(self, document: Document) -> None:
        session = self._session
        session.jobs.cancel_those_of_project()
        session.select(None)
        session.queue.arrange(text="", status="all", order="opened")
        session.record(lambda _: document)
        session.models.follow_document()
        unchecked = (path for path, entry in document.photos.items() if not is_checked(entry))
        session.select(next(unchecked, session.path))

    def _schedule(self) -> None:
        if not self._session.private:
            document, unsaved = self._session.document, self._session.photos.unsaved
            if document is not self._scheduled:
                self._scheduled = document
                self._autosave.latest = document.without_photos(unsaved) if unsaved else document
            if self.saved and self.problem:
                self._note_saved("")
            if not self._timer.isActive() and not self._saving and not self.saved:
                self._timer.start(_RETRY_MS if self.problem else _AUTOSAVE_MS)

    def _save_in_background(self) -> None:
        if self._session.private:
            return

        def ended() -> None:
            self._saving = False
            self._schedule()

        self._saving, autosave = True, self._autosave
        self._session.jobs.run(
            "", lambda _: autosave.save(), self._note_saved, on_error=self._note_failure, on_end=ended
        )

    def _note_saved(self, notice: str) -> None:
        if self._warning:
            self._session.withdrawn.emit(self._warning)
        self.problem = self._warning = ""
        if self.path and self.path != self._last_remembered:
            self._last_remembered = self.path
            paths = dict.fromkeys([self.path, *self.remembered()])
            self._session.preferences.remember("recent", list(map(str, paths))[:_MOST_REMEMBERED])
            self._session.preferences.flush()
        if notice:
            self._session.failed.emit(notice)
        self.changed.emit()

    def _note_failure(self, error: Exception) -> None:
        if self.saved and isinstance(error, InputError):
            return  # A later save has overtaken this news, and none would follow to clear it.
        if (self.holds_work or not isinstance(error, InputError)) and not self._warning:
            self._warning = f"Your latest changes are not saved. {error}. Free some space, or use Save As."
            self._session.report(InputError(self._warning) if isinstance(error, InputError) else error)
        self.problem = str(error)
        self.changed.emit()

    def _refuse_if_private(self) -> None:
        if self._session.private:
            raise InputError("Projects are neither opened nor saved in kiosk mode.")
