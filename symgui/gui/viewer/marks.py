"""Dots on a face, with their hidden ones left out."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from symgui.arrays import Array
from symgui.gui.views.strokes import draw_dots
from symgui.gui.views.viewport import Projection
from symgui.model.surface import SurfacePoints
from symgui.render.scene import Scene

_MOST_ROUND_DOTS = 450
"""Round dots cost many times what square ones do, and in a crowd nobody can tell them apart."""
_MOST_RIMMED_DOTS = 250
_RIM = QColor(0, 0, 0, 190)


@dataclass(frozen=True, eq=False)
class Marks:
    points: Array | SurfacePoints
    """Vertex indices (n,), or points between vertices."""
    colour: QColor | str
    radius: float = 4.0
    labels: tuple[str, ...] = ()
    """Plain text beside each point, or none."""

    def paint(self, painter: QPainter, projection: Projection, scene: Scene) -> None:
        """`projection` takes `scene.pixels` to the widget."""
        if isinstance(self.points, SurfacePoints):
            # A point on the rim of a lid or lip is in sight if any of its corners is.
            shown = scene.visible[self.points.corners].any(axis=1)
            places = self.points.of(scene.pixels)
        else:
            vertices = np.asarray(self.points, dtype=int)
            shown, places = scene.visible[vertices], scene.pixels.take(vertices, axis=0)
        places = projection.to_widget(places[shown])
        few = len(places) <= _MOST_ROUND_DOTS
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, few)
        cap = Qt.PenCapStyle.RoundCap if few else Qt.PenCapStyle.SquareCap
        rim = [(_RIM, 2 * self.radius + 2)] if len(places) <= _MOST_RIMMED_DOTS else []
        for colour, width in (*rim, (QColor(self.colour), 2 * self.radius)):
            painter.setPen(QPen(colour, width, Qt.PenStyle.SolidLine, cap))
            draw_dots(painter, places)
        if self.labels:
            for index, (x, y) in zip(np.flatnonzero(shown), places.tolist(), strict=True):
                for colour, shift in ((_RIM, 1), (QColor("white"), 0)):
                    painter.setPen(colour)
                    painter.drawText(QPointF(x + self.radius + 4 + shift, y + 4 + shift), self.labels[index])
