"""Draws a face's anchors over the photo, with the 3D face's net, the brush strokes and the loupe."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPen

from symgui.annotation.curves import handles_of, is_whole, path_of
from symgui.arrays import Array
from symgui.gui import theme
from symgui.gui.anchors import markers
from symgui.gui.anchors.state import BRUSHES, Annotation
from symgui.gui.widgets.cover import paint_cover
from symgui.gui.widgets.photo_view import BACKDROP
from symgui.gui.widgets.picture import Picture
from symgui.gui.widgets.strokes import as_lines, draw_segments
from symgui.gui.widgets.viewport import Projection
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.scheme import Curve, Scheme
from symgui.project.anchor_edits import remove
from symgui.project.second_set import markings_by_face

_LOUPE_SIDE = 176
_LOUPE_MARGIN = 10
_LOUPE_POWER = 4
_STROKE_STYLES = (
    (QColor(20, 20, 40, 120), Qt.BrushStyle.BDiagPattern),
    (QColor(240, 228, 66, 50), Qt.BrushStyle.Dense7Pattern),
)
"""Excluded, then included."""


def paint_strokes(annotation: Annotation, painter: QPainter, projection: Projection) -> None:
    if annotation.mode in BRUSHES and (visibility := annotation.visibility()):
        paint_cover(visibility, painter, projection)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    for discs, (tint, pattern) in zip(annotation.session.face.brushed, _STROKE_STYLES, strict=True):
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        for x, y, radius in discs:
            path.addEllipse(QPointF(*projection.to_widget((x, y))), *2 * [radius * projection.zoom])
        painter.fillPath(path, tint)
        painter.fillPath(path, QBrush(QColor(255, 255, 255, 150), pattern))


def paint_other_faces(annotation: Annotation, painter: QPainter, projection: Projection) -> None:
    session = annotation.session
    for index, face in enumerate(session.entry.faces if session.entry else ()):
        if face.anchors and index != session.face_index:
            box = markers.face_box(face.anchors)
            low, high = projection.to_widget(np.array(box.getCoords()).reshape(2, 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for pen in (QPen(theme.RIM, 3), QPen(Qt.GlobalColor.white, 1, Qt.PenStyle.DashLine)):
                painter.setPen(pen)
                painter.drawRoundedRect(QRectF(QPointF(*low), QPointF(*high)), 6, 6)
            markers.draw_label(painter, low, f"Face {index + 1}{', checked' if face.checked else ''}")


def paint_mesh(annotation: Annotation, painter: QPainter, projection: Projection) -> None:
    if annotation.switches["mesh"] and annotation.mode != "three clicks" and (review := annotation.review()):
        painter.setOpacity(0.55 if annotation.dragging else 0.35)
        lines = as_lines(*projection.to_widget(review.grid).transpose(1, 0, 2))
        # A dark line beside each light one, so that the net shows on any skin.
        for colour, shift in ((theme.RIM, 0.8), (QColor("white"), -0.8)):
            painter.setPen(QPen(colour, 0))
            painter.translate(shift, shift)
            painter.drawLines(lines)


def paint_second_set(annotation: Annotation, painter: QPainter, projection: Projection) -> None:
    """Those that lie on none of the user's faces are drawn too, so that a face that was missed shows."""
    entry, anchors, own = annotation.session.entry, annotation.anchors, annotation.other
    if entry is None or not entry.second or annotation.blind:
        return
    matched = markings_by_face(entry).values()
    for marking in (each for each in entry.second if each is own or each not in matched):
        seen = [name for name, anchor in marking.anchors.items() if not anchor.hidden]
        shared = [name for name in seen if name in anchors and marking is own]
        starts, ends = (
            projection.to_widget(anchor_points(each, shared)) for each in (anchors, marking.anchors)
        )
        markers.draw_seconds(
            painter, projection.to_widget(anchor_points(marking.anchors, seen)), starts, ends
        )


