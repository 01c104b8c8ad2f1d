"""The key to the cost curves, with each one's value at the shown iteration."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from symgui.fitting.result import Progress
from symgui.gui import theme
from symgui.gui.views.term_styles import term_look, term_title

_SWATCH, _MARGIN = 14, 6
_SOLID = Qt.PenStyle.SolidLine


class Legend(QWidget):
    """The terms of the shown iteration come first; those of other stages follow as far as there is room."""

    def __init__(self) -> None:
        super().__init__()
        self.step: Progress | None = None
        self.plotted: Sequence[str] = ()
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
        self.step = step
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(
            self.fontMetrics().horizontalAdvance("Specular highlights 0.00000") + _SWATCH + 3 * _MARGIN, 0
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("base"))
            if (step := self.step) is None:
                return
            rows: list[tuple[str, float | None, QColor, Qt.PenStyle]] = [
                ("Total", step.total, theme.colour("text"), _SOLID),
                *((term_title(term), cost, *term_look(term)) for term, cost in step.costs.items()),
                ("Damping", step.damping, theme.colour("muted"), _SOLID),
            ]
            usual = self.fontMetrics().height()
            others = [
                (term_title(term), None, *term_look(term)) for term in self.plotted if term not in step.costs
            ]
            rows += others[: max(self.height() // usual - len(rows) - 1, 0)]
            height = min(usual, (self.height() - 2) / (len(rows) + 1))
            for index, row in enumerate(rows):
                self._paint_row(
                    painter, QRectF(_MARGIN, 2 + index * height, self.width() - 2 * _MARGIN, height), *row
                )
            last = QRectF(_MARGIN, 2 + len(rows) * height, self.width() - 2 * _MARGIN, height)
            painter.setPen(theme.colour("error"))
            painter.drawText(last, _LEFT, "× rejected")  # noqa: RUF001
            painter.setPen(theme.colour("text"))
            painter.drawText(last, _RIGHT, "○ rebind")

    def _paint_row(
        self,
        painter: QPainter,
        box: QRectF,
        title: str,
        value: float | None,
        colour: QColor,
        style: Qt.PenStyle,
    ) -> None:
        pen = QPen(colour, 2.5, style, Qt.PenCapStyle.FlatCap)
        if style != _SOLID:
            pen.setDashPattern([2, 1.2])
        painter.setPen(pen)
        painter.drawLine(
            QPointF(box.left(), box.center().y()), QPointF(box.left() + _SWATCH, box.center().y())
        )
        painter.setPen(theme.colour("muted" if value is None else "text"))
        painter.drawText(box.adjusted(_SWATCH + 5, 0, 0, 0), _LEFT, title)
        if value is not None:
            painter.drawText(
                box,
                _RIGHT,
                f"{value:.0f}" if 100 <= value < 1e6 else f"{value:.3g}" if value >= 0.01 else f"{value:.1g}",
            )


_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
_RIGHT = _LEFT | Qt.AlignmentFlag.AlignRight
