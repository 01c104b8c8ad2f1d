"""One anti-aliased picture of a head, by either painter."""

from dataclasses import dataclass, replace
from typing import Protocol

import cv2
import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel
from symgui.render.camera import Camera
from symgui.render.scene import Scene
from symgui.render.surface import Look, Surface
from symgui.runtime.one_core import one_core


class Viewpoint(Protocol):
    def camera(self, model: MorphableModel, photo: Camera, size: tuple[int, int]) -> Camera: ...


class Painter(Protocol):
    name: str
    moving_pixels: int
    """How many pixels it can draw and keep up with the mouse."""
    still_pixels: int
    longest_side: int

    def draw(
        self,
        model: MorphableModel,
        pixels: Array,
        depth: Array,
        surface: Surface,
        size: tuple[int, int],
        backs: bool,
    ) -> Array:
        """Premultiplied RGBA uint8 of `size`, for vertices at `pixels` (V, 2) and `depth` (V,).

        Triangles that face away are drawn only with `backs`.
        """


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
    # The viewer's scene takes these over, so that turning the head does not work them out again.
    _ = scene.vertices, scene.normals
    seen = Scene(scene.model, replace(scene.parameters, camera=camera), like=scene)
    if shot.marked:
        _ = seen.visible

    surface = shot.look(scene, seen)
    places, screen = seen.pixels * shot.ratio, np.ceil(np.multiply(shot.size, shot.ratio))
    shown = places.T.compress(np.broadcast_to(surface.opacity, len(places)) > 0, axis=1)
    corner = np.clip(np.floor([axis.min() for axis in shown]) - 2, 0, screen - 1)
    extent = np.maximum(np.minimum(np.ceil([axis.max() for axis in shown]) + 2, screen) - corner, 1)
    still, moving = (
        _density(painter, extent, most) for most in (painter.still_pixels, painter.moving_pixels)
    )
    density = moving if shot.moving else still
    size = np.maximum(np.round(extent * density), 1).astype(int)
    # From the front hardly a triangle's back shows, yet they cost a quarter of the time.
    backs = density == still or camera.rotation[2, 2] < 0.5
    picture = painter.draw(
        scene.model, (places - corner) * (size / extent), seen.depth, surface, tuple(size.tolist()), backs
    )
    if density < 2:
        _soften_outline(picture)
    width, height = extent.astype(int).tolist()
    if density != 1:
        # At exactly half the size, linear interpolation is the mean of four samples.
        picture = cv2.resize(picture, (width, height), interpolation=cv2.INTER_LINEAR)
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


def _soften_outline(picture: Array) -> None:
    """Smooth the steps along the silhouette, at a small part of the cost of more samples."""
    alpha = cv2.extractChannel(picture, 3)
    steps = cv2.morphologyEx(alpha, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    outline = (steps > 64).view(np.uint8)
    cv2.copyTo(cv2.GaussianBlur(picture, (3, 3), 0), outline, picture)