def paint_anchors(annotation: Annotation, painter: QPainter, projection: Projection) -> None:
    anchors = annotation.anchors
    if not anchors:
        return
    points = projection.to_widget(anchor_points(anchors))
    places = dict(zip(anchors, points, strict=True))
    radius = float(np.clip(np.ptp(points, axis=0).max() / np.sqrt(len(points)) / 16, 2, 4))
    if annotation.mode == "three clicks":
        painter.setOpacity(0.35)  # They are about to be replaced.
    if annotation.switches["lines"]:
        _paint_lines(painter, places, annotation.scheme, annotation.curves)
    for curve in (curve for curve in annotation.curves if is_whole(anchors, curve)):
        if annotation.switches["lines"]:
            path = projection.to_widget(path_of(anchors, curve))
            painter.setPen(QPen(theme.colour("proposed"), 0))
            draw_segments(painter, path[:-1], path[1:])
        markers.draw_handles(painter, np.array([places[name] for name in handles_of(curve)]), radius + 3)
    if review := annotation.review():
        for name in places.keys() & {*review.suspects}:
            markers.draw_stray(painter, places[name], projection.to_widget(review.expected[name]), radius + 4)
    markers.draw_anchors(painter, anchors.values(), points, radius)
    for name in annotation.selected:
        markers.draw_ring(painter, places[name], radius + 4, theme.colour("selected"))
    if annotation.switches["labels"]:
        for number, name in enumerate(annotation.names, 1):
            if name in places:
                markers.draw_label(painter, places[name] + (radius + 3, 0), str(number))
    if (name := annotation.in_hand or "") in places and not annotation.dragging:
        markers.draw_ring(painter, places[name], radius + 4, theme.colour("selected"))
        markers.draw_label(painter, places[name] + (radius + 9, -16), markers.readable(name))


def _paint_lines(
    painter: QPainter, places: dict[str, Array], scheme: Scheme, smooth: tuple[Curve, ...]
) -> None:
    """But for the `smooth` curves, which are drawn as splines."""
    drawn = {frozenset(pair) for curve in smooth for pair in pairwise(curve.line)}
    pairs = (pair for line in scheme.all_lines for pair in pairwise(line) if frozenset(pair) not in drawn)
    joins = [(places[a], places[b]) for a, b in pairs if {a, b} <= places.keys()]
    colour = theme.colour("proposed")
    colour.setAlpha(170)
    painter.setPen(QPen(colour, 0))
    draw_segments(painter, *np.reshape(joins, (-1, 2, 2)).transpose(1, 0, 2))


def paint_loupe(annotation: Annotation, picture: Picture, painter: QPainter, projection: Projection) -> None:
    """In the top right corner, or the top left if the spot that it magnifies would be underneath."""
    anchors, name = annotation.anchors, annotation.in_hand
    if annotation.mode == "adjust":
        spot = anchor_points(anchors, [name])[0] if name else None
    else:
        spot = None if annotation.mode in BRUSHES else annotation.aim
    side = min(_LOUPE_SIDE, min(projection.size) // 3)
    if spot is None or not annotation.switches["loupe"]:
        return
    x, y = projection.to_widget(spot)
    clear = side + 5 * _LOUPE_MARGIN
    in_the_way = x > projection.size[0] - clear and y < clear
    painter.translate(
        _LOUPE_MARGIN if in_the_way else projection.size[0] - side - _LOUPE_MARGIN, _LOUPE_MARGIN
    )
    frame = QRectF(0, 0, side, side)
    painter.setClipRect(frame)
    painter.fillRect(frame, BACKDROP)
    # A face of few pixels is already a blur at the view's own zoom.
    zoom = float(np.clip(_LOUPE_POWER * projection.zoom, 0, max(10, 1.5 * projection.zoom)))
    near = Projection.about((float(spot[0]), float(spot[1])), zoom, (side, side), projection.ratio)
    picture.paint(painter, near)
    paint_second_set(annotation, painter, near)
    others = remove(anchors, [name or ""])
    markers.draw_anchors(painter, others.values(), near.to_widget(anchor_points(others)), 3)
    markers.draw_crosshair(painter, np.full(2, side / 2), 5, 20)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.setPen(QPen(Qt.GlobalColor.white, 2))
    painter.drawRect(frame)
