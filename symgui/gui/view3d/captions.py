"""Words over the 3D head: what it is, and what its colours mean."""

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from symgui.gui.view3d.layers import HEAT

_INK = QColor(215, 215, 215)
_MARGIN = 7
_SCALE_WIDTH = 90


def paint_caption(painter: QPainter, text: str) -> None:
    painter.setPen(_INK)
    painter.drawText(_MARGIN, _MARGIN // 2 + painter.fontMetrics().ascent(), text)


def paint_key(painter: QPainter, view: QRect, key: dict[str, str] | int | None) -> None:
    """A `Layer.key` in the bottom left corner."""
    metrics = painter.fontMetrics()
    line = metrics.height()
    row = QRect(_MARGIN, view.bottom() - _MARGIN - line, view.width(), line)
    painter.setPen(_INK)
    if isinstance(key, int):
        scale = QRect(row.left() + metrics.horizontalAdvance("0 "), row.top() + 3, _SCALE_WIDTH, line - 6)
        painter.drawText(row, "0")
        painter.drawImage(scale, QImage(HEAT.tobytes(), len(HEAT), 1, QImage.Format.Format_RGB888))
        painter.drawText(row.adjusted(scale.right(), 0, 0, 0), f"{key} of 255")
    elif key:
        for name, colour in reversed(key.items()):
            painter.fillRect(row.left(), row.top() + 3, line - 6, line - 6, QColor(colour))
            painter.drawText(row.adjusted(line, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, name)
            row.translate(0, -line)
