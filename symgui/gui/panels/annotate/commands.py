"""The Anchors menu's actions, kept enabled and ticked as the annotation changes."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from symgui.gui.panels.annotate.files import add_file_actions
from symgui.gui.panels.annotate.menu import MENU, Command
from symgui.gui.panels.annotate.state import annotation_of
from symgui.gui.session import Session


class Commands(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._annotation = annotation_of(session)
        self.actions: dict[QAction, Command] = {}
        for (menu, group), commands in MENU.items():
            for command in commands:
                action = session.actions.add(
                    menu, command.text, command.tip, partial(self._run, command), key=command.key,
                    icon=command.icon, checked=False if command.is_on else None, group=group, local=True,
                )  # fmt: skip
                self.actions[action] = command
        add_file_actions(session)
        self._annotation.changed.connect(self._refresh)
        self._refresh()

    def _run(self, command: Command, _on: bool = False) -> None:
        command.run(self._annotation)

    def _refresh(self) -> None:
        for action, command in self.actions.items():
            action.setEnabled(bool(command.needs(self._annotation)))
            if command.is_on:
                action.setChecked(command.is_on(self._annotation))


def bind_keys(session: Session, widget: QWidget) -> None:
    """Make the menu, once. Its keys are bare letters, so they work only while the focus is in `widget`."""
    commands = session.findChild(Commands) or Commands(session)
    widget.addActions(list(commands.actions))
