"""The one way to ask the user something that cannot wait."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QMessageBox


def ask(title: str, text: str, answers: Sequence[str]) -> str | None:
    """The answer whose button was pressed. None for Cancel, which is the default."""
    box = QMessageBox(QMessageBox.Icon.Question, title, "", parent=QApplication.activeWindow())
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    buttons = {box.addButton(answer, QMessageBox.ButtonRole.AcceptRole): answer for answer in answers}
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return next((answer for button, answer in buttons.items() if button is box.clickedButton()), None)
