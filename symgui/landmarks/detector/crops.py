"""Square cuts of a photo, at any place, size and angle."""

import threading
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from symgui.arrays import Array

_CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])


@dataclass(frozen=True, eq=False)
class RotatedBox:
    """A square in photo pixels. Within it, x and y run from 0 to 1."""

    centre: Array
    side: float
    angle: float = 0.0
    """Radians, clockwise in the photo."""
    mirrored: bool = False

    @cached_property
    def axes(self) -> Array:
        """(2, 2): the window's x and y edges as rows, in photo pixels."""
        cos, sin = np.cos(self.angle), np.sin(self.angle)
        return self.side * np.array([[-cos, -sin] if self.mirrored else [cos, sin], [-sin, cos]])

    def to_photo(self, points: Array) -> Array:
        return self.centre + (points - 0.5) @ self.axes

    def from_photo(self, points: Array) -> Array:
        return (points - self.centre) @ self.axes.T / self.side**2 + 0.5

    def holds(self, points: Array) -> bool:
        return bool(np.all(np.abs(self.from_photo(points) - 0.5) < 0.5))


class Cropper:
    """Cuts from halved copies of the photo, so that a crop costs the same at any size and does not alias."""

    def __init__(self, pixels: Array) -> None:
        self._halvings, self._halving = [pixels], threading.Lock()
        self.size = np.array([pixels.shape[1], pixels.shape[0]])

    def cut(self, window: RotatedBox, size: int) -> Array:
        """(size, size, 3) float32 from 0 to 1, made fit for the detector's networks."""
        crop = _brighten(self.plain(window, size))
        corners = window.to_photo(_CORNERS)
        return crop if np.all((corners >= 0) & (corners <= self.size)) else self._fade_outside(crop, window)

    def block(self, window: RotatedBox, width: int, height: int) -> Array:
        """Like `cut`, for faces anywhere in it. The shorter side ends early."""
        return _brighten(self.plain(window, max(width, height), (width, height)), margin=0, step=4)

    def plain(self, window: RotatedBox, size: int, part: tuple[int, int] | None = None) -> Array:
        """(size, size, 3) float32 from 0 to 1, or a `part` of it. Past the photo, its edge is continued."""
        level = int(np.clip(np.log2(window.side / size) + 0.3, 0, np.log2(self.size.min())))
        pixels = self._halved(level)
        # OpenCV's warp takes no source wider than 32,767 pixels, so it gets only the part that it needs.
        corners = window.to_photo(_CORNERS) / 2**level
        last = np.array(pixels.shape[1::-1]) - 1
        low = np.clip(corners.min(axis=0) - 2, 0, last).astype(int)
        high = np.clip(corners.max(axis=0) + 2, 0, last).astype(int) + 1
        first = window.to_photo(np.full(2, 0.5 / size)) / 2**level - 0.5 - low
        to_source = np.column_stack([window.axes.T / (size * 2**level), first])
        crop = cv2.warpAffine(
            pixels[low[1] : high[1], low[0] : high[0]],
            to_source,
            part or (size, size),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        return np.divide(crop, 255, dtype=np.float32)

    def _fade_outside(self, crop: Array, window: RotatedBox) -> Array:
        """Blur and fade what lies past the photo. Streaks hide a face, and an edge passes for its jaw."""
        size = len(crop)
        steps = (np.arange(size, dtype=np.float32) + 0.5) / size - 0.5
        outside = np.zeros((size, size), np.float32)
        for start, half, (across, down) in zip(window.centre, self.size / 2, window.axes.T, strict=True):
            place = (
                steps * np.float32(across) + (steps * np.float32(down) + np.float32(start - half))[:, None]
            )
            outside = np.maximum(outside, (np.abs(place) - np.float32(half)) / np.float32(window.side))
        kept = np.exp(-np.square(outside / 0.13))[..., None]
        blurred = cv2.blur(crop, (size // 8 | 1, size // 8 | 1)) * kept + 0.5 * (1 - kept)
        blend = np.minimum(outside / 0.03, 1)
        return cv2.blendLinear(crop, blurred, 1 - blend, blend)

    def _halved(self, times: int) -> Array:
        with self._halving:
            while len(self._halvings) <= times:
                height, width = (length // 2 for length in self._halvings[-1].shape[:2])
                even = self._halvings[-1][: 2 * height, : 2 * width]
                self._halvings.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        return self._halvings[times]


def _brighten(crop: Array, margin: float = 0.3, step: int = 2) -> Array:
    """Lift the shadows of a crop whose middle is dark. The networks saw few faces like that."""
    edge = round(margin * len(crop))
    inner = np.s_[edge : -edge or None : step]
    # Percentiles by sorting, since numpy's own take several times as long on so few values.
    middle = np.sort(crop[inner, inner] @ np.full(3, 1 / 3, np.float32), axis=None)
    dark, bright = np.interp([0.4, 0.98], np.linspace(0, 1, len(middle)), middle)
    gain = max(1.0, 0.85 / max(bright, 0.04))
    gamma = np.clip(np.log(0.45) / np.log(np.clip(dark * gain, 0.01, 0.9)), 0.3, 1)
    return cv2.pow(np.minimum(crop * np.float32(gain), 1), float(gamma))


def box_around(points: Array, angle: float, margin: float) -> RotatedBox:
    """The square at `angle` about `points` (n, 2), `margin` times as large as it need be."""
    level = RotatedBox(np.zeros(2), 1.0, angle)
    points = level.from_photo(points)
    low, high = points.min(axis=0), points.max(axis=0)
    return RotatedBox(level.to_photo((low + high) / 2), margin * float(np.max(high - low)), angle)
