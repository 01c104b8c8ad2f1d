"""Pixels placed in photo coordinates, drawn at a cost that follows the screen's size and not the photo's."""

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from symgui.arrays import Array
from symgui.gui.widgets.viewport import Box, Projection

_SQUARE_PIXELS_FROM = 24
"""Screen pixels for each picture pixel, from which they are drawn as squares and no longer blended."""
_KEPT_RENDERINGS = 3


class Picture:
    """uint8 `pixels`, (h, w, 3) RGB or (h, w, 4) RGBA, stretched over `box`: by default, their own size.

    `tone` is a (256,) uint8 table through which an RGB picture is shown. The pixels are not copied, and
    must not change afterwards.
    """

    def __init__(self, pixels: Array, box: Box | None = None, tone: Array | None = None) -> None:
        self.pixels = pixels
        self.box: Box = box or (0, 0, pixels.shape[1], pixels.shape[0])
        self.tone = tone
        self._renderings: dict[Projection, QImage] = {}

    def paint(self, painter: QPainter, projection: Projection) -> None:
        """Draw with the painter's own clip and opacity. Repeating a projection costs only a copy."""
        rendering = self._renderings.pop(projection, None)
        self._renderings[projection] = rendering = (
            self._render(projection) if rendering is None else rendering
        )
        if len(self._renderings) > _KEPT_RENDERINGS:
            del self._renderings[next(iter(self._renderings))]
        painter.drawImage(QPointF(0, 0), rendering)

    def _render(self, projection: Projection) -> QImage:
        width, height = np.ceil(np.multiply(projection.size, projection.ratio)).astype(int).tolist()
        screen = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        screen.fill(Qt.GlobalColor.transparent)
        size = np.array(self.pixels.shape[1::-1])
        origin, end = np.reshape(self.box, (2, 2))
        pitch = (end - origin) / size
        seen = (np.reshape(projection.box, (2, 2)) - origin) / pitch
        # One pixel to spare, so that blending at the widget's border has its neighbours.
        low, high = np.clip([np.floor(seen[0]) - 1, np.ceil(seen[1]) + 1], 0, size).astype(int)
        if (high > low).all():
            start, stop = projection.to_widget(origin + np.array([low, high]) * pitch) * projection.ratio
            pixels = self._for_screen(self.pixels[low[1] : high[1], low[0] : high[0]], stop - start)
            rows, columns = pixels.shape[:2]
            image = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32_Premultiplied)
            with QPainter(screen) as painter:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(QRectF(QPointF(*start), QPointF(*stop)), image)
        screen.setDevicePixelRatio(projection.ratio)
        return screen

    def _for_screen(self, pixels: Array, extent: Array) -> Array:
        """`pixels` as premultiplied BGRA, ready to be blended over `extent` (2,) screen pixels."""
        if has_alpha := pixels.shape[2] == 4:
            pixels = cv2.cvtColor(pixels, cv2.COLOR_RGBA2mRGBA)
        width, height = np.maximum(np.round(extent), 1).astype(int).tolist()
        if pixels.shape[1] > 2 * width:
            # Sixteen taps for each screen pixel hide the aliasing; a full average would read the whole photo.
            doubled = cv2.resize(pixels, (2 * width, 2 * height), interpolation=cv2.INTER_LINEAR)
            pixels = cv2.resize(doubled, (width, height), interpolation=cv2.INTER_AREA)
        elif (times := width // pixels.shape[1]) >= _SQUARE_PIXELS_FROM:
            # Qt's own unblended scaling snaps to whole screen pixels, which would shift the picture.
            pixels = cv2.resize(pixels, None, fx=times, fy=times, interpolation=cv2.INTER_NEAREST_EXACT)
        if self.tone is not None:
            pixels = cv2.LUT(pixels, self.tone)
        return cv2.cvtColor(pixels, cv2.COLOR_RGBA2BGRA if has_alpha else cv2.COLOR_RGB2BGRA)
