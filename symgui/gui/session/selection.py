"""The photo and the face that are on show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from symgui.errors import InputError
from symgui.gui.session import lazy
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.notices import Notices
from symgui.gui.session.photo_cache import LoadedPhoto, PhotoCache
from symgui.gui.session.photo_check import PhotoCheck
from symgui.gui.session.queue import Queue
from symgui.gui.session.store import Store
from symgui.photo.photo import Photo
from symgui.project.change import Change, Reversal
from symgui.project.document import Entry, Face, FaceRef
from symgui.project.relinking import Observation, Survey
from symgui.project.triage import is_checked

_NO_FACE = Face()


class Selection(QObject):
    moved = Signal()
    """`face_ref` is another, or its photo is being read again. The signals below follow."""
    photo_changed = Signal()
    """`path` or `photo` is another."""
    face_changed = Signal()
    """`face` is another face, or has been edited; also sent when the photo's other faces have."""

    def __init__(
        self, store: Store, queue: Queue, photos: PhotoCache, check: PhotoCheck, jobs: Jobs, notices: Notices
    ) -> None:
        super().__init__()
        self._store, self._queue, self._photos, self._check = store, queue, photos, check
        self._jobs, self._notices = jobs, notices
        self.face_ref: FaceRef | None = None
        self.photo: Photo | None = None
        """None while `path` is being decoded, and if it cannot be."""
        self.photo_problem = ""
        self._row = self._index = 0
        """The last places of the photo in the queue and of the face in the photo, should either go."""
        self._new_path: Path | None = None
        store.changed.connect(self._follow)
        store.undone.connect(self._show_undone)
        store.replacing.connect(lambda: self.select(None))
        store.replaced.connect(self._show_first_unchecked)
        check.moving.connect(self._expect_move)
        check.changed_on_disk.connect(self._reload_if_among)
        queue.changed.connect(self._note_place)
        self.face_changed.connect(self._note_place)
        self.moved.connect(store.end_gesture)

    @property
    def path(self) -> Path | None:
        return self.face_ref.photo if self.face_ref else None

    @property
    def entry(self) -> Entry | None:
        return self._store.document.photos.get(self.face_ref.photo) if self.face_ref else None

    @property
    def face(self) -> Face:
        """A blank face if there is no photo."""
        return self._store.document.face(self.face_ref) or _NO_FACE

    @property
    def face_index(self) -> int:
        """The face's place among the photo's, for showing. It changes as others come and go."""
        return (self.entry and self.entry.index_of(self.face.id)) or 0

    @property
    def decoding(self) -> bool:
        return self.path is not None and self.photo is None and not self.photo_problem

    def edit_face(self, title: str, change: Callable[[Face], Face], merge: object = None) -> None:
        if face := self.face_ref:
            self._store.edit(title, lambda document: document.with_face(face, change), merge)

    def record_face(self, change: Callable[[Face], Face]) -> None:
        if face := self.face_ref:
            self._store.record(lambda document: document.with_face(face, change))

    def neighbour(self, offset: int) -> Path | None:
        """The photo `offset` rows from this one in the queue. If this one is filtered out, the first."""
        row, paths = self._queue.row_of(self.path), self._queue.paths
        row = 0 if row is None else row + offset
        return paths[row] if 0 <= row < len(paths) else None

    def move(self, offset: int) -> None:
        if path := self.neighbour(offset):
            self.select(path)

    def select(self, path: Path | None, face_index: int = 0) -> None:
        """Show a photo of the document, and one of its faces."""
        entry = self._store.document.photos.get(path) if path else None
        face = entry and entry.faces[min(face_index, len(entry.faces) - 1)]
        self.show_face(FaceRef(path, face.id) if path and face else None)

    def show_face(self, face: FaceRef | None, reload: bool = False) -> None:
        if face and self._store.document.face(face) is None:
            self.select(face.photo)
            return
        another_photo = (face and face.photo) != self.path or self.photo_problem != "" or reload
        if face == self.face_ref and not another_photo:
            return
        self.face_ref = face
        if another_photo:
            self.photo, self.photo_problem = None, ""
        self._drop_unreadable_fit()
        self.moved.emit()
        self._load_photo() if another_photo else self.face_changed.emit()

    def recheck_photo(self) -> None:
        """Load the photo again if its file, or the project's record of it, is no longer what is on show."""
        if self.photo and self._ready() is None:
            self.show_face(self.face_ref, reload=True)

    def _follow(self, change: Change) -> None:
        document, paths = self._store.document, self._queue.paths
        if self._new_path in document.photos:
            self.select(self._new_path, self._index)
        elif self.path not in document.photos:
            self.select(paths[min(self._row, len(paths) - 1)] if paths else next(iter(document.photos), None))
        elif document.face(self.face_ref) is None:
            self.select(self.path, self._index)
        elif self.path in change.photos:
            self.face_changed.emit()

    def _note_place(self) -> None:
        if self._store.document.face(self.face_ref) or self.face_ref is None:
            self._row, self._index = self._queue.row_of(self.path) or 0, self.face_index

    def _show_undone(self, reversal: Reversal) -> None:
        if self.path in reversal.entries:
            self.recheck_photo()
        if len(reversal.faces) == 1:  # Show what was taken back, wherever it is.
            self.show_face(next(iter(reversal.faces)))

    def _show_first_unchecked(self) -> None:
        photos = self._store.document.photos
        self.select(next((path for path, entry in photos.items() if not is_checked(entry)), self.path))

    def _expect_move(self, moves: Mapping[Path, Path]) -> None:
        self._new_path = moves.get(self.path) if self.path else None

    def _reload_if_among(self, paths: Sequence[Path]) -> None:
        self._new_path = None
        if self.path in paths:
            self.show_face(self.face_ref, reload=True)

    def _drop_unreadable_fit(self) -> None:
        """Fits are read only when shown. A damaged one must not cost the face its anchors."""
        try:
            _ = self.face.result
        except InputError as error:
            self.record_face(lambda face: replace(face, fit=None, verdict=None))
            self._notices.warn(f"{error}. This face's fit is lost, but not its anchors.")

    def _ready(self) -> LoadedPhoto | None:
        """The photo, if it is decoded and is the picture that the project knows."""
        ready = self._photos.ready(self.path) if self.path else None
        return ready if ready and self.entry and self.entry.stamp in ("", ready.stamp) else None

    def _load_photo(self) -> None:
        self._jobs.cancel("photo")
        if ready := self._ready():
            self._show_photo(ready)
            return
        if path := self.path:
            entries = self._store.document.photos

            def work(job: Job) -> LoadedPhoto:
                job.send(lazy.survey(entries, [path]))  # If it has moved or changed, loading starts afresh.
                return self._photos.fetch(path)

            self._jobs.run(
                "", work, self._show_photo, on_item=self._check.take, on_error=self._show_problem, key="photo"
            )
        self._announce_photo()

    def _show_photo(self, loaded: LoadedPhoto) -> None:
        path, entry = self.path, self.entry
        assert path and entry
        seen = Observation(loaded.stamp, loaded.file_state, entry.stamp, entry.stamp in ("", loaded.stamp))
        if seen.same:
            self.photo = loaded.photo
            self._announce_photo()
        if entry.stamp != loaded.stamp:
            self._check.take(Survey({path: seen}))

    def _show_problem(self, error: Exception) -> None:
        self.photo_problem = str(error)
        self.record_face(lambda face: face if face.anchors else replace(face, failure=str(error)))
        self._announce_photo()
        self._notices.report(error)

    def _announce_photo(self) -> None:
        self.photo_changed.emit()
        self.face_changed.emit()
