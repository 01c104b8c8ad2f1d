"""A sun that is dragged around a face to move the light."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QRadialGradient
from PySide6.QtWidgets import QWidget

from symgui.arrays import Array
from symgui.gui.widgets.photo_view import Pointer, Tool
from symgui.gui.widgets.viewport import Projection
from symgui.render.lighting import Light, direction_from_angles

_FURTHEST_ANGLE = np.radians(95)
_PARKED_ANGLE = np.radians(75)
_SPREAD = 0.3
"""The sun's distance grows with this power of its angle, which keeps it off the face for most lights."""
_GOLD = QColor("#ffc531")


class Sun(Tool):
    """Its ring fills `view`. Directions are unit vectors: x right, y up, z towards the viewer."""

    cursor = Qt.CursorShape.OpenHandCursor

    def __init__(
        self,
        view: QWidget,
        direction: Callable[[], Array | None],
        move: Callable[[Array], None],
    ) -> None:
        self._view, self._direction, self._move = view, direction, move

    @property
    def radius(self) -> float:
        return 0.028 * min(self._size) + 4

    @property
    def place(self) -> Array | None:
        """(2,) in the view's pixels."""
        direction = self._direction()
        if direction is None:
            return None
        distance = min(np.arccos(np.clip(direction[2], -1, 1)) / _FURTHEST_ANGLE, 1) ** _SPREAD
        bearing = np.arctan2(-direction[1], direction[0])
        return np.divide(self._size, 2) + distance * self._reach * (np.cos(bearing), np.sin(bearing))

    def press(self, pointer: Pointer) -> bool:
        place = self.place
        return place is not None and float(np.linalg.norm(pointer.position - place)) < 2.5 * self.radius

    def drag(self, pointer: Pointer) -> None:
        x, y = (pointer.position - np.divide(self._size, 2)) / self._reach
        angle, bearing = _FURTHEST_ANGLE * min(np.hypot(x, y), 1) ** (1 / _SPREAD), np.arctan2(-y, x)
        self._move(_direction(angle, bearing))
        self._view.update()

    def paint(self, painter: QPainter, projection: Projection) -> None:
        if (place := self.place) is None:
            return
        centre, radius = QPointF(*place.tolist()), self.radius
        glow = QRadialGradient(centre, 2.6 * radius)
        glow.setColorAt(0.2, QColor(255, 197, 49, 120))
        glow.setColorAt(1, QColor(255, 197, 49, 0))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(glow)
        painter.drawEllipse(centre, 2.6 * radius, 2.6 * radius)
        rays = [QPointF(np.cos(angle), np.sin(angle)) * radius for angle in np.arange(8) * np.pi / 4]
        for colour, extra in ((QColor(110, 70, 0, 150), 2.0), (_GOLD, 0.0)):
            painter.setPen(QPen(colour, 0.2 * radius + extra, Qt.PenStyle.SolidLine, Qt.PenCapStyle.RoundCap))
            painter.setBrush(_GOLD)
            painter.drawEllipse(centre, 0.6 * radius, 0.6 * radius)
            painter.drawLines([QLineF(centre + ray * 1.05, centre + ray * 1.4) for ray in rays])

    @property
    def _reach(self) -> Array:
        width, height = self._size
        return np.array([min(width, 1.15 * height), height]) / 2 - 1.8 * self.radius

    @property
    def _size(self) -> tuple[int, int]:
        return self._view.width(), self._view.height()


def parked(direction: Array) -> Array:
    """Where the sun waits for a fitted light: the same way round, but never over the face."""
    return _direction(
        max(np.arccos(np.clip(direction[2], -1, 1)), _PARKED_ANGLE), np.arctan2(direction[1], direction[0])
    )


def _direction(angle: float, bearing: float) -> Array:
    return np.array([np.sin(angle) * np.cos(bearing), np.sin(angle) * np.sin(bearing), np.cos(angle)])


def nudged(direction: Array, angles: Array) -> Array:
    """`direction` with an azimuth and an elevation (2,) added, in degrees, and kept in front of the face."""
    return direction_from_angles(np.clip(Light().towards(direction).angles + angles, (-90, -70), (90, 70)))


def circling(share: float) -> Array:
    """A light that goes once from side to side over the face and back, as `share` goes from 0 to 1."""
    phase = 2 * np.pi * share
    return direction_from_angles(np.array([62 * np.sin(phase + 0.5), 22 + 14 * np.cos(2 * phase + 1)]))
