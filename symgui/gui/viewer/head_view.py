"""The 3D head as a widget: orbit, zoom, pan and pick."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from symgui.arrays import Array
from symgui.gui.viewer.frame import Frame, Shot, Viewpoint
from symgui.gui.viewer.layers import Layered
from symgui.gui.viewer.marks import Marks
from symgui.gui.viewer.renderer import Renderer, shared_renderer
from symgui.gui.views.photo_view import BACKDROP, Overlay, Pointer, Tool
from symgui.gui.views.viewport import Projection
from symgui.model.morphable import MorphableModel
from symgui.project.vertex_picking import vertex_at
from symgui.render.orbit import Orbit
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.render.surface import Look, mean_parameters

_DEGREES_ACROSS = 200
"""How far a drag across the view's shorter side turns the head."""
_STILL_AFTER_MS = 160
_ZOOM_STEP = 1.2
_TURN_KEYS: dict[int, tuple[float, float]] = {
    Qt.Key.Key_Left: (-10, 0),
    Qt.Key.Key_Right: (10, 0),
    Qt.Key.Key_Up: (0, -10),
    Qt.Key.Key_Down: (0, 10),
}
_ZOOM_KEYS: dict[int, int] = {Qt.Key.Key_Plus: 1, Qt.Key.Key_Equal: 1, Qt.Key.Key_Minus: -1}


class HeadView(QWidget):
    """Dragging or the arrow keys turn the head; the wheel, + and - zoom; the middle button or Shift pans;
    and 0 returns to the photo's camera. Overlays and tools are a `PhotoView`'s, in widget pixels.
    """

    vertex_clicked = Signal(int)
    vertex_hovered = Signal(int)
    """The vertex under the mouse, or -1."""
    steered = Signal()
    """The user moved the view."""
    frame_drawn = Signal()

    def __init__(self, parent: QWidget | None = None, renderer: Renderer | None = None) -> None:
        super().__init__(parent)
        self.orbit = self.home = Orbit()
        self.frame: Frame | None = None
        self.overlays: list[Overlay] = []
        self.tool = Tool()
        self.placeholder = ""
        self.marked = False
        """Whether an overlay draws `Marks`, so that what is hidden is best worked out with each frame."""
        self._renderer = renderer
        self.scene: Scene | None = None
        self._look: Look = Layered()
        self._marks: Sequence[Marks] = ()
        self._drawing = self._outdated = self._tool_dragging = self._moved = False
        self._held: Array | None = None
        self._hovered = -1
        self._still = QTimer(self, singleShot=True, interval=_STILL_AFTER_MS)
        self._still.timeout.connect(self._draw_still)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(80, 80)
        self.setAccessibleName("3D head")

    @property
    def settled(self) -> bool:
        """Whether the finished picture of the present state is on show."""
        return not (self._drawing or self._outdated or self._still.isActive())

    def show_face(
        self,
        model: MorphableModel,
        parameters: Parameters | None = None,
        layer: str = "lit",
        texture: Array | None = None,
    ) -> None:
        """Show one of `layers.LAYERS` of a face, by default the model's mean."""
        self.show_look(model, parameters, Layered(layer, texture))

    def show_look(self, model: MorphableModel, parameters: Parameters | None, look: Look) -> None:
        earlier = self.frame.shot.scene if self.frame else None
        self.show_scene(Scene(model, parameters or mean_parameters(model), like=earlier), look)

    def show_scene(self, scene: Scene | None, look: Look) -> None:
        """Views that share a scene share the work on it."""
        self.scene, self._look = scene, look
        self._redraw()

    def clear(self) -> None:
        self.scene, self.frame, self._look = None, None, Layered()
        self._outdated = False
        self.update()

    def set_marks(self, marks: Sequence[Marks]) -> None:
        self._marks = marks
        self.update()

    def set_tool(self, tool: Tool | None) -> None:
        self.tool, self._tool_dragging = tool or Tool(), False
        self.setCursor(self.tool.cursor)
        self.update()

    def set_orbit(self, orbit: Orbit) -> None:
        self.orbit = orbit
        self._redraw()

    def reset_view(self) -> None:
        self.steer(self.home)

    def picture(self) -> QImage:
        return self.grab().toImage()

    def viewpoint(self) -> Viewpoint:
        return self.orbit

    def paint_backdrop(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), BACKDROP)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_backdrop(painter)
            if self.frame is None:
                painter.setPen(Qt.GlobalColor.lightGray)
                painter.drawText(
                    self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.placeholder
                )
                return
            self.frame.paint(painter)
            projection = Projection(1.0, (0.0, 0.0), (self.width(), self.height()), self.devicePixelRatioF())
            for marks in self._marks if self.scene and self.scene.model is self.frame.seen.model else ():
                marks.paint(painter, projection, self.frame.seen)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for overlay in (*self.overlays, self.tool.paint):
                painter.save()
                overlay(painter, projection)
                painter.restore()

    def showEvent(self, event: QShowEvent) -> None:
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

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
            self._hover(vertex_at(self.frame.seen, pointer.position))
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
        self._hover(None)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.frame:
            from_middle = self._pointer(event).position - (self.width() / 2, self.height() / 2)
            about = from_middle / self.orbit.scale(self.frame.seen.model, self.frame.shot.size)
            self.steer(self.orbit.zoomed(_ZOOM_STEP ** (event.angleDelta().y() / 120), about))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _TURN_KEYS:
            self.steer(self.orbit.turned(*_TURN_KEYS[event.key()]))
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
            self.steer(self.orbit.turned(float(yaw), float(pitch)))

    def _hover(self, vertex: int | None) -> None:
        hovered = -1 if vertex is None else vertex
        if hovered != self._hovered:
            self._hovered = hovered
            self.vertex_hovered.emit(hovered)

    def steer(self, orbit: Orbit) -> None:
        self.set_orbit(orbit)
        self.steered.emit()

    def _redraw(self) -> None:
        """Changes that come while a frame is being drawn collapse into one more frame."""
        self._outdated = self.scene is not None
        self._still.stop()
        if not self._drawing:
            self._draw(moving=True)

    def _draw_still(self) -> None:
        self._draw(moving=False)

    def _draw(self, moving: bool) -> None:
        if self.scene is None or not self.isVisible():
            return
        self._drawing, self._outdated = True, False
        shot = Shot(
            self.scene,
            self._look,
            self.viewpoint(),
            (self.width(), self.height()),
            self.devicePixelRatioF(),
            moving,
        )
        renderer = self._renderer or shared_renderer()
        renderer.draw(replace(shot, marked=self.marked or bool(self._marks)), self._receive)

    def _receive(self, frame: Frame | Exception) -> None:
        self._drawing = False
        if isinstance(frame, Exception):
            raise frame
        if self.scene is None:
            return
        self.frame = frame
        if self._outdated:
            self._draw(moving=True)
        elif not frame.finished:
            self._still.start()
        self.update()
        self.frame_drawn.emit()
