"""Pause, step and rerun."""

from collections.abc import Callable
from functools import partial
from typing import Literal

from PySide6.QtWidgets import QMenu, QWidget

from symgui.gui import theme
from symgui.gui.actions import action_button
from symgui.gui.session.session import Session
from symgui.gui.widgets.controls import in_a_row, menu_button

_STAGES_IN_THE_MENU = 5


class RunControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, fitting = session, session.fitting
        add = partial(session.actions.add, "Fit", group="stepping")
        self.pause = add(
            "&Pause", "Hold the fit at this step, or let it go on", self._hold,
            key="F6", icon="pause-circle-outline", checked=False,
        )  # fmt: skip
        self.one_iteration = add(
            "One &Iteration", "Go on by one iteration and pause",
            partial(self._go_on, "step", fitting.step_iteration), key="F7", icon="debug-step-into",
        )  # fmt: skip
        self.one_stage = add(
            "One Sta&ge", "Go on to the end of this stage, or of the next one",
            partial(self._go_on, "stage", fitting.step_stage), key="F8", icon="debug-step-over",
        )  # fmt: skip
        self.reruns = [
            session.actions.add(
                "Fit/Rerun from Stage",
                f"Stage &{stage + 1}",
                f"Keep what came before stage {stage + 1}, and run the rest again",
                partial(fitting.start, stage),
                key=f"Ctrl+Shift+F{stage + 1}",
                group="stepping",
            )
            for stage in range(_STAGES_IN_THE_MENU)
        ]
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._list_stages)
        self.rerun = menu_button(
            "", "Rerun from a stage, reusing what came before it", theme.icon("restart"), self._menu
        )
        self.rerun.setAccessibleName("Rerun from a stage")
        buttons = map(action_button, (self.pause, self.one_iteration, self.one_stage))
        self.setLayout(in_a_row(*buttons, self.rerun, spacing=0))
        fitting.changed.connect(self._follow)
        session.playback.changed.connect(self._follow)
        self._follow()

    def _hold(self, held: bool) -> None:
        fitting, playback = self._session.fitting, self._session.playback
        if playback.state != "off":
            playback.pause() if held else playback.play()
        else:
            fitting.pause() if held else fitting.resume()

    def _go_on(self, extent: Literal["step", "stage"], solve: Callable[[], None]) -> None:
        """Through the steps that are being played if there are any, and else through the solver's."""
        playback = self._session.playback
        solve() if playback.state == "off" else playback.play(extent)

    def _list_stages(self) -> None:
        self._menu.clear()
        fitting = self._session.fitting
        for index, stage in enumerate(self._session.document.recipe.stages):
            action = self._menu.addAction(f"Rerun from {index + 1} {stage.name}".replace("&", "&&"))
            action.triggered.connect(lambda _=False, index=index: fitting.start(index))
            action.setEnabled(index <= fitting.plan.next_stage)

    def _follow(self) -> None:
        session = self._session
        ready = bool(session.model and session.photo and session.face.anchors)
        self.pause.setEnabled(session.fitting.running or session.playback.state != "off")
        self.pause.setChecked("paused" in (session.fitting.state, session.playback.state))
        for control in (self.one_iteration, self.one_stage, self.rerun):
            control.setEnabled(ready)
        for index, action in enumerate(self.reruns):
            action.setEnabled(ready and index < len(session.document.recipe.stages))
