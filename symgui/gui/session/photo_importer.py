"""Photos coming into the project, from files, folders, the clipboard or a camera, and leaving it."""

from __future__ import annotations

import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from symgui.errors import InputError
from symgui.gui.session.autosave import Autosave, untitled_folder
from symgui.gui.session.earlier_work import SUFFIX, EarlierWork, find_earlier_work, newest_first, projects_in
from symgui.gui.session.leftovers import pictures_folder
from symgui.gui.session.project_lock import is_free
from symgui.io.atomic import atomic_path
from symgui.photo.photo import Photo
from symgui.project.document import Document, Entry
from symgui.project.relinking import Survey

if TYPE_CHECKING:
    from symgui.gui.session.jobs import Job
    from symgui.gui.session.session import Session

_Found = tuple[list[Path], Survey, list[EarlierWork]]
"""The photos; what has become of the project's own; other projects with work on them."""


class PhotoImporter(QObject):
    found_earlier_work = Signal(list)
    """With the `EarlierWork` on what was just opened that is in other projects, the newest first."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._pictures = 0

    def open(self, paths: Iterable[Path], fit: bool = False) -> None:
        """Open photos, folders and at most one project, show the first photo, and `fit` it if it has no fit.

        In a window with no work in it, a project of just these photos is taken up where it was left. Any
        other work on them is offered.
        """
        paths = [Path(path).absolute() for path in paths]
        projects = [path for path in paths if path.suffix.lower() == SUFFIX]
        others = [path for path in paths if path not in projects]
        if len(projects) > 1:
            raise InputError(f"{projects[1]}: a window holds one project: open this one in another")
        if projects:
            saved = newest_first([projects[0], *projects_in([untitled_folder(self._home)])])
            newer = saved[: saved.index(projects[0])] if projects[0] in saved else []
            self._session.project.open(projects[0], then=lambda: self._opened_project(newer, others, fit))
        elif others:
            self._open_photos(others, fit)

    def open_earlier(self, project: Path) -> None:
        """Go over to a project that was offered, and stay at the photo, wherever it thought that was."""
        session, shown, photos = self._session, self._session.path, list(self._session.document.photos)

        def arrived(found: Survey) -> None:
            session.photo_check.take(found)
            if shown in session.document.photos:
                session.select(shown)

        def opened() -> None:
            document = session.document
            session.jobs.run("", lambda job: _survey(document, photos, job), arrived, of_project=True)

        session.project.open(project, then=opened)

    def open_pixels(self, photo: Photo, name: str = "Pasted", fit: bool = False, keep: bool = True) -> None:
        """Add a photo that has no file. To `keep` it, it gets one in the app's folder."""
        session = self._session
        self._pictures += 1
        stem = f"{name} {time.strftime('%Y-%m-%d %H.%M.%S')} ({self._pictures})"
        path = pictures_folder(self._home) / f"{stem}.png"
        if session.private or not keep:
            session.photos.unsaved[path] = photo
            self._add([path], fit)
            return
        session.project.note_work()  # Nothing else leads back to the picture.
        session.record(lambda document: replace(document, pictures=(*document.pictures, path.name)))
        session.jobs.run(
            "Keeping the picture",
            lambda _: _write_png(photo, path),
            lambda _: self._add([path], fit),
            writes=True,
        )

    def save_unsaved(self, old: Path, new: Path) -> None:
        """Give a photo that is only in memory a file, and with that a place in the saved project."""
        session, photo = self._session, self._session.photos.unsaved[old]

        def work(_: Job) -> Survey:
            from symgui.io.project.survey import observe

            _write_png(photo, new)
            seen = observe(new, Entry())
            return Survey({old: seen} if seen else {}, {old: new})

        def saved(found: Survey) -> None:
            session.photo_check.take(found)
            session.project.note_work()
            session.say(f"Saved {new}.")

        session.jobs.run("Saving the photo", work, saved, writes=True)

    def locate(self, folder: Path) -> None:
        """Look in `folder` for the project's photos that are no longer where they were."""
        session, document = self._session, self._session.document

        def arrived(found: Survey) -> None:
            session.photo_check.take(found)
            if not found.moves:
                raise InputError(f"{folder}: none of the project's missing photos is here")

        session.jobs.run(
            "Looking for photos", lambda job: _survey(document, self._list([folder], job), job), arrived,
            of_project=True,
        )  # fmt: skip

    def remove(self, paths: Sequence[Path]) -> None:
        """From the project only. In a private session they are forgotten for good."""
        session = self._session
        session.edit("Remove photos", lambda document: document.without_photos(paths))
        if session.private:
            for path in paths:
                session.photos.unsaved.pop(path, None)

    @property
    def _home(self) -> Path:
        return self._session.preferences.home

    def _opened_project(self, newer_untitled: list[Path], others: list[Path], fit: bool) -> None:
        """Edits that could not be saved to a project are in an untitled copy that is newer than it."""
        session, photos = self._session, list(self._session.document.photos)
        if others:
            self._open_photos(others, fit)
        elif newer_untitled:
            session.jobs.run(
                "", lambda _: find_earlier_work(photos, newer_untitled), self._offer, of_project=True
            )

    def _open_photos(self, paths: list[Path], fit: bool) -> None:
        session = self._session
        document, resumed, may_resume = session.document, Autosave(self._home), self._is_blank()
        remembered, own = session.project.remembered(), session.project.file_path

        def work(job: Job) -> _Found:
            photos, earlier = self._list(paths, job), []
            if photos and not session.private:
                near = projects_in(
                    [*(path.resolve() for path in paths if path.is_dir()), untitled_folder(self._home)]
                )
                far = [*remembered, *projects_in({photo.parent for photo in photos})]
                earlier = find_earlier_work(photos, (at for at in newest_first([*near, *far]) if at != own))
                fitting = (work for work in earlier if work.project in near and 2 * work.shared > work.size)
                best = max(fitting, key=lambda work: (work.marked > 0, work.shared), default=None)
                if may_resume and best and is_free(best.project):
                    with suppress(InputError):
                        resumed.open(best.project)
            return photos, _survey(resumed.latest if resumed.file else document, photos, job), earlier

        def arrived(outcome: _Found) -> None:
            photos, found, earlier = outcome
            if resuming := resumed.file is not None and self._is_blank():
                session.project.switch_to(resumed)
            if resuming or resumed.file is None:
                session.photo_check.take(found)
            if resuming:
                session.say(
                    "Carrying on with your earlier work on these photos. File > New Project starts afresh."
                )
            self._add(photos, fit, stay=resuming and session.path in photos)
            self._offer(earlier)

        session.jobs.run(
            "Opening photos", work, arrived, on_end=lambda: session.project.drop_unless_used(resumed)
        )

    def _offer(self, earlier: list[EarlierWork]) -> None:
        own = self._session.project.file_path
        self.found_earlier_work.emit([work for work in earlier if work.marked and work.project != own])

    def _is_blank(self) -> bool:
        session = self._session
        taken = session.project.started_afresh or session.project.path or session.private
        return not (taken or session.project.holds_work)

    def _list(self, paths: Sequence[Path], job: Job) -> list[Path]:
        """One path that cannot be used does not keep the others out."""
        from symgui.io.photo.file import list_photos, read_photo_size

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

    def _add(self, photos: list[Path], fit: bool, stay: bool = False) -> None:
        session = self._session
        session.edit("Open photos", lambda document: document.with_photos(photos))
        if photos and not stay:
            session.select(photos[0])
        if fit and photos and session.face.fit is None:
            session.fitting.start()


def _survey(document: Document, photos: list[Path], job: Job) -> Survey:
    from symgui.io.project.survey import survey

    return survey(document.photos, elsewhere=photos, on_progress=job.progress)


def _write_png(photo: Photo, path: Path) -> None:
    from PIL import Image

    with atomic_path(path) as scratch:
        Image.fromarray(photo.pixels).save(scratch, "PNG", compress_level=1)
