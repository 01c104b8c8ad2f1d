"""The Convergence panel."""

from __future__ import annotations

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLabel, QStackedWidget, QWidget

from symgui.analysis.curves import by_view, stage_rows, terms_in
from symgui.analysis.truth import TRUE_ERRORS
from symgui.fitting.result import Progress
from symgui.gui import theme
from symgui.gui.actions import action_button
from symgui.gui.dialogs.view_files import PICTURABLE, save_curves
from symgui.gui.panels.convergence.controls import RunControls
from symgui.gui.panels.convergence.cost_plot import CostPlot
from symgui.gui.panels.convergence.legend import Legend
from symgui.gui.panels.convergence.timeline import Timeline
from symgui.gui.panels.convergence.true_errors import TrueErrors
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.gui.widgets.controls import (
    choice_box,
    described,
    in_a_column,
    in_a_row,
    worded_button,
)
from symgui.gui.widgets.remark import Remark
from symgui.gui.widgets.stage_tabs import StageTabs

_LEAST_LINES = 10


class ConvergencePanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._display = session, session.display
        self.plot = CostPlot()
        self.tabs = StageTabs("Whole fit")
        self.tabs.setToolTip("The stage to plot")
        self.tabs.chosen.connect(self._choose_stage)
        self.controls, self.legend, self.timeline = RunControls(session), Legend(), Timeline(session)
        self.plot.chosen.connect(self.timeline.drag_to)
        self.status = Remark()
        self.stale = worded_button("", "", theme.icon("alert-outline", "warning"))
        self.stale.clicked.connect(lambda: session.fitting.update())
        self.back = worded_button(
            "Another run is on show. Back to the result",
            "Show the face's own result again, in place of a kept or swept run",
            theme.icon("eye-outline", "accent"),
        )
        self.back.clicked.connect(lambda: session.display.show_result(None))
        self.export = session.actions.add(
            "File/Export",
            "Cost Cur&ves (CSV)…",
            "Save every iteration's costs and damping as a table",
            self._export,
            icon="file-delimited-outline",
            group="last",
        )
        self.by_view = session.actions.add(
            "View", "Cost by View", "Plot each photo's share of a joint fit's cost, in place of each term's",
            lambda _: self._redraw(), checked=False, icon="account-multiple-outline", group="plots",
        )  # fmt: skip
        self._by_view_button = action_button(self.by_view)
        self.true_errors = TrueErrors(session, self)
        self.measure = choice_box("Lower plot", "What the lower plot shows: a true error, or the damping")
        self.measure.activated.connect(self._choose_measure)
        self.measure.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.measure.hide()
        self._wanted_measure = ""
        self._pages = QStackedWidget()
        empty = QLabel(
            "Each term's cost appears here as the fit runs.", alignment=Qt.AlignmentFlag.AlignCenter
        )
        empty.setEnabled(False)
        self._pages.addWidget(empty)
        self._pages.addWidget(self.plot)
        self._lay_out()

        self._redraw_soon = Later(self, self._redraw).throttle
        self._display.history_changed.connect(self._redraw_soon)
        self.true_errors.changed.connect(self._redraw_soon)
        self._truth = session.truth
        session.document_changed.connect(
            lambda _: self._redraw_soon() if session.truth != self._truth else None
        )
        self._display.changed.connect(self._show_step)
        self.timeline.moved.connect(self._keep_step_in_view)
        session.fitting.changed.connect(self._show_state)
        session.playback.changed.connect(self._show_step)
        self._display.result_changed.connect(self._show_state)
        session.view.changed.connect(self._view_changed)
        self._show_state()

    def sizeHint(self) -> QSize:
        return QSize(760, 260)

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw_soon()

    def _lay_out(self) -> None:
        curves = described(QWidget(), name="Cost curves")
        curves.setMinimumHeight(_LEAST_LINES * self.fontMetrics().height())
        curves.setProperty(PICTURABLE, True)
        curves.setLayout(in_a_row(self._pages, self.legend, spacing=0, grow=self._pages))
        top = in_a_row(
            self.tabs, None, self._by_view_button, self.controls, action_button(self.export), spacing=0
        )
        words = in_a_row(self.status, self.measure, self.stale, self.back, margins=(4, 0), grow=self.status)
        in_a_column(self, top, curves, self.timeline, words, margins=(4, 1), grow=curves)
        self.status.setMinimumHeight(self.stale.sizeHint().height())

    def _choose_stage(self, stage: int | None) -> None:
        self._session.view.stage = stage
        if rows := stage_rows(self._display.history, stage):
            self._display.seek(rows[-1])

    def _keep_step_in_view(self) -> None:
        if self.tabs.stage is not None and (step := self._display.step):
            self._session.view.stage = step.stage

    def _view_changed(self, name: str) -> None:
        if name == "stage":
            self._redraw()

    def _redraw(self) -> None:
        history, names = self._display.history, [stage.name for stage in self._display.recipe.stages]
        self.tabs.show_stages(names, self._session.view.stage)
        rows = stage_rows(history, self.tabs.stage)
        is_joint = bool(history) and len(history[0].view_costs) > 1
        self.by_view.setEnabled(is_joint)
        self._by_view_button.setVisible(is_joint)
        history = list(map(self._as_plotted, history))
        if self.isVisible():
            self._list_measures()
            if rows:
                self.plot.show_history(
                    history, rows, names, self.true_errors.curves.get(self.measure.currentData())
                )
        self._pages.setCurrentIndex(int(bool(rows)))
        self.legend.setVisible(bool(rows))
        self.legend.show_plotted(terms_in(history[rows.start : rows.stop]))
        self.export.setEnabled(bool(history))
        self._show_step()

    def _list_measures(self) -> None:
        self._truth = self._session.truth
        self.true_errors.follow()
        names = [*self.true_errors.curves, "damping"]
        if names != [self.measure.itemData(index) for index in range(self.measure.count())]:
            self.measure.clear()
            for name in names:
                self.measure.addItem(TRUE_ERRORS.get(name, "Damping"), name)
            self.measure.setCurrentIndex(max(self.measure.findData(self._wanted_measure), 0))
        self.measure.setVisible(len(names) > 1)

    def _choose_measure(self) -> None:
        self._wanted_measure = self.measure.currentData()
        self._redraw()

    def _as_plotted(self, step: Progress) -> Progress:
        return by_view(step) if self.by_view.isChecked() and step.view_costs[1:] else step

    def _show_step(self) -> None:
        display, stage = self._display, self.tabs.stage
        step, row = display.step, self.timeline.row
        if step and stage not in (None, step.stage):
            # The plotted stage is not the shown iteration's, so the key gives that stage's last values.
            rows = stage_rows(display.history, stage)
            step = display.history[rows[-1]] if rows else None
        self.legend.show_step(step and self._as_plotted(step))
        shown = step.stage if step else stage
        self.status.say("  |  ".join(filter(None, (_place(step) if step else "", self._outcome(shown)))))
        self._show_errors(display.history.index(step) if step else None)
        self.plot.show_row(
            row if step is display.step and display.history else None, self._session.playback.state != "off"
        )

    def _show_errors(self, row: int | None) -> None:
        """Each entry of the list gives its error at the shown iteration."""
        for name, curve in self.true_errors.curves.items():
            if row is not None and self.true_errors.history is self._display.history:
                self.measure.setItemText(
                    self.measure.findData(name), f"{TRUE_ERRORS[name]}: {curve[row]:.2f}"
                )

    def _outcome(self, stage: int | None) -> str:
        result, history = self._display.result, self._display.history
        if history and (result is None or history is not result.history):
            return "Paused" if self._session.fitting.state == "paused" else "Running…"
        if result is None or stage is None:
            return ""
        if stage >= len(result.stages):
            return "This stage has not run"
        ended = result.stages[stage]
        stop = ended.stop[:1].upper() + ended.stop[1:]
        return f"{stop} ({ended.iterations} iterations, {ended.seconds:.2f} s)"

    def _show_state(self) -> None:
        fitting = self._session.fitting
        guest = self._display.result not in (None, self._session.face.result)
        stale = None if fitting.running or guest else fitting.plan.stale
        self.back.setVisible(guest)
        self.stale.setVisible(stale is not None)
        if stale:
            self.stale.setText(f"Stale. Rerun from stage {stale.stage + 1}")
            self.stale.setToolTip(f"This result no longer matches its inputs: {stale.reason}")
        self._show_step()

    def _export(self) -> None:
        save_curves(self._session, self, [(self._display.recipe.name, self._display.history)])


def _place(step: Progress) -> str:
    parts = (f"Stage {step.stage + 1}", step.region, f"iteration {step.iteration}")
    notes = (" (rebind)" if step.rebound else "") + ("" if step.accepted else " (rejected)")
    return ", ".join(filter(None, parts)) + notes
