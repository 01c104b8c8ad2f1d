"""The open project. Panels talk to this, and never to each other."""

from __future__ import annotations

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoStack

from symgui.errors import Cancelled, InputError
from symgui.gui.actions import Actions
from symgui.gui.session.batch import Batch
from symgui.gui.session.detection import Detection
from symgui.gui.session.display import Display
from symgui.gui.session.fitting import Fitting
from symgui.gui.session.jobs import Jobs
from symgui.gui.session.kept_runs import KeptRuns
from symgui.gui.session.models import Models
from symgui.gui.session.photo_cache import LoadedPhoto, PhotoCache
from symgui.gui.session.photo_check import PhotoCheck
from symgui.gui.session.photo_importer import PhotoImporter
from symgui.gui.session.preferences import Preferences
from symgui.gui.session.project import Project
from symgui.gui.session.queue import Queue
from symgui.gui.session.ui_state import ViewState
from symgui.gui.session.undo import EditCommand
from symgui.io.folders import data_folder
from symgui.photo.photo import Photo
from symgui.project.change import Change, Reversal, compare, with_consequences
from symgui.project.document import Document, Entry, Face, FaceRef
from symgui.project.relinking import Observation, Survey

if TYPE_CHECKING:
    from symgui.gui.session.jobs import Job
    from symgui.model.morphable import MorphableModel
    from symgui.model.pairs import Pairs

_log = logging.getLogger("symgui")
_NO_FACE = Face()


