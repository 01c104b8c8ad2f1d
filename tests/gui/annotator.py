import numpy as np
from PySide6.QtCore import QPoint, Qt

from symgui.gui.anchors.state import annotation_of
from symgui.landmarks.anchors import anchor_points

Key, Held, LEFT = Qt.Key, Qt.KeyboardModifier, Qt.MouseButton.LeftButton


class Annotator:
    """Works the Annotate workspace with the mouse and the keys, in photo pixels."""

    def __init__(self, qtbot, window, session, settle):
        self.qtbot, self.window, self.session, self._settle = qtbot, window, session, settle
        self.annotation = annotation_of(session)
        session.view.workspace = "Annotate"
        self.panel = window.workspaces.panel("Photo")
        self.view = self.panel.view

    def open(self, *paths):
        self.session.importer.open(list(paths))
        self.session.view.workspace = "Annotate"
        self.rest()
        self.focus()

    def focus(self):
        self.window.activateWindow()
        self.view.setFocus()
        self.qtbot.waitUntil(self.view.hasFocus)

    def rest(self):
        self._settle(self.session)

    @property
    def anchors(self):
        return self.session.face.anchors

    @property
    def prompt(self):
        return self.panel.prompt.words.text()

    def at(self, name):
        return anchor_points(self.anchors, [name])[0]

    def pixel(self, position):
        return QPoint(*np.floor(self.view.projection.to_widget(position)).astype(int).tolist())

    def click(self, position):
        self.qtbot.mouseClick(self.view, LEFT, pos=self.pixel(position))
        self.rest()

    def drag(self, start, end):
        self.qtbot.mousePress(self.view, LEFT, pos=self.pixel(start))
        for position in np.linspace(start, end, 4)[1:]:
            self.qtbot.mouseMove(self.view, self.pixel(position))
        self.qtbot.mouseRelease(self.view, LEFT, pos=self.pixel(end))
        self.rest()

    def key(self, key, modifier=Held.NoModifier):
        self.qtbot.keyClick(self.view, key, modifier)
        self.rest()

    def use_scheme(self, key):
        box = self.panel.schemes
        box.setCurrentIndex(box.findData(key))
        box.activated.emit(box.currentIndex())
        self.rest()
