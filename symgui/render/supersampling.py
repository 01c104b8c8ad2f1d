"""An antialiased picture of the part of a view that a head covers, for the window and for exports."""

from typing import Protocol

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel
from symgui.render.scene import Scene
from symgui.render.surface import Surface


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


def covered_box(places: Array, surface: Surface, size: Array) -> tuple[Array, Array]:
    """The corner and extent, (2,) each, of what shows of vertices at `places` (V, 2) in a view of `size`."""
    shown = places.T.compress(np.broadcast_to(surface.opacity, len(places)) > 0, axis=1)
    corner = np.clip(np.floor(shown.min(axis=1)) - 2, 0, size - 1)
    extent = np.maximum(np.minimum(np.ceil(shown.max(axis=1)) + 2, size) - corner, 1)
    return corner.astype(int), extent.astype(int)


def supersample(
    painter: Painter,
    seen: Scene,
    surface: Surface,
    places: Array,
    extent: Array,
    density: float,
    backs: bool = True,
) -> Array:
    """Premultiplied RGBA uint8 of `extent`, from `density` samples along each pixel."""
    size = np.maximum(np.round(extent * density), 1).astype(int)
    picture = painter.draw(
        seen.model, places * (size / extent), seen.depth, surface, tuple(size.tolist()), backs
    )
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
