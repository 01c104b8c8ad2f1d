"""A seeded user who clicks, drags, scrolls and types anywhere in the window, and cancels every dialog."""

import random
from collections import Counter
from dataclasses import replace
from unittest import mock

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QDrag, QMouseEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog, QMenu, QMenuBar, QWidget

from symgui.gui.actions import plain_text
from tests.gui.work import run_events

# These end the run, or its history.
_LEFT_ALONE = {"Quit", "New Project"}
_KEYS = [
    *(
        getattr(Qt.Key, f"Key_{name}")
        for name in ["Left", "Right", "Up", "Down", "Tab", "Delete", "Backspace", "Escape", "Return"]
    ),
    *(
        getattr(Qt.Key, f"Key_{name}")
        for name in ["Space", "Plus", "Minus", "Period", "PageDown", "PageUp", "Home", "End"]
    ),
    *(
        getattr(Qt.Key, f"Key_{name}")
        for name in [
            "0",
            "1",
            "2",
            "5",
            "9",
            "B",
            "C",
            "E",
            "F",
            "H",
            "M",
            "R",
            "BracketLeft",
            "BracketRight",
        ]
    ),
]
_MODIFIERS = [Qt.KeyboardModifier.NoModifier] * 5 + [Qt.KeyboardModifier.ShiftModifier]
_LEFT = Qt.MouseButton.LeftButton


def users_work(document):
    """The document without what the app works out by itself."""
    photos = [
        (path, [replace(face, fit=None, verdict=None, failure="") for face in entry.faces])
        for path, entry in document.photos.items()
    ]
    return photos, replace(document, photos={}, commands=(), pictures=())


class RandomUser:
    def __init__(self, window, seed):
        self.window, self.session, self.rng = window, window.session, random.Random(seed)
        self.visited = Counter()
        """How many actions went to each panel."""
        self.last = ""

    def run(self, count, after_each=lambda: None):
        canceller = QTimer(interval=20, timeout=self.cancel_dialogs)
        canceller.start()
        moves = [self._menu] * 3 + [self._click] * 4 + [self._drag] * 3 + [self._key] * 3 + [self._wheel]
        # It must not switch on the camera of whoever runs it.
        no_camera = mock.Mock(**{"isOpened.return_value": False, "read.return_value": (False, None)})
        with mock.patch("cv2.VideoCapture", return_value=no_camera):
            for step in range(count):
                if step % 25 == 0:
                    self._change_scene(step // 25)
                self.rng.choice(moves)()
                run_events(self.rng.choice([0, 0, 1, 1, 30]))
                after_each()
            self.cancel_dialogs()
        canceller.stop()
        self._leave_kiosk()
        self.session.fitting.stop()

    def _leave_kiosk(self):
        if self.window.isHidden():
            self.window.kiosk.leave()

    def _change_scene(self, turn):
        """Left to chance, some panels would stay closed or behind others."""
        self._leave_kiosk()
        self.session.view.workspace = ("Fit", "Annotate", "Fit", "Present")[turn % 4]
        if not self.session.document.photos:
            self.session.store.undo_stack.undo()
        self.window.workspaces.reset_layout()
        docks = [dock for dock in self.window.workspaces.docks.values() if dock.isVisible()]
        for dock in self.rng.sample(docks, len(docks)):
            dock.raise_()

    def cancel_dialogs(self):
        QDrag.cancel()  # Drag and drop would wait for a real button to be released.
        for widget in QApplication.topLevelWidgets():
            if widget.isVisible() and isinstance(widget, QDialog):
                widget.reject()
        if popup := QApplication.activePopupWidget():
            choices = (
                [action for action in popup.actions() if action.isEnabled()]
                if isinstance(popup, QMenu)
                else []
            )
            popup.close()
            if choices:
                QTimer.singleShot(0, popup, self.rng.choice(choices).trigger)

    def _spot(self):
        """A widget and a point on it: half the time by area, so that canvases are hit as well as buttons."""
        window = self.window.kiosk if self.window.isHidden() else self.window
        widget = window.childAt(self.rng.randrange(window.width()), self.rng.randrange(window.height()))
        if widget is None or self.rng.random() < 0.5:
            shown = [
                child
                for child in window.findChildren(QWidget)
                if child.isVisible() and child.window() is window
            ]
            widget = self.rng.choice([child for child in shown if not child.visibleRegion().isEmpty()])
        if isinstance(widget, QMenuBar) or widget.parentWidget() is window:
            widget = window.centralWidget()
        self.last = f"{type(widget).__name__} {widget.accessibleName()}"
        for title in self.window.workspaces.titles:
            panel = self.window.workspaces.panel(title)
            self.visited[title] += panel is widget or panel.isAncestorOf(widget)
        return widget, self._point(widget)

    def _point(self, widget):
        return QPoint(*(int(self.rng.triangular(0, side)) for side in (widget.width(), widget.height())))

    def _menu(self):
        actions = [entry.action for entry in self.session.actions.entries]
        action = self.rng.choice([a for a in actions if a.isEnabled() and plain_text(a) not in _LEFT_ALONE])
        self.last = plain_text(action)
        action.trigger()

    def _click(self):
        widget, point = self._spot()
        if isinstance(widget, QComboBox) and widget.count() and widget.isEnabled():
            widget.setCurrentIndex(index := self.rng.randrange(widget.count()))
            widget.activated.emit(index)
            return
        button = self.rng.choice([_LEFT] * 8 + [Qt.MouseButton.RightButton, Qt.MouseButton.MiddleButton])
        click = self.rng.choice([QTest.mouseClick] * 6 + [self._double_click])
        click(widget, button, self.rng.choice(_MODIFIERS), point)

    def _double_click(self, widget, *how):
        for send in (QTest.mouseClick, QTest.mouseDClick, QTest.mouseRelease):
            send(widget, *how)

    def _drag(self):
        (widget, point), modifier = self._spot(), self.rng.choice(_MODIFIERS)
        QTest.mousePress(widget, _LEFT, modifier, point)
        for _ in range(self.rng.randrange(1, 5)):
            point = (point + self._point(widget)) / 2
            place = QPointF(point), QPointF(widget.mapToGlobal(point))
            move = QMouseEvent(QEvent.Type.MouseMove, *place, Qt.MouseButton.NoButton, _LEFT, modifier)
            QApplication.sendEvent(widget, move)
        QTest.mouseRelease(widget, _LEFT, modifier, point)

    def _key(self):
        widget, _ = self._spot()
        widget.setFocus()
        for _ in range(self.rng.randrange(1, 4)):
            QTest.keyClick(
                QApplication.focusWidget() or widget, self.rng.choice(_KEYS), self.rng.choice(_MODIFIERS)
            )

    def _wheel(self):
        widget, point = self._spot()
        turn = QPoint(0, self.rng.choice([-360, -120, 120, 360]))
        event = QWheelEvent(
            point, widget.mapToGlobal(point), QPoint(), turn, Qt.MouseButton.NoButton,
            self.rng.choice(_MODIFIERS), Qt.ScrollPhase.NoScrollPhase, False,
        )  # fmt: skip
        QApplication.sendEvent(widget, event)
