"""What the main window and the kiosk share: they take drops, and show messages."""

from PySide6.QtGui import QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow

from symgui.errors import InputError
from symgui.gui.session.session import Session
from symgui.gui.shell.files import Files, can_open
from symgui.gui.shell.message_bar import MessageBar


class DropWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.files = session, Files(session, self)
        self.message_bar = MessageBar(session, self)
        self.setAcceptDrops(True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.message_bar.place()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if can_open(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        try:
            self.files.open_content(event.mimeData())
        except InputError as error:
            self.session.report(error)
