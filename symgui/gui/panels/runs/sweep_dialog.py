"""Sweeping one weight over a range. The chosen point's fit shows in the main window."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
from msgspec.structs import replace
from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QLabel,
    QSpinBox,
    QWidget,
)

from symgui.analysis.truth import TRUE_ERRORS
from symgui.errors import InputError
from symgui.evaluation.measures import L1_WARNING, MEASURES, Figures
from symgui.evaluation.trials import Trial, try_each
from symgui.fitting.recipe_edits import usual_weight, with_weight
from symgui.fitting.result import FitResult
from symgui.gui.dialogs.view_files import save_as, save_picture
from symgui.gui.panels.runs.sweep_plot import SweepPlot
from symgui.gui.session.jobs import Job
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import choice_box, described, in_a_column, in_a_row, push_button
from symgui.gui.widgets.number_entry import NumberEntry
from symgui.gui.widgets.remark import Remark
from symgui.io.atomic import write_atomically
from symgui.io.recipe_file import MAX_WEIGHT
from symgui.io.spreadsheet import csv_text
from symgui.terms.catalogue import term_title

_REACH = 100
"""How many times smaller and larger than the present weight a sweep goes, unless told."""
_PAST_SHIPPED = 10


@dataclass
class Sweep:
    stage: int
    term: str
    weights: list[float]
    edited_stage: int = -1
    """The stage that starts from edited values, if one does."""
    points: list[tuple[FitResult, Figures]] = field(default_factory=list)

    def name(self, index: int) -> str:
        return f"Stage {self.stage + 1} {term_title(self.term).lower()} {self.weights[index]:g}"


class SweepDialog(QDialog):
    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session = session
        self._face = self._face_in_hand()
        self._job: Job | None = None
        self.sweep: Sweep | None = None
        self.setWindowTitle("Sweep a Weight")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.stages = choice_box("Stage", "The stage whose weight is swept")
        self.terms = choice_box("Term", "The term whose weight is swept")
        self.terms.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.lowest, self.highest = (
            described(NumberEntry(1 / MAX_WEIGHT, MAX_WEIGHT), name=f"{end} weight")
            for end in ("Lowest", "Highest")
        )
        self.count = described(
            QSpinBox(minimum=2, maximum=50, value=9, suffix=" fits"), name="Number of fits"
        )
        self.count.setToolTip("The weights are evenly spaced on a logarithmic scale")
        self.go = push_button("Sweep", "Fit the face once for each weight", self._start_or_stop)
        self.go.setDefault(True)
        self.plot = SweepPlot()
        self.plot.chosen.connect(
            lambda index: self.sweep and session.display.show_result(self.sweep.points[index][0])
        )
        self.figure = choice_box("Figure to plot", "The figure to plot")
        self.figure.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self._offer_figures(MEASURES.keys() - TRUE_ERRORS.keys() - {"failed"})
        self.remark = Remark()
        self.use = push_button(
            "&Use", "Make the chosen fit the result, and its weight the recipe's", self._use
        )
        self.keep = push_button("&Keep", "Add the chosen fit to the kept runs", self._keep)
        self.save_table = push_button("CSV…", "Save every figure of every fit as a table", self._save_table)
        self._saves = (
            push_button(
                "PNG…", "Save the plot as a picture", lambda: save_picture(session, self.plot, "sweep")
            ),
            self.save_table,
        )
        span = QLabel("from"), self.lowest, QLabel("to"), self.highest, self.count
        top = in_a_row(self.stages, self.terms, *span, None, self.go)
        close = push_button("Close", "Close the sweep", self.reject)
        bottom = in_a_row(self.figure, self.use, self.keep, None, *self._saves, close)
        in_a_column(self, top, self.plot, self.remark, bottom, spacing=6, margins=(10, 10), grow=self.plot)

        self.stages.currentIndexChanged.connect(self._offer_terms)
        self.terms.currentIndexChanged.connect(self._offer_range)
        self.figure.currentIndexChanged.connect(self._show)
        session.display.result_changed.connect(self._show)
        session.face_changed.connect(self._close_if_left)
        session.model_changed.connect(self._close_if_left)
        session.people.changed.connect(self._close_if_left)
        self._offer_stages()
        self.resize(QSize(600, 340).expandedTo(self.minimumSizeHint()))

    @property
    def chosen(self) -> int | None:
        shown, points = self._session.display.result, self.sweep.points if self.sweep else []
        return next((index for index, (result, _) in enumerate(points) if result is shown), None)

    def done(self, outcome: int) -> None:
        if job := self._job:
            job.on_end = None
            job.cancel()
        if self.chosen is not None:
            self._session.display.show_result(None)
        super().done(outcome)

    def _face_in_hand(self) -> tuple[object, ...]:
        return self._session.photo, self._session.face_ref, self._session.model, self._session.people.views

    def _close_if_left(self) -> None:
        if self._face != self._face_in_hand():
            self.reject()

    def _offer_stages(self) -> None:
        self._recipe = recipe = self._session.document.recipe
        wanted = self._session.view.stage
        with QSignalBlocker(self.stages):
            self.stages.addItems([f"{number} {stage.name}" for number, stage in enumerate(recipe.stages, 1)])
            self.stages.setCurrentIndex(min(3 if wanted is None else wanted, len(recipe.stages) - 1))
        self._offer_terms()

    def _offer_terms(self) -> None:
        before = self.terms.currentData() or "shape_prior"
        with QSignalBlocker(self.terms):
            self.terms.clear()
            for term in self._recipe.stages[self.stages.currentIndex()].weights:
                self.terms.addItem(term_title(term), term)
            self.terms.setCurrentIndex(max(self.terms.findData(before), 0))
        self._offer_range()

    def _offer_range(self) -> None:
        index, term = self.stages.currentIndex(), self.terms.currentData()
        weight = self._present_weight(index, term)
        shipped = usual_weight(replace(self._recipe.stages[index], weights={}), term)
        lowest, highest = weight / _REACH, weight * _REACH
        # A weight that is far out is usually the fault, and its cure lies towards the shipped one.
        if not lowest < shipped < highest:
            lowest, highest = min(weight, shipped / _PAST_SHIPPED), max(weight, shipped * _PAST_SHIPPED)
        self.lowest.show_number(lowest)
        self.highest.show_number(min(highest, MAX_WEIGHT))
        self._show()

    def _offer_figures(self, keys: Collection[str]) -> None:
        """The first is a true error if there is one. What the user has chosen stays."""
        offered = [key for key in MEASURES if key in keys]
        chosen = self.figure.currentData() if self.figure.currentIndex() > 0 else None
        with QSignalBlocker(self.figure):
            self.figure.clear()
            for key in offered:
                self.figure.addItem(MEASURES[key].title, key)
            self.figure.setCurrentIndex(max(self.figure.findData(chosen), 0))

    def _present_weight(self, stage: int, term: str) -> float:
        stages = self._session.document.recipe.stages
        return usual_weight(stages[min(stage, len(stages) - 1)], term)

    def _planned(self) -> Sweep:
        weights = sorted(np.geomspace(self.lowest.number, self.highest.number, self.count.value()))
        return Sweep(
            self.stages.currentIndex(), self.terms.currentData() or "", [float(f"{w:.3g}") for w in weights]
        )

    def _start_or_stop(self) -> None:
        if self._job:
            self._job.cancel()
            return
        self.lowest.commit()
        self.highest.commit()
        try:
            requests, sweep, ref = (
                self._session.fitting.plan.requests_to_vary(),
                self._planned(),
                self._session.face_ref,
            )
        except InputError as error:
            self._session.report(error)
            return
        if (
            ref is None
            or (request := requests.get(ref)) is None
            or not sweep.term
            or sweep.stage >= len(request.inputs.recipe.stages)
        ):
            return
        recipes = [
            with_weight(request.inputs.recipe, sweep.stage, sweep.term, weight) for weight in sweep.weights
        ]

        truth, view = self._session.truth, list(requests).index(ref)
        sweep.edited_stage = request.restart[0] if request.restart else -1

        def work(job: Job) -> None:
            for done, trial in enumerate(
                try_each(list(requests.values()), recipes, truth, view, job.should_stop), 1
            ):
                job.send(trial)
                job.progress(done, len(recipes))

        def add(trial: Trial) -> None:
            if not sweep.points:
                self._offer_figures(trial.figures)
            result = self._session.people.note_fit(dict(zip(requests, trial.results, strict=True)))
            sweep.points.append((result, trial.figures))
            self._show()

        self.sweep = sweep
        self._job = self._session.jobs.run("Sweeping a weight", work, on_item=add, on_end=self._ended)
        self._show()

    def _ended(self) -> None:
        self._job = None
        self._show()

    def _show(self) -> None:
        sweep, chosen, measure = (
            self.sweep or self._planned(),
            self.chosen,
            MEASURES[self.figure.currentData()],
        )
        values = [measure.of(figures) for _, figures in sweep.points]
        titles = (f"Weight of {term_title(sweep.term).lower()} in stage {sweep.stage + 1}", measure.title)
        self.plot.show_sweep(
            sweep.weights, values, titles, self._present_weight(sweep.stage, sweep.term), chosen
        )
        self.go.setText("Stop" if self._job else "Sweep")
        for button in (self.use, self.keep):
            button.setEnabled(chosen is not None)
        for button in self._saves:
            button.setEnabled(bool(values))
        if chosen is not None:
            figure = f"{measure.title}: {measure.text(values[chosen])}"
            self.remark.say(f"{sweep.name(chosen)}. {figure}. The main window shows this fit.")
        elif self._job:
            self.remark.say(f"Fitting {min(len(values) + 1, len(sweep.weights))} of {len(sweep.weights)}…")
        elif sweep.stage < sweep.edited_stage:
            self.remark.say(
                f"You edited the start of stage {sweep.edited_stage + 1}, so this weight changes nothing."
            )
        else:
            caution = f" {L1_WARNING}" * measure.figure.startswith("l1")
            self.remark.say(f"Click a point to see that fit.{caution}" if values else "")

    def _use(self) -> None:
        if self.sweep and (chosen := self.chosen) is not None:
            self._session.kept_runs.adopt(self.sweep.points[chosen][0])
            self._show()

    def _keep(self) -> None:
        if self.sweep and (chosen := self.chosen) is not None:
            self._session.kept_runs.keep(self.sweep.name(chosen), self.sweep.points[chosen][0])

    def _save_table(self) -> None:
        if sweep := self.sweep:
            measures = [MEASURES[self.figure.itemData(index)] for index in range(self.figure.count())]
            rows: list[list[object]] = [["stage", "term", "weight", *(each.title for each in measures)]]
            for weight, (_, figures) in zip(sweep.weights, sweep.points, strict=False):
                rows.append([sweep.stage + 1, sweep.term, weight, *(each.of(figures) for each in measures)])
            text = csv_text(rows)
            save_as(
                self._session,
                self,
                "Save Sweep",
                "sweep.csv",
                "CSV tables (*.csv)",
                lambda path: write_atomically(path, text),
            )
