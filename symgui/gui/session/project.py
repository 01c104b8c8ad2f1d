"""Opening, saving and closing projects."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from symgui.errors import InputError
from symgui.gui.session.autosave import Storage, untitled_folder, untitled_name
from symgui.gui.session.earlier_work import SUFFIX, projects_in
from symgui.gui.session.jobs import Jobs
from symgui.gui.session.notices import Notices
from symgui.gui.session.photo_cache import PhotoCache
from symgui.gui.session.preferences import Preferences
from symgui.gui.session.project_lock import RENEW_SECONDS
from symgui.gui.session.store import Store
from symgui.gui.timers import Later, ticker

_AUTOSAVE_MS = 500
_RETRY_MS = 3000
_MOST_RECENT = 8
_MOST_REMEMBERED = 500
"""Projects that are searched for earlier work on a photo."""


class Project(QObject):
    changed = Signal()
    """`path`, `title`, `problem` or `recent` may have changed."""
    leaving = Signal()
    """The last moment at which work can be put into this project."""

    def __init__(
        self, new_storage: Callable[[], Storage], store: Store, photos: PhotoCache, jobs: Jobs,
        notices: Notices, preferences: Preferences,
    ) -> None:  # fmt: skip
        super().__init__()
        self._store, self._photos, self._jobs = store, photos, jobs
        self._notices, self._preferences = notices, preferences
        self.new_storage, self._storage = new_storage, new_storage()
        self.home = self._storage.home
        """The app's own folder. None if nothing may be written."""
        self.problem = ""
        """Why the latest edits are not on disk."""
        self._started_afresh = self._saving = False
        self._warning = ""
        self._last_remembered: Path | None = None
        self._soon = Later(self, self._save_in_background)
        self._heartbeat = ticker(self, lambda: self._storage.renew_lock(), 1000 * RENEW_SECONDS)
        self._heartbeat.start()
        store.changed.connect(self._take_document)
        store.worked.connect(self._note_work)

    @property
    def path(self) -> Path | None:
        """None while the project is untitled."""
        return self._storage.titled_path

    @property
    def file_path(self) -> Path | None:
        """Where it is kept, titled or not. None until it is first saved."""
        file = self._storage.file
        return file.path if file else None

    @property
    def title(self) -> str:
        return self.path.stem if self.path else "Untitled"

    @property
    def saved(self) -> bool:
        return self._storage.up_to_date

    @property
    def is_blank(self) -> bool:
        """Earlier work may take its place, since it holds none and the user did not ask for a new one."""
        return not (self._started_afresh or self.path or self._storage.holds_work)

    def untitled(self) -> list[Path]:
        """The projects that have no file of the user's, the newest first."""
        return projects_in([untitled_folder(self.home)]) if self.home else []

    def is_untitled(self, path: Path) -> bool:
        return self.home is not None and path.parent == untitled_folder(self.home)

    def recent(self) -> dict[Path, str]:
        """Other projects and their titles: the user's files first, then untitled work."""
        paths = [*islice(filter(Path.is_file, self.remembered()), _MOST_RECENT), *self.untitled()]
        return {path: self.title_of(path) for path in paths if path != self.file_path}

    def remembered(self) -> list[Path]:
        """The user's own project files that have been open, the latest first."""
        self._preferences.flush()  # Another window may have added to them.
        return list(map(Path, self._preferences.recall("recent", [])))

    def title_of(self, path: Path) -> str:
        return f"{untitled_name(path.stem)} (untitled)" if self.is_untitled(path) else path.stem

    def new(self) -> None:
        self.switch_to(self.new_storage())
        self._started_afresh = True

    def open(self, path: Path, then: Callable[[], object] | None = None) -> None:
        path, storage = path.resolve(), self.new_storage()
        if path == self.file_path:
            return

        def opened(notice: str) -> None:
            self.switch_to(storage)
            self._notices.warn(notice)
            if then:
                then()

        self._jobs.run(
            f"Opening {path.name}", lambda _: storage.open(path), opened,
            on_end=lambda: self.drop_unless_used(storage), key="open project",
        )  # fmt: skip

    def switch_to(self, storage: Storage) -> None:
        """Go over to another project. Raises, and stays, if the present one cannot be saved."""
        self.leaving.emit()
        self.flush()
        previous, self._storage = self._storage, storage
        self._jobs.cancel_those_of_project()
        self._store.replace(storage.latest)
        previous.close(self.remembered())
        self._photos.unsaved.clear()
        self._note_saved("")

    def drop_unless_used(self, storage: Storage) -> None:
        if storage is not self._storage:
            storage.close()

    def save_as(self, path: Path) -> None:
        storage = self._storage
        path = (path if path.suffix.lower() == SUFFIX else path.with_name(path.name + SUFFIX)).resolve()

        def saved(_: None) -> None:
            self._note_saved("")
            left_out = self._photos.unsaved.keys() & self._store.document.photos.keys()
            rest = "Webcam photos are not in it" if left_out else "From now on every change is saved there"
            self._notices.say(f"Saved {path.name}. {rest}.")

        self._jobs.run(f"Saving {path.name}", lambda _: storage.save_as(path), saved, writes=True)

    def flush(self) -> None:
        """Save now. Raises if there is work to save, and nowhere to."""
        try:
            self._note_saved(self._storage.save())
        except InputError:
            if self._storage.holds_work:
                raise

    def purge(self) -> None:
        """Once the undo history has been cleared, what was removed leaves the disk at once."""
        storage, others = self._storage, self.remembered()
        self._jobs.run("", lambda _: storage.purge(others), on_error=self._note_failure, writes=True)

    def close(self) -> None:
        self._soon.stop()
        self._heartbeat.stop()
        with suppress(InputError):  # The window has asked about this already.
            self._storage.save()
        self._storage.close(self.remembered())

    def _note_work(self) -> None:
        self._storage.holds_work = True

    def _take_document(self) -> None:
        document, unsaved = self._store.document, self._photos.unsaved
        self._storage.latest = document.without_photos(unsaved) if unsaved else document
        self._schedule()

    def _schedule(self) -> None:
        if self.saved and self.problem:
            self._note_saved("")
        if not self._soon.isActive() and not self._saving and not self.saved:
            self._soon.start(_RETRY_MS if self.problem else _AUTOSAVE_MS)

    def _save_in_background(self) -> None:

        def ended() -> None:
            self._saving = False
            self._schedule()

        self._saving, storage = True, self._storage
        self._jobs.run(
            "", lambda _: storage.save(), self._note_saved, on_error=self._note_failure, on_end=ended
        )

    def _note_saved(self, notice: str) -> None:
        if self._warning:
            self._notices.withdrawn.emit(self._warning)
        self.problem = self._warning = ""
        if self.path and self.path != self._last_remembered:
            self._last_remembered = self.path
            paths = dict.fromkeys([self.path, *self.remembered()])
            self._preferences.remember("recent", list(map(str, paths))[:_MOST_REMEMBERED])
            self._preferences.flush()
        self._notices.warn(notice)
        self.changed.emit()

    def _note_failure(self, error: Exception) -> None:
        if self.saved and isinstance(error, InputError):
            return  # A later save has overtaken this news, and none would follow to clear it.
        if (self._storage.holds_work or not isinstance(error, InputError)) and not self._warning:
            self._warning = f"Your latest changes are not saved. {error}. Free some space, or use Save As."
            self._notices.report(InputError(self._warning) if isinstance(error, InputError) else error)
        self.problem = str(error)
        self.changed.emit()
