"""Photos coming into the project, from files, folders, the clipboard or a camera, and leaving it."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from symgui.errors import InputError
from symgui.gui.state.autosave import SUFFIX, Autosave
from symgui.io.atomic import atomic_path
from symgui.io.photo_stamp import match_moved
from symgui.photo.photo import Photo
from symgui.project.document import Document

if TYPE_CHECKING:
    from symgui.gui.session import Session
    from symgui.gui.state.jobs import Job

_Found = tuple[list[Path], dict[Path, Path], bool]
"""The photos; where those of the project that had gone are now; whether earlier work on them was found."""


class Intake:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._pictures = 0

    def open(self, paths: Iterable[Path], fit: bool = False) -> None:
        """Open photos, folders and at most one project, show the first photo, and `fit` it if it has no fit.

        In a window with no work in it, earlier work on the same photos is taken up where it was left.
        """
        session = self._session
        paths = [Path(path).absolute() for path in paths]
        projects = [path for path in paths if path.suffix.lower() == SUFFIX]
        others = [path for path in paths if path not in projects]
        if len(projects) > 1:
            raise InputError(f"{projects[1]}: a window holds one project: open this one in another")
        if projects:
            session.project.open(projects[0], then=lambda: self.open(others, fit))
        if projects or not others:
            return
        document, earlier = session.document, Autosave(session.preferences.home)
        may_resume = self._is_blank()

        def work(job: Job) -> _Found:
            photos, folders = self._list(others, job), [path.resolve() for path in others if path.is_dir()]
            resumed = may_resume and bool(photos) and earlier.resume(photos, folders)
            return photos, _find_moved(earlier.latest if resumed else document, photos), resumed

        def arrived(found: _Found) -> None:
            photos, moves, resumed = found
            if resumed and self._is_blank():
                session.project.switch_to(earlier)
                session.say(
                    "Carrying on with your earlier work on these photos. File > New Project starts afresh."
                )
            self._add(photos, moves, fit, stay=resumed and session.path in photos)

        session.jobs.run(
            "Opening photos", work, arrived, on_end=lambda: session.project.drop_unless_used(earlier)
        )

    def open_pixels(self, photo: Photo, name: str = "Pasted", fit: bool = False) -> None:
        """Add a photo that has no file. It gets one in the app's folder, unless the session is private."""
        session = self._session
        self._pictures += 1
        stem = f"{name} {time.strftime('%Y-%m-%d %H.%M.%S')} ({self._pictures})"
        path = session.preferences.home / "pictures" / f"{stem}.png"
        if session.private:
            session.photos.unsaved[path] = photo
            self._add([path], {}, fit)
            return

        session.project.note_work()  # Nothing else leads back to the picture.

        def work(_: Job) -> None:
            from PIL import Image

            with atomic_path(path) as scratch:
                Image.fromarray(photo.pixels).save(scratch, compress_level=1)

        session.jobs.run("Keeping the picture", work, lambda _: self._add([path], {}, fit))

    def locate(self, folder: Path) -> None:
        """Look in `folder` for the project's photos that are no longer where they were."""
        session, document = self._session, self._session.document

        def arrived(moves: dict[Path, Path]) -> None:
            if not moves:
                raise InputError(f"{folder}: none of the project's missing photos is here")
            self._add([], moves, False)

        session.jobs.run(
            "Looking for photos", lambda job: _find_moved(document, self._list([folder], job)), arrived
        )

    def remove(self, paths: Sequence[Path]) -> None:
        """From the project only. In a private session they are forgotten for good."""
        session = self._session
        session.edit("Remove photos", lambda document: document.without_photos(paths))
        if session.private:
            for path in paths:
                session.photos.unsaved.pop(path, None)

    def _is_blank(self) -> bool:
        session = self._session
        taken = session.project.started_afresh or session.project.path or session.private
        return not (taken or session.project.holds_work)

    def _list(self, paths: Sequence[Path], job: Job) -> list[Path]:
        """One path that cannot be used does not keep the others out."""
        from symgui.io.photo_file import list_photos, read_photo_size

        photos: list[Path] = []
        problems = []
        for done, path in enumerate(paths):
            job.progress(done, len(paths))
            try:
                if not path.is_dir():
                    read_photo_size(path)
                    photos.append(path.parent.resolve() / path.name)
                elif inside := list_photos(path.resolve()):
                    photos += inside
                else:
                    raise InputError(f"{path}: has no photos in it")
            except InputError as error:
                problems.append(error)
        if problems:
            more = f" ({len(problems) - 1} more could not be opened either)" if problems[1:] else ""
            job.post(lambda: self._session.report(InputError(f"{problems[0]}{more}")))
        return photos

    def _add(self, photos: list[Path], moves: dict[Path, Path], fit: bool, stay: bool = False) -> None:
        session = self._session
        shown = moves.get(session.path) if session.path else None

        def added(document: Document) -> Document:
            if moves:
                relinked = {moves.get(path, path): entry for path, entry in document.photos.items()}
                document = replace(document, photos=relinked)
            return document.with_photos(photos)

        session.edit("Open photos" if photos else "Locate photos", added)
        if moves:
            session.say(f"Found {len(moves)} of the project's photos in their new place.")
        if shown or (photos and not stay):
            session.select(shown or photos[0])
        if fit and photos and session.face.fit is None:
            session.fitting.start()


def _find_moved(document: Document, photos: list[Path]) -> dict[Path, Path]:
    return match_moved({path: entry.stamp for path, entry in document.photos.items()}, photos)
