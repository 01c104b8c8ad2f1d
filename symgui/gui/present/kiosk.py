"""The unattended loop: a tour of each photo in turn, which gives way to whoever touches it."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog

from symgui.gui.session.session import Session
from symgui.io.samples import sample_photos

if TYPE_CHECKING:
    from symgui.gui.present.workspace import PresentWorkspace

_PATIENCE_SECONDS = 40.0
"""How long after the last touch the tour takes over again."""
_PROBLEM_SECONDS = 8.0
_TOUCHES = (
    QEvent.Type.MouseButtonPress,
    QEvent.Type.KeyPress,
    QEvent.Type.ShortcutOverride,
    QEvent.Type.Wheel,
    QEvent.Type.TouchBegin,
)


class Kiosk(QObject):
    """Runs while the session is private. The project's photos loop; a visitor's is shown, then forgotten."""

    def __init__(self, session: Session, workspace: PresentWorkspace) -> None:
        super().__init__(workspace)
        self._session, self._workspace = session, workspace
        self._residents: list[Path] = []
        self._untouched = self._on_show = 0.0
        self._showing: object = None

    def start(self) -> None:
        session = self._session
        document = session.document
        # Pasted and webcam pictures are of earlier visitors, who did not agree to be shown to others.
        own = {*document.pictures, *(path.name for path in session.photos.unsaved)}
        session.importer.remove([path for path in document.photos if path.name in own])
        _clear_clipboard()
        self._residents = list(session.document.photos) or [
            sample.path.resolve() for sample in sample_photos()
        ]
        self._untouched = _PATIENCE_SECONDS
        if session.path is None:
            self._next_photo()
        window = self._workspace.window()
        for dialog in window.findChildren(QDialog):
            dialog.close()
        window.windowHandle().installEventFilter(self)

    def stop(self) -> None:
        self._workspace.window().windowHandle().removeEventFilter(self)

    def advance(self, seconds: float) -> None:
        workspace, page = self._workspace, self._workspace.page
        showing = page, page.subject, self._session.path
        self._untouched += seconds
        self._on_show += seconds
        if showing != self._showing or self._untouched < _PATIENCE_SECONDS:
            self._showing, self._on_show = showing, 0.0
        elif page.subject is None:
            working = self._session.loading or self._session.fitting.busy
            if self._on_show > _PROBLEM_SECONDS and not working:
                self._next_photo()
        elif self._on_show < page.tour_seconds:
            page.perform(self._on_show)
        elif not workspace.turn_page(1):
            self._next_photo()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _TOUCHES:
            self._untouched = 0.0
            # The workspace keeps keys from the app's shortcuts only while it has the focus.
            if not self._workspace.isAncestorOf(self._workspace.window().focusWidget()):
                self._workspace.setFocus()
        return False

    def _next_photo(self) -> None:
        session, residents = self._session, self._residents
        following = residents[
            (residents.index(session.path) + 1) % len(residents) if session.path in residents else 0
        ]
        self._on_show = 0.0
        session.record(lambda document: document.with_photos([following]))
        session.select(following)
        if visitors := [path for path in session.document.photos if path not in residents]:
            session.importer.remove(visitors)
            _clear_clipboard()
        self._workspace.show_chapter(0)


def _clear_clipboard() -> None:
    """Of pictures and files, which could be pasted in."""
    content = QGuiApplication.clipboard().mimeData()
    if content and (content.hasImage() or content.hasUrls()):
        QGuiApplication.clipboard().setText("")
