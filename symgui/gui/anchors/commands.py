"""The Anchors menu's actions, kept enabled and ticked as the annotation changes."""

from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from symgui.gui.anchors import loading, saving
from symgui.gui.anchors.export_dialog import ask_to_export
from symgui.gui.anchors.menu import MENU, Command
from symgui.gui.anchors.state import annotation_of
from symgui.gui.session.session import Session

_EXPORT_TIP = "Write the points of the checked faces, or all, in any scheme and format"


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
        add = partial(session.actions.add, "Anchors", group="files")
        # fmt: off
        for text, key, icon, ask, tip in (
            ("Load Anchors…", "Ctrl+L", "file-import-outline", loading.ask_to_load,
             "Read this photo's anchors from a landmark file"),
            ("Save Anchors…", "Ctrl+J", "file-export-outline", saving.ask_to_save,
             "Write this photo's anchors to a landmark file"),
            ("Load Anchors for All…", "Ctrl+Shift+L", "folder-download-outline", loading.ask_to_load_all,
             "Read landmark files, matched to the photos by name and to their faces by position"),
            ("Export Points…", "Ctrl+Shift+J", "folder-upload-outline", ask_to_export, _EXPORT_TIP),
        ):
            add(text, tip, partial(ask, session), key=key, icon=icon)
        # fmt: on
        session.actions.add("File/Export", "&Points…", _EXPORT_TIP, partial(ask_to_export, session))
        self._annotation.changed.connect(self._refresh)
        self._refresh()
        session.view.changed.connect(self._bind_delete)
        self._bind_delete("workspace")

    def _bind_delete(self, changed: str) -> None:
        """In Annotate, Delete is for the selected points wherever the focus is."""
        if changed == "workspace":
            session, contexts = self._annotation.session, Qt.ShortcutContext
            everywhere = session.view.workspace == "Annotate"
            session.actions.named("Delete Points").setShortcutContext(
                contexts.WindowShortcut if everywhere else contexts.WidgetWithChildrenShortcut
            )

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
