"""Each photo's difference between two variants, against the first one's value. A click chooses a photo."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPoint, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent

from symgui.arrays import Array
from symgui.evaluation.intervals import Estimate
from symgui.gui import theme
from symgui.gui.widgets.plots import Plots, add_marks, line_pen

_REACH_PIXELS = 14
_BAND_OPACITY = 50


class PairedPlot(Plots):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._plot = self.add_plot()
        self._plot.getAxis("left").setWidth(64)
        self._band = pg.LinearRegionItem(orientation="horizontal", movable=False, pen=pg.mkPen(None))
        self._plot.addItem(self._band)
        self._zero, self._mean = self._plot.addLine(y=0), self._plot.addLine(y=0)
        self._marks, self._ring = add_marks(self._plot, "o", 8), add_marks(self._plot, "o", 16)
        self.points = np.zeros((0, 2))
        self._names: Sequence[str] = ()
        self.setAccessibleName("Paired plot")
        self.setMouseTracking(True)
        self.recolour()

    def show_points(
        self, points: Array, names: Sequence[str], overall: Estimate, titles: tuple[str, str]
    ) -> None:
        """`points` is (n, 2). The line and the band are `overall` and its interval."""
        self.points, self._names = points, names
        self._marks.setData(*points.T)
        self._mean.setPos(np.nan_to_num(overall.value))
        self._band.setRegion(np.nan_to_num(overall.interval))
        across, up = (
            points[:, 0] if len(points) else np.zeros(1),
            np.nan_to_num([0, *points[:, 1], *overall.interval]),
        )
        for values, set_range in ((across, self._plot.setXRange), (up, self._plot.setYRange)):
            spread = 0 if np.ptp(values) else 1
            set_range(values.min() - spread, values.max() + spread, padding=0.06)
        for side, title in zip(("bottom", "left"), titles, strict=True):
            axis = self._plot.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(title)
            axis.resizeEvent()  # Only this centres a label whose length has changed.
        self.ring(None)

    def ring(self, index: int | None) -> None:
        self._ring.setData(*self.points[[] if index is None else [index]].T)

    def place_of(self, index: int) -> QPoint:
        """The widget position of a point."""
        return self.mapFromScene(self._plot.getViewBox().mapViewToScene(QPointF(*self.points[index])))

    def recolour(self) -> None:
        super().recolour()
        accent, pale = theme.colour("accent"), theme.colour("accent")
        pale.setAlpha(_BAND_OPACITY)
        self._band.setBrush(pale)
        self._zero.setPen(line_pen(theme.colour("muted")))
        self._mean.setPen(line_pen(accent, 1.4, Qt.PenStyle.DashLine))
        self._marks.setPen(line_pen(theme.colour("base")))
        self._marks.setBrush(accent)
        self._ring.setPen(line_pen(theme.colour("text"), 2))
        self._ring.setBrush(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self._nearest(event)
        self.viewport().setCursor(
            Qt.CursorShape.ArrowCursor if index is None else Qt.CursorShape.PointingHandCursor
        )
        self.setToolTip(
            "A point is a photo: click it to see both fits. The band is the set's 95% interval."
            if index is None
            else theme.as_tooltip(self._names[index])
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (index := self._nearest(event)) is not None:
            self.chosen.emit(index)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def _nearest(self, event: QMouseEvent) -> int | None:
        view = self._plot.getViewBox()
        at = view.mapSceneToView(self.mapToScene(event.position().toPoint()))
        gaps = np.hypot(*((self.points - (at.x(), at.y())) / view.viewPixelSize()).T)
        return int(gaps.argmin()) if len(gaps) and gaps.min() <= _REACH_PIXELS else None
