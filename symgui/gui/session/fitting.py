"""The fit controls: start, stop, pause, step, rerun from a stage, and refit by itself after a change."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from symgui.errors import Cancelled, InputError
from symgui.gui.session.fit_thread import FitThread
from symgui.project.document import Face
from symgui.project.staleness import Staleness, find_staleness, request_for
from symgui.project.stored_fit import StoredFit
from symgui.project.triage import OUTDATED, can_be_fitted

if TYPE_CHECKING:
    from symgui.fitting.request import FitRequest
    from symgui.gui.session.session import Session
    from symgui.render.parameters import Parameters

_DRAW_INTERVAL_MS = 110
_SLOWEST_MS = 240
_REST_MS_PER_SECOND = 9000
_REFIT_DELAY_MS = 200


class Fitting(QObject):
    changed = Signal()
    """`state`, `stale` or `live` may have changed."""
    finished = Signal()
    """A fit has ended, well or not, and whatever it reached is in the document."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.state: Literal["idle", "waiting", "running", "paused"] = "idle"
        """A fit is waiting while its photo, model or anchors are on their way."""
        self.live: bool = session.preferences.recall("live_refit", True)
        self.warm = False
        """A fit has run in this process, so none will have to wait for the compiler."""
        self._run: FitThread | None = None
        self._threads: list[FitThread] = []
        self._drawn = 0
        self._clock = 0.0
        self._draw_timer = QTimer(self, interval=_DRAW_INTERVAL_MS)
        self._draw_timer.timeout.connect(self._draw)
        self._refit_timer = QTimer(self, interval=_REFIT_DELAY_MS, singleShot=True)
        self._refit_timer.timeout.connect(self._refit)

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
        session = self._session
        if session.model is None or session.photo is None:
            return None
        return request_for(session.document, session.face, session.model, session.photo)

    @property
    def stale(self) -> Staleness | None:
        """Why the current face's result no longer matches its inputs."""
        session, fit = self._session, self._session.face.fit
        if fit is None or session.entry is None or (request := self.request()) is None:
            return None
        if session.entry.current_fit(session.face) is None:
            return Staleness(0, "the photo has changed")
        return find_staleness(fit.result, request)

    @property
    def next_stage(self) -> int:
        """The first stage that is stale or has not run to its end; the number of stages if there is none."""
        result, stale = self._session.face.result, self.stale
        return (
            0 if result is None else min(result.finished_stages, stale.stage if stale else len(result.stages))
        )

    def start(
        self, from_stage: int = 0, last_stage: int | None = None, start: Parameters | None = None
    ) -> None:
        """Fit the current face, in place of any fit of it that is running. Stages count from 0.

        The stages before `from_stage` are reused as far as they are still good. `start` gives edited values
        to begin from. A plain start waits for the photo, the model and the detector if they are still busy.
        """
        if self._session.path is None:
            return
        self._session.recheck_photo()
        if self._session.loading:
            self._set_state("waiting")
        else:
            self._launch(self._prepare(from_stage, last_stage, start))

    def update(self) -> None:
        """Run the stages that are stale or missing, or all of them if none is."""
        self._session.project.note_work()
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
            self._session.recheck_photo()
            self._launch(self._prepare(self._pending_stage(), None, None), paused=True)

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
        self._session.preferences.remember("live_refit", live)
        self._refit_timer.stop()
        self.inputs_edited()
        self.changed.emit()

    def inputs_edited(self) -> None:
        """For the session, after each edit by the user."""
        if self.live and (self._session.face.fit or self._run):
            self._refit_timer.start()

    def catch_up(self) -> None:
        """For the session, whenever the current face, its photo or the model has changed."""
        if self.state == "waiting" and not self._session.loading:
            self._launch(self._prepare(0, None, None) if self._session.face.anchors else None)
        self.changed.emit()

    def leave_face(self) -> None:
        """For the session. A running fit goes on, and lands on the face that it is for."""
        self._refit_timer.stop()
        if self.state in ("waiting", "paused"):
            self.stop()
        if self._run:
            self._run.go_until(None)  # Nobody would be there to resume a pause that has been asked for.
            self._session.display.follow(None)
            self._drawn = 0

    def discard(self) -> None:
        """Drop any running fit, as when its project or its model goes."""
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
        return self.next_stage % len(self._session.document.recipe.stages)

    def _prepare(
        self, from_stage: int, last_stage: int | None, start: Parameters | None
    ) -> FitRequest | None:
        from symgui.fitting.request import Resume

        request, earlier = self.request(), self._session.face.result
        if request is None:
            return None
        stage = min(
            from_stage, self.next_stage if start is None else earlier.finished_stages if earlier else 0
        )
        reusable = earlier and earlier.model_digest == request.model.digest and (stage or start)
        resume = Resume(earlier, stage, start) if earlier and reusable else None
        return replace(request, resume=resume, last_stage=last_stage)

    def _launch(self, request: FitRequest | None, paused: bool = False) -> None:
        session = self._session
        if request is None or session.face_ref is None or session.entry is None:
            self._set_state("running" if self._run else "idle")
            return
        if session.face.outdated:
            self._set_state("running" if self._run else "idle")
            session.failed.emit(f"{session.face_ref.photo.name}: {OUTDATED}")
            return
        self._refit_timer.stop()
        for other in filter(self._is_shown, self._threads):
            other.superseded = True
            other.stop()
        self._run = run = FitThread(request, session.face_ref, session.entry.stamp)
        self._threads.append(run)
        self._drawn = 0
        run.go_until((lambda _: True) if paused else None)
        run.finished.connect(self._collect, Qt.ConnectionType.QueuedConnection)
        session.jobs.cancel("examine")
        run.start()
        self._clock = time.thread_time()
        self._draw_timer.start(_DRAW_INTERVAL_MS)
        self._set_state("running")

    def _is_shown(self, run: FitThread) -> bool:
        return run.face == self._session.face_ref and not run.superseded

    def _draw(self) -> None:
        if (run := self._run) is None:
            return
        held, history = run.held, list(run.history)
        # Painting holds the interpreter's lock: slow views are drawn less often, to spare the fit.
        spent, self._clock = time.thread_time() - self._clock, time.thread_time()
        if len(history) != self._drawn and self._is_shown(run):
            self._drawn = len(history)
            self._draw_timer.setInterval(
                min(max(int(_REST_MS_PER_SECOND * spent), _DRAW_INTERVAL_MS), _SLOWEST_MS)
            )
            self._session.display.follow(history)
        if self.state != "waiting":
            self._set_state("paused" if held else "running")

    def _collect(self) -> None:
        for run in [thread for thread in self._threads if thread.result or thread.error]:
            run.wait()
            self._threads.remove(run)
            self.warm = self.warm or run.result is not None
            if run is self._run:
                self._run = None
                self._draw_timer.stop()
            if not run.superseded:
                self._land(run)
            if self._run is None:
                self._session.display.follow(None)
                self._session.display.examine()
                self._set_state("waiting" if self.state == "waiting" else "idle")
                self.finished.emit()

    def _land(self, run: FitThread) -> None:
        def landed(face: Face) -> Face:
            if run.result and run.result.stages:
                return replace(face, fit=StoredFit.of(run.result, run.stamp), verdict=None, failure="")
            return replace(face, failure=str(run.error)) if isinstance(run.error, InputError) else face

        self._session.record(lambda document: document.with_face(run.face, landed))
        if isinstance(run.error, InputError):
            self._session.report(InputError(f"{run.face.photo.name}: {run.error}"))
        elif run.error and not isinstance(run.error, Cancelled):
            self._session.report(run.error)

    def _refit(self) -> None:
        if QGuiApplication.mouseButtons() != Qt.MouseButton.NoButton:
            self._refit_timer.start()
        elif self.state != "paused" and can_be_fitted(self._session.face) and self._overtaken():
            self.start(self.next_stage)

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
