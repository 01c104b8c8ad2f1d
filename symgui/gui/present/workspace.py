"""The Present workspace: the pages, with their ways into the rest of the window."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from symgui.gui.dialogs.files import last_folder
from symgui.gui.present.keys import add_keys
from symgui.gui.present.kiosk_rules import FOLDER_PREFERENCE
from symgui.gui.present.pages import Pages
from symgui.gui.session.session import Session
from symgui.io.atomic import check_writable


class PresentWorkspace(Pages):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        add_keys(session, self)
        self._visitors_may_save = session.actions.add(
            "Present",
            "Let Kiosk Visitors Save…",
            "Choose the one folder in which visitors may save their heads",
            self._let_visitors_save,
            checked=bool(session.preferences.recall(FOLDER_PREFERENCE, "")),
            group="modes",
        )
        named = session.actions.named
        self.offered_actions += map(named, ("Open", "Paste Photo", "Save Webcam Photo"))
        self.bar.add_switch(named("Show the Numbers"), "numeric")
        self.bar.add_switch(named("Kiosk Mode"), "repeat")
        self.bar.add_switch(named("Full Screen"), "fullscreen")

    def leave(self) -> None:
        if self.page in self.chapters and self.window().isFullScreen():
            self._session.actions.named("Full Screen").trigger()
        super().leave()

    def _let_visitors_save(self, allowed: bool) -> None:
        session, title = self._session, "Where may visitors save their heads?"
        session.preferences.remember(FOLDER_PREFERENCE, "")
        self._visitors_may_save.setChecked(False)
        if allowed and (folder := QFileDialog.getExistingDirectory(self, title, str(last_folder(session)))):
            check_writable(Path(folder))
            session.preferences.remember(FOLDER_PREFERENCE, folder)
            self._visitors_may_save.setChecked(True)
            session.say(f"Visitors of the kiosk may save their heads in {folder}.")
