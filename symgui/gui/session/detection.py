"""Proposing anchors: by itself for a photo that has none, and on request."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from symgui.errors import InputError
from symgui.gui.session import lazy
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.models import Models
from symgui.gui.session.notices import Notices
from symgui.gui.session.photo_cache import PhotoCache
from symgui.gui.session.preferences import Preferences
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.gui.wording import counted, listed
from symgui.io.stamp import stamps_of
from symgui.photo.photo import Photo
from symgui.project.document import Face
from symgui.project.loading import plan_load
from symgui.project.proposals import NO_FACE, Found, needs_search, propose_faces, with_found, with_proposals


class Detection(QObject):
    changed = Signal()
    """`searching` has changed."""

    def __init__(
        self, store: Store, selection: Selection, models: Models, photos: PhotoCache, jobs: Jobs,
        notices: Notices, preferences: Preferences,
    ) -> None:  # fmt: skip
        super().__init__()
        self._store, self._selection, self._models, self._photos = store, selection, models, photos
        self._jobs, self._notices, self._preferences = jobs, notices, preferences
        self.automatic: bool = preferences.recall("auto_detect", True)
        self._pending: dict[object, Path] = {}
        self._ahead: tuple[Photo, tuple[str, ...], Found] | None = None
        self._reported: set[tuple[str, str]] = set()
        selection.photo_changed.connect(self._search_if_new)
        selection.photo_changed.connect(lambda: self._read_ahead() if selection.photo else None)

    @property
    def searching(self) -> bool:
        """Anchors for the current photo are on their way."""
        return self._selection.path in self._pending.values()

    def set_automatic(self, automatic: bool) -> None:
        self.automatic = automatic
        self._preferences.remember("auto_detect", automatic)

    def drop_read_ahead(self) -> None:
        self._jobs.cancel("read ahead")
        self._ahead = None

    def detect(self) -> None:
        """Renew the current face's proposed points, and add any other faces. Placed points stay."""
        ref, photo = self._selection.face_ref, self._selection.photo
        document, model = self._store.document, self._models.model
        if ref is None or photo is None:
            return
        path = ref.photo

        def arrived(faces: list[Face]) -> None:
            if self._store.document.face(ref) is None:
                return
            if not faces:
                raise InputError(f"{path.name}: {NO_FACE}")
            self._store.edit("Detect", lambda document: with_proposals(document, ref, faces))
            anchors = (self._store.document.face(ref) or Face()).anchors
            placed = sum(anchor.origin == "placed" for anchor in anchors.values())
            kept = f" Kept {counted(placed, 'placed point')}: release any that should be detected."
            self._notices.say(f"Found {counted(len(faces), 'face')}.{kept if placed else ''}")

        self._jobs.run(
            "Detecting", lambda _: propose_faces(photo, document, model), arrived,
            on_end=self._begin(path), key="detect", of_project=True,
        )  # fmt: skip

    def _search_if_new(self) -> None:
        path, photo = self._selection.path, self._selection.photo
        document, model = self._store.document, self._models.model
        if path is None or photo is None:
            return
        if not needs_search(document, path):
            self._report_unread_files(path)
            return

        def work(_: Job) -> Found:
            ahead = self._ahead
            if ahead and ahead[0] is photo and ahead[1] == document.scheme_names:
                return ahead[2]
            return lazy.find_faces(path, photo, document, model, self.automatic)

        def arrived(found: Found) -> None:
            if found.faces:
                self._store.record(lambda document: with_found(document, path, found))
            self._notices.warn(listed(found.notes, " "))

        def failed(error: Exception) -> None:
            if isinstance(error, InputError):
                arrived(Found([Face(failure=str(error))]))
            self._notices.report(error)

        self._jobs.run(
            "", work, arrived, on_error=failed, on_end=self._begin(path), key="search", of_project=True
        )

    def _read_ahead(self) -> None:
        """Decode the neighbours, and search the next, so that its anchors come up with it."""
        photos, document, model = self._photos, self._store.document, self._models.model
        near = [path for offset in (1, -1) if (path := self._selection.neighbour(offset))]
        photos.keep_only([*near, *filter(None, [self._selection.path])])

        def work(job: Job) -> None:
            for path in near:
                job.check()
                photos.prefetch(path)
            job.check()
            if (loaded := photos.ready(near[0])) and self.automatic and needs_search(document, near[0]):
                with suppress(InputError):  # It is reported when the photo is shown.
                    found = lazy.find_faces(near[0], loaded.photo, document, model, True)
                    self._ahead = (loaded.photo, document.scheme_names, found)

        if near:
            self._jobs.run("", work, key="read ahead")

    def _report_unread_files(self, path: Path) -> None:
        """A file that came, or was changed, after the photo was marked is not loaded unasked."""
        document = self._store.document
        known = set(document.photos[path].landmark_files.values())

        def work(_: Job) -> dict[str, str]:
            unread = {
                name: stamp
                for name, stamp in stamps_of(lazy.files_beside(path)).items()
                if stamp not in known
            }
            if unread and not self._reported.issuperset(unread.items()):
                self._reported.update(unread.items())
                sheet = lazy.read_beside(path, None, lazy.Layouts(document.scheme_in_use))
                if sheet and any(each.changes_anything for each in plan_load(document, {path: sheet.faces})):
                    return unread
            return {}

        def arrived(unread: dict[str, str]) -> None:
            if unread:
                self._notices.warn(
                    f"{listed(Path(name).name for name in unread)}, beside {path.name}, has other points "
                    "than the project. Anchors > Load Anchors reads them."
                )

        self._jobs.run("", work, arrived, key="unread files", of_project=True)

    def _begin(self, path: Path) -> Callable[[], None]:
        """Returns what to call at the search's end."""
        ticket = object()
        self._pending[ticket] = path
        self.changed.emit()

        def ended() -> None:
            del self._pending[ticket]
            self.changed.emit()

        return ended
