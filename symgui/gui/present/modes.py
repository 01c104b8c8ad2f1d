"""The top bar's switches: new photos, the numbers, full screen and the kiosk."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from symgui.gui.present.kiosk import Kiosk
from symgui.gui.present.webcam import may_have_camera
from symgui.gui.session.session import Session
from symgui.io.samples import sample_photos

if TYPE_CHECKING:
    from symgui.gui.present.workspace import PresentWorkspace


class Modes(QObject):
    def __init__(self, session: Session, workspace: PresentWorkspace) -> None:
        super().__init__(workspace)
        self._session, self._workspace = session, workspace
        self.kiosk = Kiosk(session, workspace)
        add = partial(session.actions.add, "Present", group="modes")
        self._camera = add(
            "Take a Photo…", "Take a photo with the webcam", workspace.use_webcam, icon="webcam"
        )
        numbers = add(
            "Show the Numbers", "Show the figures behind the pictures", workspace.figures.setVisible,
            key="I", checked=False, scope=workspace,
        )  # fmt: skip
        self._kiosk_switch = add(
            "Kiosk Mode", "Loop full screen, saving nothing of any visitor. The same key ends it",
            session.project.set_private, key="Ctrl+Shift+K", checked=False,
        )  # fmt: skip
        add("Leave", "Leave the webcam, or full screen", self._leave, key="Esc", scope=workspace)
        workspace.addAction(self._kiosk_switch)
        self._full_screen = session.actions.named("Full Screen")
        self._switches = [
            workspace.bar.add_switch(action, icon)
            for action, icon in (
                (numbers, "numeric"),
                (self._kiosk_switch, "repeat"),
                (self._full_screen, "fullscreen"),
            )
        ]
        workspace.bar.photo_menu.aboutToShow.connect(self._offer_photos)
        session.private_changed.connect(self._follow_privacy)

    def _offer_photos(self) -> None:
        session, menu = self._session, self._workspace.bar.photo_menu
        menu.clear()
        if may_have_camera():
            menu.addAction(self._camera)
        if not session.private:
            menu.addAction(session.actions.named("Open"))
        menu.addAction(session.actions.named("Paste Photo"))
        if (save := session.actions.named("Save Webcam Photo")).isEnabled():
            menu.addAction(save)
        menu.addSeparator()
        for sample in sample_photos():
            menu.addAction(sample.title, partial(session.importer.open, [sample.path], True))

    def _leave(self) -> None:
        if self._workspace.page is self._workspace.webcam:
            self._workspace.show_chapter(0)
        elif not self._session.private:
            self._set_full_screen(False)

    def _set_full_screen(self, full: bool) -> None:
        if self._full_screen.isChecked() != full:
            self._full_screen.trigger()

    def _follow_privacy(self) -> None:
        session = self._session
        self._kiosk_switch.setChecked(session.private)
        for switch in self._switches:
            switch.setVisible(not session.private)
        if session.private:
            session.view.workspace = "Present"
            self.kiosk.start()
        else:
            self.kiosk.stop()
        self._set_full_screen(session.private)
        self._workspace.show_chapter(0)
