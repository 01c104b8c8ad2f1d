"""Showing one panel by itself, and acting on it as a user does."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage


def show(qtbot, panel, size=(760, 320)):
    qtbot.addWidget(panel)
    panel.resize(*size)
    with qtbot.waitExposed(panel):
        panel.show()
    return panel


def type_in(qtbot, entry, text):
    entry.selectAll()
    qtbot.keyClicks(entry, text)
    qtbot.keyClick(entry, Qt.Key.Key_Return)


def click(qtbot, widget, at=None, modifier=Qt.KeyboardModifier.NoModifier):
    qtbot.mouseClick(
        widget, Qt.MouseButton.LeftButton, modifier, widget.rect().center() if at is None else at
    )


def pixels_of(widget):
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3].astype(int)
