"""Shortcuts, About, the log, and the dialog for an unexpected error. None of them blocks the window."""

import platform
import traceback
from html import escape
from importlib.metadata import distribution, version

from PySide6 import __version__ as qt_version
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QGuiApplication, QKeySequence
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTextBrowser, QWidget

from symgui.gui.actions import MENUS, plain_text
from symgui.gui.session.session import Session
from symgui.gui.shell.log import log_path
from symgui.gui.widgets.controls import in_a_column, plain_label

_MOST_ERRORS_SHOWN = 5


class _Reader(QDialog):
    """A page of text, with buttons to copy it and to close."""

    def __init__(self, parent: QWidget, title: str, introduction: str = "", code: bool = False) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.resize(760, 560)
        self.page = QTextBrowser(openExternalLinks=True)
        self.page.setAccessibleName(title)
        self.page.document().setDocumentMargin(14)
        if code:
            self.page.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.copy = buttons.addButton("Copy", QDialogButtonBox.ButtonRole.ActionRole)
        self.copy.clicked.connect(self._copy)
        buttons.rejected.connect(self.reject)
        words = [plain_label(introduction)] if introduction else []
        in_a_column(self, *words, self.page, buttons, spacing=6, margins=(10, 10))

    def show_once(self) -> None:
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.show()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setText(self.page.toPlainText())


class ErrorDialog(_Reader):
    def __init__(self, parent: QWidget) -> None:
        introduction = (
            "symgui met an error of its own. Your work is still saved as usual, and you can carry on. "
            "To report it, copy these details; Help > Show Log has them too."
        )
        super().__init__(parent, "Unexpected error", introduction, code=True)
        self._errors: list[str] = []

    def add(self, error: BaseException) -> None:
        """An error that keeps coming back is shown only the first time."""
        details = "".join(traceback.format_exception(error))
        if details not in self._errors:
            self._errors = [details, *self._errors][:_MOST_ERRORS_SHOWN]
            self.page.setPlainText("\n".join([_versions(), "", *self._errors]))
            self.show()


def _versions() -> str:
    parts = f"Python {platform.python_version()}, Qt {qt_version}, {platform.platform()}"
    return f"symgui {version('symgui')}, {parts}"


def show_shortcuts(session: Session, parent: QWidget) -> None:
    rows = []
    for menu in MENUS:
        actions = [
            e.action for e in session.actions.entries if e.menu.split("/")[0] == menu and e.action.shortcuts()
        ]
        if actions:
            rows.append(f"<tr><td colspan=3><br><big><b>{menu}</b></big></td></tr>")
        for action in actions:
            keys = ", ".join(
                key.toString(QKeySequence.SequenceFormat.NativeText) for key in action.shortcuts()[:2]
            )
            cells = f"<b>{escape(keys)}</b>", escape(plain_text(action)), escape(action.whatsThis())
            rows.append("<tr>" + "".join(f"<td>{cell}</td>" for cell in cells) + "</tr>")
    reader = _Reader(parent, "Shortcuts")
    reader.page.setHtml(f"<table cellpadding=3>{''.join(rows)}</table>")
    reader.show_once()


def show_log(parent: QWidget) -> None:
    path = log_path()
    reader = _Reader(parent, "Log", str(path), code=True)
    text = path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""
    reader.page.setPlainText(text or "No unexpected errors have been logged.")
    reader.show_once()


def show_about(parent: QWidget) -> None:
    notice = distribution("symgui").read_text("licenses/NOTICE.md") or ""
    reader = _Reader(parent, "About symgui")
    purpose = "Turns one photo into a 3D face, its skin colour and its light."
    reader.page.setMarkdown(f"# symgui\n\n{purpose}\n\n{_versions()}\n\n#{notice}")
    reader.show_once()
