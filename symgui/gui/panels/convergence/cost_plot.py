"""Every term's cost above the damping or a true error, over the rows of a history."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPixmap, QResizeEvent

from symgui.analysis.curves import cost_curve, find_spans, stage_rows, terms_in
from symgui.arrays import Array
from symgui.fitting.result import Progress
from symgui.gui import theme
from symgui.gui.timers import Later
from symgui.gui.widgets.plots import Curve, Plots, add_marks, line_pen
from symgui.gui.widgets.term_styles import term_look

_DECADES_BELOW_THE_TOTAL = 3
"""A term smaller than this has no say in the fit, and would only squash the others."""
_DAMPING_SHARE, _ERROR_SHARE = 0.25, 0.5
"""Of the height."""
_FAR = 500


class CostPlot(Plots):
    """Costs and damping are logarithmic. A press or a drag chooses a row."""

    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.costs, self.damping = self.add_plot("left"), self.add_plot("left")
        self.costs.hideAxis("bottom")
        self.damping.getAxis("bottom").setStyle(tickLength=0, hideOverlappingLabels=True)
        self.curves: dict[str, Curve] = {}
        self._borders = [Curve(self.costs), Curve(self.damping)]
        self.total, self._damping_curve = Curve(self.costs), Curve(self.damping)
        self.error = Curve(self.damping)
        self.rebinds, self.rejections = add_marks(self.costs, "o", 6), add_marks(self.costs, "x", 8)
        # The total is broad and lies under the terms, so that one which is nearly all of it still shows.
        for height, item in ((-1, self.total), (1, self.rebinds), (2, self.rejections)):
            item.setZValue(height)
        self._damping_label = pg.TextItem("damping", anchor=(0, 0.85))
        self._damping_label.setFont(self.damping.getAxis("left").style["tickFont"])
        self.damping.addItem(self._damping_label)
        self._rows = range(0)
        self._row: int | None = None
        self._growing = False
        self._picture: QPixmap | None = None
        # Changing the curves and drawing them are both slow, so the event loop gets a turn in between.
        changed = Later(self, self._forget_picture, 4)
        self.scene().changed.connect(changed.debounce)
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setAccessibleName("Cost curves")
        self.recolour()

    def show_history(
        self,
        history: Sequence[Progress],
        rows: range,
        stage_names: Sequence[str],
        errors: Array | None = None,
    ) -> None:
        """Plot the given `rows`, which are whole stages. `errors`, one to a row, take the damping's place."""
        self._rows, steps, first = rows, history[rows.start : rows.stop], rows.start
        for term in terms_in(steps):
            if term not in self.curves:
                self.curves[term] = Curve(self.costs)
                self.curves[term].setPen(_term_pen(term))
        levels = []
        for name, curve in (*self.curves.items(), (None, self.total)):
            at, costs, joined = cost_curve(steps, name)
            levels.append(np.log10(costs))
            curve.show_points(first + at, levels[-1], joined)
        totals = np.log10([max(step.total, 1e-12) for step in steps])
        low = max(
            np.concatenate(levels).min(initial=_FAR), levels[-1].min(initial=_FAR) - _DECADES_BELOW_THE_TOTAL
        )
        low, high = (low - 0.1, levels[-1].max() + 0.15) if len(levels[-1]) else (0, 2)
        at = np.array(rows, dtype=float)
        rebound = np.array([step.rebound for step in steps], dtype=bool)
        rejected = np.array([not step.accepted for step in steps], dtype=bool)
        # A rejected step may cost far more than any accepted one: its mark waits at the top edge.
        totals = np.minimum(totals, high)
        self.rebinds.setData(at[rebound], totals[rebound])
        self.rejections.setData(at[rejected], totals[rejected])
        self.costs.setYRange(low, high, padding=0.03)
        self.damping.getAxis("left").plain = errors is not None
        self._damping_label.setText("damping" if errors is None else "true error")
        self._share_height()
        if errors is None:
            self._show_damping(steps, at)
        else:
            self._show_errors(errors[rows.start : rows.stop], at)
        self._show_spans(steps, first, stage_names)
        # Left until the paint, the new ranges would change the scene again and have it drawn twice.
        self.scene().prepareForPaint()

    def show_row(self, row: int | None, growing: bool) -> None:
        """While `growing`, what comes after the row is covered."""
        self._row, self._growing = row, growing
        self.viewport().update()

    def x_of(self, row: float) -> float:
        """The widget position of a row."""
        return self.mapFromScene(self.costs.getViewBox().mapViewToScene(QPointF(row, 0))).x()

    def recolour(self) -> None:
        super().recolour()
        for term, curve in self.curves.items():
            curve.setPen(_term_pen(term))
        for border in self._borders:
            border.setPen(line_pen(theme.colour("line")))
        self.total.setPen(line_pen(theme.colour("text"), 3.2))
        self._damping_curve.setPen(line_pen(theme.colour("muted"), 1.4))
        self.error.setPen(line_pen(theme.colour("accent"), 2.2))
        self._damping_label.setColor(theme.colour("muted"))
        self.rebinds.setPen(theme.colour("text"))
        self.rebinds.setBrush(theme.colour("base"))
        self.rejections.setPen(None)
        self.rejections.setBrush(theme.colour("error"))

    def paintEvent(self, event: QPaintEvent) -> None:
        """The curves are kept as a picture, since scrubbing moves only the cursor."""
        viewport, ratio = self.viewport(), self.devicePixelRatioF()
        if self._picture is None or self._picture.size() != viewport.size() * ratio:
            self._picture = QPixmap(viewport.size() * ratio)
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(theme.colour("base"))
            with QPainter(self._picture) as painter:
                painter.setRenderHints(self.renderHints())
                self.render(painter, QRectF(viewport.rect()), viewport.rect())
        with QPainter(viewport) as painter:
            painter.drawPixmap(0, 0, self._picture)
            if self._row is not None:
                floor = self.damping.getViewBox().sceneBoundingRect().bottom()
                x = self.x_of(self._row)
                if self._growing:
                    painter.fillRect(QRectF(x, 0, viewport.width(), floor - 1), theme.colour("base"))
                painter.fillRect(QRectF(x - 1, 2, 2, floor - 2), theme.colour("accent"))

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if hasattr(self, "damping"):  # The base class resizes before there are plots.
            self._share_height()
        super().resizeEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._rows and event.buttons() & Qt.MouseButton.LeftButton:
            row = self.costs.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint())).x()
            self.chosen.emit(int(np.clip(round(row), self._rows[0], self._rows[-1])))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def _share_height(self) -> None:
        share = _ERROR_SHARE if self.damping.getAxis("left").plain else _DAMPING_SHARE
        self.damping.setFixedHeight(max(self.height() * share, 46))

    def _forget_picture(self) -> None:
        self._picture = None
        self.viewport().update()

    def _show_damping(self, steps: Sequence[Progress], at: Array) -> None:
        levels = np.log10([step.damping for step in steps])
        joined = np.array([step.iteration > 0 for step in (*steps[1:], *steps[:1])], dtype=bool)
        self._damping_curve.show_points(at, levels, joined)
        self.error.show_points(at[:0], at[:0])
        floor = levels.min(initial=-6) - 0.4
        self.damping.setYRange(floor, levels.max(initial=-3) + 0.6, padding=0)
        self._damping_label.setPos(self._rows.start - 0.5, floor)

    def _show_errors(self, errors: Array, at: Array) -> None:
        self._damping_curve.show_points(at[:0], at[:0])
        self.error.show_points(at, errors)
        margin = 0.15 * np.ptp(errors) + 0.01
        self.damping.setYRange(errors.min() - margin, errors.max() + margin, padding=0)
        self._damping_label.setPos(self._rows.start - 0.5, errors.min() - margin)

    def _show_spans(self, steps: Sequence[Progress], first: int, stage_names: Sequence[str]) -> None:
        spans = find_spans(steps)
        edges = np.repeat([first + span.rows.start - 0.5 for span in spans[1:]], 2)
        for plot, border in zip((self.costs, self.damping), self._borders, strict=True):
            border.show_points(edges, np.resize([-_FAR, _FAR], len(edges)), "pairs")
            plot.setXRange(first - 0.5, first + max(len(steps), 2) - 0.5, padding=0)
        labels: list[tuple[float, str]]
        if len(spans) == 1:
            labels = [(first + row, str(row)) for row in range(0, len(steps), 1 + len(steps) // 20)]
        elif len(stages := {span.stage for span in spans}) == 1:
            labels = [(first + _middle(span.rows), span.region or "") for span in spans]
        else:
            labels = [
                (first + _middle(stage_rows(steps, stage)), f"{stage + 1} {stage_names[stage]}")
                for stage in sorted(stages)
            ]
        self.damping.getAxis("bottom").setTicks([labels])


def _middle(rows: range) -> float:
    return (rows[0] + rows[-1]) / 2


def _term_pen(term: str) -> QPen:
    colour, style = term_look(term)
    return line_pen(colour, 1.4, style)
