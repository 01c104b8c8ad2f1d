"""Scrubbing, stepping and playing through a fit's iterations."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from symgui.gui import theme
from symgui.gui.actions import action_button
from symgui.gui.session.playback import PACES
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.gui.widgets.controls import choice_box, described, in_a_row

_DRAG_FRAME_MS = 16
"""A mouse reports more often than views can draw, and answering every report would leave them no time to."""


class Timeline(QWidget):
    moved = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._display, self._playback = session.display, session.playback
        self._after_drag = Later(self, self._catch_up, _DRAG_FRAME_MS)
        self._dragged_to: int | None = None
        add = partial(session.actions.add, "Fit/Timeline")
        self._moves = [
            add(text, tip, slot, key=key, icon=icon)
            for text, tip, slot, key, icon in (
                ("&First Iteration", "Show the start", lambda: self._go(0), "Alt+Home", "skip-backward"),
                (
                    "&Previous Iteration",
                    "Go back one",
                    lambda: self._go(self.row - 1),
                    "Alt+Left",
                    "skip-previous",
                ),
                ("Play &Iterations", "Play the fit's steps, or pause them", self._toggle, "F9", "play"),
                ("&Next Iteration", "Go on by one", lambda: self._go(self.row + 1), "Alt+Right", "skip-next"),
                ("&Last Iteration", "Show the result", lambda: self._go(None), "Alt+End", "skip-forward"),
            )
        ]
        tip = "Choose the iteration that every view shows. You can also drag in the plot."
        self.slider = described(QSlider(Qt.Orientation.Horizontal), tip, "Timeline")
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderReleased.connect(self._catch_up)
        self.pace = choice_box("Pace", "How fast a fit is shown. The fit itself never waits")
        self.pace.addItems(list(PACES))
        self.pace.textActivated.connect(self._playback.set_pace)
        self.setLayout(in_a_row(*map(action_button, self._moves), self.slider, self.pace, spacing=3))
        for signal in (self._display.changed, self._display.history_changed):
            signal.connect(self._follow)
        self._playback.changed.connect(self._follow_playback)
        self._follow()
        self._follow_playback()

    @property
    def row(self) -> int:
        position = self._display.position
        return len(self._display.history) - 1 if position is None else position

    def drag_to(self, row: int) -> None:
        self._dragged_to = row
        if not self._after_drag.isActive():
            self._catch_up()

    def _slid(self, row: int) -> None:
        self.drag_to(row) if self.slider.isSliderDown() else self._go(row)

    def _catch_up(self) -> None:
        if (row := self._dragged_to) is not None:
            self._after_drag.start()
            self._go(row)

    def _go(self, row: int | None) -> None:
        self._dragged_to = None
        self._display.seek(row)
        self.moved.emit()

    def _toggle(self) -> None:
        self._playback.pause() if self._playback.state == "playing" else self._playback.play()

    def _follow_playback(self) -> None:
        self._moves[2].setIcon(theme.icon("pause" if self._playback.state == "playing" else "play"))
        self.pace.setCurrentText(self._playback.pace)

    def _follow(self) -> None:
        count = len(self._display.history)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(max(count - 1, 0))
            self.slider.setValue(self.row)
        self.slider.setEnabled(count > 1)
        for action in self._moves:
            action.setEnabled(count > 1)
        if self._playback.state != "off":
            self.moved.emit()
