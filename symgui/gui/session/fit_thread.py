"""One fit of a person's views, on a thread that can be stopped, held and let go a step at a time."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QThread, Signal

from symgui.gui.session import lazy
from symgui.gui.session.jobs import STACK_BYTES

if TYPE_CHECKING:
    from symgui.fitting.request import FitRequest
    from symgui.fitting.result import FitResult, Progress
    from symgui.project.document import FaceRef


class FitThread(QThread):
    """The object is the run's identity: what a superseded run reports stays in it, where nobody looks."""

    paused = Signal()

    def __init__(self, requests: Mapping[FaceRef, FitRequest], stamps: Mapping[FaceRef, str]) -> None:
        super().__init__()
        self.setStackSize(STACK_BYTES)
        self.requests, self.stamps = requests, stamps
        first = next(iter(requests.values()))
        self.model, resume = first.model, first.resume
        self.histories = {face: _kept_steps(request) for face, request in requests.items()}
        """They grow as the fit runs."""
        self.results: dict[FaceRef, FitResult] = {}
        self.error: Exception | None = None
        self.superseded = False
        self.held = False
        self._first_stage = resume.stage if resume else 0
        self._gate = threading.Condition()
        self._hold_at: Callable[[Progress], bool] | None = None
        self._stopping = False

    @property
    def history(self) -> list[Progress]:
        """The first view's. All have the same rows."""
        return next(iter(self.histories.values()))

    def run(self) -> None:
        try:
            results = lazy.fit_views(list(self.requests.values()), self._report, lambda: self._stopping)
            self.results = dict(zip(self.requests, results, strict=True))
        except Exception as error:
            self.error = error

    def go_until(self, hold_at: Callable[[Progress], bool] | None) -> None:
        """Run on, and hold after the first iteration for which `hold_at` is true."""
        with self._gate:
            self._hold_at, self.held = hold_at, False
            self._gate.notify()

    def stop(self) -> None:
        self._stopping = True
        self.go_until(None)

    def _report(self, steps: Sequence[Progress]) -> None:
        if (step := steps[0]).stage < self._first_stage:
            return
        for history, own in zip(self.histories.values(), steps, strict=True):
            history.append(own)
        with self._gate:
            self.held = not self._stopping and self._hold_at is not None and self._hold_at(step)
            if self.held:
                self.paused.emit()
            self._gate.wait_for(lambda: not self.held)


def _kept_steps(request: FitRequest) -> list[Progress]:
    resume = request.resume
    return [step for step in resume.earlier.history if step.stage < resume.stage] if resume else []
