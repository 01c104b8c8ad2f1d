"""The foot of a dialog that fits many photos: start, cancel, progress, and the report."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from symgui.errors import InputError
from symgui.evaluation.bench import FITTING
from symgui.evaluation.comparison_report import Comparison
from symgui.evaluation.report import Evaluation
from symgui.gui import theme
from symgui.gui.dialogs.files import may_replace
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import described, in_a_column, in_a_row, plain_label, push_button
from symgui.io.overwrite import InTheWayError

Work = Callable[..., Comparison | Evaluation]
"""It takes `replace`, `on_progress` and `should_stop`, and runs off the GUI thread."""
_FITS_BEFORE_FORECAST = 8


class Runner(QWidget):
    """Closing the dialog leaves the work running, with its progress in the status bar."""

    started = Signal()
    finished = Signal(object)

    def __init__(
        self, session: Session, dialog: QDialog, form: QWidget, verb: str, plan: Callable[[], Work]
    ) -> None:
        super().__init__(dialog)
        self._session, self._form, self._verb, self._plan = session, form, verb, plan
        self._job: Job | None = None
        self._first_fit: tuple[float, int] | None = None
        self._in_the_way: Sequence[Path] = ()
        self._allowed = True
        self.outcome: Comparison | Evaluation | None = None
        self.progress = described(QProgressBar(format="%v of %m fits"), name="Progress")
        self.status = plain_label()
        tip = "Start, or stop. Fits made so far are kept, and the next run goes on from them"
        self.go = push_button("", tip, self._start_or_cancel)
        self.open_report = push_button("&Open Report", "Open the HTML page in a browser", self._open_report)
        close = push_button("Close", "Close this. A run goes on in the background", dialog.reject)
        in_a_column(
            self, self.progress, self.status, in_a_row(None, self.open_report, self.go, close), spacing=6
        )
        self._enable()

    def allow(self, allowed: bool) -> None:
        self._allowed = allowed
        self._enable()

    def say(self, text: str, ink: str = "text") -> None:
        self.status.setText(text)
        self.status.setStyleSheet("" if ink == "text" else f"color: {theme.colour(ink).name()}")

    def _enable(self) -> None:
        running = self._job is not None
        self._form.setEnabled(not running)
        self.progress.setVisible(running)
        self.go.setText("&Cancel" if running else self._verb)
        self.go.setEnabled(running or self._allowed)
        self.open_report.setEnabled(self.outcome is not None)

    def _start_or_cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self.say("Stopping…")
        else:
            self._start(self._plan(), replace=False)

    def _start(self, work: Work, replace: bool) -> None:
        def run(job: Job) -> Comparison | Evaluation:
            def report(done: int, total: int, step: str) -> None:
                job.progress(done, total, step)
                job.send((done, total, step))

            return work(replace=replace, on_progress=report, should_stop=job.should_stop)

        self.outcome, self._first_fit, self._in_the_way = None, None, ()
        self.progress.setRange(0, 0)
        self.say("Looking for photos…")
        self._job = self._session.jobs.run(
            self.window().windowTitle(), run, self._done, writes=True, on_error=self._failed,
            on_item=self._advance, on_end=lambda: self._ended(work),
        )  # fmt: skip
        self._enable()
        self.started.emit()

    def _advance(self, item: tuple[int, int, str]) -> None:
        done, total, step = item
        self.progress.setRange(0, total)
        self.progress.setValue(done)
        if step == FITTING and self._first_fit is None:
            self._first_fit = time.monotonic(), done
        if self._first_fit and self._first_fit[1] + _FITS_BEFORE_FORECAST <= done < total:
            began, done_before = self._first_fit
            minutes = (time.monotonic() - began) / (done - done_before) * (total - done) / 60
            step += f". About {max(round(minutes), 1)} min to go."
        self.say(step)

    def _done(self, outcome: Comparison | Evaluation) -> None:
        self.outcome = outcome
        self._session.say(f"The report is {outcome.page}")
        self.finished.emit(outcome)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, InTheWayError):
            self._in_the_way = error.paths
            self.say(f"Nothing was written, since {error.paths[0].name} may be your own work.", "warning")
            return
        self.say(str(error), "error")
        if not (isinstance(error, InputError) and self.isVisible()):
            self._session.report(error)

    def _ended(self, work: Work) -> None:
        if self._job and self._job.should_stop():
            self.say(
                f"Stopped. The fits made so far are kept: {self._verb.replace('&', '')} goes on from them."
            )
        self._job = None
        self._enable()
        if self._in_the_way and may_replace(self._in_the_way):
            self._start(work, replace=True)

    def _open_report(self) -> None:
        if self.outcome and not QDesktopServices.openUrl(QUrl.fromLocalFile(self.outcome.page)):
            self.say(f"No browser could be started. The report is {self.outcome.page}", "warning")
