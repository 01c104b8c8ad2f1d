"""Photos coming into the project, from files, folders, the clipboard or a camera, and leaving it."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from symgui.analysis.truth import Truth
from symgui.errors import InputError
from symgui.gui.session import lazy
from symgui.gui.session.clip_frames import ClipFile
from symgui.gui.session.earlier_work import SUFFIX, EarlierWork, find_earlier_work, newest_first, projects_in
from symgui.gui.session.fitting import Fitting
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.leftovers import pictures_folder
from symgui.gui.session.notices import Notices
from symgui.gui.session.photo_cache import PhotoCache
from symgui.gui.session.photo_check import PhotoCheck
from symgui.gui.session.project import Project
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.io.atomic import atomic_path
from symgui.io.stamp import stamp_of
from symgui.photo.photo import Photo
from symgui.project.document import Document, Entry
from symgui.project.relinking import Survey

_Found = tuple[list[Path], list[ClipFile], Survey, list[EarlierWork], dict[Path, Truth]]
"""The photos; the videos; what has become of the project's own photos; other projects with work on them; and
what the tables beside the photos say of them."""


class PhotoImporter(QObject):
    found_earlier_work = Signal(list)
    """With the `EarlierWork` on what was just opened that is in other projects, the newest first."""
    found_clips = Signal(object)
    """With the `ClipFile`s among what was just opened."""

    def __init__(
        self, project: Project, store: Store, selection: Selection, fitting: Fitting, photos: PhotoCache,
        check: PhotoCheck, jobs: Jobs, notices: Notices,
    ) -> None:  # fmt: skip
        super().__init__()
        self._project, self._store, self._selection, self._fitting = project, store, selection, fitting
        self._photos, self._check, self._jobs, self._notices = photos, check, jobs, notices
        self._pictures = 0

    def open(self, paths: Iterable[Path], fit: bool = False) -> None:
        """Open photos, videos, folders and at most one project, show the first, and `fit` it if need be.

        In a window with no work in it, a project of just these photos is taken up where it was left. Any
        other work on them is offered.
        """
        paths = [Path(path).absolute() for path in paths]
        projects = [path for path in paths if path.suffix.lower() == SUFFIX]
        others = [path for path in paths if path not in projects]
        if len(projects) > 1:
            raise InputError(f"{projects[1]}: a window holds one project: open this one in another")
        if projects:
            saved = newest_first([projects[0], *self._project.untitled()])
            newer = saved[: saved.index(projects[0])] if projects[0] in saved else []
            self._project.open(projects[0], then=lambda: self._opened_project(newer, others, fit))
        elif others:
            self._open_photos(others, fit)

    def open_earlier(self, project: Path) -> None:
        """Go over to a project that was offered, and stay at the photo, wherever it thought that was."""
        shown, photos = self._selection.path, list(self._store.document.photos)

        def arrived(found: Survey) -> None:
            self._check.take(found)
            if shown in self._store.document.photos:
                self._selection.select(shown)

        def opened() -> None:
            document = self._store.document
            self._jobs.run("", lambda job: _survey(document, photos, job), arrived, of_project=True)

        self._project.open(project, then=opened)

    def open_pixels(self, photo: Photo, name: str = "Pasted", fit: bool = False, keep: bool = True) -> None:
        """Add a photo that has no file. To `keep` it, it gets one in the app's folder."""
        path = self.new_picture(name)
        if not (self._project.home and keep):
            self._photos.unsaved[path] = photo
            self._add([path], fit)
            return
        self.note_pictures([path])
        self._jobs.run(
            "Keeping the picture",
            lambda _: write_png(photo, path),
            lambda _: self._add([path], fit),
            writes=True,
        )

    @property
    def pictures_folder(self) -> Path:
        return pictures_folder(self._project.home) if self._project.home else Path()

    def new_picture(self, name: str) -> Path:
        self._pictures += 1
        return self.pictures_folder / f"{name} {time.strftime('%Y-%m-%d %H.%M.%S')} ({self._pictures}).png"

    def note_pictures(self, paths: Iterable[Path]) -> None:
        """Before they are written, so that they are deleted once no project has them."""
        self._store.worked.emit()  # Nothing else leads back to them.
        names = tuple(dict.fromkeys((*self._store.document.pictures, *(path.name for path in paths))))
        self._store.record(lambda document: replace(document, pictures=names))

    def save_unsaved(self, old: Path, new: Path) -> None:
        """Give a photo that is only in memory a file, and with that a place in the saved project."""
        photo = self._photos.unsaved[old]

        def work(_: Job) -> Survey:
            write_png(photo, new)
            seen = lazy.observe(new, Entry())
            return Survey({old: seen} if seen else {}, {old: new})

        def saved(found: Survey) -> None:
            self._check.take(found)
            self._store.worked.emit()
            self._notices.say(f"Saved {new}.")

        self._jobs.run("Saving the photo", work, saved, writes=True)

    def locate(self, folder: Path) -> None:
        """Look in `folder` for the project's photos that are no longer where they were."""
        document = self._store.document

        def arrived(found: Survey) -> None:
            self._check.take(found)
            if not found.moves:
                raise InputError(f"{folder}: none of the project's missing photos is here")

        self._jobs.run(
            "Looking for photos", lambda job: _survey(document, self._list([folder], job), job), arrived,
            of_project=True,
        )  # fmt: skip

    def remove(self, paths: Sequence[Path]) -> None:
        """From the project only."""
        self._store.edit("Remove photos", lambda document: document.without_photos(paths))

    def _opened_project(self, newer_untitled: list[Path], others: list[Path], fit: bool) -> None:
        """Edits that could not be saved to a project are in an untitled copy that is newer than it."""
        photos = list(self._store.document.photos)
        if others:
            self._open_photos(others, fit)
        elif newer_untitled:
            self._jobs.run(
                "", lambda _: find_earlier_work(photos, newer_untitled), self._offer, of_project=True
            )

    def _open_photos(self, paths: list[Path], fit: bool) -> None:
        document, resumed, may_resume = (
            self._store.document,
            self._project.new_storage(),
            self._project.is_blank,
        )
        remembered, own = self._project.remembered(), self._project.file_path

        def work(job: Job) -> _Found:
            clips = [
                ClipFile(path, stamp_of(path)) for path in paths if lazy.is_video(path) and not path.is_dir()
            ]
            photos = self._list([path for path in paths if path not in dict(clips)], job)
            kept = [frame for clip in clips for frame in clip.frames_among(self._kept_pictures())]
            earlier = []
            if photos or kept:
                near = [
                    *projects_in(path.resolve() for path in paths if path.is_dir()),
                    *self._project.untitled(),
                ]
                far = [*remembered, *projects_in({photo.parent for photo in photos})]
                others = (at for at in newest_first([*near, *far]) if at != own)
                earlier = find_earlier_work([*photos, *kept], others)
                fitting = (work for work in earlier if work.project in near and 2 * work.shared > work.size)
                best = max(fitting, key=lambda work: (work.marked > 0, work.shared), default=None)
                if may_resume and best:
                    resumed.resume(best.project)
            found = _survey(resumed.latest if resumed.file else document, photos, job)
            return photos, clips, found, earlier, self._truth_beside(photos, job)

        def arrived(outcome: _Found) -> None:
            photos, clips, found, earlier, truths = outcome
            if resuming := resumed.file is not None and self._project.is_blank:
                self._project.switch_to(resumed)
            if resuming or resumed.file is None:
                self._check.take(found)
            if resuming:
                self._notices.say(
                    "Carrying on with your earlier work on these photos. File > New Project starts afresh."
                )
            self._add(photos, fit, stay=resuming and self._selection.path in photos, truths=truths)
            self._offer(earlier)
            self.found_clips.emit(clips)

        self._jobs.run(
            "Opening photos", work, arrived, on_end=lambda: self._project.drop_unless_used(resumed)
        )

    def _kept_pictures(self) -> Iterable[Path]:
        return self.pictures_folder.glob("*.png") if self._project.home else ()

    def _offer(self, earlier: list[EarlierWork]) -> None:
        own = self._project.file_path
        self.found_earlier_work.emit([work for work in earlier if work.marked and work.project != own])

    def _list(self, paths: Sequence[Path], job: Job) -> list[Path]:
        """One path that cannot be used does not keep the others out."""
        photos: list[Path] = []
        problems = []
        for path in job.each(paths):
            try:
                if not path.is_dir():
                    lazy.read_photo_size(path)
                    photos.append(path.parent.resolve() / path.name)
                elif inside := lazy.list_photos(path.resolve()):
                    photos += inside
                else:
                    raise InputError(f"{path}: has no photos in it")
            except InputError as error:
                problems.append(error)
        if notes := lazy.videos_passed_over(paths):
            job.post(lambda: self._notices.warn(f"{notes[0]}."))
        if problems:
            more = f" ({len(problems) - 1} more could not be opened either)" if problems[1:] else ""
            job.post(lambda: self._notices.report(InputError(f"{problems[0]}{more}")))
        return photos

    def _truth_beside(self, photos: list[Path], job: Job) -> dict[Path, Truth]:
        """A table with a fault does not keep the photos out."""
        try:
            return lazy.read_truth(photos)
        except InputError as error:
            job.post(partial(self._notices.warn, f"{error}. The photos were opened without their truth."))
            return {}

    def _add(
        self, photos: list[Path], fit: bool, stay: bool = False, truths: Mapping[Path, Truth] | None = None
    ) -> None:
        self._store.edit("Open photos", lambda now: now.with_photos(photos).with_more_truth(truths or {}))
        if photos and not stay:
            self._selection.select(photos[0])
        if fit and photos and self._selection.face.fit is None:
            self._fitting.start()


def _survey(document: Document, photos: list[Path], job: Job) -> Survey:
    return lazy.survey(document.photos, elsewhere=photos, on_progress=job.progress)


def write_png(photo: Photo, path: Path) -> None:
    with atomic_path(path) as scratch:
        lazy.Image.fromarray(photo.pixels).save(scratch, "PNG", compress_level=1)
