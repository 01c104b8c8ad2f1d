"""Notices photos that were renamed, moved or replaced on disk, before anything relies on them."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from symgui.gui.session import lazy
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.notices import Notices
from symgui.gui.session.store import Store
from symgui.gui.wording import counted, listed
from symgui.project.relinking import Survey, with_moves, with_observations


class PhotoCheck(QObject):
    moving = Signal(object)
    """With the new path by the old, just before the document takes them in."""
    changed_on_disk = Signal(object)
    """With the paths that now hold another picture, or a moved one."""

    def __init__(self, store: Store, jobs: Jobs, notices: Notices) -> None:
        super().__init__()
        self._store, self._jobs, self._notices = store, jobs, notices
        store.replaced.connect(lambda: self.run() if store.document.photos else None)

    def run(
        self,
        then: Callable[[], object] | None = None,
        only: Sequence[Path] | None = None,
        writes: bool = False,
    ) -> None:
        """Check all the photos, or `only` some, in the background, and call `then` once that is taken in."""
        photos = self._store.document.photos

        def work(job: Job) -> Survey:
            return lazy.survey(photos, only, on_progress=job.progress)

        def arrived(found: Survey) -> None:
            self.take(found)
            if then:
                then()

        self._jobs.run("Checking the photos", work, arrived, writes=writes, of_project=True)

    def take(self, found: Survey) -> None:
        before = self._store.document.photos
        found = found.still_true_of(self._store.document)
        replaced = [
            path
            for path, seen in found.observations.items()
            if not seen.same and before[path].stamp != seen.stamp
        ]
        self._store.record(lambda document: with_observations(document, found.observations))
        after = self._store.document.photos
        if moves := found.moves:
            self.moving.emit(moves)
            self._store.edit("Locate photos", lambda document: with_moves(document, found))
            self._notices.say(f"Found {counted(len(moves), 'photo')} under a new name or in a new place.")
        if marked := [path.name for path in replaced if after[path].is_marked]:
            subject = f"{listed(marked)} {'have' if marked[1:] else 'has'} changed since being marked."
            self._notices.warn(
                f"{subject} The old anchors are kept, but are not fitted or exported until you check them."
            )
        self.changed_on_disk.emit([*replaced, *moves.values()])
