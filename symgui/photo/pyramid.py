"""The part of a photo around the face, at fixed sizes, so that the photo's resolution costs nothing."""

from dataclasses import dataclass

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.photo.photo import Photo
from symgui.runtime.kernels import kernel

PIXELS_PER_MILLIMETRE = (2.0, 1.0, 0.5)
_CROP_RADIUS = 135
"""Millimetres from the middle of the face to the side of the crop."""


@dataclass(frozen=True, eq=False)
class Level:
    """`pixels` (h, w, 3) float32 from 0 to 1, from the photo's `corner` on, `zoom` (2,) times as large."""

    pixels: Array
    corner: Array
    zoom: Array

    def from_photo(self, points: Array) -> Array:
        return (points - self.corner) * self.zoom

    def to_photo(self, points: Array) -> Array:
        return points / self.zoom + self.corner

    def holds(self, points: Array, margin: float = 1.0) -> Array:
        """Whether photo points (..., 2) lie at least `margin` of this level's pixels inside it."""
        height, width = self.pixels.shape[:2]
        x, y = np.moveaxis(self.from_photo(points), -1, 0)
        return (x >= margin) & (y >= margin) & (x < width - margin) & (y < height - margin)

    def sample(self, points: Array) -> tuple[Array, Array]:
        """Colours (n, 3) at photo points (n, 2), and their exact gradients (n, 3, 2) by those points."""
        colours, gradients = np.zeros((3, len(points)), np.float32), np.zeros((2, 3, len(points)), np.float32)
        _sample_spline(self.pixels, np.ascontiguousarray(self.from_photo(points).T - 0.5), colours, gradients)
        return colours.T, gradients.T * self.zoom.astype(np.float32)


def face_pyramid(photo: Photo, middle: Array, scale: float) -> tuple[Level, ...]:
    """A level for each of `PIXELS_PER_MILLIMETRE`, for a face at `middle` of `scale` pixels a millimetre."""
    size = np.array(photo.size)
    corner = np.clip(np.round(middle - _CROP_RADIUS * scale), 0, size - 1).astype(int)
    end = np.clip(np.round(middle + _CROP_RADIUS * scale), corner + 1, size).astype(int)
    pixels = photo.pixels[corner[1] : end[1], corner[0] : end[0]]

    def resized(source: Array, density: float, shrinking: int) -> Array:
        width, height = np.maximum(np.round((end - corner) * density / scale), 4).astype(int)
        return cv2.resize(
            source, (width, height), interpolation=shrinking if width < source.shape[1] else cv2.INTER_CUBIC
        )

    # Linear shrinking reads only four pixels for each that it writes, and averaging those is enough.
    oversampled = 2 * PIXELS_PER_MILLIMETRE[0]
    if scale > oversampled:
        pixels = resized(pixels, oversampled, cv2.INTER_LINEAR)
    pixels = np.divide(pixels, 255, dtype=np.float32)
    levels = []
    for density in PIXELS_PER_MILLIMETRE:
        pixels = resized(pixels, density, cv2.INTER_AREA)
        levels.append(Level(pixels, corner.astype(float), np.array(pixels.shape[1::-1]) / (end - corner)))
    return tuple(levels)


def crop_share(pyramid: tuple[Level, ...]) -> float:
    """How much of the square around the face the photo holds, up to about 1."""
    return pyramid[0].pixels[..., 0].size / (2 * _CROP_RADIUS * PIXELS_PER_MILLIMETRE[0]) ** 2


@kernel("f4[:, :, ::1], f8[:, ::1], f4[:, ::1], f4[:, :, ::1]", fastmath=True)
def _sample_spline(pixels: Array, points: Array, colours: Array, gradients: Array) -> None:
    """A quadratic B-spline: the least smoothing with a continuous gradient, which the solver needs."""
    height, width = pixels.shape[:2]
    for i in range(points.shape[1]):
        x, y = min(max(points[0, i], -2.0), width + 1.0), min(max(points[1, i], -2.0), height + 1.0)
        column, row = int(np.floor(x + 0.5)), int(np.floor(y + 0.5))
        u, v = x - column, y - row
        across, down = (
            ((0.5 - u) ** 2 / 2, 0.75 - u * u, (0.5 + u) ** 2 / 2),
            ((0.5 - v) ** 2 / 2, 0.75 - v * v, (0.5 + v) ** 2 / 2),
        )
        across_derivative, down_derivative = (u - 0.5, -2 * u, u + 0.5), (v - 0.5, -2 * v, v + 0.5)
        left, middle, right = (
            min(max(column - 1, 0), width - 1),
            min(max(column, 0), width - 1),
            min(max(column + 1, 0), width - 1),
        )
        for channel in range(3):
            value = by_x = by_y = 0.0
            for j in range(3):
                line = min(max(row + j - 1, 0), height - 1)
                a, b, c = (
                    pixels[line, left, channel],
                    pixels[line, middle, channel],
                    pixels[line, right, channel],
                )
                level = a * across[0] + b * across[1] + c * across[2]
                value += level * down[j]
                by_x += (
                    a * across_derivative[0] + b * across_derivative[1] + c * across_derivative[2]
                ) * down[j]
                by_y += level * down_derivative[j]
            colours[channel, i], gradients[0, channel, i], gradients[1, channel, i] = value, by_x, by_y
