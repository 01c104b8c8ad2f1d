"""Plays a fit's accepted steps at a pace that the eye can follow, however fast the solver made them."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Signal

from symgui.gui.session.display import Display
from symgui.gui.session.fitting import Fitting
from symgui.gui.session.preferences import Preferences
from symgui.gui.session.ui_state import ViewState
from symgui.gui.timers import Later

PACES = {
    "Step by step": (1000, 1000),
    "Slow": (250, 600),
    "Normal": (55, 280),
    "Fast": (25, 100),
    "Instant": (0, 0),
}
"""Milliseconds on show for a step, and for a stage's last. Step by step waits, unless told to play."""
_LIVE_MS = 100
"""How often a running fit that is not being played shows its latest step."""
_WAIT_MS = 8
"""How soon to look again, while a view or the solver is not ready."""


class Playback(QObject):
    """It only moves `Display.position`. The result is in the document as soon as the solver has it."""

    changed = Signal()
    """`state` or `pace` is another."""

    def __init__(self, display: Display, fitting: Fitting, view: ViewState, preferences: Preferences) -> None:
        super().__init__()
        self._display, self._fitting, self._view, self._preferences = display, fitting, view, preferences
        self.state: Literal["off", "playing", "paused"] = "off"
        self.pace: str = pace if (pace := preferences.recall("pace", "")) in PACES else "Normal"
        self.drawing: list[Callable[[], bool]] = []
        """Each view adds a test of whether it is still drawing. No step is shown until none is."""
        self._row = -1
        self._pause_after: Literal["step", "stage", None] = None
        self._timer = Later(self, self._tick)
        fitting.started.connect(self._begin)
        fitting.cut_short.connect(self.skip)
        display.jumped.connect(lambda: self._set("off"))
        view.changed.connect(lambda: self.skip() if view.workspace != "Fit" else None)

    def set_pace(self, pace: str) -> None:
        self.pace = pace
        self._preferences.remember("pace", pace)
        if pace == "Instant":
            self.skip()
        elif pace == "Step by step":
            self.pause()
        self.changed.emit()

    def play(self, pause_after: Literal["step", "stage", None] = None) -> None:
        """On from the step on show, or from the start if that is the last."""
        position = self._display.position
        self._play_after(-1 if position is None else position, pause_after)

    def pause(self) -> None:
        if self.state == "playing":
            self._set("paused")

    def skip(self) -> None:
        if self.state != "off":
            self._display.seek(None)

    def _begin(self, first_row: int, watched: bool) -> None:
        if watched and self.pace != "Instant" and self._view.workspace == "Fit":
            self._play_after(first_row - 1, "step" if self.pace == "Step by step" else None)
        else:
            self._timer.start(_LIVE_MS)

    def _play_after(self, row: int, pause_after: Literal["step", "stage", None]) -> None:
        self._row, self._pause_after = row, pause_after
        self._set("playing")
        self._timer.start(0)

    def _tick(self) -> None:
        if self.state != "playing":
            if self._fitting.running:
                self._display.follow_fit()
                self._timer.start(_LIVE_MS)
            return
        history = self._fitting.history
        steps = self._display.history if history is None else history
        rows = [row for row, step in enumerate(steps) if row > self._row and step.accepted]
        if any(is_drawing() for is_drawing in self.drawing) or (
            not rows and self._fitting.state == "running"
        ):
            self._timer.start(_WAIT_MS)
        elif rows:
            self._show(*rows[:2])
        else:
            self.skip()
            self._timer.start(_LIVE_MS)

    def _show(self, row: int, following: int | None = None) -> None:
        # Qt paints last of all, so on a busy machine the next frame could replace one that was never painted.
        QCoreApplication.sendPostedEvents(None, QEvent.Type.UpdateRequest)
        self._row = row
        self._display.show_row(row)
        history = self._fitting.history or self._display.history
        ends_stage = following is not None and history[following].stage != history[row].stage
        step, rest = PACES[self.pace]
        # The eye needs longer to find the start. Meanwhile the solver has the interpreter to itself.
        self._timer.start(2 * rest if row == 0 else rest if ends_stage else step)
        if self._pause_after == "step" or (self._pause_after and ends_stage):
            self.pause()

    def _set(self, state: Literal["off", "playing", "paused"]) -> None:
        if state != self.state:
            self.state = state
            self.changed.emit()
