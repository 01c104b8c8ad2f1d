"""The main actions, the next step in words, and the workspace switch."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QToolBar

from symgui.gui import theme
from symgui.gui.actions import action_button
from symgui.gui.panel_table import WORKSPACES
from symgui.gui.session.session import Session
from symgui.gui.shell.guidance import next_step
from symgui.gui.shell.offer import DetectorsOffer
from symgui.gui.widgets.controls import in_a_row, plain_label

_ICONS = {"muted": "arrow-right-thin", "good": "check-circle-outline", "warning": "alert-outline"}


class Toolbar(QToolBar):
    def __init__(self, session: Session) -> None:
        super().__init__("Toolbar")
        self._session = session
        self.setObjectName("toolbar")
        self.setMovable(False)
        self.setIconSize(QSize(20, 20))
        names = ("Open", "Detect", "Fit", "Stop", "Skip")
        self.buttons = {name: action_button(session.actions.named(name), with_text=True) for name in names}
        for button in self.buttons.values():
            button.setIconSize(self.iconSize())
        self.addWidget(self.buttons["Open"])
        self._for_experts = QFrame()
        self._for_experts.setLayout(in_a_row(*(self.buttons[name] for name in names[1:])))
        self.buttons["Fit"].setObjectName("primary")
        session.actions.named("Fit").setIcon(theme.icon("play", "on_accent"))
        session.actions.named("Fit").setIconVisibleInMenu(False)

        self._sign, self.hint = QLabel(indent=0, margin=2), plain_label()
        self._sign.setContentsMargins(14, 0, 0, 0)
        self.hint.setAccessibleName("Next step")
        self.hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.hint.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        holder = QFrame()
        holder.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._offer = DetectorsOffer(session)
        self.offer = action_button(self._offer.action, with_text=True)
        self.offer.setAutoRaise(False)
        items = self._for_experts, self._sign, self.hint, self.offer
        holder.setLayout(in_a_row(*items, margins=(2, 0), grow=self.hint))
        self.addWidget(holder)
        self.addWidget(self._make_switch())

        self._shown: object = None
        for signal in (
            session.fitting.changed, session.face_changed, session.view.changed, session.display.assessed,
            session.display.changed, session.playback.changed,
            session.detection.changed, session.jobs.changed, session.footage.changed,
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
        actions = (self._session.actions.named(f"{name} Workspace") for name in WORKSPACES)
        switch.setLayout(
            in_a_row(*(action_button(each, with_text=True) for each in actions), spacing=0, margins=(2, 2))
        )
        return switch

    def _follow(self) -> None:
        step, presenting = next_step(self._session), self._session.view.workspace == "Present"
        self.offer.setVisible(self._offer.action.isEnabled() and not presenting)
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
