"""Proposing anchors: by itself for a photo that has none, and on request."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from symgui.errors import InputError
from symgui.gui.state.batch_work import find_faces
from symgui.gui.state.held_face import HeldFace
from symgui.photo.photo import Photo
from symgui.project.document import Face
from symgui.project.proposals import NO_FACE, needs_search, propose_faces, with_found, with_proposals

if TYPE_CHECKING:
    from symgui.gui.session import Session
    from symgui.gui.state.jobs import Job


class Detection(QObject):
    changed = Signal()
    """`searching` has changed."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.automatic: bool = session.preferences.recall("auto_detect", True)
        self._pending: dict[object, Path] = {}
        self._ahead: tuple[Photo, tuple[str, ...], list[Face]] | None = None

    @property
    def searching(self) -> bool:
        """Anchors for the current photo are on their way."""
        return self._session.path in self._pending.values()

    def set_automatic(self, automatic: bool) -> None:
        self.automatic = automatic
        self._session.preferences.remember("auto_detect", automatic)

    def detect(self) -> None:
        """Replace the current face's anchors with the detector's, and add any other faces. Undoable."""
        session = self._session
        path, photo, document, model = session.path, session.photo, session.document, session.model
        if path is None or photo is None:
            return
        held = HeldFace.of(document, path, session.face_index)

        def arrived(faces: list[Face]) -> None:
            if (index := held.index_in(session.document)) is None:
                return
            if not faces:
                raise InputError(f"{path.name}: {NO_FACE}")
            session.edit("Detect", lambda document: with_proposals(document, path, index, faces))
            session.say("Found one face." if len(faces) == 1 else f"Found {len(faces)} faces.")

        ended = self._begin(path)
        session.jobs.run(
            "Detecting", lambda _: propose_faces(photo, document, model), arrived, on_end=ended, key="detect"
        )

    def search_if_new(self) -> None:
        """For the session, when a photo has been decoded."""
        session, automatic = self._session, self.automatic
        path, photo, document, model = session.path, session.photo, session.document, session.model
        if path is None or photo is None or not needs_search(document, path):
            return

        def work(_: Job) -> list[Face]:
            ahead = self._ahead
            if ahead and ahead[0] is photo and ahead[1] == document.scheme_names:
                return ahead[2]
            return find_faces(path, photo, document, model, automatic)

        def arrived(faces: list[Face]) -> None:
            if faces or automatic:
                session.record(
                    lambda document: with_found(document, {path: (faces or [Face(failure=NO_FACE)], "")})
                )

        def failed(error: Exception) -> None:
            if isinstance(error, InputError):
                arrived([Face(failure=str(error))])
            session.report(error)

        session.jobs.run("", work, arrived, on_error=failed, on_end=self._begin(path), key="search")

    def look_ahead(self, path: Path) -> None:
        """On any thread: search the next photo now, so that its anchors come up with it."""
        document, loaded = self._session.document, self._session.photos.ready(path)
        if loaded and self.automatic and needs_search(document, path):
            with suppress(InputError):  # It is reported when the photo is shown.
                faces = find_faces(path, loaded.photo, document, self._session.model, True)
                self._ahead = (loaded.photo, document.scheme_names, faces)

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
