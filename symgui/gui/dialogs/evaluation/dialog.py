"""Runs an evaluation in the background, and shows its summary."""

from functools import partial

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import QDialog, QHeaderView, QTreeWidget, QTreeWidgetItem, QWidget

from symgui.evaluation.experiments import evaluate
from symgui.evaluation.report import Evaluation
from symgui.evaluation.summary import READING
from symgui.gui import theme
from symgui.gui.dialogs.evaluation.form import EvaluationForm
from symgui.gui.dialogs.evaluation.runner import Runner
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import described, in_a_column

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
        self.setWindowTitle("Evaluate a Data Set")
        self.form = EvaluationForm(session)
        self.table = described(QTreeWidget(), name="Summary")
        self.table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.hide()
        self.runner = Runner(
            session, self, self.form, "&Evaluate", lambda: partial(evaluate, **self.form.arguments())
        )
        self.runner.go.setDefault(True)
        self.runner.say(_INTRODUCTION)
        self.runner.started.connect(self.table.hide)
        self.runner.finished.connect(self._show_summary)
        in_a_column(self, self.form, self.table, self.runner, spacing=6, margins=(10, 10), grow=self.table)
        self.setMinimumWidth(620)
        self.form.changed.connect(lambda: self.runner.allow(self.form.complete))
        self.runner.allow(self.form.complete)

    def _show_summary(self, evaluation: Evaluation) -> None:
        heading, *rows = evaluation.summary.table("Probes")
        self.table.clear()
        self.table.setColumnCount(len(heading))
        self.table.setHeaderLabels(heading)
        for row in rows:
            QTreeWidgetItem(self.table, row)
        groups = {
            "Notes on landmarks": [f"{path.name}: {note}" for path, note in evaluation.notes],
            "Not used, since their names do not follow the naming": [p.name for p in evaluation.passed_over],
            "Failed, and counted as misses": [
                f"{s.shot.path.name}, {s.variant.name}: {s.failure}" for s in evaluation.failures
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
        self.runner.say(f"{evaluation.description} {READING}")
        grown = QRect(QPoint(), self.size().expandedTo(_SIZE_WITH_SUMMARY))
        grown.moveCenter(self.geometry().center())
        self.setGeometry(grown)
