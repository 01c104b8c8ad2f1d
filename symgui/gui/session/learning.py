"""Learns the lab's convention from the checked faces, in the background, as they come."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from symgui.errors import InputError
from symgui.gui.session import lazy
from symgui.gui.session.jobs import Job, Jobs
from symgui.gui.session.photo_cache import PhotoCache
from symgui.gui.session.preferences import Preferences
from symgui.gui.session.store import Store
from symgui.gui.session.ui_state import ViewState
from symgui.project.change import Change
from symgui.project.document import FaceRef
from symgui.project.teaching import Lesson, lessons_in

if TYPE_CHECKING:
    from symgui.annotation.learning.convention import Convention
    from symgui.annotation.learning.look import Look


class Learning(QObject):
    """Nothing of it is saved: the checked faces are all that it needs. It works only in Annotate."""

    changed = Signal()
    """`convention` is another, or Annotate has come up."""

    def __init__(
        self, store: Store, view: ViewState, photos: PhotoCache, jobs: Jobs, preferences: Preferences
    ) -> None:
        super().__init__()
        self._store, self._view, self._photos = store, view, photos
        self._jobs, self._preferences = jobs, preferences
        self.enabled: bool = preferences.recall("learn", True)
        self.convention: Convention | None = None
        self.has_learnt = False
        """There has been a convention, so proposals that were made with it may be about."""
        self._lessons: list[Lesson] = []
        self._looks: dict[tuple[FaceRef, str], Look | None] = {}
        """Only the jobs use this, and they run one at a time."""
        store.changed.connect(self._follow)
        store.replacing.connect(lambda: self._learn([]))
        view.changed.connect(self._follow_view)

    @property
    def annotating(self) -> bool:
        return self._view.workspace == "Annotate"

    def set_enabled(self, enabled: bool) -> None:
        self.enabled = enabled
        self._preferences.remember("learn", enabled)
        self._catch_up()

    def _follow_view(self, name: str) -> None:
        if name == "workspace" and self.annotating:
            self._catch_up()
            self.changed.emit()

    def _follow(self, change: Change) -> None:
        """Most changes are steps of a drag, so only the photos that changed are looked at."""
        photos, taught = self._store.document.photos, {lesson.face.photo for lesson in self._lessons}
        if any(
            path in taught or (path in photos and any(face.checked for face in photos[path].faces))
            for path in change.photos
        ):
            self._catch_up()

    def _catch_up(self) -> None:
        lessons = lessons_in(self._store.document) if self.enabled else []
        if lessons != self._lessons and (self.annotating or not lessons):
            self._learn(lessons)

    def _learn(self, lessons: list[Lesson]) -> None:
        def work(job: Job) -> Convention | None:
            keys = [(lesson.face, lesson.stamp) for lesson in lessons]
            self._looks = {key: self._looks[key] for key in keys if key in self._looks}
            examples = []
            for key, lesson in zip(keys, job.each(lessons), strict=True):
                if key not in self._looks:
                    self._looks[key] = self._look_at(lesson)
                if look := self._looks[key]:
                    examples.append(lazy.example_of(look, lesson.anchors))
            return lazy.learn_convention(examples)

        self._lessons = lessons
        if lessons:
            self._jobs.run("", work, self._take, key="learn", of_project=True, patient=True)
        else:
            self._jobs.cancel("learn")
            self._take(None)

    def _look_at(self, lesson: Lesson) -> Look | None:
        with suppress(InputError):  # It is reported when the photo is shown.
            loaded = self._photos.read(lesson.face.photo)
            if lesson.stamp in ("", loaded.stamp):
                return lazy.look_under(loaded.photo, lesson.anchors)
        return None

    def _take(self, convention: Convention | None) -> None:
        if convention is not self.convention:
            self.convention, self.has_learnt = convention, True
            self.changed.emit()
