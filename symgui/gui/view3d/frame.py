"""One anti-aliased picture of a head, by either painter."""

from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel
from symgui.render.camera import Camera
from symgui.render.scene import Scene
from symgui.render.supersampling import Painter, covered_box, supersample
from symgui.render.surface import Look
from symgui.runtime.one_core import one_core


class Viewpoint(Protocol):
    def camera(self, model: MorphableModel, photo: Camera, size: tuple[int, int]) -> Camera: ...


@dataclass(frozen=True, eq=False)
class Shot:
    """All that decides a frame."""

    scene: Scene
    look: Look
    viewpoint: Viewpoint
    size: tuple[int, int]
    """The view's logical pixels; `ratio` screen pixels make one."""
    ratio: float = 1.0
    moving: bool = False
    """Whether another frame will follow at once, so that speed matters more than polish."""
    marked: bool = False
    """Whether marks will be drawn on it, which need to know what is hidden."""


@dataclass(frozen=True, eq=False)
class Frame:
    shot: Shot
    seen: Scene
    """The face under the viewer's camera, in the view's logical pixels."""
    image: QImage
    place: QRectF
    finished: bool
    """False if a still frame would look better."""
    painter: str

    def paint(self, painter: QPainter) -> None:
        painter.drawImage(self.place, self.image)


@one_core()
def draw_frame(painter: Painter, shot: Shot) -> Frame:
    scene = shot.scene
    camera = shot.viewpoint.camera(scene.model, scene.parameters.camera, shot.size)
    seen = scene.seen_by(camera)
    if shot.marked:
        _ = seen.visible

    surface = shot.look(scene, seen)
    corner, extent = box = covered_box(seen, surface, np.ceil(np.multiply(shot.size, shot.ratio)), shot.ratio)
    still, moving = (
        _density(painter, extent, most) for most in (painter.still_pixels, painter.moving_pixels)
    )
    density = moving if shot.moving else still
    # From the front hardly a triangle's back shows, yet they cost a quarter of the time.
    backs = density == still or camera.rotation[2, 2] < 0.5
    picture = supersample(painter, seen, surface, box, density, shot.ratio, backs)
    width, height = extent.tolist()
    image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
    cv2.cvtColor(
        picture, cv2.COLOR_RGBA2BGRA, np.frombuffer(image.bits(), np.uint8).reshape(height, width, 4)
    )
    place = QRectF(*(np.r_[corner, extent] / shot.ratio).tolist())
    return Frame(shot, seen, image, place, density == still, painter.name)


def _density(painter: Painter, extent: Array, most_pixels: int) -> float:
    """Samples along each screen pixel: two if they can be afforded, else one, else fewer."""
    affordable = min(np.sqrt(most_pixels / extent.prod()), painter.longest_side / extent.max())
    return float(affordable if affordable < 1 else min(int(affordable), 2))
