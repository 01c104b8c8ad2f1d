"""The four main actions, the next step in words, and the workspace switch."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QSizePolicy, QToolBar

from symgui.gui import theme
from symgui.gui.actions import action_button
from symgui.gui.panel_table import WORKSPACES
from symgui.gui.session.session import Session
from symgui.gui.shell.guidance import next_step

_ICONS = {"muted": "arrow-right-thin", "good": "check-circle-outline", "warning": "alert-outline"}


class Toolbar(QToolBar):
    def __init__(self, session: Session) -> None:
        super().__init__("Toolbar")
        self._session = session
        self.setObjectName("toolbar")
        self.setMovable(False)
        self.setIconSize(QSize(20, 20))
        self.buttons = {}
        self._for_experts = QFrame()
        experts = QHBoxLayout(self._for_experts)
        experts.setContentsMargins(0, 0, 0, 0)
        for name in ("Open", "Detect", "Fit", "Stop"):
            button = self.buttons[name] = action_button(session.actions.named(name), with_text=True)
            button.setIconSize(self.iconSize())
            (self if name == "Open" else experts).addWidget(button)
        self.buttons["Fit"].setObjectName("primary")
        session.actions.named("Fit").setIcon(theme.icon("play", "on_accent"))
        session.actions.named("Fit").setIconVisibleInMenu(False)

        self._sign, self.hint = QLabel(indent=0, margin=2), QLabel(wordWrap=True)
        self._sign.setContentsMargins(14, 0, 0, 0)
        self.hint.setAccessibleName("Next step")
        self.hint.setTextFormat(Qt.TextFormat.PlainText)
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hint.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        holder = QFrame()
        holder.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(holder)
        row.setContentsMargins(0, 0, 8, 0)
        row.addWidget(self._for_experts)
        row.addWidget(self._sign)
        row.addWidget(self.hint, 1)
        self.addWidget(holder)
        self.addWidget(self._make_switch())

        self._shown: object = None
        for signal in (
            session.fitting.changed, session.face_changed, session.view.changed, session.display.assessed,
            session.display.history_changed, session.detection.changed, session.jobs.changed,
        ):  # fmt: skip
            signal.connect(self._follow)
        self._follow()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.PaletteChange and hasattr(self, "_shown"):
            self._session.jobs.post(self._follow)

    def _make_switch(self) -> QFrame:
        switch = QFrame()
        switch.setObjectName("switch")
        row = QHBoxLayout(switch)
        row.setContentsMargins(2, 2, 2, 2)
        row.setSpacing(0)
        for name in WORKSPACES:
            row.addWidget(action_button(self._session.actions.named(f"{name} Workspace"), with_text=True))
        return switch

    def _follow(self) -> None:
        step, presenting = next_step(self._session), self._session.view.workspace == "Present"
        if self._shown == (shown := (step, presenting, theme.is_dark())):
            return
        self._shown = shown
        self._for_experts.setVisible(not presenting)
        self.hint.setText(step.text)
        self.hint.setToolTip(theme.as_tooltip(step.more or step.text))
        palette = self.hint.palette()
        palette.setColor(
            QPalette.ColorRole.WindowText, theme.colour("warning" if step.tone == "warning" else "text")
        )
        self.hint.setPalette(palette)
        self._sign.setVisible(bool(step.text))
        self._sign.setPixmap(
            theme.icon(_ICONS[step.tone], step.tone).pixmap(QSize(18, 18), self.devicePixelRatio())
        )
