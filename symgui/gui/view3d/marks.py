"""Dots on a face, with their hidden ones left out."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPixmap

from symgui.arrays import Array
from symgui.gui import theme
from symgui.gui.widgets.strokes import draw_dots
from symgui.gui.widgets.viewport import Projection
from symgui.mesh.surface import SurfacePoints
from symgui.render.scene import Scene

_MOST_ROUND_DOTS = 600
"""Round dots cost many times what square ones do, and in a crowd nobody can tell them apart."""
_SMALLEST_RIMMED = 1.5
_CREASE_MM = 2.0


@dataclass(frozen=True, eq=False)
class Marks:
    points: Array | SurfacePoints
    """Vertex indices (n,), or points between vertices."""
    colour: QColor | str
    radius: float = 4.0
    labels: tuple[str, ...] = ()
    """Plain text beside each point, or none."""
    through: bool = False
    """Whether hidden ones show faintly through the head."""

    def paint(self, painter: QPainter, projection: Projection, scene: Scene) -> None:
        """`projection` takes `scene.pixels` to the widget."""
        if isinstance(self.points, SurfacePoints):
            places = self.points.of(scene.pixels)
            # The corners of the eyes and the mouth lie in creases, where no vertex counts as visible.
            in_front = self.points.of(scene.depth) < scene.depth_buffer.depth_at(places) + _CREASE_MM
            shown = in_front | scene.visible[self.points.corners].any(axis=1)
        else:
            vertices = np.asarray(self.points, dtype=int)
            shown, places = scene.visible[vertices], scene.pixels.take(vertices, axis=0)
        if self.through and (~shown).sum() <= _MOST_ROUND_DOTS:
            faint = QColor(self.colour)
            faint.setAlpha(130)
            _draw_round(painter, projection.to_widget(places[~shown]), faint, self.radius, projection.ratio)
        places = projection.to_widget(places[shown])
        inside = np.flatnonzero(
            ((places > -self.radius) & (places < np.add(projection.size, self.radius))).all(axis=1)
        )
        draw = _draw_round if len(inside) <= _MOST_ROUND_DOTS else _draw_square
        draw(painter, places[inside], QColor(self.colour), self.radius, projection.ratio)
        if self.labels:
            for index, (x, y) in zip(np.flatnonzero(shown), places.tolist(), strict=True):
                for colour, shift in ((theme.RIM, 1), (QColor("white"), 0)):
                    painter.setPen(colour)
                    painter.drawText(QPointF(x + self.radius + 4 + shift, y + 4 + shift), self.labels[index])


def _draw_round(painter: QPainter, places: Array, colour: QColor, radius: float, ratio: float) -> None:
    dot = _dot(colour.rgba(), round(4 * radius) / 4, ratio)
    for x, y in (places - dot.width() / ratio / 2).tolist():
        painter.drawPixmap(QPointF(x, y), dot)


def _draw_square(painter: QPainter, places: Array, colour: QColor, radius: float, ratio: float) -> None:
    """Built up from single screen pixels, which Qt draws far faster than points of any other size."""
    side = max(round(1.6 * radius * ratio), 1)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(QPen(colour, 0))
    for offset in np.ndindex(side, side):
        draw_dots(painter, places + (np.array(offset) - side / 2) / ratio)
    painter.restore()


@lru_cache(maxsize=32)
def _dot(rgba: int, radius: float, ratio: float) -> QPixmap:
    side = ceil(2 * (radius + 1.5) * ratio)
    dot = QPixmap(side, side)
    dot.fill(Qt.GlobalColor.transparent)
    with QPainter(dot) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setOpacity(QColor.fromRgba(rgba).alphaF())
        rim = radius + (radius >= _SMALLEST_RIMMED)
        for colour, reach in ((theme.RIM, rim), (QColor.fromRgb(rgba), radius)):
            painter.setBrush(colour)
            painter.drawEllipse(QPointF(side / 2, side / 2), reach * ratio, reach * ratio)
    dot.setDevicePixelRatio(ratio)
    return dot
