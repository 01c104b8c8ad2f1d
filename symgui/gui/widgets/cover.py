"""Tints what a visibility map leaves out."""

import numpy as np
from PySide6.QtGui import QColor, QImage, QPainter, QTransform

from symgui.gui.widgets.viewport import Projection
from symgui.visibility.map import VisibilityMap

COVER_COLOUR = "#2f7fff"
_OPACITY = 150


def paint_cover(visibility: VisibilityMap, painter: QPainter, projection: Projection) -> None:
    size = len(visibility.values)
    pixels = np.full((size, size, 4), QColor(COVER_COLOUR).toTuple(), np.uint8)
    pixels[..., 3] = _OPACITY * (1 - visibility.values)
    corner, *ends = projection.to_widget(visibility.box.to_photo(np.array([(0, 0), (1, 0), (0, 1)])))
    painter.save()
    painter.setTransform(QTransform(*np.ravel((ends - corner) / size), *corner), combine=True)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.drawImage(0, 0, QImage(pixels.data, size, size, QImage.Format.Format_RGBA8888))
    painter.restore()
