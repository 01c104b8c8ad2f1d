"""The handle that divides a view between two pictures."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from symgui.gui import theme

_KEY_STEPS: dict[int, float] = {Qt.Key.Key_Left: -0.03, Qt.Key.Key_Right: 0.03}


class WipeHandle(QWidget):
    """A child of the view, so that the view's own mouse tool is left alone."""

    moved = Signal()

    def __init__(self, view: QWidget, tip: str, radius: int) -> None:
        super().__init__(view)
        self._view, self._radius = view, radius
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setAccessibleName("Dividing line")
        self.setToolTip(tip)
        view.installEventFilter(self)
        self.move_to(0.5)

    @property
    def border(self) -> int:
        """In the view's pixels."""
        return round(self.fraction * self._view.width())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.move_to(self.fraction)
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.move_to(self.mapToParent(event.position()).x() / self._view.width())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEY_STEPS:
            self.move_to(self.fraction + _KEY_STEPS[event.key()])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        radius = self._radius
        middle = QPointF(self.width() / 2, self.height() - 50)
        with QPainter(self) as painter:
            painter.fillRect(self.width() // 2 - 1, 0, 2, self.height(), theme.colour("accent"))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(theme.colour("accent"))
            painter.setPen(QPen(theme.colour("on_accent"), radius / 8))
            painter.drawEllipse(middle, radius, radius)
            for side in (-1, 1):
                chevron = ((0.25, -0.33), (0.58, 0), (0.25, 0.33))
                painter.drawPolyline([middle + QPointF(side * x, y) * radius for x, y in chevron])

    def move_to(self, fraction: float) -> None:
        self.fraction, reach = min(max(fraction, 0.02), 0.98), self._radius + 3
        self.setGeometry(self.border - reach, 0, 2 * reach, self._view.height())
        self._view.update()
        self.moved.emit()
