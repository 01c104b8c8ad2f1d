"""What things are drawn in. If only real hair had a real texture, the network would know it by that alone."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from symgui.arrays import Array
from symgui.hair.parsing import Kind
from symgui.render.colour import LUMINANCE
from symgui.training.parsing.canvas import COLUMNS, ROWS, WINDOW, filled, moved, noise, oval, tinted
from symgui.training.parsing.labels import Parsed

_HAIR_COLOURS = np.array(
    [
        *((0.05, 0.05, 0.06), (0.1, 0.08, 0.07), (0.2, 0.13, 0.1), (0.33, 0.21, 0.14), (0.5, 0.24, 0.12)),
        *((0.55, 0.4, 0.27), (0.75, 0.58, 0.38), (0.85, 0.72, 0.52), (0.6, 0.57, 0.55)),
    ]
)
_SWATCHES = ((28, 28), (14, 36), (32, 12), (18, 18), (10, 24), (12, 12), (6, 18), (16, 6))
"""Rows and columns, from the largest down."""


class Stuff:
    def __init__(self, rng: Generator, photos: Sequence[Parsed]) -> None:
        self._rng, self._photos = rng, photos
        self._hair, self._hats, self._rest = (
            [swatch for photo in photos if (swatch := _swatch(photo, kind)) is not None]
            for kind in (Kind.HAIR, Kind.HEADWEAR, Kind.OTHER)
        )

    def hair_colour(self) -> Array:
        rng = self._rng
        return rng.choice(_HAIR_COLOURS) * np.exp(rng.normal(0, 0.2) + rng.normal(0, 0.04, 3))

    def strands(self) -> Array:
        """The log shade of somebody's real hair."""
        grey = self._tiled(self._hair, 15) @ LUMINANCE + 0.05
        return np.log(grey / grey.mean())

    def cloth(self, colour: Array | None = None) -> Array:
        """Cut from a photo; or plain, knitted, striped or patterned, and in folds."""
        rng = self._rng
        if rng.random() < 0.45:
            real = self._tiled(self._hats if rng.random() < 0.6 else self._rest, 60)
            if colour is None and rng.random() < 0.6:
                return real
            grey = real @ LUMINANCE + 0.1
            return tinted(grey / grey.mean(), self._any_colour() if colour is None else colour)
        folds = 1 + rng.uniform(0.02, 0.2) * noise(rng, 5)
        folds += rng.uniform(0, 0.1) * noise(rng, *rng.integers(4, 30, 2))
        if rng.random() < 0.3:
            folds += rng.uniform(0.03, 0.3) * noise(rng, int(rng.integers(50, 128)), rng.choice([3, 60, 120]))
        plain = tinted(folds, self._any_colour() if colour is None else colour)
        if rng.random() < 0.6:
            return plain
        pattern = (3 * (noise(rng, *rng.integers(3, 70, 2)) - rng.uniform(0, 1.5))).clip(0, 1)
        return cv2.blendLinear(tinted(folds, self._any_colour()), plain, pattern, 1 - pattern)

    def scenery(self) -> Array:
        """A wall, the dark behind a flash, dead leaves (Lee et al. 2001), or a jumble of other photos."""
        rng = self._rng
        colours = self.cloth(np.full(3, rng.uniform(0.01, 0.08)) if rng.random() < 0.2 else None)
        if rng.random() < 0.3:
            palette = [self._any_colour(), self._any_colour(), self.hair_colour()]
            for size in np.sort(2 / rng.uniform(0.04, 1, rng.integers(10, 120)))[::-1]:
                ends = rng.uniform(0, WINDOW, 2) + rng.normal(0, rng.choice([1, 25]), (2, 2))
                start, end = ends.astype(int).tolist()
                colour = palette[rng.integers(3)] * np.exp(rng.normal(0, 0.4))
                cv2.line(colours, start, end, colour.tolist(), int(size / 2))
            colours = cv2.GaussianBlur(colours, (0, 0), rng.uniform(0.5, 2))
        for _ in range(rng.choice([0, 0, 1, 3])):
            photo, zoom = self._photos[int(rng.integers(len(self._photos)))], rng.uniform(0.3, 3, 2)
            piece, _ = moved(photo, rng.normal(0, 130, 2), rng.uniform(0, 360), zoom)
            share = filled(oval(rng.uniform(0, WINDOW, 2), rng.uniform(10, 70, 2), rng.choice([0.05, 1])))
            colours = cv2.blendLinear(piece.colours[..., rng.permutation(3)], colours, share, 1 - share)
        return colours

    def _any_colour(self) -> Array:
        rng = self._rng
        grey = rng.choice([0.05, 0.1, 0.9, rng.random(), rng.random()])
        return grey + (rng.random(3) ** 1.3 - grey) * rng.choice([0.05, 0.3, 1])

    def _tiled(self, swatches: Sequence[Array], turn: float) -> Array:
        """A swatch mirrored on and on, and warped so that the mirrors do not show."""
        rng = self._rng
        x, y = (each * rng.uniform(0.5, 1.1) + 2.5 * noise(rng, 6) for each in (COLUMNS, ROWS))
        places = np.dstack([x, y]) @ cv2.getRotationMatrix2D((0, 0), rng.normal(0, turn), 1)[:, :2]
        swatch = swatches[int(rng.integers(len(swatches)))]
        return cv2.remap(swatch, places.astype(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT)


def _swatch(photo: Parsed, kind: Kind) -> Array | None:
    """The largest block of the photo that is all of one kind."""
    pure = (photo.kinds[..., kind] > 0.85) & (photo.frame[..., 0] > 0.99) & (photo.frame[..., 3] < 0.5)
    for rows, columns in _SWATCHES:
        block = np.ones((rows, columns), np.uint8)
        fits = np.argwhere(cv2.erode(pure.view(np.uint8), block, anchor=(0, 0), borderValue=(0,)))
        if len(fits):
            top, left = fits[len(fits) // 2]
            return photo.colours[top : top + rows, left : left + columns].copy()
    return None
