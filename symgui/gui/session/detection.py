"""Proposing anchors: by itself for a photo that has none, and on request."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from symgui.errors import InputError
from symgui.gui.session import lazy
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.learning import Learning
from symgui.gui.session.models import Models
from symgui.gui.session.notices import Notices
from symgui.gui.session.photo_cache import PhotoCache
from symgui.gui.session.preferences import Preferences
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.gui.wording import counted, listed
from symgui.io.stamp import stamps_of
from symgui.project.change import Change
from symgui.project.document import Document, Face
from symgui.project.loading import plan_load
from symgui.project.proposals import (
    NO_FACE,
    Found,
    needs_search,
    propose_faces,
    with_files_to_retry,
    with_found,
    with_proposals,
)
from symgui.project.teaching import is_untouched, with_renewed


class Detection(QObject):
    changed = Signal()
    """`searching` has changed."""

    def __init__(
        self, store: Store, selection: Selection, models: Models, photos: PhotoCache, learning: Learning,
        jobs: Jobs, notices: Notices, preferences: Preferences,
    ) -> None:  # fmt: skip
        super().__init__()
        self._store, self._selection, self._models, self._photos = store, selection, models, photos
        self._jobs, self._notices, self._preferences = jobs, notices, preferences
        self.automatic: bool = preferences.recall("auto_detect", True)
        self._pending: dict[object, Path] = {}
        self._learning = learning
        self._reported: set[tuple[str, str]] = set()
        selection.photo_changed.connect(self._search_if_new)
        selection.photo_changed.connect(lambda: self._read_ahead() if selection.photo else None)
        selection.photo_changed.connect(self._renew)
        learning.changed.connect(self._renew)
        store.changed.connect(self._retry_files, Qt.ConnectionType.QueuedConnection)

    @property
    def searching(self) -> bool:
        """Anchors for the current photo are on their way."""
        return self._selection.path in self._pending.values()

    def set_automatic(self, automatic: bool) -> None:
        self.automatic = automatic
        self._preferences.remember("auto_detect", automatic)

    def drop_read_ahead(self) -> None:
        self._jobs.cancel("read ahead")

    def detect(self) -> None:
        """Renew the current face's proposed points, and add any other faces. Placed points stay."""
        ref, photo = self._selection.face_ref, self._selection.photo
        document, model = self._store.document, self._models.model
        if ref is None or photo is None:
            return
        path, convention = ref.photo, self._learning.convention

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
            "Detecting", lambda _: propose_faces(photo, document, model, convention), arrived,
            on_end=self._begin(path), key="detect", of_project=True,
        )  # fmt: skip

    def _retry_files(self, change: Change) -> None:
        if change.fields & {"scheme", "own_schemes"}:
            retried = self._store.record(with_files_to_retry)
            if self._selection.path in retried.photos:
                self._search_if_new()

    def _search_if_new(self) -> None:
        path, photo = self._selection.path, self._selection.photo
        document, model = self._store.document, self._models.model
        if path is None or photo is None:
            return
        if not needs_search(document, path):
            self._report_unread_files(path)
            return

        convention = self._learning.convention

        def work(_: Job) -> Found:
            return lazy.find_faces(path, photo, document, model, self.automatic, convention)

        def arrived(found: Found) -> None:
            if found.faces:
                self._store.record(lambda document: with_found(document, path, found))
            self._notices.warn(listed(found.notes, " "))
            if convention is not self._learning.convention:
                self._renew()

        def failed(error: Exception) -> None:
            if isinstance(error, InputError):
                arrived(Found([Face(failure=str(error))]))
            self._notices.report(error)

        self._jobs.run(
            "", work, arrived, on_error=failed, on_end=self._begin(path), key="search", of_project=True
        )

    def _renew(self) -> None:
        """Bring the untouched faces on show up to what has been learnt, or back if that has been dropped."""
        path, photo, convention = self._selection.path, self._selection.photo, self._learning.convention
        document, model = self._store.document, self._models.model
        self._jobs.cancel("renew")
        if path and photo and (convention or self._learning.has_learnt) and self._can_renew(document, path):
            self._jobs.run(
                "", lambda _: propose_faces(photo, document, model, convention),
                lambda faces: self._store.record(lambda now: with_renewed(now, path, faces)),
                key="renew", of_project=True,
            )  # fmt: skip

    def _can_renew(self, document: Document, path: Path) -> bool:
        return self._learning.annotating and any(map(is_untouched, document.photos[path].faces))

    def _read_ahead(self) -> None:
        """Decode the neighbours, and search the next, so that its anchors come up with it."""
        photos, document = self._photos, self._store.document
        near = [path for offset in (1, -1) if (path := self._selection.neighbour(offset))]
        photos.keep_only([*near, *filter(None, [self._selection.path])])

        def work(job: Job) -> None:
            for path in near:
                job.check()
                photos.prefetch(path)
            job.check()
            if not (loaded := photos.ready(near[0])):
                return
            # The detector's answers stay with the photo.
            with suppress(InputError):  # It is reported when the photo is shown.
                if self.automatic and needs_search(document, near[0]):
                    lazy.find_faces(near[0], loaded.photo, document, None, True)
                elif self._learning.convention and self._can_renew(document, near[0]):
                    propose_faces(loaded.photo, document, None)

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
