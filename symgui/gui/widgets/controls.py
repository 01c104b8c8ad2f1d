"""Ordinary controls and layouts, each in one call."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFileDialog,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

_Widget = TypeVar("_Widget", bound=QWidget)
_Box = TypeVar("_Box", bound=QBoxLayout)
_Item = QWidget | QLayout | None


def described(widget: _Widget, tip: str = "", name: str = "") -> _Widget:
    """`name` is for screen readers, where the widget has no text of its own."""
    widget.setToolTip(tip)
    widget.setAccessibleName(name)
    return widget


def plain_label(text: str = "") -> QLabel:
    """It wraps, and reads no markup, so it may quote the user's own text."""
    return QLabel(text, wordWrap=True, textFormat=Qt.TextFormat.PlainText)


def push_button(text: str, tip: str, slot: Callable[[], object] | None, switch: bool = False) -> QPushButton:
    """Return never presses it by default, as some start long jobs."""
    button = described(QPushButton(text, autoDefault=False), tip)
    button.setCheckable(switch)
    if slot:
        button.clicked.connect(lambda: slot())
    return button


def worded_button(text: str, tip: str, icon: QIcon) -> QToolButton:
    button = described(QToolButton(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon), tip)
    button.setText(text)
    button.setIcon(icon)
    return button


def menu_button(text: str, tip: str, icon: QIcon, menu: QMenu) -> QToolButton:
    button = worded_button(text, tip, icon)
    button.setAutoRaise(True)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    button.setMenu(menu)
    return button


def choice_box(name: str, tip: str = "", titles: Mapping[Any, str] | None = None) -> QComboBox:
    """Each key of `titles` is its entry's data."""
    box = described(QComboBox(), tip, name)
    for key, title in (titles or {}).items():
        box.addItem(title, key)
    return box


def with_browser(entry: QLineEdit, title: str) -> QHBoxLayout:
    """The entry, and a button that fills it with a folder."""

    def browse() -> None:
        entry.setText(QFileDialog.getExistingDirectory(entry, title, entry.text()) or entry.text())

    return in_a_row(entry, push_button("Choose…", f"Choose the folder: {title}", browse), grow=entry)


def bold(widget: _Widget) -> _Widget:
    font = widget.font()
    font.setBold(True)
    widget.setFont(font)
    return widget


def in_a_row(
    *items: _Item, spacing: int = 6, margins: tuple[int, int] = (0, 0), grow: _Item = None
) -> QHBoxLayout:
    """None is a gap that stretches, as does the item to `grow`. `margins` are across, and down."""
    return _filled(QHBoxLayout(), items, spacing, margins, grow)


def in_a_column(
    parent: QWidget | None,
    *items: _Item,
    spacing: int = 0,
    margins: tuple[int, int] = (0, 0),
    grow: _Item = None,
) -> QVBoxLayout:
    """Like `in_a_row`, as the layout of `parent`."""
    return _filled(QVBoxLayout(parent) if parent else QVBoxLayout(), items, spacing, margins, grow)


def _filled(box: _Box, items: Iterable[_Item], spacing: int, margins: tuple[int, int], grow: _Item) -> _Box:
    box.setSpacing(spacing)
    box.setContentsMargins(*margins, *margins)
    for item in items:
        if item is None:
            box.addStretch(1)
        elif isinstance(item, QLayout):
            box.addLayout(item, int(item is grow))
        else:
            box.addWidget(item, int(item is grow))
    return box


def grid(across: int, down: int) -> QGridLayout:
    """With these gaps between its cells."""
    layout = QGridLayout()
    layout.setHorizontalSpacing(across)
    layout.setVerticalSpacing(down)
    return layout
