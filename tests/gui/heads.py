"""Looking at a `HeadView`, and using the mouse on it."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.panels import pixels_of


def finished(qtbot, view):
    """The view's picture, once it is up to date."""
    qtbot.waitUntil(lambda: view.frame is not None and view.settled)
    return pixels_of(view)


def point(place):
    return QPoint(*np.floor(place).astype(int).tolist())


def drag_through(widget, places, button=Qt.MouseButton.LeftButton, keys=Qt.KeyboardModifier.NoModifier):
    QTest.mousePress(widget, button, keys, point(places[0]))
    for place in places[1:]:
        QTest.mouseMove(widget, point(place))
    QTest.mouseRelease(widget, button, keys, point(places[-1]))
