"""The directed light, drawn as an arrow that points at the brow."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from symgui.arrays import Array
from symgui.gui import theme
from symgui.gui.view3d.captions import paint_caption
from symgui.gui.view3d.frame import Frame
from symgui.mesh.vectors import degrees_between
from symgui.render.lighting import Light
from symgui.render.orbit import head_bounds

_TIP, _TAIL, _RAISE = 0.4, 0.62, 0.2
"""In head heights from its middle."""
_CONE_LENGTH = 1.5
"""In arrows."""
_SUN = QColor("#f0e442")
_TRUE_SUN = QColor("#56b4e9")


def light_in_view(frame: Frame, light: Light | None = None) -> Array:
    """The unit vector towards the light in the viewer's frame. The light stays with the head as it turns."""
    parameters = frame.shot.scene.parameters
    direction = (light or parameters.light).direction
    return frame.seen.parameters.camera.rotation @ parameters.camera.rotation.T @ direction


def paint_true_light(painter: QPainter, frame: Frame, light: Light) -> None:
    """Farther out than the fitted light's arrow, so that both show where they agree."""
    paint_light_arrow(painter, frame, light, _TRUE_SUN, beyond=0.12)
    apart = degrees_between(light.direction, frame.shot.scene.parameters.light.direction)
    paint_caption(painter, f"True light, {apart:.1f}° away", line=1, ink=_TRUE_SUN)


def _ray(frame: Frame, directions: Array, beyond: float = 0) -> tuple[Array, Array]:
    """In the view: the tip of an arrow along the first of `directions` (n, 3), and a tail (n, 2) for each."""
    camera, (middle, height) = frame.seen.parameters.camera, head_bounds(frame.seen.model)
    tip = camera.rotate((middle + np.array([0, _RAISE * height, 0]))[None]) + _TIP * height * directions[0]
    places = camera.to_pixels(np.vstack([tip, tip + (_TAIL + beyond - _TIP) * height * directions]))
    # A narrow view would cut the arrow off, so it slides in whole.
    places += np.clip(places[1], 12, np.subtract(camera.size, 12)) - places[1]
    return places[0], places[1:]


def paint_light_cone(painter: QPainter, frame: Frame, degrees: float) -> None:
    """Every arrow within `degrees` of the fitted one. It is longer, so that the arrow does not hide it."""
    axis, (cos, sin) = light_in_view(frame), (part(np.radians(min(degrees, 90))) for part in (np.cos, np.sin))
    turns = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    around = np.column_stack([np.cos(turns), np.sin(turns)]) @ np.linalg.svd(axis[None])[2][1:]
    tip, ends = _ray(frame, np.vstack([axis, cos * axis + sin * around]))
    rim = tip + (ends[1:] - tip) * _CONE_LENGTH
    outline = cv2.convexHull(np.vstack([tip, rim]).astype(np.float32))[:, 0]
    painter.setPen(QPen(_SUN, 1))
    painter.setBrush(QColor(_SUN.red(), _SUN.green(), _SUN.blue(), 45))
    for points in (outline, rim):
        painter.drawPolygon(QPolygonF([QPointF(*point) for point in points.tolist()]))


def paint_light_arrow(
    painter: QPainter, frame: Frame, light: Light | None = None, ink: QColor = _SUN, beyond: float = 0
) -> None:
    direction = light_in_view(frame, light)
    tip, (tail,) = _ray(frame, direction[None], beyond)
    length = float(np.linalg.norm(tip - tail))
    arrow = QPainterPath()
    arrow.addEllipse(QPointF(*tail.tolist()), 6, 6)
    if length > 1:
        along = (tip - tail) / length
        across, neck = along[::-1] * (1, -1), tail + along * max(length, 20) - along * 11
        half = [(tail, 1.8), (neck, 1.8), (neck, 6.5)]
        outline = [
            *(place + across * width for place, width in half),
            neck + along * 11,
            *(place - across * width for place, width in reversed(half)),
        ]
        shaft = QPainterPath()
        shaft.addPolygon(QPolygonF([QPointF(*point.tolist()) for point in outline]))
        arrow = arrow.united(shaft)
    behind = direction[2] < -0.3
    painter.setPen(QPen(ink, 1.2, Qt.PenStyle.DotLine) if behind else QPen(theme.RIM, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush if behind else ink)
    painter.drawPath(arrow)
