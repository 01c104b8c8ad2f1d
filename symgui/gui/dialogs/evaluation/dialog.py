"""Runs an evaluation in the background, and shows its summary."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, QRect, QSize, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QProgressBar,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from symgui.errors import InputError
from symgui.evaluation.experiments import evaluate
from symgui.evaluation.report import Evaluation
from symgui.gui import theme
from symgui.gui.dialogs.evaluation.form import EvaluationForm
from symgui.gui.dialogs.files import may_replace
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import described, in_a_column, plain_label, push_button
from symgui.io.overwrite import InTheWayError

_INTRODUCTION = (
    "Fits every photo under each recipe, on all cores, and reports the error, the recognition rate and the "
    "light's error for each light."
)
_MOST_LISTED = 200
_SIZE_WITH_SUMMARY = QSize(860, 500)


class EvaluationDialog(QDialog):
    """Closing it leaves the evaluation running, with its progress in the status bar."""

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._job: Job | None = None
        self._first_fit: tuple[float, int] | None = None
        self._arguments: dict[str, Any] = {}
        self._in_the_way: Sequence[Path] = ()
        self.evaluation: Evaluation | None = None
        self.setWindowTitle("Evaluate a Data Set")
        self.form = EvaluationForm(session)
        self.progress = described(QProgressBar(format="%v of %m photos"), name="Progress")
        self.status = plain_label(_INTRODUCTION)
        self.table = described(QTreeWidget(), name="Summary")
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.hide()
        tip = "Start, or stop. Fits made so far are kept, and the next run goes on from them"
        self.go = push_button("", tip, self._start_or_cancel)
        self.open_report = push_button("&Open Report", "Open the HTML page in a browser", self._open_report)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        for button in (self.open_report, self.go):
            buttons.addButton(button, QDialogButtonBox.ButtonRole.ActionRole)
        parts = self.form, self.progress, self.status, self.table, buttons
        in_a_column(self, *parts, spacing=6, margins=(10, 10), grow=self.table)
        self.go.setDefault(True)
        self.setMinimumWidth(620)
        self.form.changed.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        running = self._job is not None
        self.form.setEnabled(not running)
        self.progress.setVisible(running)
        self.go.setText("&Cancel" if running else "&Evaluate")
        self.go.setEnabled(running or self.form.complete)
        self.open_report.setEnabled(self.evaluation is not None)

    def _say(self, text: str, ink: str = "text") -> None:
        self.status.setText(text)
        self.status.setStyleSheet("" if ink == "text" else f"color: {theme.colour(ink).name()}")

    def _start_or_cancel(self) -> None:
        if self._job:
            self._job.cancel()
            self._say("Stopping…")
            return
        self._start(self.form.arguments())

    def _start(self, arguments: dict[str, Any]) -> None:
        self._arguments, self._in_the_way = arguments, ()

        def work(job: Job) -> Evaluation:
            def report(done: int, total: int, step: str) -> None:
                job.progress(done, total, step)
                job.send((done, total, step))

            return evaluate(**arguments, on_progress=report, should_stop=job.should_stop)

        self.evaluation = self._first_fit = None
        self.table.hide()
        self.progress.setRange(0, 0)
        self._say("Looking for photos…")
        self._job = self._session.jobs.run(
            "Evaluating",
            work,
            self._show_summary,
            writes=True,
            on_error=self._failed,
            on_item=self._advance,
            on_end=self._ended,
        )
        self._enable()

    def _advance(self, item: tuple[int, int, str]) -> None:
        done, total, step = item
        self.progress.setRange(0, total)
        self.progress.setValue(done)
        if step == "Fitting" and self._first_fit is None:
            self._first_fit = time.monotonic(), done
        if self._first_fit and self._first_fit[1] + 3 < done < total:
            began, done_before = self._first_fit
            minutes = (time.monotonic() - began) / (done - done_before) * (total - done) / 60
            step += f". About {max(round(minutes), 1)} min to go."
        self._say(step)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, InTheWayError):
            self._in_the_way = error.paths
            self._say(f"Nothing was written, since {error.paths[0]} may be your own work.", "warning")
            return
        self._say(str(error), "error")
        if not (isinstance(error, InputError) and self.isVisible()):
            self._session.report(error)

    def _ended(self) -> None:
        if self._job and self._job.should_stop():
            self._say("Stopped. The fits made so far are kept: Evaluate goes on from them.")
        self._job = None
        self._enable()
        if self._in_the_way and may_replace(self._in_the_way):
            self._start(self._arguments | {"replace": True})

    def _show_summary(self, evaluation: Evaluation) -> None:
        self.evaluation, failures = evaluation, evaluation.failures
        heading, *rows = evaluation.summary.table()
        self.table.clear()
        self.table.setColumnCount(len(heading))
        self.table.setHeaderLabels(heading)
        for row in rows:
            QTreeWidgetItem(self.table, row)
        groups = {
            "Notes on landmarks": [f"{path.name}: {note}" for path, note in evaluation.notes],
            "Not used, since their names do not follow the naming": [p.name for p in evaluation.passed_over],
            "Failed, and counted as misses": [
                f"{s.shot.path.name}, {s.recipe}: {s.failure}" for s in failures
            ],
        }
        self.table.setRootIsDecorated(any(groups.values()))
        for title, lines in groups.items():
            if lines:
                group = QTreeWidgetItem(self.table, [f"{title}: {len(lines)}"])
                group.setIcon(0, theme.icon("alert", "warning"))
                group.setFirstColumnSpanned(True)
                for line in lines[:_MOST_LISTED]:
                    QTreeWidgetItem(group, [line]).setFirstColumnSpanned(True)
        self.table.show()
        self._say(f"{evaluation.description} Brackets hold 95% intervals over people.")
        self._session.say(f"The evaluation is done: {evaluation.page}")
        grown = QRect(QPoint(), self.size().expandedTo(_SIZE_WITH_SUMMARY))
        grown.moveCenter(self.geometry().center())
        self.setGeometry(grown)

    def _open_report(self) -> None:
        if self.evaluation and not QDesktopServices.openUrl(QUrl.fromLocalFile(self.evaluation.page)):
            self._say(f"No browser could be started. The report is {self.evaluation.page}", "warning")
