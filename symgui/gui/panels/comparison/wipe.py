"""The handle that divides a view between two pictures."""

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

_WIDTH = 24
_KEY_STEPS: dict[int, float] = {Qt.Key.Key_Left: -0.03, Qt.Key.Key_Right: 0.03}


class WipeHandle(QWidget):
    """A child of the view, so that the view's own mouse tool is left alone."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self._share = 0.5
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Wipe")
        self.setToolTip(
            "Drag, or use the arrow keys. The photo is on the left, the reconstruction on the right."
        )
        view.installEventFilter(self)
        self._move_to(self._share)

    @property
    def border(self) -> int:
        """In the view's pixels."""
        return round(self._share * self._view.width())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._move_to(self._share)
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._move_to(self.mapToParent(event.position()).x() / self._view.width())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _KEY_STEPS:
            self._move_to(self._share + _KEY_STEPS[event.key()])
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = QPointF(_WIDTH / 2, self.height() - 2.5 * _WIDTH)
        with QPainter(self) as painter:
            painter.fillRect(_WIDTH // 2, 0, 1, self.height(), QColor(255, 255, 255, 200))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setBrush(QColor("white"))
            painter.setPen(QPen(QColor(40, 40, 40), 1.4))
            painter.drawEllipse(middle, 10, 10)
            for side in (-1, 1):
                painter.drawPolyline(
                    [middle + QPointF(side * x, y) for x, y in ((2.5, -3.5), (6, 0), (2.5, 3.5))]
                )

    def _move_to(self, share: float) -> None:
        self._share = min(max(share, 0.01), 0.99)
        self.setGeometry(self.border - _WIDTH // 2, 0, _WIDTH, self._view.height())
        self._view.update()
