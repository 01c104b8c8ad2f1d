"""The Present workspace: the pages, with their ways into the rest of the window."""

from symgui.gui.present.keys import add_keys
from symgui.gui.present.pages import Pages
from symgui.gui.session.session import Session


class PresentWorkspace(Pages):
    def __init__(self, session: Session) -> None:
        super().__init__(session, saving=True)
        add_keys(session, self)
        self.advanced.connect(self.progress.advance)
        named = session.actions.named
        self.offered_actions += map(named, ("Open", "Paste Photo", "Save Webcam Photo"))
        self.bar.add_switch(named("Show the Numbers"), "numeric")
        self.bar.add_switch(named("Kiosk Mode"), "repeat")
        self.bar.add_switch(named("Full Screen"), "fullscreen")

    def leave(self) -> None:
        if self.page is not self.webcam and self.window().isFullScreen():
            self._session.actions.named("Full Screen").trigger()
        super().leave()
