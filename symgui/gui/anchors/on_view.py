"""Makes a photo view one on which anchors can be seen and edited."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QPainter

from symgui.gui.anchors import overlay, selection
from symgui.gui.anchors.commands import bind_keys
from symgui.gui.anchors.state import annotation_of
from symgui.gui.anchors.tools import TOOLS, AnchorTool
from symgui.gui.session.session import Session
from symgui.gui.widgets.photo_view import PhotoView
from symgui.gui.widgets.viewport import Projection
from symgui.landmarks.anchors import anchor_points

_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}
_TABS: dict[int, int] = {Qt.Key.Key_Tab: 1, Qt.Key.Key_Backtab: -1}
_RETURNS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_FINE = Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier
_EDGE = 24
"""Screen pixels: the view pans when the keys take a point this near its edge."""


class AnchorsOnView(QObject):
    """Lives as long as `view`, and leaves it alone while `active` says no."""

    def __init__(self, session: Session, view: PhotoView, active: Callable[[], bool] = lambda: True) -> None:
        super().__init__(view)
        self._annotation, self._view, self._active = annotation_of(session), view, active
        bind_keys(session, view)
        view.overlays.append(self._paint)
        view.installEventFilter(self)
        self._annotation.changed.connect(self._refresh)
        self._annotation.stepped.connect(self._keep_in_sight)
        # Queued, so that it comes after another feature's tool has let go of the view.
        session.view.changed.connect(self._refresh, Qt.ConnectionType.QueuedConnection)
        self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or not isinstance(tool := self._view.tool, AnchorTool):
            return False
        key, modifiers = event.key(), event.modifiers()
        confirming = key in _RETURNS and tool.takes_return and not modifiers & _FINE
        if event.type() == QEvent.Type.ShortcutOverride and (confirming or key in _ARROWS):
            event.accept()
            return True
        if event.type() != QEvent.Type.KeyPress or self._view.picture is None:
            return False
        if key in _TABS:
            # Past the last point the key is let through, so that the focus can leave the photo.
            return selection.step(self._annotation, _TABS[key], wrap=False)
        if key in _ARROWS:
            length = 0.1 if modifiers & _FINE else 10 if modifiers & Qt.KeyboardModifier.ShiftModifier else 1
            tool.nudge(np.multiply(_ARROWS[key], length), self._view.projection)
        elif confirming:
            tool.confirm()
        else:
            return False
        self._keep_in_sight()
        return True

    def _refresh(self) -> None:
        view, wanted = self._view, TOOLS[self._annotation.mode]
        if self._active() and type(view.tool) is not wanted:
            view.set_tool(wanted(self._annotation))
        elif not self._active() and isinstance(view.tool, AnchorTool):
            view.set_tool(None)
        view.update()

    def _keep_in_sight(self) -> None:
        annotation, projection = self._annotation, self._view.projection
        name, review = annotation.in_hand or "", annotation.review()
        if annotation.aiming_by_keys:
            spot = annotation.aim
        elif name in annotation.anchors:
            spot = anchor_points(annotation.anchors, [name])[0]
        else:
            spot = review.expected.get(name) if review else None
        if spot is not None and self._view.isVisible():
            at = projection.to_widget(spot)
            if (at < _EDGE).any() or (at > np.subtract(projection.size, _EDGE)).any():
                self._view.viewport.centre_on(spot)

    def _paint(self, painter: QPainter, projection: Projection) -> None:
        if not self._active() or self._view.picture is None:
            return
        layers = (
            overlay.paint_strokes,
            overlay.paint_other_faces,
            overlay.paint_mesh,
            overlay.paint_second_set,
            overlay.paint_anchors,
        )
        loupe = partial(overlay.paint_loupe, picture=self._view.picture)
        for layer in (*layers, loupe):
            painter.save()
            layer(self._annotation, painter=painter, projection=projection)
            painter.restore()


def attach_to_comparison(session: Session, view: PhotoView) -> None:
    """In the Fit workspace, anchors are edited on request, and give way to the tools for symmetric pairs."""
    switches = annotation_of(session).switches
    AnchorsOnView(session, view, lambda: switches["in_fit"] and not session.view.pair_tool)
