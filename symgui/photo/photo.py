"""A decoded photo."""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array

MAX_PIXELS = 200_000_000


@dataclass(frozen=True, eq=False)
class Photo:
    """Upright sRGB pixels, (height, width, 3) uint8. The first pixel's centre is (0.5, 0.5); y runs down."""

    pixels: Array
    focal: float | None = None
    """The focal length in pixels, where the camera recorded it."""

    def __repr__(self) -> str:
        return "<Photo {} x {}>".format(*self.size)

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self.pixels.shape[1], self.pixels.shape[0]


NO_PIXELS = Photo(np.empty((0, 0, 3), np.uint8))
"""Stands in for a photo where only a fit's inputs are wanted."""
