"""An antialiased picture of the part of a view that a head covers, for the window and for exports."""

from typing import Protocol

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.render.scene import Scene
from symgui.render.surface import Surface


class Painter(Protocol):
    name: str
    moving_pixels: int
    """How many pixels it can draw and keep up with the mouse."""
    still_pixels: int
    longest_side: int

    def draw(
        self, seen: Scene, surface: Surface, corner: Array, zoom: Array, size: tuple[int, int], backs: bool
    ) -> Array:
        """Premultiplied RGBA uint8 of `size`, in which a vertex lies at `(seen.pixels - corner) * zoom`.

        The head's triangles that face away are drawn only with `backs`. The hair's always are, since its
        inside shows beside the far temple.
        """


def covered_box(seen: Scene, surface: Surface, size: Array, ratio: float = 1.0) -> tuple[Array, Array]:
    """The corner and extent, (2,) each, of what shows in a view of `size`, `ratio` times the camera's."""
    shown = seen.pixels.T.compress(np.broadcast_to(surface.opacity, len(seen.pixels)) > 0, axis=1)
    if surface.hair and seen.worn:
        shown = np.hstack([shown, seen.worn.pixels.T.take(seen.worn.hair.used, axis=1)])
    corner = np.clip(np.floor(ratio * shown.min(axis=1)) - 2, 0, size - 1)
    extent = np.maximum(np.minimum(np.ceil(ratio * shown.max(axis=1)) + 2, size) - corner, 1)
    return corner.astype(int), extent.astype(int)


def supersample(
    painter: Painter,
    seen: Scene,
    surface: Surface,
    box: tuple[Array, Array],
    density: float,
    ratio: float = 1.0,
    backs: bool = True,
) -> Array:
    """Premultiplied RGBA uint8 over a `covered_box`, from `density` samples along each pixel."""
    corner, extent = box
    size = np.maximum(np.round(extent * density), 1).astype(int)
    picture = painter.draw(seen, surface, corner / ratio, ratio * size / extent, tuple(size.tolist()), backs)
    if density <= 1:
        _soften_outline(picture)
    return cv2.resize(
        picture, extent.tolist(), interpolation=cv2.INTER_AREA if density > 1 else cv2.INTER_LINEAR
    )


def _soften_outline(picture: Array) -> None:
    """Smooth the steps along the silhouette, at a small part of the cost of more samples."""
    alpha = cv2.extractChannel(picture, 3)
    steps = cv2.morphologyEx(alpha, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    outline = (steps > 64).view(np.uint8)
    cv2.copyTo(cv2.GaussianBlur(picture, (3, 3), 0), outline, picture)
