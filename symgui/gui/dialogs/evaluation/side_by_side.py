"""Two runs of one photo: their pictures, curves and figures, and the settings in which they differ."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QSizePolicy,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from symgui.analysis.curves import terms_in
from symgui.analysis.differences import differing_settings
from symgui.analysis.truth import Truth
from symgui.evaluation.measures import MEASURES, Figures
from symgui.evaluation.trials import measured
from symgui.fitting.result import FitResult
from symgui.gui import theme
from symgui.gui.dialogs.evaluation.cost_curves import CostCurves
from symgui.gui.dialogs.view_files import save_curves, save_picture
from symgui.gui.session.session import Session
from symgui.gui.view3d.captions import paint_keys
from symgui.gui.view3d.layers import LAYERS, RESIDUAL_RANGE, Layered
from symgui.gui.view3d.reconstruction import crop_to_face, draw_frame
from symgui.gui.widgets.controls import bold, choice_box, described, grid, in_a_column, in_a_row, push_button
from symgui.gui.widgets.photo_view import PhotoView
from symgui.gui.widgets.picture import Picture
from symgui.gui.widgets.remark import Remark
from symgui.gui.widgets.viewport import Viewport
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.render.picture import paint
from symgui.render.scene import Scene
from symgui.terms.catalogue import term_title
from symgui.truth.scans import read_scan

COLUMNS = ("Input", "Reconstruction", "Albedo", "Albedo, left-right", "Shading", "Difference")
_FROM_SCAN = "Distance to the scan"
_KEYS = {COLUMNS[3]: LAYERS["asymmetry"].key, COLUMNS[5]: RESIDUAL_RANGE, _FROM_SCAN: LAYERS["scan"].key}
_LONGEST = 900
_Examined = tuple[list[Picture], Figures] | None


class Run(NamedTuple):
    name: str
    result: FitResult
    model: MorphableModel


def _examine(model: MorphableModel, photo: Photo, result: FitResult, truth: Truth) -> _Examined:
    """The pictures of all `COLUMNS` but the first, and of a scan. None for another model or photo."""
    if not result.suits(model, photo):
        return None
    whole = Scene(model, result.parameters)
    frame, (scene, _, box) = draw_frame(whole, photo, _LONGEST), crop_to_face(whole, photo, _LONGEST)
    lopsided = Layered("asymmetry")(scene, scene).paint
    parts = [
        Picture(paint(scene, np.asarray(colours)), box) for colours in (scene.albedo, lopsided, whole.shading)
    ]
    pictures = [frame.reconstruction, *parts, frame.difference]
    if truth.scan:
        distances = Layered("scan", scan=read_scan(truth.scan))(whole, scene).paint
        pictures.append(Picture(paint(scene, np.asarray(distances)), box))
    return pictures, measured(model, photo, result, truth)


class SideBySide(QDialog):
    def __init__(
        self,
        session: Session,
        photo: Photo,
        truth: Truth,
        runs: Sequence[Run],
        stage: int | None,
        parent: QWidget,
    ) -> None:
        """It opens at the end of `stage`, or of the last."""
        super().__init__(parent)
        self._session, self._photo, self._truth, self._runs = session, photo, truth, runs
        results = [run.result for run in runs]
        self.setWindowTitle("Compare Runs")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._viewport = Viewport(self)
        self._columns = (*COLUMNS, _FROM_SCAN) if truth.scan else COLUMNS
        self.views = [[PhotoView(self._viewport) for _ in self._columns] for _ in runs]
        for row in self.views:
            row[0].set_photo(photo.pixels)
        self.stages = choice_box("Stage to compare", "The moment that the pictures and figures show")
        stages = max((result.stages for result in results), key=len)
        self.stages.addItems(
            [f"After stage {number}, {stage.name}" for number, stage in enumerate(stages, 1)]
        )
        self.stages.setCurrentIndex(min(len(stages) if stage is None else stage, len(stages) - 1))
        self.plot = CostCurves(results)
        self.terms = choice_box("Cost to plot", "The cost to plot")
        self.terms.addItem("Total cost")
        for term in terms_in([step for result in results for step in result.history]):
            self.terms.addItem(term_title(term), term)
        self.terms.currentIndexChanged.connect(lambda _: self.plot.show_term(self.terms.currentData()))
        self.plot.show_term(None)
        self.figures, self.settings = _table("Figure"), _table("Setting that differs")
        _fill(self.settings, differing_settings(*results) or [("None", "", "")])

        self._sheet = self._lay_out()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        for text, tip, slot in (
            (
                "Save &Picture…",
                "Save this comparison as a PNG",
                lambda: save_picture(session, self._sheet, "runs"),
            ),
            (
                "Save &Curves…",
                "Save both runs' costs as a CSV table",
                lambda: save_curves(session, self, [(run.name, run.result.history) for run in runs]),
            ),
        ):
            buttons.addButton(push_button(text, tip, slot), QDialogButtonBox.ButtonRole.ActionRole)
        in_a_column(self, self._sheet, buttons, spacing=6, margins=(6, 6), grow=self._sheet)
        self.resize(parent.window().size() * 0.92)
        self.stages.currentIndexChanged.connect(self._examine)
        self.finished.connect(lambda _: session.jobs.cancel(self._viewport))
        self._examine()

    def _examine(self) -> None:
        stage, runs, photo, truth = self.stages.currentIndex(), self._runs, self._photo, self._truth
        results = [run.result.until(stage) for run in runs]
        self._session.jobs.run(
            "",
            lambda _: [_examine(run.model, photo, at, truth) for run, at in zip(runs, results, strict=True)],
            partial(self._show, results),
            key=self._viewport,
        )

    def _lay_out(self) -> QWidget:
        sheet, pictures = QWidget(), grid(2, 2)
        for index, (run, row) in enumerate(zip(self._runs, self.views, strict=True)):
            title = bold(Remark("text"))
            title.say(f"{'AB'[index]}: {run.name}")
            pictures.addWidget(title, 2 * index, 0, 1, len(self._columns))
            pictures.setRowStretch(2 * index + 1, 1)
            for place, (view, caption) in enumerate(zip(row, self._columns, strict=True)):
                view.caption = caption
                view.setAccessibleName(f"{caption} of run {'AB'[index]}")
                pictures.addWidget(view, 2 * index + 1, place)
                if caption in _KEYS:
                    view.overlays.append(partial(paint_keys, keys=[_KEYS[caption]]))
        curves = in_a_column(None, in_a_row(self.terms, None, self.stages), self.plot, grow=self.plot)
        lower = in_a_row()
        lower.addLayout(curves, 5)
        lower.addWidget(self.figures, 4)
        lower.addWidget(self.settings, 5)
        self.plot.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        in_a_column(sheet, pictures, lower, spacing=6, margins=(2, 2), grow=lower).setStretch(0, 2)
        return sheet

    def _show(self, results: list[FitResult], examined: list[_Examined]) -> None:
        for row, found in zip(self.views, examined, strict=True):
            for view, picture in zip(row[1:], found[0] if found else [None] * len(row), strict=False):
                view.placeholder = "Made with another model or photo."
                view.set_picture(picture)
            if found and not self.figures.topLevelItemCount():
                self._viewport.frame(np.reshape(found[0][0].box, (2, 2)), 0.03)
        rows = [
            (measure.title, *(measure.text(measure.of(found[1])) if found else "" for found in examined))
            for key, measure in MEASURES.items()
            if key != "doubtful" and any(found and key in found[1] for found in examined)
        ]
        angles = [
            ", ".join(f"{angle:.0f}°" for angle in result.parameters.light.angles) for result in results
        ]
        rows.append(("Light azimuth, elevation", *angles))
        rows.append(
            ("Iterations", *(str(sum(stage.iterations for stage in result.stages)) for result in results))
        )
        rows.append(
            (
                "Doubtful",
                *("" if not found else "yes" if found[1]["doubtful"] else "no" for found in examined),
            )
        )
        self.figures.clear()
        _fill(self.figures, rows)


def _table(heading: str) -> QTreeWidget:
    table = described(QTreeWidget(), name=heading)
    table.setRootIsDecorated(False)
    table.setHeaderLabels([heading, "A", "B"])
    table.setStyleSheet("QTreeView::item { padding-top: 0; padding-bottom: 0; }")
    table.header().setStretchLastSection(False)
    table.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    for index in range(2):
        swatch = QPixmap(12, 4)
        swatch.fill(theme.series_colour(index))
        table.headerItem().setIcon(index + 1, QIcon(swatch))
    return table


def _fill(table: QTreeWidget, rows: Iterable[Sequence[str]]) -> None:
    for row in rows:
        QTreeWidgetItem(table, list(row)).setToolTip(0, theme.as_tooltip(row[0]))
