"""One term of a stage: on or off, its weight, and its share of the cost."""

import math

from PySide6.QtCore import QObject, QRectF, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from symgui.gui import theme
from symgui.gui.widgets.number_entry import NumberEntry, ignore_wheel
from symgui.gui.widgets.term_styles import term_look
from symgui.io.recipe_file import MAX_WEIGHT
from symgui.terms.catalogue import HOW_TO_LOAD, TERMS, term_title

_DECADES = (-3, 4)
_STEPS_A_DECADE = 20


class ShareBar(QWidget):
    def __init__(self, term: str) -> None:
        super().__init__()
        self._term = term
        self.share: float | None = None
        self.setToolTip(
            "This term's share of the stage's cost, at the shown iteration or else at the stage's end"
        )

    def show_share(self, share: float | None) -> None:
        if share != self.share:
            self.share = share
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().horizontalAdvance("100%") + 4, self.fontMetrics().height() + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.share is None:
            return
        with QPainter(self) as painter:
            painter.fillRect(QRectF(2, self.height() - 3, self.width() - 2, 3), theme.colour("line"))
            filled = max(self.share * (self.width() - 2), 2)
            painter.fillRect(QRectF(2, self.height() - 3, filled, 3), term_look(self._term)[0])
            painter.setPen(theme.colour("muted"))
            text = "<1%" if self.share < 0.005 else f"{self.share:.0%}"
            painter.drawText(
                self.rect().adjusted(0, 0, 0, -3),
                Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter,
                text,
            )


class TermRow(QObject):
    """The slider is logarithmic. The entry takes any weight, also one past the slider's ends."""

    switched = Signal(bool)
    weighed = Signal(float)

    def __init__(self, term: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._term = term
        self.switch = QCheckBox()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setSingleStep(2)
        self.slider.setPageStep(_STEPS_A_DECADE)
        self.slider.setMinimumWidth(40)
        self.slider.setRange(*(decade * _STEPS_A_DECADE for decade in _DECADES))
        ignore_wheel(self.slider)
        self.entry = NumberEntry(0, MAX_WEIGHT)
        self.bar = ShareBar(term)
        self.widgets = (self.switch, self.slider, self.entry, self.bar)
        self.describe()
        self.switch.clicked.connect(self.switched)
        self.slider.valueChanged.connect(
            lambda step: self.weighed.emit(float(f"{10 ** (step / _STEPS_A_DECADE):.2g}"))
        )
        self.entry.entered.connect(self.weighed)

    def describe(self) -> None:
        """Again whenever terms are loaded. A project may name one that is not."""
        title, term = term_title(self._term), TERMS.get(self._term)
        self.switch.setText(title.replace("&", "&&") if term else f"{title} (not loaded)")
        self.slider.setAccessibleName(f"{title} weight")
        self.entry.setAccessibleName(f"{title} weight, exactly")
        for widget in (self.switch, self.slider, self.entry):
            widget.setToolTip(theme.as_tooltip(term.description if term else f"{HOW_TO_LOAD}."))

    def show_weight(self, weight: float, on: bool) -> None:
        self.switch.setChecked(on)
        self.entry.show_number(weight)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(math.log10(weight) * _STEPS_A_DECADE))
        self.slider.setVisible(on)
        self.entry.setEnabled(on)
