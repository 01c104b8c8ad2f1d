"""Shows what went wrong without blocking the window, and without moving what is under the pointer."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QMainWindow, QToolButton

from symgui.gui import theme
from symgui.gui.session.session import Session
from symgui.gui.timers import Later
from symgui.gui.widgets.controls import described, plain_label

_WIDEST = 760
_LONGEST_TEXT = 900
_SHOWN_MS = 30_000


class MessageBar(QFrame):
    def __init__(self, session: Session, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.setObjectName("message")
        self.label = plain_label()
        self.label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = QToolButton(autoRaise=True)
        close.setIcon(theme.icon("close"))
        described(close, "Dismiss", "Dismiss the message")
        close.clicked.connect(self.hide)
        row = QHBoxLayout(self)
        row.setContentsMargins(16, 10, 8, 10)
        row.addWidget(self.label, 1)
        row.addWidget(close, 0, Qt.AlignmentFlag.AlignTop)
        self._timer = Later(self, self.hide, _SHOWN_MS)
        self.hide()
        session.notices.failed.connect(self._show)
        session.notices.withdrawn.connect(self._withdraw)
        session.photo_changed.connect(lambda: self._dismiss_if_about_another(session))
        self._photo_problem = ""

    def place(self) -> None:
        window = self._window
        width = min(_WIDEST, window.width() - 40)
        height = self.heightForWidth(width)
        self.setGeometry((window.width() - width) // 2, window.height() - height - 44, width, height)

    def _show(self, message: str) -> None:
        self.label.setText(message[:_LONGEST_TEXT])
        self.setAccessibleName(self.label.text())
        self.show()
        self.place()
        self.raise_()
        self._timer.start()

    def _withdraw(self, message: str) -> None:
        if self.label.text() == message[:_LONGEST_TEXT]:
            self.hide()

    def _dismiss_if_about_another(self, session: Session) -> None:
        self._withdraw(self._photo_problem)
        self._photo_problem = session.selection.photo_problem
