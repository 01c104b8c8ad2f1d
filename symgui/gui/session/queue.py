"""The photos in the order in which the user works through them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from symgui.project.change import Change
from symgui.project.document import Entry
from symgui.project.triage import FILTERS, trust

if TYPE_CHECKING:
    from symgui.gui.session.jobs import Job
    from symgui.gui.session.session import Session


class Queue(QObject):
    """Filtered and sorted when asked, not at each edit, so that photos do not jump about under the user."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.paths: list[Path] = []
        self.text = ""
        """Only names that contain this are listed."""
        self.status = "all"
        """A key of `FILTERS`."""
        self.order = "opened"
        """Or "name", "trust" or "similarity"."""
        self.similarities: Mapping[Path, float] = {}
        self._rows: dict[Path, int] = {}

    def row_of(self, path: Path | None) -> int | None:
        return self._rows.get(path) if path else None

    def neighbour(self, offset: int) -> Path | None:
        """The photo `offset` rows from the current one. If that is filtered out, the first."""
        row = self.row_of(self._session.path)
        row = 0 if row is None else row + offset
        return self.paths[row] if 0 <= row < len(self.paths) else None

    def move(self, offset: int) -> None:
        if path := self.neighbour(offset):
            self._session.select(path)

    def check_and_advance(self) -> None:
        """Mark the current face as checked, and go to the photo's next unchecked face or the next photo."""
        session = self._session
        if session.entry is None or session.photo is None or session.detection.searching:
            return  # Nobody can have checked what is not on the screen yet.
        if session.view.group_on_show and session.face.anchors and not session.face.checked:
            session.view.group_on_show = False  # The face is enlarged now, and checked the next time.
            return
        if session.face.anchors:
            session.edit_face("Mark as checked", lambda face: replace(face, checked=True, outdated=False))
        faces = enumerate(session.entry.faces)
        waiting = [i for i, face in faces if face.anchors and not face.checked]
        if waiting:
            session.select(session.path, next((i for i in waiting if i > session.face_index), waiting[0]))
        elif self.neighbour(1):
            self.move(1)
        else:
            session.say("That was the last photo of the queue.")

    def arrange(
        self, *, text: str | None = None, status: str | None = None, order: str | None = None
    ) -> None:
        self.text = self.text if text is None else text
        self.status, self.order = status or self.status, order or self.order
        wanted, part = FILTERS[self.status], self.text.casefold()
        photos = self._session.document.photos
        paths = list(photos)
        if part or self.status != "all":
            paths = [path for path, entry in photos.items() if part in path.name.casefold() and wanted(entry)]
        keys: dict[str, Callable[[Path, Entry], float | str]] = {
            "name": lambda path, _: path.name.casefold(),
            "trust": lambda _, entry: trust(entry),
            "similarity": lambda path, _: -self.similarities.get(path, -2),
        }
        if key := keys.get(self.order):
            paths.sort(key=lambda path: key(path, photos[path]))
        self.paths, self._rows = paths, dict(zip(paths, range(len(paths)), strict=True))
        self.changed.emit()

    def follow(self, change: Change) -> Path | None:
        """For the session. Returns the photo to show if the current one has gone."""
        row = self.row_of(self._session.path) or 0
        if change.listing:
            self.arrange()
        if self.paths:
            return self.paths[min(row, len(self.paths) - 1)]
        return next(iter(self._session.document.photos), None)

    def prefetch(self) -> None:
        session = self._session
        near = [path for offset in (1, -1) if (path := self.neighbour(offset))]
        session.photos.keep_only([*near, *filter(None, [session.path])])

        def work(job: Job) -> None:
            for path in near:
                job.check()
                session.photos.prefetch(path)
            if near:
                job.check()
                session.detection.look_ahead(near[0])

        if near:
            session.jobs.run("", work, key="prefetch")
