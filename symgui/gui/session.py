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
from symgui.gui.state.batch import Batch
from symgui.gui.state.detection import Detection
from symgui.gui.state.display import Display
from symgui.gui.state.fitting import Fitting
from symgui.gui.state.intake import Intake
from symgui.gui.state.jobs import Jobs
from symgui.gui.state.kept_runs import KeptRuns
from symgui.gui.state.models import Models
from symgui.gui.state.photo_cache import LoadedPhoto, PhotoCache
from symgui.gui.state.preferences import Preferences
from symgui.gui.state.project import Project
from symgui.gui.state.queue import Queue
from symgui.gui.state.undo import EditCommand
from symgui.gui.state.view import ViewState
from symgui.io.folders import data_folder
from symgui.photo.photo import Photo
from symgui.project.change import Change, Reversal, compare
from symgui.project.document import Document, Entry, Face

if TYPE_CHECKING:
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
    crashed = Signal(object)
    """With an exception that is the app's own fault."""

    def __init__(self, home: Path | None = None) -> None:
        super().__init__()
        self.document = Document()
        self.path: Path | None = None
        self.photo: Photo | None = None
        """None while `path` is being decoded, and if it cannot be."""
        self.photo_problem = ""
        self.face_index = 0
        self._gesture: object = None
        self._last_edit: EditCommand | None = None

        self.preferences = Preferences(home or data_folder())
        self.undo_stack = QUndoStack(self)
        self.jobs = Jobs(self.report, self)
        self.actions = Actions(self.report, self)
        self.view = ViewState(self)
        self.photos = PhotoCache()
        self.queue = Queue(self)
        self.models = Models(self)
        self.display = Display(self)
        self.fitting = Fitting(self)
        self.kept_runs = KeptRuns(self)
        self.detection = Detection(self)
        self.project = Project(self)
        self.intake = Intake(self)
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
        return self.document.face(self.path, self.face_index) or _NO_FACE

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
        """`edit` the current face. New anchors clear its failure."""

        def changed(face: Face) -> Face:
            new = change(face)
            return replace(new, failure="") if new.anchors != face.anchors else new

        if path := self.path:
            self.edit(title, lambda document: document.with_face(path, self.face_index, changed), merge)

    def end_gesture(self) -> None:
        self._gesture = self._last_edit = None

    def record(self, change: Callable[[Document], Document]) -> Change:
        """Change the document with no undo step: for what the app works out, not for what the user does."""
        after = change(self.document)
        if difference := compare(self.document, after):
            self._publish(after, difference)
        return difference

    def record_face(self, change: Callable[[Face], Face]) -> None:
        if path := self.path:
            self.record(lambda document: document.with_face(path, self.face_index, change))

    def select(self, path: Path | None, face_index: int = 0) -> None:
        """Show a photo of the document, and one of its faces."""
        if self.document.face(path, face_index) is None:
            path, face_index = path if path in self.document.photos else None, 0
        retry = self.photo_problem != ""
        if (path, face_index) == (self.path, self.face_index) and not retry:
            return
        another_photo = path != self.path or retry
        self.end_gesture()
        self.path, self.face_index = path, face_index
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
        self.document = document
        successor = self.queue.follow(change)
        if "model" in change.fields:
            self.models.follow_document()
        if self.path not in document.photos:
            self.select(successor)
        elif self.path in change.photos and self.entry:
            self.face_index = min(self.face_index, len(self.entry.faces) - 1)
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
        path = self.path
        if path and (ready := self.photos.ready(path)):
            self._show_photo(ready)
            return
        if path:
            self.jobs.run(
                "",
                lambda _: self.photos.fetch(path),
                self._show_photo,
                on_error=self._show_problem,
                key="photo",
            )
        self._announce_photo()

    def _show_photo(self, loaded: LoadedPhoto) -> None:
        path, entry = self.path, self.entry
        assert path and entry
        self.photo = loaded.photo
        self.detection.search_if_new()
        self._announce_photo()
        if entry.stamp != loaded.stamp:
            faces = entry.faces
            if entry.stamp and any(face.anchors for face in faces):
                faces = tuple(replace(face, checked=False) for face in faces)
                self.failed.emit(
                    f"{path.name} has changed since it was marked. Its anchors are kept: check them."
                )
            restamped = replace(self.document.photos[path], stamp=loaded.stamp, faces=faces)
            self.record(lambda document: document.with_entries({path: restamped}))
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
