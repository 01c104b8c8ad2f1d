"""What Present puts on stage: a head, a photo, and a head on its photo."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import lru_cache
from math import ceil

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPixmap, QRadialGradient
from PySide6.QtWidgets import QWidget

from symgui.arrays import Array
from symgui.gui import theme
from symgui.gui.view3d.frame import Viewpoint
from symgui.gui.view3d.head_view import HeadView
from symgui.gui.widgets.picture import Picture
from symgui.gui.widgets.viewport import Box, Projection
from symgui.model.morphable import MorphableModel
from symgui.presentation.figure import Figure
from symgui.presentation.story import eased
from symgui.render.camera import Camera
from symgui.render.orbit import Orbit

_PORTRAIT_REACH = (1.0, 1.2)
"""Half the width and height of a portrait, in face heights."""
_SWAY_DEGREES = 32.0
_SWAY_SECONDS = 8.0
_GLIDE_SECONDS = 0.9


@lru_cache(maxsize=4)
def _halo(width: int, height: int, ratio: float, dark: bool) -> QPixmap:
    """A pool of light behind the head, against which even its shadowed side stands out."""
    halo = QPixmap(ceil(width * ratio), ceil(height * ratio))
    glow = QRadialGradient(halo.width() / 2, halo.height() / 2, min(halo.width(), halo.height()) / 2)
    bright, canvas = (np.array(theme.colour(name, dark).getRgbF()) for name in ("raised", "canvas"))
    for share in np.linspace(0, 1, 9):
        glow.setColorAt(0.3 + 0.7 * share, QColor.fromRgbF(*(bright + eased(share) * (canvas - bright))))
    with QPainter(halo) as painter:
        painter.fillRect(halo.rect(), glow)
    halo.setDevicePixelRatio(ratio)
    return halo


class StageHead(HeadView):
    """A head on the theme's backdrop, which can sway from side to side until someone takes hold of it."""

    def __init__(self) -> None:
        super().__init__()
        self._path: Callable[[float], Orbit] | None = None
        self._start, self._seconds = self.orbit, 0.0
        self.steered.connect(self.hold)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)

    @property
    def swaying(self) -> bool:
        return self._path == self._sway

    def show_figure(self, model: MorphableModel, figure: Figure) -> None:
        self.show_look(model, figure.parameters, figure.look, figure.hair)

    def paint_backdrop(self, painter: QPainter) -> None:
        painter.drawPixmap(
            0, 0, _halo(self.width(), self.height(), self.devicePixelRatioF(), theme.is_dark())
        )

    def sway(self) -> None:
        self._path, self._start, self._seconds = self._sway, self.orbit, 0.0

    def glide_to(self, orbit: Orbit) -> None:
        self._path, self._start, self._seconds = lambda _: orbit, self.orbit, 0.0

    def hold(self) -> None:
        self._path = None

    def advance(self, seconds: float) -> None:
        if self._path:
            self._seconds += seconds
            self.set_orbit(
                self._start.towards(self._path(self._seconds), eased(self._seconds / _GLIDE_SECONDS))
            )
            if self._seconds >= _GLIDE_SECONDS and not self.swaying:
                self.hold()

    def _sway(self, seconds: float) -> Orbit:
        phase = 2 * np.pi * seconds / _SWAY_SECONDS
        reach = self.scene.hair.turn[1] if self.scene and self.scene.hair else _SWAY_DEGREES
        return replace(self.home, yaw=reach * np.sin(phase), pitch=2.5 * np.sin(phase / 1.7), frontal=1.0)


@dataclass(frozen=True, eq=False)
class Portrait:
    """The `box` of a photo, shown as large as fits, with round corners. It is also a `Viewpoint`."""

    picture: Picture
    box: Box
    room: Box | None = None
    """What must be in sight, if that is more than the box."""

    @classmethod
    def of(cls, pixels: Array, *faces: Array) -> "Portrait":
        """Head and shoulders around each face's points (n, 2), or else the whole photo."""
        picture, size = Picture(pixels), np.array(pixels.shape[1::-1])
        corners = [corner for face in faces if len(face) > 2 for corner in _head_and_shoulders(face, size)]
        if not corners:
            return cls(picture, picture.box)
        (left, top), (right, bottom) = np.round([np.min(corners, axis=0), np.max(corners, axis=0)]).tolist()
        return cls(picture, (left, top, right, bottom))

    def with_room_for(self, points: Array) -> "Portrait":
        """Smaller, if `points` (n, 2) reach past the box, as a face does in a tightly cropped photo."""
        points = np.vstack([points, np.reshape(self.box, (2, 2))])
        (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
        return replace(self, room=(left, top, right, bottom))

    def projection(self, size: tuple[int, int], ratio: float = 1.0) -> Projection:
        left, top, right, bottom = self.room or self.box
        zoom = min(size[0] / (right - left), size[1] / (bottom - top))
        return Projection.about(((left + right) / 2, (top + bottom) / 2), zoom, size, ratio)

    def camera(self, model: MorphableModel, photo: Camera, size: tuple[int, int]) -> Camera:
        projection = self.projection(size)
        return photo.zoomed(projection.zoom, projection.corner, size)

    def paint(self, painter: QPainter, widget: QWidget) -> None:
        self.picture.paint(
            painter, self.projection((widget.width(), widget.height()), widget.devicePixelRatioF())
        )
        self._paint_mount(painter, widget)

    def _paint_mount(self, painter: QPainter, widget: QWidget) -> None:
        """Cover all that lies outside the box. Qt would not smooth the edge of a clip path."""
        projection, canvas = self.projection((widget.width(), widget.height())), theme.colour("canvas")
        low, high = np.round(projection.to_widget(np.reshape(self.box, (2, 2))))
        card = QRectF(*low.tolist(), *(high - low).tolist())
        mount, radius = QPainterPath(), 0.035 * min(card.width(), card.height())
        mount.addRect(QRectF(widget.rect()).adjusted(-1, -1, 1, 1))
        mount.addRoundedRect(card, radius, radius)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillPath(mount, canvas)


def _head_and_shoulders(face: Array, size: Array) -> tuple[Array, Array]:
    low, high = face.min(axis=0), face.max(axis=0)
    height = max(float((high - low).max()), 8)
    half = np.minimum(np.multiply(_PORTRAIT_REACH, height), size / 2)
    middle = np.clip((low + high) / 2 - (0, 0.15 * height), half, size - half)
    return middle - half, middle + half


class PhotoCard(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.portrait: Portrait | None = None
        self.setMinimumSize(60, 60)
        self.setAccessibleName("Photo")

    def show_portrait(self, portrait: Portrait | None) -> None:
        self.portrait = portrait
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.portrait:
            with QPainter(self) as painter:
                self.portrait.paint(painter, self)


class HeadOnPhoto(StageHead):
    """The head where the photo's camera sees it, over the photo."""

    def __init__(self) -> None:
        super().__init__()
        self.portrait: Portrait | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)

    def viewpoint(self) -> Viewpoint:
        return self.portrait or self.orbit

    def paint_backdrop(self, painter: QPainter) -> None:
        painter.fillRect(self.rect(), theme.colour("canvas"))
        if self.portrait and self.frame:
            self.portrait.paint(painter, self)

    def clear(self) -> None:
        self.portrait = None
        super().clear()
