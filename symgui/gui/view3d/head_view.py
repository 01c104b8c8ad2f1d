"""The 3D head as a widget: orbit, zoom, pan and pick."""

import numpy as np
from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import (
    QKeyEvent,
    QMouseEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from symgui.arrays import Array
from symgui.gui.view3d.head_canvas import HeadCanvas
from symgui.gui.view3d.renderer import Renderer
from symgui.gui.widgets.photo_view import Overlay, Pointer, Tool
from symgui.project.vertex_picking import vertex_at
from symgui.render.orbit import Orbit

_DEGREES_ACROSS = 200
"""How far a drag across the view's shorter side turns the head."""
_ZOOM_STEP = 1.2
_TURN_KEYS: dict[int, tuple[float, float]] = {
    Qt.Key.Key_Left: (-10, 0),
    Qt.Key.Key_Right: (10, 0),
    Qt.Key.Key_Up: (0, -10),
    Qt.Key.Key_Down: (0, 10),
}
_ZOOM_KEYS: dict[int, int] = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


class HeadView(HeadCanvas):
    """Dragging or the arrow keys turn the head; the wheel, + and - zoom; the middle button or Shift pans;
    and 0 returns to the photo's camera. Overlays and tools are a `PhotoView`'s, in widget pixels.
    """

    vertex_clicked = Signal(int)
    steered = Signal()
    """The user moved the view."""

    def __init__(self, parent: QWidget | None = None, renderer: Renderer | None = None) -> None:
        super().__init__(parent, renderer)
        self.home = self.orbit
        self.tool = Tool()
        self._tool_dragging = self._moved = False
        self._held: Array | None = None
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def set_tool(self, tool: Tool | None) -> None:
        self.tool, self._tool_dragging = tool or Tool(), False
        self.setCursor(self.tool.cursor)
        self.update()

    def reset_view(self) -> None:
        self.steer(self.home)

    def all_overlays(self) -> list[Overlay]:
        return [*self.overlays, self.tool.paint]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.frame is None or self._tool_dragging:
            return
        pointer = self._pointer(event)
        self._tool_dragging = event.button() == Qt.MouseButton.LeftButton and self.tool.press(pointer)
        self._held, self._moved = None if self._tool_dragging else pointer.position, False
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.frame is None:
            return
        pointer = self._pointer(event)
        if self._tool_dragging:
            self.tool.drag(pointer)
        elif self._held is not None:
            self._drag_view(event, pointer.position - self._held)
            return
        else:
            self.tool.hover(pointer)
        if type(self.tool) is not Tool:
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        clicked, self._held = self._held is not None and not self._moved, None
        if event.button() != Qt.MouseButton.LeftButton:
            return
        pointer = self._pointer(event)
        if self._tool_dragging:
            self._tool_dragging = False
            self.tool.release(pointer)
            self.update()
        elif clicked and self.frame and (vertex := vertex_at(self.frame.seen, pointer.position)) is not None:
            self.vertex_clicked.emit(vertex)

    def leaveEvent(self, event: QEvent) -> None:
        self.tool.hover(None)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.frame:
            from_middle = self._pointer(event).position - (self.width() / 2, self.height() / 2)
            about = from_middle / self.frame.seen.parameters.camera.scale
            self.steer(self.orbit.zoomed(_ZOOM_STEP ** (event.angleDelta().y() / 120), about))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _TURN_KEYS:
            self.steer(self.orbit.rotated(*_TURN_KEYS[event.key()]))
        elif event.key() in _ZOOM_KEYS:
            self.steer(self.orbit.zoomed(_ZOOM_STEP ** _ZOOM_KEYS[event.key()], np.zeros(2)))
        elif event.key() == Qt.Key.Key_0:
            self.reset_view()
        else:
            super().keyPressEvent(event)

    def _pointer(self, event: QSinglePointEvent) -> Pointer:
        position = np.array([event.position().x(), event.position().y()]) + 0.5 / self.devicePixelRatioF()
        return Pointer(position, 1.0, event.modifiers())

    def _drag_view(self, event: QMouseEvent, shift: Array) -> None:
        self._moved = self._moved or np.abs(shift).sum() >= QApplication.startDragDistance() / 2
        if not self._moved or self.frame is None or self._held is None:
            return
        self._held = self._held + shift
        if (
            event.buttons() & Qt.MouseButton.MiddleButton
            or event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.steer(self.orbit.panned(shift / self.frame.seen.parameters.camera.scale))
        else:
            yaw, pitch = shift * _DEGREES_ACROSS / min(self.width(), self.height())
            self.steer(self.orbit.rotated(float(yaw), float(pitch)))

    def steer(self, orbit: Orbit) -> None:
        self.set_orbit(orbit)
        self.steered.emit()
