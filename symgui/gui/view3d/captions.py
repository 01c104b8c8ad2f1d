"""Words over the 3D head: what it is, and what its colours mean."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from symgui.gui.view3d.layers import HEAT
from symgui.gui.widgets.viewport import Projection

_INK = QColor(215, 215, 215)
_MARGIN = 7
_SCALE_WIDTH = 90

Key = dict[str, str] | int | str | None


def paint_caption(painter: QPainter, text: str, line: int = 0, ink: QColor = _INK) -> None:
    metrics = painter.fontMetrics()
    painter.setPen(ink)
    painter.drawText(_MARGIN, _MARGIN // 2 + line * metrics.height() + metrics.ascent(), text)


def paint_key(painter: QPainter, view: QRect, key: Key) -> None:
    """A `Layer.key` in the bottom left corner."""
    metrics = painter.fontMetrics()
    line = metrics.height()
    row = QRect(_MARGIN, view.bottom() - _MARGIN - line, view.width(), line)
    painter.setPen(_INK)
    if isinstance(key, int | str):
        width = min(_SCALE_WIDTH, view.width() - metrics.horizontalAdvance(f"0 {_top(key)}") - 3 * _MARGIN)
        scale = QRect(row.left() + metrics.horizontalAdvance("0 "), row.top() + 3, max(width, 0), line - 6)
        painter.drawText(row, "0")
        painter.drawImage(scale, QImage(HEAT.tobytes(), len(HEAT), 1, QImage.Format.Format_RGB888))
        painter.drawText(row.adjusted(scale.right(), 0, 0, 0), _top(key))
    elif key:
        for name, colour in reversed(key.items()):
            painter.fillRect(row.left(), row.top() + 3, line - 6, line - 6, QColor(colour))
            painter.drawText(row.adjusted(line, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, name)
            row.translate(0, -line)


def paint_keys(painter: QPainter, projection: Projection, keys: Sequence[Key]) -> None:
    """On a dark plate in the bottom left corner: the heat scale, if any, with the colours' names above it."""
    colours = {name: colour for key in keys if isinstance(key, dict) for name, colour in key.items()}
    scale = next((key for key in keys if isinstance(key, int | str)), None)
    metrics, view = painter.fontMetrics(), QRect(0, 0, *projection.size)
    widths = [metrics.horizontalAdvance(name) + metrics.height() for name in colours]
    widths += [metrics.horizontalAdvance(f"0 {_top(scale)}") + 98] if scale else []
    if widths:
        height = len(widths) * metrics.height() + 12
        painter.fillRect(0, view.height() - height, max(widths) + 14, height, QColor(0, 0, 0, 150))
        paint_key(painter, view, scale)
        paint_key(painter, view.adjusted(0, 0, 0, -metrics.height() if scale else 0), colours)


def _top(key: int | str) -> str:
    return key if isinstance(key, str) else f"{key} of 255"
