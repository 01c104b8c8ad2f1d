"""Two heads in one place, with a line that is dragged across to show one or the other."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QResizeEvent
from PySide6.QtWidgets import QWidget

from symgui.gui import theme
from symgui.gui.present.style import label

_HANDLE_WIDTH = 48


class Wipe(QWidget):
    def __init__(self, left: QWidget, right: QWidget) -> None:
        super().__init__()
        self.share = 0.5
        """How much of the width shows `left`."""
        self._left, self._right = left, right
        right.setParent(self)
        self._window = QWidget(self)
        left.setParent(self._window)
        self._words = [label(role="title"), label(role="title")]
        self.handle = _Handle(self)
        for words_label in self._words:
            words_label.setParent(self)

    def name_sides(self, left: str, right: str) -> None:
        self._words[0].setText(left)
        self._words[1].setText(right)
        self.set_share(self.share)

    def set_share(self, share: float) -> None:
        self.share = min(max(share, 0.03), 0.97)
        x = round(self.share * self.width())
        self._window.setGeometry(0, 0, x, self.height())
        self.handle.setGeometry(x - _HANDLE_WIDTH // 2, 0, _HANDLE_WIDTH, self.height())
        for words in self._words:
            words.adjustSize()
        # The words stand clear of the head, one on each side.
        aside = min(self.height() // 2, self.width() // 2 - self._words[0].width())
        self._words[0].move(self.width() // 2 - aside - self._words[0].width(), self.height() // 6)
        self._words[1].move(self.width() // 2 + aside, self.height() // 6)

    def resizeEvent(self, event: QResizeEvent) -> None:
        for picture in (self._left, self._right):
            picture.setGeometry(self.rect())
        self.set_share(self.share)


class _Handle(QWidget):
    def __init__(self, wipe: Wipe) -> None:
        super().__init__(wipe)
        self._wipe = wipe
        self.setCursor(Qt.CursorShape.SplitHCursor)
        self.setAccessibleName("Dividing line")
        self.setToolTip("Drag sideways to compare (comma and full stop)")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._wipe.set_share((self.x() + event.position().x()) / self._wipe.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = QPointF(self.width() / 2, self.height() - self.width() / 2 - 4)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(QRectF(middle.x() - 1, 0, 2, middle.y()), theme.colour("accent"))
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("accent"))
            painter.drawEllipse(middle, 20, 20)
            painter.setPen(
                QPen(theme.colour("on_accent"), 2.5, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap)
            )
            for side in (-1, 1):
                chevron = [QPointF(side * 5, -6), QPointF(side * 11, 0), QPointF(side * 5, 6)]
                painter.drawPolyline(QPolygonF(chevron).translated(middle))
