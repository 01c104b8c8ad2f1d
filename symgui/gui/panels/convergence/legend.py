"""The key to the cost curves, with each one's value at the shown iteration."""

import math
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from symgui.fitting.result import Progress
from symgui.gui import theme
from symgui.gui.widgets.term_styles import term_look
from symgui.terms.catalogue import term_title

_SWATCH, _MARGIN = 14, 6
_WHOLE, _DASHES = ((0, _SWATCH),), ((0, 5), (9, 5))
_SOLID = Qt.PenStyle.SolidLine
_LEFT = Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextDontClip
_RIGHT = _LEFT | Qt.AlignmentFlag.AlignRight


class Legend(QWidget):
    """The terms of the shown iteration come first; those of other stages follow as far as there is room."""

    def __init__(self) -> None:
        super().__init__()
        self.step: Progress | None = None
        self._plotted: Sequence[str] = ()
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 0.9)
        self.setFont(font)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName("Cost of each term")
        self.setToolTip(
            "Each term's weighted cost at the shown iteration.\n"
            "× is a step that was rejected, at the cost that it would have had.\n"  # noqa: RUF001
            "○ is a rebind: visibility and matches were renewed, so the cost may jump."
        )

    def show_step(self, step: Progress | None) -> None:
        if step is not self.step:
            self.step = step
            self.update()

    def show_plotted(self, terms: Sequence[str]) -> None:
        if terms != self._plotted:
            self._plotted = terms
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance("Specular highlights 0.00000") + _SWATCH + 3 * _MARGIN, 0
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        """A column is one text, since a running fit waits at every call to the painter."""
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("base"))
            if (step := self.step) is None:
                return
            values = (step.total, *step.costs.values(), step.damping)
            line, room = math.ceil(QFontMetricsF(self.font()).lineSpacing()), self.height() - 2
            others = [term for term in self._plotted if term not in step.costs]
            others = others[: max(int(room / line) - len(values) - 1, 0)]
            squeeze = min(room / (line * (len(values) + 1)), 1)
            painter.translate(_MARGIN, 2)
            painter.scale(squeeze, squeeze)
            width = (self.width() - 2 * _MARGIN) / squeeze

            def write(row: int, left: float, ink: str, texts: Iterable[str], side: int = _LEFT) -> None:
                painter.setPen(theme.colour(ink))
                painter.drawText(QRectF(left, row * line, width - left, line), side, "\n".join(texts))

            write(0, _SWATCH + 5, "text", ("Total", *map(term_title, step.costs), "Damping"))
            write(0, 0, "text", (*map(_figure, values), *[""] * len(others), "○ rebind"), _RIGHT)
            write(len(values), _SWATCH + 5, "muted", map(term_title, others))
            write(len(values) + len(others), 0, "error", ["× rejected"])  # noqa: RUF001
            total, damping = ((theme.colour(ink), _SOLID) for ink in ("text", "muted"))
            looks = (total, *map(term_look, step.costs), damping, *map(term_look, others))
            for row, (colour, style) in enumerate(looks):
                for left, length in _WHOLE if style == _SOLID else _DASHES:
                    painter.fillRect(QRectF(left, round((row + 0.5) * line) - 1, length, 3), colour)


def _figure(value: float) -> str:
    return f"{value:.0f}" if 100 <= value < 1e6 else f"{value:.3g}" if value >= 0.01 else f"{value:.1g}"
