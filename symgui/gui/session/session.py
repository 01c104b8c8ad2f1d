"""Builds the parts that work on the open project, and hands each the ones that it needs."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from symgui.analysis.truth import Truth
from symgui.gui.actions import Actions
from symgui.gui.session.autosave import Autosave, Storage
from symgui.gui.session.batch import Batch
from symgui.gui.session.detection import Detection
from symgui.gui.session.display import Display
from symgui.gui.session.fitting import Fitting
from symgui.gui.session.footage import Footage
from symgui.gui.session.jobs import Jobs
from symgui.gui.session.kept_runs import KeptRuns
from symgui.gui.session.learning import Learning
from symgui.gui.session.models import Models
from symgui.gui.session.notices import Notices
from symgui.gui.session.people import People
from symgui.gui.session.photo_cache import PhotoCache
from symgui.gui.session.photo_check import PhotoCheck
from symgui.gui.session.photo_importer import PhotoImporter
from symgui.gui.session.playback import Playback
from symgui.gui.session.preferences import Preferences, StoredPreferences
from symgui.gui.session.project import Project
from symgui.gui.session.queue import Queue
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.gui.session.ui_state import ViewState
from symgui.photo.photo import NO_PIXELS, Photo
from symgui.project.document import Document, Entry, Face, FaceRef
from symgui.project.staleness import request_for

if TYPE_CHECKING:
    from symgui.model.morphable import MorphableModel
    from symgui.model.pairs import Pairs


class Session(QObject):
    """A part knows only those built before it, and follows them by their signals. Qt calls listeners in the
    order in which they connected, so a panel hears of a change after the parts have.

    `home` is the app's own folder. With None, as for the kiosk, everything is kept in memory.
    """

    def __init__(self, home: Path | None) -> None:
        super().__init__()
        self.preferences = preferences = StoredPreferences(home) if home else Preferences()
        self.notices = notices = Notices()
        self.actions = Actions(notices.report, self)
        self.view = ViewState(self)
        self.jobs = jobs = Jobs(notices.report)
        self.store = store = Store()
        self.photos = photos = PhotoCache()
        self.photo_check = check = PhotoCheck(store, jobs, notices)
        self.queue = queue = Queue(store)
        self.models = models = Models(store, jobs, notices)
        self.selection = selection = Selection(store, queue, photos, check, jobs, notices)
        self.learning = learning = Learning(store, self.view, photos, jobs, preferences)
        self.detection = detection = Detection(
            store, selection, models, photos, learning, jobs, notices, preferences
        )
        self.people = people = People(store, selection, models, detection, photos, check, jobs, notices)
        self.fitting = fitting = Fitting(store, selection, people, models, detection, notices, preferences)
        self.display = display = Display(store, selection, people, models, fitting, jobs)
        self.playback = Playback(display, fitting, self.view, preferences)
        self.kept_runs = KeptRuns(store, selection, people, models, fitting, display)
        self.batch = Batch(store, selection, queue, models, photos, check, learning, jobs, notices)
        new_storage = partial(Autosave, home) if home else Storage
        self.project = project = Project(new_storage, store, photos, jobs, notices, preferences)
        self.importer = PhotoImporter(project, store, selection, fitting, photos, check, jobs, notices)
        self.footage = Footage(
            project, store, selection, models, fitting, self.importer, photos, jobs, notices
        )
        project.leaving.connect(fitting.close)
        selection.moved.connect(self.view.deselect_anchors)

        # Short names for what nearly every panel uses.
        self.edit, self.record, self.end_gesture = store.edit, store.record, store.end_gesture
        self.select, self.edit_face = selection.select, selection.edit_face
        self.say, self.warn, self.report = notices.say, notices.warn, notices.report
        self.document_changed, self.model_changed = store.changed, models.changed
        self.photo_changed, self.face_changed = selection.photo_changed, selection.face_changed

    @property
    def document(self) -> Document:
        return self.store.document

    @property
    def path(self) -> Path | None:
        return self.selection.path

    @property
    def photo(self) -> Photo | None:
        return self.selection.photo

    @property
    def entry(self) -> Entry | None:
        return self.selection.entry

    @property
    def face(self) -> Face:
        return self.selection.face

    @property
    def truth(self) -> Truth:
        """What is known of the face on show."""
        return self.entry.truth if self.entry and self.face_index == 0 else Truth()

    @property
    def face_ref(self) -> FaceRef | None:
        return self.selection.face_ref

    @property
    def face_index(self) -> int:
        return self.selection.face_index

    @property
    def model(self) -> MorphableModel | None:
        return self.models.model

    @property
    def pairs(self) -> Pairs | None:
        """The pairs that a fit would use. None without a model."""
        return (
            request_for(self.document, self.face, self.model, NO_PIXELS).inputs.pairs if self.model else None
        )

    def close(self) -> None:
        """Stop all work, and save what there is."""
        self.fitting.close()
        self.playback.skip()
        self.jobs.close()
        self.project.close()
        self.preferences.flush()
        self.store.undo_stack.blockSignals(True)  # It signals as it is destroyed, when listeners may be gone.
