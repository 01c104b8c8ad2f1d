"""Labels and buttons as the dialog's parts all want them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton


def note() -> QLabel:
    """Plain text, since it may quote a model's file."""
    return QLabel(wordWrap=True, textFormat=Qt.TextFormat.PlainText)


def button(text: str, tip: str, act: Callable[[], object], checkable: bool = False) -> QPushButton:
    """Return never presses it by default, as several of these start long jobs."""
    made = QPushButton(text, autoDefault=False)
    made.setToolTip(tip)
    made.setCheckable(checkable)
    (made.toggled if checkable else made.clicked).connect(lambda: act())
    return made
