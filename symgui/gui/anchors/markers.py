"""The shapes that stand for anchors. Each kind differs in form as well as colour, and has a dark rim."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from symgui.arrays import Array
from symgui.gui import theme
from symgui.gui.widgets.strokes import as_lines
from symgui.landmarks.anchors import Anchor, Anchors, anchor_points

WARNING = QColor("#ff5ca8")
_HIDDEN = QColor(205, 205, 205)
_SECOND = QColor("#2cc79b")
_DIAMOND = 4.5 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
_GLYPH_REACH = 7


def readable(name: str) -> str:
    return name.replace("_", " ")


def face_box(anchors: Anchors) -> QRectF:
    """Around the anchors with a little room, in photo pixels."""
    points = anchor_points(anchors)
    room = 0.1 * np.ptp(points, axis=0).max()
    return QRectF(QPointF(*points.min(axis=0) - room), QPointF(*points.max(axis=0) + room))


def _draw_lines(painter: QPainter, lines: list[QLineF], colour: QColor) -> None:
    for pen in (QPen(theme.RIM, 3.2), QPen(colour, 1.4)):
        painter.setPen(pen)
        painter.drawLines(lines)


def draw_ring(painter: QPainter, at: Array, radius: float, colour: QColor, dashed: bool = False) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (
        QPen(theme.RIM, 3),
        QPen(colour, 1.5, Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine),
    ):
        painter.setPen(pen)
        painter.drawEllipse(QPointF(*at), radius, radius)


def draw_crosshair(painter: QPainter, at: Array, gap: float = 4, reach: float = 14) -> None:
    """Open in the middle, so that the spot itself stays in sight."""
    arms = np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
    _draw_lines(
        painter, [QLineF(*at + gap * arm, *at + reach * arm) for arm in arms], theme.colour("selected")
    )


@cache
def glyph(placed: bool, hidden: bool, radius: float, ratio: float) -> QImage:
    """A disc for a placed anchor, a ring for one that follows the 3D face, and a cross for a hidden one."""
    side = 2 * round(_GLYPH_REACH * ratio) + 1
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(Qt.GlobalColor.transparent)
    at = np.full(2, side / ratio / 2)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if hidden:
            arms = np.array([(radius, radius), (radius, -radius)])
            _draw_lines(painter, [QLineF(*at - arm, *at + arm) for arm in arms], _HIDDEN)
        elif placed:
            painter.setPen(QPen(theme.RIM, 1))
            painter.setBrush(theme.colour("placed"))
            painter.drawEllipse(QPointF(*at), radius + 0.5, radius + 0.5)
        else:
            draw_ring(painter, at, radius, theme.colour("proposed"))
    return image


def draw_anchors(painter: QPainter, anchors: Iterable[Anchor], points: Array, radius: float) -> None:
    """Each is stamped on the screen pixel that it falls in: drawing them afresh would halve a drag's pace."""
    ratio, radius = painter.device().devicePixelRatioF(), round(2 * radius) / 2
    corners = (np.floor(points * ratio) - round(_GLYPH_REACH * ratio)) / ratio
    for anchor, corner in zip(anchors, corners.tolist(), strict=True):
        painter.drawImage(QPointF(*corner), glyph(anchor.origin == "placed", anchor.hidden, radius, ratio))


def draw_ruler(painter: QPainter, start: Array, end: Array) -> None:
    _draw_lines(painter, [QLineF(*start, *end)], theme.colour("selected"))
    for at in (start, end):
        draw_ring(painter, at, 5, theme.colour("selected"))


def draw_handles(painter: QPainter, points: Array, radius: float) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for pen in (QPen(theme.RIM, 3), QPen(Qt.GlobalColor.white, 1.2)):
        painter.setPen(pen)
        for at in points:
            painter.drawRoundedRect(QRectF(QPointF(*at - radius), QPointF(*at + radius)), 2, 2)


def draw_seconds(painter: QPainter, points: Array, starts: Array, ends: Array) -> None:
    """A diamond at each of a second annotator's `points`, and a line from each of `starts` to its end."""
    _draw_lines(painter, as_lines(starts, ends), _SECOND)
    painter.setPen(QPen(theme.RIM, 1))
    painter.setBrush(_SECOND)
    for at in points:
        painter.drawPolygon([QPointF(*at + corner) for corner in _DIAMOND])


def draw_stray(painter: QPainter, at: Array, expected: Array, radius: float) -> None:
    """A square round a suspect anchor, and a line to where the 3D face would have it."""
    _draw_lines(painter, [QLineF(*at, *expected)], WARNING)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(QRectF(QPointF(*at - radius), QPointF(*at + radius)))


def draw_label(painter: QPainter, at: Array, text: str) -> None:
    """`at` is the middle of the label's left edge."""
    metrics = painter.fontMetrics()
    plate = QRectF(at[0], at[1] - metrics.height() / 2, metrics.horizontalAdvance(text) + 8, metrics.height())
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.RIM)
    painter.drawRoundedRect(plate, 3, 3)
    painter.setPen(Qt.GlobalColor.white)
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
