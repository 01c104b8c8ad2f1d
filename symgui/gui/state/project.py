"""Opening, saving and closing projects."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from symgui.errors import InputError
from symgui.gui.state.autosave import SUFFIX, Autosave, projects_in, untitled_folder, untitled_name
from symgui.project.document import Document
from symgui.project.triage import is_checked

if TYPE_CHECKING:
    from symgui.gui.session import Session
    from symgui.gui.state.jobs import Job

_AUTOSAVE_MS = 500
_RETRY_MS = 3000
_MOST_RECENT = 8


class Project(QObject):
    changed = Signal()
    """`path`, `title`, `problem` or `recent` may have changed."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.problem = ""
        """Why the latest edits are not on disk."""
        self.started_afresh = False
        """The user asked for a new project, so earlier untitled work is not taken up."""
        self._autosave = Autosave(session.preferences.home)
        self._saving = self._warned = False
        self._place_before_private: tuple[Path | None, int] = (None, 0)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save_in_background)
        session.document_changed.connect(self._schedule)

    @property
    def path(self) -> Path | None:
        """None while the project is untitled."""
        return self._autosave.titled_path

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
        preferences, file = self._session.preferences, self._autosave.file
        titles = {path: path.stem for path in map(Path, preferences.recall("recent", [])) if path.is_file()}
        for path in projects_in([untitled_folder(preferences.home)])[:_MOST_RECENT]:
            titles[path] = f"{untitled_name(path.stem)} (untitled)"
        return {path: title for path, title in titles.items() if file is None or path != file.path}

    def new(self) -> None:
        self.switch_to(Autosave(self._session.preferences.home))
        self.started_afresh = True

    def open(self, path: Path, then: Callable[[], object] | None = None) -> None:
        self._refuse_if_private()
        path, autosave = path.resolve(), Autosave(self._session.preferences.home)
        if self._autosave.file and path == self._autosave.file.path:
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
        previous.close()
        self._session.photos.unsaved.clear()
        self._note_saved("")

    def drop_unless_used(self, autosave: Autosave) -> None:
        if autosave is not self._autosave:
            autosave.close()

    def save_as(self, path: Path) -> None:
        self._refuse_if_private()
        autosave = self._autosave
        path = (path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX)).resolve()

        def saved(_: None) -> None:
            self._note_saved("")
            self._session.say(f"Saved {path.name}. From now on every change is saved there by itself.")

        def work(_: Job) -> None:
            autosave.save_as(path)

        self._session.jobs.run(f"Saving {path.name}", work, saved)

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
            self._place_before_private = (session.path, session.face_index)
        else:
            self._show(self._autosave.latest)
            session.select(*self._place_before_private)
            session.photos.unsaved.clear()
        session.preferences.frozen = private
        session.private_changed.emit()
        self._schedule()
        self.changed.emit()

    def close(self) -> None:
        self._timer.stop()
        with suppress(InputError):  # The window has asked about this already.
            self._autosave.save()
        self._autosave.close()

    def _show(self, document: Document) -> None:
        session = self._session
        for job in session.jobs.running:
            if job.key in ("batch", "search", "detect", "rank", "next model"):
                session.jobs.cancel(job.key)
        session.select(None)
        session.queue.arrange(text="", status="all", order="opened")
        session.record(lambda _: document)
        session.models.follow_document()
        unchecked = (path for path, entry in document.photos.items() if not is_checked(entry))
        session.select(next(unchecked, session.path))

    def _schedule(self) -> None:
        if not self._session.private:
            self._autosave.latest = self._session.document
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
        self.problem, self._warned = "", False
        recent = self._session.preferences.recall("recent", [])
        if self.path and recent[:1] != [str(self.path)]:
            others = [path for path in recent if path != str(self.path)]
            self._session.preferences.remember("recent", [str(self.path), *others][:_MOST_RECENT])
        if notice:
            self._session.failed.emit(notice)
        self.changed.emit()

    def _note_failure(self, error: Exception) -> None:
        if self.saved and isinstance(error, InputError):
            return  # A later save has overtaken this news, and none would follow to clear it.
        if (self.holds_work or not isinstance(error, InputError)) and not self._warned:
            self._warned = True
            advice = f"Your latest changes are not saved. {error}. Free some space, or use Save As."
            self._session.report(InputError(advice) if isinstance(error, InputError) else error)
        self.problem = str(error)
        self.changed.emit()

    def _refuse_if_private(self) -> None:
        if self._session.private:
            raise InputError("Projects are neither opened nor saved in kiosk mode.")
