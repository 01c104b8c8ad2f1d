"""The photo canvas: a picture under overlays, with zoom, pan and a mouse tool."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from symgui.arrays import Array
from symgui.gui.widgets.picture import Picture
from symgui.gui.widgets.viewport import Projection, Viewport

Overlay = Callable[[QPainter, Projection], None]
"""Paints in the widget's logical pixels, with an antialiasing painter that is restored afterwards."""

BACKDROP = QColor(32, 33, 36)
"""The same in both themes, because a face's brightness is judged against it."""
_ZOOM_STEP = 1.25
_WHEEL_NOTCH = 120
_ZOOM_KEYS: dict[int, float] = {
    Qt.Key.Key_Plus: _ZOOM_STEP,
    Qt.Key.Key_Equal: _ZOOM_STEP,
    Qt.Key.Key_Minus: 1 / _ZOOM_STEP,
}


def paint_overlays(painter: QPainter, projection: Projection, overlays: Iterable[Overlay]) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for overlay in overlays:
        painter.save()
        overlay(painter, projection)
        painter.restore()


@dataclass(frozen=True, eq=False)
class Pointer:
    """The mouse, as a tool sees it."""

    position: Array
    """(2,) in photo pixels."""
    zoom: float
    """Logical screen pixels for each photo pixel."""
    modifiers: Qt.KeyboardModifier


class Tool:
    """What the left button does; this one leaves it to pan. The view repaints after each call."""

    cursor = Qt.CursorShape.ArrowCursor

    def press(self, pointer: Pointer) -> bool:
        """True takes the drag: `drag` and `release` follow. False leaves it to pan the view."""
        return False

    def drag(self, pointer: Pointer) -> None: ...

    def release(self, pointer: Pointer) -> None: ...

    def hover(self, pointer: Pointer | None) -> None:
        """The mouse moved with no button down, or left the view (None)."""

    def paint(self, painter: QPainter, projection: Projection) -> None:
        """An `Overlay`, drawn above the others."""


class PhotoView(QWidget):
    """The wheel, a pinch, + and - zoom. The middle or right button pans, as does the left with Space held."""

    def __init__(self, viewport: Viewport | None = None, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.viewport = viewport or Viewport(self)
        self.viewport.changed.connect(self.update)
        self.picture: Picture | None = None
        self.overlays: list[Overlay] = []
        self.tool = Tool()
        self.caption = ""
        """A few words in the top left corner."""
        self.placeholder = ""
        """Shown in the middle while there is no picture."""
        self._held: Array | None = None
        self._dragging: Tool | None = None
        self._space_held = False
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(80, 80)

    @property
    def projection(self) -> Projection:
        return self.viewport.projection((self.width(), self.height()), self.devicePixelRatioF())

    def set_photo(self, pixels: Array | None) -> None:
        """Show a whole photo, and tell the viewport its size."""
        if pixels is not None:
            self.viewport.set_photo_size((pixels.shape[1], pixels.shape[0]))
        self.set_picture(None if pixels is None else Picture(pixels))

    def set_picture(self, picture: Picture | None) -> None:
        """Show a picture of any part of the photo, leaving the zoom and pan alone."""
        self.picture = picture
        self.update()

    def set_tool(self, tool: Tool | None) -> None:
        self.tool = tool or Tool()
        self._refresh()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), BACKDROP)
            painter.setPen(QColor(215, 215, 215))
            if self.picture is None:
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(12, 0, -12, 0), centred, self.placeholder)
            else:
                projection = self.projection
                self.picture.paint(painter, projection)
                paint_overlays(painter, projection, (*self.overlays, self.tool.paint))
            if self.caption:
                plate = QRect(0, 0, self.fontMetrics().horizontalAdvance(self.caption) + 14, 0)
                plate.setHeight(self.fontMetrics().height() + 6)
                painter.fillRect(plate, QColor(0, 0, 0, 150))
                painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, self.caption)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.picture is None or self._dragging:
            return
        pointer = self._pointer(event)
        if event.button() == Qt.MouseButton.LeftButton and not self._space_held and self.tool.press(pointer):
            self._dragging = self.tool
        else:
            self._held = pointer.position
        self._refresh()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.picture is None:
            return
        pointer = self._pointer(event)
        if self._held is not None:
            self.viewport.pan_by(self._held - pointer.position)
        elif self._dragging:
            self._dragging.drag(pointer)
        else:
            self.tool.hover(pointer)
        self._refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._held = None
        if self._dragging and event.button() == Qt.MouseButton.LeftButton:
            tool, self._dragging = self._dragging, None
            tool.release(self._pointer(event))
        self._refresh()

    def leaveEvent(self, event: QEvent) -> None:
        self.tool.hover(None)
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = event.angleDelta().y() / _WHEEL_NOTCH
        self.viewport.zoom_by(_ZOOM_STEP**notches, self._pointer(event).position)

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.viewport.zoom_by(1 + event.value(), self._pointer(event).position)
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ZOOM_KEYS:
            self.viewport.zoom_by(_ZOOM_KEYS[event.key()])
        elif event.key() == Qt.Key.Key_0:
            self.viewport.show_all()
        elif event.key() == Qt.Key.Key_Space:
            self._space_held = True
            self._refresh()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._space_held = False
            self._refresh()
        super().keyReleaseEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._space_held = False
        super().focusOutEvent(event)

    def _pointer(self, event: QSinglePointEvent) -> Pointer:
        projection = self.projection
        # Qt gives the top left corner of the screen pixel under the mouse; the user means its middle.
        half = 0.5 / projection.ratio
        position = projection.to_photo((event.position().x() + half, event.position().y() + half))
        return Pointer(position, projection.zoom, event.modifiers())

    def _refresh(self) -> None:
        if self._held is not None:
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        else:
            self.setCursor(Qt.CursorShape.OpenHandCursor if self._space_held else self.tool.cursor)
        self.update()
