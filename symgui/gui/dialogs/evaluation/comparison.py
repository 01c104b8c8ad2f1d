"""Compare on a Set: what to compare on the left, and what was found on the right."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QDialog, QWidget

from symgui.errors import InputError
from symgui.evaluation.bench import Row
from symgui.evaluation.comparison_report import Comparison
from symgui.gui.dialogs.evaluation.comparison_form import ComparisonForm
from symgui.gui.dialogs.evaluation.findings import Findings
from symgui.gui.dialogs.evaluation.runner import Runner
from symgui.gui.dialogs.evaluation.side_by_side import Run, SideBySide
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_column, in_a_row
from symgui.gui.wording import counted
from symgui.photo.photo import Photo

_SIZE = QSize(1240, 670)
_FORM_WIDTH_IN_LETTERS = 50


class ComparisonDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._plan = session, ""
        self.setWindowTitle("Compare on a Set")
        self.form, self.findings, left = ComparisonForm(session), Findings(), QWidget()
        self.runner = Runner(session, self, self.form, "Co&mpare", self.form.work)
        in_a_column(left, self.form, self.runner, spacing=6, grow=self.form)
        left.setFixedWidth(_FORM_WIDTH_IN_LETTERS * self.fontMetrics().averageCharWidth())
        self.setLayout(in_a_row(left, self.findings, spacing=12, margins=(10, 10), grow=self.findings))
        self.resize(_SIZE.boundedTo(self.screen().availableSize() * 0.94))
        self.form.changed.connect(self._describe_plan)
        self.form.refused.connect(lambda why: self.runner.say(why, "error"))
        self.runner.started.connect(lambda: self.findings.show_comparison(None))
        self.runner.finished.connect(self._show)
        self.findings.chosen.connect(self._open)
        self._describe_plan()

    def _describe_plan(self) -> None:
        self.runner.allow(not self.form.lack)
        before, self._plan = self._plan, self.form.lack or self.form.plan_in_words
        if self.form.isEnabled() and self._plan != before:
            self.runner.say(self._plan)

    def _show(self, comparison: Comparison) -> None:
        self.findings.show_comparison(comparison)
        if comparison.failures:
            self.runner.say(f"Done, but {counted(len(comparison.failures), 'fit')} failed.", "warning")
        else:
            self.runner.say("Done. Click a point to see both fits.")

    def _open(self, first: Row, second: Row) -> None:
        session, case = self._session, first.case

        def load(_: Job) -> tuple[Photo, list[Run]]:
            records, loaded = [row.record() for row in (first, second)], session.photos.read(case.path)
            if any(record.stamp != loaded.stamp for record in records):
                raise InputError(f"{case.name}: has changed since it was fitted. Press Compare again.")
            return loaded.photo, [
                Run(row.variant.name, record.result, row.variant.load_model())
                for row, record in zip((first, second), records, strict=True)
            ]

        def show(loaded: tuple[Photo, list[Run]]) -> None:
            dialog = SideBySide(session, loaded[0], case.truth, loaded[1], None, self)
            dialog.setWindowTitle(f"Compare Runs: {case.name}")
            dialog.resize(self.size() * 0.97)
            dialog.show()

        session.jobs.run(
            "", load, show, on_error=lambda error: self.runner.say(str(error), "error"), key=self
        )
