"""Plain text that never widens its panel."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel

from symgui.gui import theme


class Remark(QLabel):
    """Unless it wraps, what does not fit on one line is cut short, and is whole in the tooltip."""

    def __init__(self, ink: str = "muted") -> None:
        super().__init__()
        self.ink = ink
        self.setTextFormat(Qt.TextFormat.PlainText)

    def say(self, text: str, ink: str | None = None) -> None:
        if (text, ink or self.ink) == (self.text(), self.ink):
            return
        self.ink = ink or self.ink
        self.setText(text)
        self.setToolTip(theme.as_tooltip(text) if text else "")
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(20, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        with QPainter(self) as painter:
            painter.setPen(theme.colour(self.ink))
            if self.wordWrap():
                painter.drawText(room, self.alignment() | Qt.TextFlag.TextWordWrap, self.text())
                return
            shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, self.alignment(), shown)
