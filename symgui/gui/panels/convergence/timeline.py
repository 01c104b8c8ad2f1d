"""Scrubbing, stepping and slow play through a fit's iterations."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QHideEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSlider, QWidget

from symgui.gui import theme
from symgui.gui.actions import action_button
from symgui.gui.session.session import Session

_SPEEDS = (1, 3, 10, 30)
"""Iterations a second."""
_DRAG_FRAME_MS = 25
"""A mouse reports more often than views can draw, and answering every report would leave them no time to."""


class Timeline(QWidget):
    moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._display = session.display
        self._clock = QTimer(self)
        self._clock.timeout.connect(self._tick)
        self._pace = QTimer(
            self, interval=_DRAG_FRAME_MS, singleShot=True, timerType=Qt.TimerType.PreciseTimer
        )
        self._pace.timeout.connect(self._catch_up)
        self._dragged_to: int | None = None

        def add(text: str, tip: str, slot: Callable[[], None], key: str, icon: str) -> QAction:
            return session.actions.add("Fit/Timeline", text, tip, slot, key=key, icon=icon)

        self._moves = [
            add(
                "&First Iteration",
                "Show where the fit started",
                lambda: self._go(0),
                "Alt+Home",
                "skip-backward",
            ),
            add(
                "&Previous Iteration",
                "Show the iteration before",
                lambda: self._go(self.row - 1),
                "Alt+Left",
                "skip-previous",
            ),
            add("Play &Iterations", "Replay the fit slowly, or pause the replay", self._toggle, "F9", "play"),
            add(
                "&Next Iteration",
                "Show the iteration after",
                lambda: self._go(self.row + 1),
                "Alt+Right",
                "skip-next",
            ),
            add("&Last Iteration", "Show the result", lambda: self._go(None), "Alt+End", "skip-forward"),
        ]
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Timeline")
        self.slider.setToolTip("Choose the iteration that every view shows. You can also drag in the plot.")
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(self._catch_up)
        self.speed = QComboBox()
        self.speed.addItems([f"{speed}/s" for speed in _SPEEDS])
        self.speed.setAccessibleName("Replay speed")
        self.speed.setToolTip("Iterations a second while replaying")
        self.speed.currentIndexChanged.connect(lambda index: self._clock.setInterval(1000 // _SPEEDS[index]))
        self.speed.setCurrentIndex(1)

        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for action in self._moves:
            layout.addWidget(action_button(action))
        layout.addSpacing(6)
        layout.addWidget(self.slider, 1)
        layout.addSpacing(6)
        layout.addWidget(self.speed)
        self._display.changed.connect(self._follow)
        self._display.result_changed.connect(self._halt)
        self._follow()

    @property
    def row(self) -> int:
        position = self._display.position
        return len(self._display.history) - 1 if position is None else position

    @property
    def playing(self) -> bool:
        return self._clock.isActive()

    def drag_to(self, row: int) -> None:
        self._dragged_to = row
        if not self._pace.isActive():
            self._catch_up()

    def hideEvent(self, event: QHideEvent) -> None:
        self._halt()

    def _slid(self, row: int) -> None:
        if self.slider.isSliderDown():
            self.drag_to(row)
        else:
            self._go(row)

    def _catch_up(self) -> None:
        if (row := self._dragged_to) is not None:
            self._pace.start()
            self._go(row)

    def _go(self, row: int | None) -> None:
        self._dragged_to = None
        self._halt()
        self._display.seek(row)
        self.moved.emit()

    def _toggle(self) -> None:
        if self.playing:
            self._halt()
            return
        if self._display.position is None:
            self._go(0)
        self._clock.start()
        self._moves[2].setIcon(theme.icon("pause"))

    def _halt(self) -> None:
        if self.playing:
            self._clock.stop()
            self._moves[2].setIcon(theme.icon("play"))

    def _tick(self) -> None:
        self._display.seek(self.row + 1)
        self.moved.emit()
        if self._display.position is None:
            self._halt()

    def _follow(self) -> None:
        count = len(self._display.history)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(max(count - 1, 0))
            self.slider.setValue(self.row)
        self.slider.setEnabled(count > 1)
        for action in self._moves:
            action.setEnabled(count > 1)
