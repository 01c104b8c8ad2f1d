"""pyqtgraph in the app's colours."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor, QFont, QPen
from PySide6.QtWidgets import QGraphicsPathItem

from symgui.arrays import Array
from symgui.gui import theme

_AXIS_WIDTH = 44


class DecadeAxis(pg.AxisItem):
    """For coordinates that are base-10 logarithms: round values, and never more than there is room for."""

    plain = False
    """For a time, the coordinates are the values themselves."""

    def tickValues(self, minVal: float, maxVal: float, size: float) -> list[tuple[float, list[float]]]:
        if self.plain:
            return super().tickValues(minVal, maxVal, size)[:1]
        low, high = sorted((minVal, maxVal))
        room = max(size / (18 if self.orientation == "left" else 45), 2)
        decades = range(math.floor(low), math.ceil(high) + 1)
        for steps in ((1, 1.5, 2, 3, 4, 5, 7), (1, 2, 5), (1, 3), (1,)):
            ticks = [
                at for decade in decades for step in steps if low <= (at := decade + math.log10(step)) <= high
            ]
            if len(ticks) <= room:
                break
        return [(1.0, ticks[:: math.ceil(len(ticks) / room) or 1])]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.plain:
            return [f"{value:.4g}" for value in values]
        return [
            f"{10**value:.4g}"
            if -3 <= value < 5
            else np.format_float_scientific(10**value, 1, trim="-", exp_digits=1)
            for value in values
        ]


class Plots(pg.GraphicsLayoutWidget):
    """Plots one above the other, which the mouse does not zoom. Subclasses set their pens in `recolour`."""

    def __init__(self) -> None:
        self._plots: list[pg.PlotItem] = []
        super().__init__()
        self.ci.setContentsMargins(0, 4, 6, 0)
        self.ci.setSpacing(6)
        self.setAntialiasing(True)
        self.setMinimumSize(160, 90)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)

    def add_plot(self, *logarithmic: str) -> pg.PlotItem:
        """`logarithmic` names the axes, "left" or "bottom", whose coordinates are logarithms."""
        axes = {side: DecadeAxis(side) for side in logarithmic}
        plot = self.ci.addPlot(len(self._plots), 0, axisItems=axes, enableMenu=False)
        plot.setMouseEnabled(False, False)
        plot.hideButtons()
        plot.disableAutoRange()
        plot.getAxis("left").setWidth(_AXIS_WIDTH)
        small = QFont(self.font())
        small.setPointSizeF(small.pointSizeF() * 0.88)
        for side in ("left", "bottom"):
            plot.getAxis(side).setStyle(tickFont=small, tickLength=3, hideOverlappingLabels=False)
        self._plots.append(plot)
        return plot

    def recolour(self) -> None:
        self.setBackground(theme.colour("base"))
        for plot in self._plots:
            for side in ("left", "bottom"):
                plot.getAxis(side).setPen(theme.colour("line"))
                plot.getAxis(side).setTextPen(theme.colour("muted"))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self._plots:
            self.recolour()
        super().changeEvent(event)


class Curve(QGraphicsPathItem):
    """Qt draws this by itself. pyqtgraph's own curve runs much Python, for which a running fit would wait."""

    def __init__(self, plot: pg.PlotItem) -> None:
        super().__init__()
        self.xs = self.ys = np.zeros(0)
        plot.getViewBox().addItem(self, ignoreBounds=True)

    def show_points(self, xs: Array, ys: Array, joined: Array | str = "all") -> None:
        """`joined` says whether each point joins the next, or is "all" or "pairs"."""
        self.xs, self.ys = xs, ys
        self.setPath(pg.arrayToQPath(xs, ys, joined, finiteCheck=False))


def add_marks(plot: pg.PlotItem, symbol: str, size: float, **options: Any) -> pg.ScatterPlotItem:
    plot.addItem(marks := pg.ScatterPlotItem(symbol=symbol, size=size, antialias=True, **options))
    return marks


def line_pen(colour: QColor, width: float = 1.0, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    return pg.mkPen(colour, width=width, style=style)
