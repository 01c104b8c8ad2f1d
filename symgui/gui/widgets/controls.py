"""Ordinary controls and layouts, each in one call."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QPushButton, QToolButton, QWidget

_Widget = TypeVar("_Widget", bound=QWidget)


def described(widget: _Widget, tip: str = "", name: str = "") -> _Widget:
    """`name` is for screen readers, where the widget has no text of its own."""
    widget.setToolTip(tip)
    widget.setAccessibleName(name)
    return widget


def push_button(text: str, tip: str, slot: Callable[[], object]) -> QPushButton:
    button = described(QPushButton(text, autoDefault=False), tip)
    button.clicked.connect(lambda: slot())
    return button


def worded_button(text: str, tip: str, icon: QIcon) -> QToolButton:
    button = described(QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon), tip)
    button.setText(text)
    button.setIcon(icon)
    return button


def in_a_row(*widgets: QWidget | None, spacing: int = 6, margins: tuple[int, int] = (0, 0)) -> QHBoxLayout:
    """None is a gap that stretches. `margins` are those at the sides, and those above and below."""
    row = QHBoxLayout()
    row.setSpacing(spacing)
    row.setContentsMargins(*margins, *margins)
    for widget in widgets:
        if widget:
            row.addWidget(widget)
        else:
            row.addStretch()
    return row


def grid(across: int, down: int) -> QGridLayout:
    """With these gaps between its cells."""
    layout = QGridLayout()
    layout.setHorizontalSpacing(across)
    layout.setVerticalSpacing(down)
    return layout
