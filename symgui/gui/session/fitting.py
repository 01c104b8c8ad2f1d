"""The fit controls: start, stop, pause, step, rerun from a stage, and refit by itself after a change."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from symgui.errors import Cancelled, InputError
from symgui.gui.session import lazy
from symgui.gui.session.detection import Detection
from symgui.gui.session.fit_plan import FitPlan
from symgui.gui.session.fit_thread import FitThread
from symgui.gui.session.models import Models
from symgui.gui.session.notices import Notices
from symgui.gui.session.people import People
from symgui.gui.session.preferences import Preferences
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.gui.timers import Later
from symgui.gui.wording import listed
from symgui.project.document import Document, Face, FaceRef
from symgui.project.stored_fit import StoredFit
from symgui.project.triage import can_be_fitted

if TYPE_CHECKING:
    from symgui.fitting.result import Progress
    from symgui.render.parameters import Parameters

_REFIT_DELAY_MS = 200


class Fitting(QObject):
    changed = Signal()
    """`state`, `plan.stale` or `live` may have changed."""
    started = Signal(int, bool)
    """With the first row of `history` that is new, and whether the user is waiting to watch it."""
    cut_short = Signal()
    """The fit was stopped, or has failed. `finished` follows."""
    finished = Signal()
    """A fit has ended, well or not, and whatever it reached is in the document."""

    def __init__(
        self, store: Store, selection: Selection, people: People, models: Models, detection: Detection,
        notices: Notices, preferences: Preferences,
    ) -> None:  # fmt: skip
        super().__init__()
        self._store, self._selection, self._models, self._detection = store, selection, models, detection
        self._people, self._notices, self._preferences = people, notices, preferences
        self.plan = FitPlan(store, selection, people, models)
        self.state: Literal["idle", "waiting", "running", "paused"] = "idle"
        """A fit is waiting while its photo, model or anchors are on their way."""
        self.live: bool = preferences.recall("live_refit", True)
        self.warm = False
        """A fit has run in this process, so none will have to wait for the compiler."""
        self._run: FitThread | None = None
        self._threads: list[FitThread] = []
        self.recipe = store.document.recipe
        """Of the latest fit."""
        self._awaited: FaceRef | None = None
        self._last_face: FaceRef | None = None
        self._refit_timer = Later(self, self._refit, _REFIT_DELAY_MS)
        store.edited.connect(self._refit_soon)
        selection.moved.connect(self._leave_face)
        for signal in (
            store.changed,
            selection.face_changed,
            people.changed,
            models.changed,
            detection.changed,
        ):
            signal.connect(self._catch_up)

    @property
    def loading(self) -> bool:
        """The person's photos, their anchors or the model are on their way."""
        reading = self._selection.decoding or self._people.loading
        return reading or self._models.loading or self._detection.searching

    @property
    def history(self) -> list[Progress] | None:
        """So far, with the stages that it kept. None unless the current face is being fitted."""
        run, face = self._run, self._selection.face_ref
        return list(run.histories[face]) if run and face and self._is_shown(run) else None

    @property
    def running(self) -> bool:
        """Also while paused."""
        return self._run is not None

    @property
    def busy(self) -> bool:
        """A fit is under way or about to be, and is not paused."""
        working = any(not thread.held for thread in self._threads)
        return working or self.state in ("waiting", "running") or self._refit_timer.isActive()

    def start(
        self,
        from_stage: int = 0,
        last_stage: int | None = None,
        start: Parameters | None = None,
        watched: bool = True,
    ) -> None:
        """Fit the current face's person, in place of any fit of them that is running. Stages count from 0.

        The stages before `from_stage` are reused as far as they are still good. `start` gives edited values
        to begin from. A plain start waits for the photo, the model and the detector if they are still busy.
        """
        if self._selection.path is None:
            return
        self._recheck()
        if self.loading:
            self._awaited = self._selection.face_ref
            self._set_state("waiting")
        elif self._turn_to_usable_view():
            self.start()
        else:
            self._launch(from_stage, last_stage, start, watched)

    def update(self) -> None:
        """Run the stages that are stale or missing, or all of them if none is."""
        self._store.worked.emit()
        self.start(self._pending_stage())

    def stop(self) -> None:
        """The state reached becomes the result."""
        self._refit_timer.stop()
        if self._run:
            self._run.stop()
        else:
            self._set_state("idle")

    def pause(self) -> None:
        if self._run and not self._run.held:
            self._run.go_until(lambda _: True)

    def resume(self) -> None:
        if self._run:
            self._run.go_until(None)
            self._set_state("running")

    def step_iteration(self) -> None:
        """Run one iteration and pause, starting a fit if there is none."""
        if self._run:
            self._run.go_until(lambda _: True)
            self._set_state("running")
        else:
            self._recheck()
            self._launch(self._pending_stage(), watched=False, paused=True)

    def step_stage(self) -> None:
        """Run to the end of the stage in hand, or run the next one."""
        if self._run:
            stage = self._run.history[-1].stage if self._run.history else 0
            self._run.go_until(lambda step: step.stage > stage)
            self._set_state("running")
        else:
            self.start(self._pending_stage(), self._pending_stage())

    def set_live(self, live: bool) -> None:
        self.live = live
        self._preferences.remember("live_refit", live)
        self._refit_timer.stop()
        self._refit_soon()
        self.changed.emit()

    def discard(self) -> None:
        """Drop any running fit."""
        self._refit_timer.stop()
        for thread in self._threads:
            thread.superseded = True
            thread.stop()
        if self.state == "waiting":
            self._set_state("idle")

    def close(self) -> None:
        """Stop, and keep the state reached."""
        self.stop()
        for thread in list(self._threads):
            thread.stop()
            thread.wait()
        self._collect()

    def _pending_stage(self) -> int:
        return self.plan.next_stage % len(self._store.document.recipe.stages)

    def _recheck(self) -> None:
        self._selection.recheck_photo()
        self._people.recheck()

    def _turn_to_usable_view(self) -> bool:
        """One photo with no face in it does not keep the person's others from being fitted."""
        face = self._selection.face
        return not (face.left_out or can_be_fitted(face)) and self._people.turn_to_another_view()

    def _launch(
        self, from_stage: int = 0, last_stage: int | None = None, start: Parameters | None = None,
        watched: bool = True, paused: bool = False,
    ) -> None:  # fmt: skip
        try:
            requests = self.plan.resuming(from_stage, last_stage, start)
        except InputError as error:
            requests = {}
            self._notices.report(error)
        if not requests:
            self._set_state("running" if self._run else "idle")
            return
        self._refit_timer.stop()
        for other in self._threads:
            if not requests.keys().isdisjoint(other.requests):
                other.superseded = True
                other.stop()
        document = self._store.document
        if watched and not self._selection.face.left_out:
            self._mention_unusable(document, requests)
        self._run = run = FitThread(requests, {ref: document.photos[ref.photo].stamp for ref in requests})
        self._threads.append(run)
        self.recipe = document.recipe
        run.go_until((lambda _: True) if paused else None)
        run.finished.connect(self._collect, Qt.ConnectionType.QueuedConnection)
        run.paused.connect(self._note_pause, Qt.ConnectionType.QueuedConnection)
        self._set_state("running")
        self.started.emit(len(run.history), watched)
        run.start()

    def _mention_unusable(self, document: Document, fitted: Container[FaceRef]) -> None:
        faces = {ref: document.face(ref) or Face() for ref in self._people.members if ref not in fitted}
        if names := [ref.photo.name for ref, face in faces.items() if not face.left_out]:
            self._notices.warn(
                f"The head is fitted without {listed(names)}, for lack of usable anchors. "
                "Mark or check them in Annotate, or leave the photo out."
            )

    def _is_shown(self, run: FitThread) -> bool:
        face, entry = self._selection.face_ref, self._selection.entry
        return bool(face and entry and run.stamps.get(face) in ("", entry.stamp) and not run.superseded)

    def _note_pause(self) -> None:
        if self._run and self._run.held and self.state == "running":
            self._set_state("paused")

    def _catch_up(self) -> None:
        if any(run.model is not self._models.model for run in self._threads if not run.superseded):
            self.discard()
        is_awaited = self._awaited in (self._selection.face_ref, *self._people.views)
        if self.state == "waiting" and is_awaited and not self.loading:
            self._set_state("running" if self._run else "idle")
            if self._turn_to_usable_view():
                self.start()
            elif self._selection.face.anchors:
                self._launch()
        self.changed.emit()

    def _leave_face(self) -> None:
        """A running fit goes on, and lands on its faces. Another view of the same head changes nothing."""
        left, self._last_face, views = self._last_face, self._selection.face_ref, self._people.views
        if views[1:] and left in views:
            return
        self._refit_timer.stop()
        if self.state == "paused" or (self.state == "waiting" and self._awaited != self._selection.face_ref):
            self.stop()
        if self._run:
            self._run.go_until(None)  # Nobody would be there to resume a pause that has been asked for.

    def _refit_soon(self) -> None:
        if self.live and (self._selection.face.fit or self._run or any(self._people.results.values())):
            self._refit_timer.debounce()

    def _collect(self) -> None:
        for run in [thread for thread in self._threads if thread.results or thread.error]:
            run.wait()
            self._threads.remove(run)
            self.warm = self.warm or bool(run.results)
            if run is self._run:
                self._run = None
                if run.superseded or run.error or any(result.stopped for result in run.results.values()):
                    self.cut_short.emit()
            if not run.superseded:
                self._land(run)
            if self._run is None:
                self._set_state("waiting" if self.state == "waiting" else "idle")
                self.finished.emit()

    def _land(self, run: FitThread) -> None:
        def fitted(ref: FaceRef, face: Face) -> Face:
            return replace(
                face, fit=StoredFit.of(run.results[ref], run.stamps[ref]), verdict=None, failure=""
            )

        def landed(document: Document) -> Document:
            for ref in (ref for ref, result in run.results.items() if result.stages):
                document = document.with_face(ref, partial(fitted, ref))
            return document

        self._store.record(landed)
        if isinstance(run.error, lazy.ViewError):
            ref, failure = list(run.requests)[run.error.view], str(run.error)
            self._store.record(lambda now: now.with_face(ref, lambda face: replace(face, failure=failure)))
            advice = ". Correct its anchors, or leave it out." * (len(run.requests) > 1)
            self._notices.warn(f"{ref.photo.name}: {failure.rstrip('.') if advice else failure}{advice}")
        elif run.error and not isinstance(run.error, Cancelled):
            self._notices.report(run.error)

    def _refit(self) -> None:
        if QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self._refit_timer.start()
        elif self.state != "paused" and can_be_fitted(self._selection.face) and self._overtaken():
            self.start(self.plan.next_stage, watched=False)

    def _overtaken(self) -> bool:
        """The result, or the run that will replace it, is of inputs that have changed since."""
        run = self._run
        if run is None or not self._is_shown(run):
            has_just_joined = self._selection.face.fit is None and len(self._people.views) > 1
            return has_just_joined or self.plan.stale is not None
        try:
            wanted = self.plan.requests()
        except InputError:
            return True
        begun = {ref: replace(request, resume=None, last_stage=None) for ref, request in run.requests.items()}
        return bool(wanted) and begun != wanted

    def _set_state(self, state: Literal["idle", "waiting", "running", "paused"]) -> None:
        if state != self.state:
            self.state = state
            self.changed.emit()
