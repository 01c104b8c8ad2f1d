"""Pause, step and rerun."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QWidget

from symgui.gui import theme
from symgui.gui.actions import action_button
from symgui.gui.session.session import Session

_STAGES_IN_THE_MENU = 5


class RunControls(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, fitting = session, session.fitting
        add = partial(session.actions.add, "Fit", group="stepping")
        self.pause = add(
            "&Pause",
            "Hold the running fit after this iteration, or let it go on",
            lambda held: fitting.pause() if held else fitting.resume(),
            key="F6",
            icon="pause-circle-outline",
            checked=False,
        )
        self.one_iteration = add(
            "One &Iteration",
            "Run one iteration and pause",
            fitting.step_iteration,
            key="F7",
            icon="debug-step-into",
        )
        self.one_stage = add(
            "One Sta&ge",
            "Run to the end of this stage, or run the next one",
            fitting.step_stage,
            key="F8",
            icon="debug-step-over",
        )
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
        self.rerun = QToolButton()
        self.rerun.setIcon(theme.icon("restart"))
        self.rerun.setMenu(self._menu)
        self.rerun.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.rerun.setAutoRaise(True)
        self.rerun.setAccessibleName("Rerun from a stage")
        self.rerun.setToolTip("Rerun from a stage, reusing what came before it")

        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for action in (self.pause, self.one_iteration, self.one_stage):
            layout.addWidget(action_button(action))
        layout.addWidget(self.rerun)
        fitting.changed.connect(self._follow)
        self._follow()

    def _list_stages(self) -> None:
        self._menu.clear()
        fitting = self._session.fitting
        for index, stage in enumerate(self._session.document.recipe.stages):
            action = self._menu.addAction(f"Rerun from {index + 1} {stage.name}".replace("&", "&&"))
            action.triggered.connect(lambda _=False, index=index: fitting.start(index))
            action.setEnabled(index <= fitting.next_stage)

    def _follow(self) -> None:
        session = self._session
        ready = bool(session.model and session.photo and session.face.anchors)
        self.pause.setEnabled(session.fitting.running)
        self.pause.setChecked(session.fitting.state == "paused")
        for control in (self.one_iteration, self.one_stage, self.rerun):
            control.setEnabled(ready)
        for index, action in enumerate(self.reruns):
            action.setEnabled(ready and index < len(session.document.recipe.stages))