class Session(QObject):
    document_changed = Signal(object)
    """With the `Change`."""
    photo_changed = Signal()
    """`path` or `photo` is another."""
    face_changed = Signal()
    """`face` is another face, or has been edited; also sent when the photo's other faces have."""
    model_changed = Signal()
    private_changed = Signal()
    said = Signal(str)
    failed = Signal(str)
    """With a message for the user."""
    withdrawn = Signal(str)
    """With an earlier message of `failed` that no longer holds."""
    crashed = Signal(object)
    """With an exception that is the app's own fault."""

    def __init__(self, home: Path | None = None) -> None:
        super().__init__()
        self.document = Document()
        self.path: Path | None = None
        self.photo: Photo | None = None
        """None while `path` is being decoded, and if it cannot be."""
        self.photo_problem = ""
        self.face_ref: FaceRef | None = None
        self._gesture: object = None
        self._last_edit: EditCommand | None = None

        self.preferences = Preferences(home or data_folder())
        self.undo_stack = QUndoStack(self)
        self.jobs = Jobs(self.report, self)
        self.actions = Actions(self.report, self)
        self.view = ViewState(self)
        self.photos = PhotoCache()
        self.photo_check = PhotoCheck(self)
        self.queue = Queue(self)
        self.models = Models(self)
        self.display = Display(self)
        self.fitting = Fitting(self)
        self.kept_runs = KeptRuns(self)
        self.detection = Detection(self)
        self.project = Project(self)
        self.importer = PhotoImporter(self)
        self.batch = Batch(self)
        self.model_changed.connect(self.catch_up)
        self.undo_stack.indexChanged.connect(self._history_moved)
        self.models.follow_document()

    @property
    def entry(self) -> Entry | None:
        return self.document.photos.get(self.path) if self.path else None

    @property
    def face(self) -> Face:
        """A blank face if there is no photo."""
        return self.document.face(self.face_ref) or _NO_FACE

    @property
    def face_index(self) -> int:
        """The face's place among the photo's, for showing. It changes as others come and go."""
        return (self.entry and self.entry.index_of(self.face.id)) or 0

    @property
    def model(self) -> MorphableModel | None:
        """None while it loads, and if it is missing."""
        return self.models.model

    @property
    def pairs(self) -> Pairs | None:
        """The pairs that a fit would use. None without a model."""
        if self.model is None:
            return None
        if self.document.pairs is not None:
            return self.document.pairs
        from symgui.model.pairs import default_pairs

        return default_pairs(self.model)

    @property
    def loading(self) -> bool:
        """The current photo, its anchors or the model are on their way."""
        decoding = self.path is not None and self.photo is None and not self.photo_problem
        return decoding or self.models.loading or self.detection.searching

    @property
    def private(self) -> bool:
        """Nothing may reach the disk: see `Project.set_private`."""
        return self.preferences.frozen

    def edit(self, title: str, change: Callable[[Document], Document], merge: object = None) -> None:
        """Make an undoable edit. Edits in a row with one `merge` key are one step, until `end_gesture`."""
        before = self.document
        after = change(before)
        if not (difference := compare(before, after)):
            return
        after = with_consequences(before, after, difference)
        reversal = Reversal.of(before, after, difference)
        self._publish(after, difference)
        if self.private:  # The history would hold on to visitors.
            return
        if not difference.listing:
            self.project.note_work()
        if merge is not None and merge == self._gesture and self._last_edit:
            self._last_edit.reversal = self._last_edit.reversal.then(reversal)
            self.fitting.inputs_edited()
        else:
            command = EditCommand(self, title, reversal)
            self.undo_stack.push(command)
            self._gesture, self._last_edit = merge, command

    def edit_face(self, title: str, change: Callable[[Face], Face], merge: object = None) -> None:
        if face := self.face_ref:
            self.edit(title, lambda document: document.with_face(face, change), merge)

    def end_gesture(self) -> None:
        self._gesture = self._last_edit = None

    def record(self, change: Callable[[Document], Document]) -> Change:
        """Change the document with no undo step: for what the app works out, not for what the user does."""
        after = change(self.document)
        if difference := compare(self.document, after):
            self._publish(after, difference)
        return difference

    def record_face(self, change: Callable[[Face], Face]) -> None:
        if face := self.face_ref:
            self.record(lambda document: document.with_face(face, change))

    def select(self, path: Path | None, face_index: int = 0) -> None:
        """Show a photo of the document, and one of its faces."""
        entry = self.document.photos.get(path) if path else None
        face = entry and entry.faces[min(face_index, len(entry.faces) - 1)]
        self.show_face(FaceRef(path, face.id) if path and face else None)

    def reload_photo(self) -> None:
        """The file is no longer the picture that is on show."""
        waiting = self.fitting.state == "waiting"
        self.show_face(self.face_ref, reload=True)
        if waiting:
            self.fitting.start()

    def recheck_photo(self) -> None:
        """Load the photo again if its file, or the project's record of it, is no longer what is on show."""
        if self.path and self.photo and self.entry:
            ready = self.photos.ready(self.path)
            if ready is None or self.entry.stamp not in ("", ready.stamp):
                self.reload_photo()

    def show_face(self, face: FaceRef | None, reload: bool = False) -> None:
        if face and self.document.face(face) is None:
            self.select(face.photo)
            return
        path = face.photo if face else None
        another_photo = path != self.path or self.photo_problem != "" or reload
        if face == self.face_ref and not another_photo:
            return
        self.end_gesture()
        self.path, self.face_ref = path, face
        if another_photo:
            self.photo, self.photo_problem = None, ""
        self._drop_unreadable_fit()
        self.fitting.leave_face()
        self.view.selected_anchors = frozenset()
        if another_photo:
            self._load_photo()
        else:
            self.catch_up()
            self.face_changed.emit()

    def say(self, message: str) -> None:
        """A passing remark in the status bar."""
        self.said.emit(message)

    def report(self, error: BaseException) -> None:
        """Show an `InputError` as a message, and anything else as an unexpected error."""
        if isinstance(error, InputError):
            self.failed.emit(str(error))
        elif not isinstance(error, Cancelled):
            if not self.private:
                _log.error("Unexpected error", exc_info=error)
            self.crashed.emit(error)

    def catch_up(self) -> None:
        """For the session's parts, after they have changed what the display or a waiting fit depends on."""
        self.display.refresh()
        self.fitting.catch_up()

    def close(self) -> None:
        """Stop all work, and save what there is."""
        self.fitting.close()
        self.jobs.close()
        self.project.close()
        self.preferences.flush()
        self.undo_stack.blockSignals(True)  # It signals as it is destroyed, when its listeners may be gone.

    def _history_moved(self) -> None:
        self.end_gesture()
        self.fitting.inputs_edited()

    def _publish(self, document: Document, change: Change) -> None:
        index, self.document = self.face_index, document
        successor = self.queue.follow(change)
        if "model" in change.fields:
            self.models.follow_document()
        if self.path not in document.photos:
            self.select(successor)
        elif document.face(self.face_ref) is None:
            self.select(self.path, index)
        self.catch_up()
        self.document_changed.emit(change)
        if self.path in change.photos:
            self.face_changed.emit()

    def _drop_unreadable_fit(self) -> None:
        """Fits are read only when shown. A damaged one must not cost the face its anchors."""
        try:
            _ = self.face.result
        except InputError as error:
            self.record_face(lambda face: replace(face, fit=None, verdict=None))
            self.failed.emit(f"{error}. This face's fit is lost, but not its anchors.")

    def _load_photo(self) -> None:
        self.jobs.cancel("photo")
        path, photos = self.path, self.document.photos
        if path and (ready := self.photos.ready(path)) and photos[path].stamp in ("", ready.stamp):
            self._show_photo(ready)
            return

        def work(job: Job) -> LoadedPhoto:
            from symgui.io.project.survey import survey

            assert path
            job.send(survey(photos, [path]))  # If it has moved or changed, that starts the loading afresh.
            return self.photos.fetch(path)

        if path:
            self.jobs.run(
                "",
                work,
                self._show_photo,
                on_item=self.photo_check.take,
                on_error=self._show_problem,
                key="photo",
            )
        self._announce_photo()

    def _show_photo(self, loaded: LoadedPhoto) -> None:
        path, entry = self.path, self.entry
        assert path and entry
        seen = Observation(loaded.stamp, loaded.file_state, entry.stamp, entry.stamp in ("", loaded.stamp))
        if seen.same:
            self.photo = loaded.photo
            self.detection.search_if_new()
            self._announce_photo()
        if entry.stamp != loaded.stamp:
            self.photo_check.take(Survey({path: seen}))
        self.queue.prefetch()

    def _show_problem(self, error: Exception) -> None:
        self.photo_problem = str(error)
        self.record_face(lambda face: face if face.anchors else replace(face, failure=str(error)))
        self._announce_photo()
        self.report(error)

    def _announce_photo(self) -> None:
        self.display.refresh()
        self.photo_changed.emit()
        self.face_changed.emit()
        self.fitting.catch_up()
