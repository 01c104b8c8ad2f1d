"""Notices photos that were renamed, moved or replaced on disk, before anything relies on them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from symgui.gui.wording import counted, listed
from symgui.project.relinking import Survey, with_moves, with_observations

if TYPE_CHECKING:
    from symgui.gui.session.jobs import Job
    from symgui.gui.session.session import Session


class PhotoCheck:
    def __init__(self, session: Session) -> None:
        self._session = session

    def run(
        self,
        then: Callable[[], object] | None = None,
        only: Sequence[Path] | None = None,
        writes: bool = False,
    ) -> None:
        """Check all the photos, or `only` some, in the background, and call `then` once that is taken in."""
        session, photos = self._session, self._session.document.photos

        def work(job: Job) -> Survey:
            from symgui.io.project.survey import survey

            return survey(photos, only, on_progress=job.progress)

        def arrived(found: Survey) -> None:
            self.take(found)
            if then:
                then()

        session.jobs.run("Checking the photos", work, arrived, writes=writes, of_project=True)

    def take(self, found: Survey) -> None:
        session, before = self._session, self._session.document.photos
        found = found.still_true_of(session.document)
        replaced = [
            path
            for path, seen in found.observations.items()
            if not seen.same and before[path].stamp != seen.stamp
        ]
        session.record(lambda document: with_observations(document, found.observations))
        after = session.document.photos
        if moves := found.moves:
            shown, face_index = session.path, session.face_index
            session.edit("Locate photos", lambda document: with_moves(document, found))
            if shown and shown in moves:
                session.select(moves[shown], face_index)
            session.say(f"Found {counted(len(moves), 'photo')} under a new name or in a new place.")
        if marked := [path.name for path in replaced if after[path].is_marked]:
            subject = f"{listed(marked)} {'have' if marked[1:] else 'has'} changed since being marked."
            session.failed.emit(
                f"{subject} The old anchors are kept, but are not fitted or exported until you check them."
            )
        if session.path in (*replaced, *moves.values()):
            session.reload_photo()
