"""The unattended loop: a tour of each photo in turn, which gives way to whoever touches it."""

import logging
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from symgui.errors import InputError
from symgui.gui.present.forgetting import clear_clipboard, forget
from symgui.gui.present.keys import add_keys
from symgui.gui.present.kiosk_rules import FOLDER_PREFERENCE, KioskRules
from symgui.gui.present.pages import Pages
from symgui.gui.session.session import Session
from symgui.gui.shell.drop_window import DropWindow
from symgui.io.samples import sample_photos

_PATIENCE_SECONDS = 40.0
"""How long after the last touch the tour takes over again."""
_PROBLEM_SECONDS = 8.0
_Type = QEvent.Type
_TOUCHES = (_Type.MouseButtonPress, _Type.KeyPress, _Type.ShortcutOverride, _Type.Wheel, _Type.TouchBegin)


class Kiosk(DropWindow):
    """A window in place of the owner's, with no menus, on a session that can write nothing.

    The owner's photos loop. A visitor's is shown, then forgotten.
    """

    def __init__(self, owner: Session, window: QWidget) -> None:
        super().__init__(session := Session(None))
        self._owner_window, self._leaving = window, False
        self._untouched, self._on_show = _PATIENCE_SECONDS, 0.0
        self._showing: object = None
        with suppress(InputError):  # The owner's window goes on trying.
            owner.project.flush()
        # Pasted and webcam pictures are of earlier visitors, who did not agree to be shown to others.
        theirs = {*owner.document.pictures, *(path.name for path in owner.photos.unsaved)}
        document = owner.document.without_photos([at for at in owner.document.photos if at.name in theirs])
        self._residents = list(document.photos) or [sample.path.resolve() for sample in sample_photos()]
        session.store.replace(document.with_photos(self._residents))
        session.select(owner.path if owner.path in self._residents else self._residents[0])
        session.view.workspace = "Present"
        session.display.show_hair(not owner.display.bare)
        session.notices.crashed.connect(owner.notices.crashed)
        logging.disable()  # An error's text may name a visitor's file.
        clear_clipboard()

        folder = owner.preferences.recall(FOLDER_PREFERENCE, "")
        self.pages = Pages(session, KioskRules(self._residents, Path(folder) if folder else None))
        self.pages.advanced.connect(self._advance)
        self.pages.offered_actions.append(
            session.actions.add("Edit", "Paste Photo", "", self._paste, key="Ctrl+V")
        )
        session.actions.add("Present", "End Kiosk", "", self.leave, key="Ctrl+Shift+K")
        add_keys(session, self.pages)
        self.addActions([entry.action for entry in session.actions.entries if not entry.scoped])
        self.setCentralWidget(self.pages)
        self.setStyleSheet(window.styleSheet())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setGeometry(window.screen().geometry())
        self.showFullScreen()
        self.activateWindow()
        self.windowHandle().installEventFilter(self)
        QApplication.instance().aboutToQuit.connect(session.close)  # type: ignore[union-attr]
        for dialog in window.findChildren(QDialog):
            dialog.close()
        window.hide()

    def leave(self) -> None:
        self._leaving = True
        self._owner_window.show()
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        """Closing it in any other way quits, and never shows a visitor the owner's window."""
        event.setAccepted(self._leaving or self._owner_window.close())
        if event.isAccepted():
            self.session.close()
            logging.disable(logging.NOTSET)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _TOUCHES:
            self._untouched = 0.0
        return False

    def _paste(self) -> None:
        try:
            self.files.paste()
        finally:  # The next visitor must not be able to paste this one back.
            clear_clipboard()

    def _advance(self, seconds: float) -> None:
        page, fitting = self.pages.page, self.session.fitting
        showing = page, page.subject, self.session.path
        has_visitor = self.pages.has_visitor or self.session.footage.reading
        self._untouched = 0.0 if has_visitor else self._untouched + seconds
        self._on_show += seconds
        if showing != self._showing or self._untouched < _PATIENCE_SECONDS:
            self._showing, self._on_show = showing, 0.0
        elif page.subject is None:
            if self._on_show > _PROBLEM_SECONDS and not (fitting.loading or fitting.busy):
                self._next_photo()
        elif self._on_show < page.tour_seconds:
            page.perform(self._on_show)
        elif not self.pages.turn_page(1):
            self._next_photo()

    def _next_photo(self) -> None:
        session, residents = self.session, self._residents
        index = residents.index(session.path) + 1 if session.path in residents else 0
        self._on_show = 0.0
        session.select(residents[index % len(residents)])
        if visitors := [path for path in session.document.photos if path not in residents]:
            forget(session, visitors)
        self.pages.show_chapter(0)
