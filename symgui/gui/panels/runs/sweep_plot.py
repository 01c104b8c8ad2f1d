"""A figure against a weight, with a point to click for each fit."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent

from symgui.gui import theme
from symgui.gui.widgets.plots import Curve, Plots, add_marks, line_pen

_KEY_STEPS: dict[int, int] = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}


class SweepPlot(Plots):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._plot = self.add_plot("bottom")
        self._plot.getAxis("left").setWidth(58)
        self._plot.getAxis("left").enableAutoSIPrefix(False)
        self._present = self._plot.addLine(x=0)
        self._curve, self.points, self._ring = (
            Curve(self._plot),
            add_marks(self._plot, "o", 9),
            add_marks(self._plot, "o", 17),
        )
        self._places = np.zeros((0, 2))
        self._current: int | None = None
        self.setAccessibleName("Sweep plot")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(
            "Click a point, or use the arrow keys, to see that fit. The dashed line is the present weight."
        )
        self.recolour()

    def show_sweep(
        self,
        weights: Sequence[float],
        values: Sequence[float],
        titles: tuple[str, str],
        present: float,
        current: int | None,
    ) -> None:
        """`values` are those of the first few `weights`, and `current` is the index of the one to ring."""
        self._places, self._current = np.column_stack([np.log10(weights[: len(values)]), values]), current
        measured = self._places[np.isfinite(self._places[:, 1])]
        self._curve.show_points(*measured.T)
        self.points.setData(*measured.T)
        self._ring.setData(*self._places[[] if current is None else [current]].T)
        self._present.setPos(np.log10(present))
        self._plot.setXRange(*np.log10([min(weights), max(weights)]), padding=0.05)
        if len(measured):
            low, high = measured[:, 1].min(), measured[:, 1].max()
            self._plot.setYRange(low - 0.002 * abs(low), high + 0.002 * abs(high), padding=0.1)
        for side, title in zip(("bottom", "left"), titles, strict=True):
            axis = self._plot.getAxis(side)
            axis.setLabel(title)
            axis.resizeEvent()  # Only this centres a label whose length has changed.

    def place_of(self, index: int) -> QPoint:
        """The widget position of a point."""
        x, y = np.nan_to_num(self._places[index])
        return self.mapFromScene(self._plot.getViewBox().mapViewToScene(QPointF(x, y)))

    def recolour(self) -> None:
        super().recolour()
        accent = theme.colour("accent")
        self._present.setPen(line_pen(theme.colour("muted"), 1, Qt.PenStyle.DashLine))
        self._curve.setPen(line_pen(accent, 1.6))
        self.points.setPen(None)
        self.points.setBrush(accent)
        self._ring.setPen(line_pen(theme.colour("text"), 2))
        self._ring.setBrush(None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if gaps := [
            abs(self.place_of(index).x() - event.position().x()) for index in range(len(self._places))
        ]:
            self.chosen.emit(gaps.index(min(gaps)))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEY_STEPS and len(self._places):
            index = 0 if self._current is None else self._current + _KEY_STEPS[event.key()]
            self.chosen.emit(min(max(index, 0), len(self._places) - 1))
        else:
            event.ignore()
