"""A slider with a plain word at each end, and no number."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QWidget

from symgui.gui.present.style import label, slider

_TICKS = 200
_DETENT = 5
"""A drag that comes within this many ticks of the resting value takes it exactly."""


class Dial(QWidget):
    """`words` stand evenly along the top. `moved` hears of the user's changes only."""

    def __init__(
        self, name: str, words: tuple[str, ...], span: tuple[float, float], moved: Callable[[float], None]
    ) -> None:
        super().__init__()
        self._span, self._moved, self._rest = span, moved, 0.0
        self.slider = slider(name, _TICKS, self._report)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(0)
        if words:
            sides = [Qt.AlignmentFlag.AlignHCenter] * len(words)
            sides[0], sides[-1] = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
            for word, side in zip(words, sides, strict=True):
                grid.addWidget(label(word, "aside"), 0, 0, side)
            grid.addWidget(self.slider, 1, 0)
        else:
            grid.addWidget(label(name), 0, 0)
            grid.addWidget(self.slider, 0, 1)
            grid.setColumnStretch(0, 2)
            grid.setColumnStretch(1, 3)

    def rest_at(self, value: float) -> None:
        self._rest = value
        with QSignalBlocker(self.slider):
            self.slider.setValue(self._tick(value))

    def lean_towards(self, value: float, share: float) -> None:
        """Move `share` of the way from rest to `value`, as if the user had."""
        self.slider.setValue(self._tick(self._rest + share * (value - self._rest)))

    def _tick(self, value: float) -> int:
        low, high = self._span
        return round(_TICKS * (value - low) / (high - low))

    def _report(self, tick: int) -> None:
        low, high = self._span
        resting = abs(tick - self._tick(self._rest)) <= _DETENT * self.slider.isSliderDown()
        self._moved(self._rest if resting else low + (high - low) * tick / _TICKS)
