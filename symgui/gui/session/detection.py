"""Proposing anchors: by itself for a photo that has none, and on request."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from symgui.errors import InputError
from symgui.gui.session.batch_work import find_faces
from symgui.gui.wording import counted, listed
from symgui.io.stamp import stamps_of
from symgui.photo.photo import Photo
from symgui.project.document import Face
from symgui.project.loading import plan_load
from symgui.project.proposals import NO_FACE, Found, needs_search, propose_faces, with_found, with_proposals

if TYPE_CHECKING:
    from symgui.gui.session.jobs import Job
    from symgui.gui.session.session import Session


class Detection(QObject):
    changed = Signal()
    """`searching` has changed."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.automatic: bool = session.preferences.recall("auto_detect", True)
        self._pending: dict[object, Path] = {}
        self._ahead: tuple[Photo, tuple[str, ...], Found] | None = None
        self._reported: set[tuple[str, str]] = set()

    @property
    def searching(self) -> bool:
        """Anchors for the current photo are on their way."""
        return self._session.path in self._pending.values()

    def set_automatic(self, automatic: bool) -> None:
        self.automatic = automatic
        self._session.preferences.remember("auto_detect", automatic)

    def detect(self) -> None:
        """Renew the current face's proposed points, and add any other faces. Placed points stay."""
        session = self._session
        ref, photo, document, model = session.face_ref, session.photo, session.document, session.model
        if ref is None or photo is None:
            return
        path = ref.photo

        def arrived(faces: list[Face]) -> None:
            if session.document.face(ref) is None:
                return
            if not faces:
                raise InputError(f"{path.name}: {NO_FACE}")
            session.edit("Detect", lambda document: with_proposals(document, ref, faces))
            anchors = (session.document.face(ref) or Face()).anchors
            placed = sum(anchor.origin == "placed" for anchor in anchors.values())
            kept = (
                f" Kept {counted(placed, 'placed point')}: release any that should be detected."
                if placed
                else ""
            )
            session.say(f"Found {counted(len(faces), 'face')}.{kept}")

        ended = self._begin(path)
        session.jobs.run(
            "Detecting",
            lambda _: propose_faces(photo, document, model),
            arrived,
            on_end=ended,
            key="detect",
            of_project=True,
        )

    def search_if_new(self) -> None:
        """For the session, when a photo has been decoded."""
        session, automatic = self._session, self.automatic
        path, photo, document, model = session.path, session.photo, session.document, session.model
        if path is None or photo is None:
            return
        if not needs_search(document, path):
            self._report_unread_files(path)
            return

        def work(_: Job) -> Found:
            ahead = self._ahead
            if ahead and ahead[0] is photo and ahead[1] == document.scheme_names:
                return ahead[2]
            return find_faces(path, photo, document, model, automatic)

        def arrived(found: Found) -> None:
            if found.faces:
                session.record(lambda document: with_found(document, path, found))
            if found.notes:
                session.failed.emit(listed(found.notes, " "))

        def failed(error: Exception) -> None:
            if isinstance(error, InputError):
                arrived(Found([Face(failure=str(error))]))
            session.report(error)

        session.jobs.run(
            "", work, arrived, on_error=failed, on_end=self._begin(path), key="search", of_project=True
        )

    def look_ahead(self, path: Path) -> None:
        """On any thread: search the next photo now, so that its anchors come up with it."""
        document, loaded = self._session.document, self._session.photos.ready(path)
        if loaded and self.automatic and needs_search(document, path):
            with suppress(InputError):  # It is reported when the photo is shown.
                found = find_faces(path, loaded.photo, document, self._session.model, True)
                self._ahead = (loaded.photo, document.scheme_names, found)

    def _report_unread_files(self, path: Path) -> None:
        """A file that came, or was changed, after the photo was marked is not loaded unasked."""
        session, document = self._session, self._session.document
        known = set(document.photos[path].landmark_files.values())

        def work(_: Job) -> dict[str, str]:
            from symgui.io.landmarks.files import files_beside, read_beside

            unread = {
                name: stamp for name, stamp in stamps_of(files_beside(path)).items() if stamp not in known
            }
            if unread and not self._reported.issuperset(unread.items()):
                self._reported.update(unread.items())
                sheet = read_beside(path)
                if sheet and any(each.changes_anything for each in plan_load(document, {path: sheet.faces})):
                    return unread
            return {}

        def arrived(unread: dict[str, str]) -> None:
            if unread:
                session.failed.emit(
                    f"{listed(Path(name).name for name in unread)}, beside {path.name}, has other points "
                    "than the project. Anchors > Load Anchors reads them."
                )

        session.jobs.run("", work, arrived, key="unread files", of_project=True)

    def _begin(self, path: Path) -> Callable[[], None]:
        """Returns what to call at the search's end."""
        ticket = object()
        self._pending[ticket] = path
        self.changed.emit()

        def ended() -> None:
            del self._pending[ticket]
            self._session.catch_up()
            self.changed.emit()

        return ended
