"""The fit controls: start, stop, pause, step, rerun from a stage, and refit by itself after a change."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication

from symgui.errors import Cancelled, InputError
from symgui.gui.session import lazy
from symgui.gui.session.detection import Detection
from symgui.gui.session.fit_thread import FitThread
from symgui.gui.session.models import Models
from symgui.gui.session.notices import Notices
from symgui.gui.session.preferences import Preferences
from symgui.gui.session.selection import Selection
from symgui.gui.session.store import Store
from symgui.gui.timers import Later
from symgui.project.document import Face, FaceRef
from symgui.project.staleness import Staleness, find_staleness, request_for
from symgui.project.stored_fit import StoredFit
from symgui.project.triage import OUTDATED, can_be_fitted

if TYPE_CHECKING:
    from symgui.fitting.request import FitRequest
    from symgui.fitting.result import Progress
    from symgui.render.parameters import Parameters

_REFIT_DELAY_MS = 200


class Fitting(QObject):
    changed = Signal()
    """`state`, `stale` or `live` may have changed."""
    started = Signal(int, bool)
    """With the first row of `history` that is new, and whether the user is waiting to watch it."""
    cut_short = Signal()
    """The fit was stopped, or has failed. `finished` follows."""
    finished = Signal()
    """A fit has ended, well or not, and whatever it reached is in the document."""

    def __init__(
        self, store: Store, selection: Selection, models: Models, detection: Detection, notices: Notices,
        preferences: Preferences,
    ) -> None:  # fmt: skip
        super().__init__()
        self._store, self._selection, self._models, self._detection = store, selection, models, detection
        self._notices, self._preferences = notices, preferences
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
        self._refit_timer = Later(self, self._refit, _REFIT_DELAY_MS)
        store.edited.connect(self._refit_soon)
        selection.moved.connect(self._leave_face)
        for signal in (store.changed, selection.face_changed, models.changed, detection.changed):
            signal.connect(self._catch_up)

    @property
    def loading(self) -> bool:
        """The current photo, its anchors or the model are on their way."""
        return self._selection.decoding or self._models.loading or self._detection.searching

    @property
    def history(self) -> list[Progress] | None:
        """So far, with the stages that it kept. None unless the current face is being fitted."""
        return list(self._run.history) if self._run and self._is_shown(self._run) else None

    @property
    def running(self) -> bool:
        """Also while paused."""
        return self._run is not None

    @property
    def busy(self) -> bool:
        """A fit is under way or about to be, and is not paused."""
        working = any(not thread.held for thread in self._threads)
        return working or self.state in ("waiting", "running") or self._refit_timer.isActive()

    def request(self) -> FitRequest | None:
        """A full fit of the current face as things stand. None until its photo and the model are loaded."""
        if self._models.model is None or self._selection.photo is None:
            return None
        return request_for(
            self._store.document, self._selection.face, self._models.model, self._selection.photo
        )

    @property
    def stale(self) -> Staleness | None:
        """Why the current face's result no longer matches its inputs."""
        fit = self._selection.face.fit
        if fit is None or self._selection.entry is None or (request := self.request()) is None:
            return None
        if self._selection.entry.current_fit(self._selection.face) is None:
            return Staleness(0, "the photo has changed")
        return find_staleness(fit.result, request)

    @property
    def next_stage(self) -> int:
        """The first stage that is stale or has not run to its end; the number of stages if there is none."""
        result, stale = self._selection.face.result, self.stale
        return (
            0 if result is None else min(result.finished_stages, stale.stage if stale else len(result.stages))
        )

    def start(
        self,
        from_stage: int = 0,
        last_stage: int | None = None,
        start: Parameters | None = None,
        watched: bool = True,
    ) -> None:
        """Fit the current face, in place of any fit of it that is running. Stages count from 0.

        The stages before `from_stage` are reused as far as they are still good. `start` gives edited values
        to begin from. A plain start waits for the photo, the model and the detector if they are still busy.
        """
        if self._selection.path is None:
            return
        self._selection.recheck_photo()
        if self.loading:
            self._awaited = self._selection.face_ref
            self._set_state("waiting")
        else:
            self._launch(self._prepare(from_stage, last_stage, start), watched)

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
            self._selection.recheck_photo()
            self._launch(self._prepare(self._pending_stage(), None, None), watched=False, paused=True)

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
        return self.next_stage % len(self._store.document.recipe.stages)

    def _prepare(
        self, from_stage: int, last_stage: int | None, start: Parameters | None
    ) -> FitRequest | None:
        request, earlier = self.request(), self._selection.face.result
        if request is None:
            return None
        stage = min(
            from_stage, self.next_stage if start is None else earlier.finished_stages if earlier else 0
        )
        reusable = earlier and earlier.model_digest == request.model.digest and (stage or start)
        resume = lazy.Resume(earlier, stage, start) if earlier and reusable else None
        return replace(request, resume=resume, last_stage=last_stage)

    def _launch(self, request: FitRequest | None, watched: bool = True, paused: bool = False) -> None:
        if request is None or self._selection.face_ref is None or self._selection.entry is None:
            self._set_state("running" if self._run else "idle")
            return
        if self._selection.face.outdated:
            self._set_state("running" if self._run else "idle")
            self._notices.warn(f"{self._selection.face_ref.photo.name}: {OUTDATED}")
            return
        self._refit_timer.stop()
        for other in filter(self._is_shown, self._threads):
            other.superseded = True
            other.stop()
        self._run = run = FitThread(request, self._selection.face_ref, self._selection.entry.stamp)
        self._threads.append(run)
        self.recipe = request.inputs.recipe
        run.go_until((lambda _: True) if paused else None)
        run.finished.connect(self._collect, Qt.ConnectionType.QueuedConnection)
        run.paused.connect(self._note_pause, Qt.ConnectionType.QueuedConnection)
        self._set_state("running")
        self.started.emit(len(run.history), watched)
        run.start()

    def _is_shown(self, run: FitThread) -> bool:
        entry = self._selection.entry
        is_current = (
            entry is not None and run.face == self._selection.face_ref and run.stamp in ("", entry.stamp)
        )
        return is_current and not run.superseded

    def _note_pause(self) -> None:
        if self._run and self._run.held and self.state == "running":
            self._set_state("paused")

    def _catch_up(self) -> None:
        if any(run.request.model is not self._models.model for run in self._threads if not run.superseded):
            self.discard()
        if self.state == "waiting" and not self.loading:
            self._launch(self._prepare(0, None, None) if self._selection.face.anchors else None)
        self.changed.emit()

    def _leave_face(self) -> None:
        """A running fit goes on, and lands on the face that it is for."""
        self._refit_timer.stop()
        if self.state == "paused" or (self.state == "waiting" and self._awaited != self._selection.face_ref):
            self.stop()
        if self._run:
            self._run.go_until(None)  # Nobody would be there to resume a pause that has been asked for.

    def _refit_soon(self) -> None:
        if self.live and (self._selection.face.fit or self._run):
            self._refit_timer.debounce()

    def _collect(self) -> None:
        for run in [thread for thread in self._threads if thread.result or thread.error]:
            run.wait()
            self._threads.remove(run)
            self.warm = self.warm or run.result is not None
            if run is self._run:
                self._run = None
                if run.superseded or run.result is None or run.result.stopped:
                    self.cut_short.emit()
            if not run.superseded:
                self._land(run)
            if self._run is None:
                self._set_state("waiting" if self.state == "waiting" else "idle")
                self.finished.emit()

    def _land(self, run: FitThread) -> None:
        def landed(face: Face) -> Face:
            if run.result and run.result.stages:
                return replace(face, fit=StoredFit.of(run.result, run.stamp), verdict=None, failure="")
            return replace(face, failure=str(run.error)) if isinstance(run.error, InputError) else face

        self._store.record(lambda document: document.with_face(run.face, landed))
        if isinstance(run.error, InputError):
            self._notices.report(InputError(f"{run.face.photo.name}: {run.error}"))
        elif run.error and not isinstance(run.error, Cancelled):
            self._notices.report(run.error)

    def _refit(self) -> None:
        if QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self._refit_timer.start()
        elif self.state != "paused" and can_be_fitted(self._selection.face) and self._overtaken():
            self.start(self.next_stage, watched=False)

    def _overtaken(self) -> bool:
        """The result, or the run that will replace it, is of inputs that have changed since."""
        run, request = self._run, self.request()
        if run is None or request is None or not self._is_shown(run):
            return self.stale is not None
        return replace(run.request, resume=None, last_stage=None) != request

    def _set_state(self, state: Literal["idle", "waiting", "running", "paused"]) -> None:
        if state != self.state:
            self.state = state
            self.changed.emit()
