"""The person on show: their other photos, decoded and searched, and the edits that group them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from symgui.errors import InputError
from symgui.gui.session import lazy
from symgui.gui.session.detection import Detection
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.models import Models
from symgui.gui.session.notices import Notices
from symgui.gui.session.photo_cache import LoadedPhoto, PhotoCache
from symgui.gui.session.photo_check import PhotoCheck
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.gui.wording import listed
from symgui.photo.photo import Photo
from symgui.project import people
from symgui.project.change import Change
from symgui.project.document import Face, FaceRef
from symgui.project.proposals import Found, needs_search, with_found
from symgui.project.relinking import Observation, Survey

if TYPE_CHECKING:
    from symgui.fitting.result import FitResult

_Read = tuple[Path, LoadedPhoto | InputError, Found]


class People(QObject):
    changed = Signal()
    """`members`, one of their faces or photos, or `loading` has changed."""

    def __init__(
        self, store: Store, selection: Selection, models: Models, detection: Detection, photos: PhotoCache,
        check: PhotoCheck, jobs: Jobs, notices: Notices,
    ) -> None:  # fmt: skip
        super().__init__()
        self._store, self._selection, self._models, self._detection = store, selection, models, detection
        self._photos, self._check, self._jobs, self._notices = photos, check, jobs, notices
        self.members: tuple[FaceRef, ...] = ()
        """Empty unless the face belongs to a person with several."""
        self.results: dict[FaceRef, FitResult | None] = {}
        """Each member's own. While they are held here, they are not read from the project again."""
        self.problems: dict[Path, str] = {}
        """Why members' photos cannot be read."""
        self._held: dict[Path, LoadedPhoto] = {}
        self._asked: set[Path] = set()
        self._unkept: WeakKeyDictionary[FitResult, dict[FaceRef, FitResult | None]] = WeakKeyDictionary()
        selection.moved.connect(self._follow)
        store.changed.connect(self._follow)

    @property
    def views(self) -> tuple[FaceRef, ...]:
        """The faces that Fit works on, among them the current one. One photo is a list of one."""
        ref, document = self._selection.face_ref, self._store.document
        return people.views_of(document, ref) if ref and document.face(ref) else ()

    @property
    def loading(self) -> bool:
        return bool(self._asked)

    def photo(self, path: Path) -> Photo | None:
        if path == self._selection.path and self._selection.photo:
            return self._selection.photo
        return self._held[path].photo if path in self._held else None

    def fitted_with(self, result: FitResult) -> dict[FaceRef, FitResult]:
        """A result of the current face, among those of the same joint fit that are still to be had."""
        ref, document = self._selection.face_ref, self._store.document
        if result in self._unkept:
            return {view: each or result for view, each in self._unkept[result].items() if view in self.views}
        return people.fitted_with(document, ref, result) if ref and document.face(ref) else {}

    def note_fit(self, results: Mapping[FaceRef, FitResult]) -> FitResult:
        """Of a joint fit that is not in the document, as in a sweep. Returns the current face's result."""
        assert self._selection.face_ref
        own = results[self._selection.face_ref]
        self._unkept[own] = {view: None if each is own else each for view, each in results.items()}
        return own

    def recheck(self) -> None:
        """Read again the photos whose files have changed, or could not be read."""
        self.problems.clear()
        self._held = {path: held for path, held in self._held.items() if self._photos.ready(path)}
        self._follow()

    def join(self, paths: Sequence[Path]) -> None:
        if len(paths) > lazy.MOST_VIEWS:
            raise InputError(f"One head is fitted to at most {lazy.MOST_VIEWS} photos.")
        document, shown = self._store.document, self._selection.face_ref
        chosen = [people.face_to_group(document, path, shown) for path in paths]
        joined = people.with_person(document, chosen)
        members = people.members_of(joined, next(iter(chosen), None))
        if not members:
            raise InputError("Select two or more photos in Images first, with Ctrl or Shift.")
        if len(members) > lazy.MOST_VIEWS:
            raise InputError(
                f"With their other photos these are {len(members)}, and the limit is {lazy.MOST_VIEWS}."
            )
        self._store.edit("Same person", lambda _: joined)
        if shown not in members:
            self._selection.show_face(chosen[0])
        self._notices.say(f"These {len(members)} photos now show one person, and will be fitted together.")
        self._mention_groups([ref.photo for ref in chosen if ref != shown])

    def separate(self, paths: Sequence[Path]) -> None:
        """Of the photo on show, only the face on show leaves its person."""
        document, shown = self._store.document, self._selection.face_ref
        refs = [people.face_to_group(document, path, shown) for path in paths]
        members = [ref for ref in refs if people.members_of(document, ref)]
        self._store.edit("Not the same person", lambda now: people.without_person(now, members))

    def leave_out(self, ref: FaceRef, left_out: bool) -> None:
        """The head stays on show, so that what is refitted is the head."""
        if left_out and ref == self._selection.face_ref:
            self.turn_to_another_view()
        elif not left_out and ref != self._selection.face_ref and self._selection.face.left_out:
            self._selection.show_face(ref)
        self._store.edit(
            "Leave photo out" if left_out else "Bring photo back",
            lambda document: document.with_face(ref, lambda face: replace(face, left_out=left_out)),
        )

    def turn_to_another_view(self) -> bool:
        """The most frontal of those that are fitted together. False if there is none."""
        shown = self._selection.face_ref
        others = [ref for ref in people.joint_views(self._store.document, shown) if ref != shown]
        if others:
            yaws = {
                ref: abs(result.parameters.camera.angles[0]) for ref, result in self.results.items() if result
            }
            self._selection.show_face(min(others, key=lambda ref: yaws.get(ref, 180)))
        return bool(others)

    def _mention_groups(self, paths: Sequence[Path]) -> None:
        if crowded := [path.name for path in paths if self._store.document.photos[path].faces[1:]]:
            self._notices.warn(
                f"There are several faces in {listed(crowded)}. The strip shows which was taken. To change "
                "it, select only that photo, go to the face, and choose Photos > Same Person."
            )

    def _follow(self, change: Change | None = None) -> None:
        document, earlier = self._store.document, self.members
        self.members = people.members_of(document, self._selection.face_ref)
        if not (self.members or earlier):
            return
        stamps = {ref.photo: document.photos[ref.photo].stamp for ref in self.members}
        if change and self.members == earlier and stamps.keys().isdisjoint(change.photos):
            return
        self._photos.pinned = set(stamps)
        self.results = {ref: people.own_result(document, ref) for ref in self.members}
        self._held = {path: held for path, held in self._held.items() if stamps.get(path) == held.stamp}
        self.problems = {path: problem for path, problem in self.problems.items() if path in stamps}
        wanted = [path for path in stamps if path not in self._held and path not in self.problems]
        if self._asked != set(wanted):
            self._read(wanted)
        self.changed.emit()

    def _read(self, paths: list[Path]) -> None:
        document, model, detect = self._store.document, self._models.model, self._detection.automatic
        self._asked = asked = set(paths)

        def work(job: Job) -> None:
            job.send(lazy.survey(document.photos, paths))  # If any has moved or changed, this starts afresh.
            for path in job.each(paths):
                try:
                    loaded, found = self._photos.fetch(path), Found()
                except InputError as error:
                    job.send((path, error, Found()))
                    continue
                try:
                    if needs_search(document, path):
                        found = lazy.find_faces(path, loaded.photo, document, model, detect)
                except InputError as error:
                    found = Found([Face(failure=str(error))])
                job.send((path, loaded, found))

        def ended() -> None:
            if self._asked is asked and asked:
                self.problems |= {path: f"{path.name}: was not read" for path in asked}
                self._asked = set()
                self.changed.emit()

        self._jobs.cancel("person")
        if paths:
            self._jobs.run("", work, on_item=self._take, on_end=ended, key="person", of_project=True)

    def _take(self, item: Survey | _Read) -> None:
        if isinstance(item, Survey):
            self._check.take(item)
            return
        path, loaded, found = item
        if isinstance(loaded, InputError):
            self.problems[path] = str(loaded).replace(str(path), path.name)
        else:
            stamp = self._store.document.photos[path].stamp
            if stamp != loaded.stamp:
                seen = Observation(loaded.stamp, loaded.file_state, stamp, same=not stamp)
                self._check.take(Survey({path: seen}))
            if found.faces and needs_search(self._store.document, path):
                self._store.record(lambda document: with_found(document, path, found))
                self._notices.warn(listed(found.notes, " "))
                self._mention_groups([path])
            self._held[path] = loaded
        self._asked.discard(path)
        self._follow()
