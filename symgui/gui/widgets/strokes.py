"""Drawing arrays of widget positions with the painter's pen."""

from itertools import starmap

import numpy as np
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter

from symgui.arrays import Array


def as_lines(starts: Array, ends: Array) -> list[QLineF]:
    return list(starmap(QLineF, np.hstack([starts, ends]).tolist()))


def draw_segments(painter: QPainter, starts: Array, ends: Array) -> None:
    """A line from each of `starts` (n, 2) to its end. Pens no wider than a pixel are far the quickest."""
    painter.drawLines(as_lines(starts, ends))


def draw_dots(painter: QPainter, points: Array) -> None:
    """A dot of the pen's width and cap at each of `points` (n, 2)."""
    if len(points):
        painter.drawPointsNp(*np.array(points.T, dtype=float, order="C"))
