"""The bare head as the rays meet it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.hair.grid import COLUMNS, DEGREES, DROPS, ROWS, Grid, blurred, grid_of, wrapped
from symgui.model.morphable import MorphableModel, once_per_model

_LIFT = 1.5
"""Millimetres by which the thinnest hair clears the skin."""
_SCALP_EDGE = (
    (0, 30, 48, 58, 66, 73, 82, 100, 110, 135, 180),
    (53, 45, 29, 4, -20, -30, -14, -12, -38, -66, -72),
)
"""Degrees round from the front, and the height there over the dome's middle above which all is scalp."""
_EAR = ((78, 106), -74)
"""The degrees round, and the height down to which an ear lies."""


@dataclass(frozen=True, eq=False)
class Scalp:
    """Arrays are (ROWS, COLUMNS)."""

    grid: Grid
    radii: Array
    """Just clear of the skin, and under the ears."""
    ears: Array
    """How far the ears stand out from that."""

    @cached_property
    def points(self) -> Array:
        return self.grid.points(self.radii)

    @cached_property
    def heights(self) -> Array:
        return self.points[..., 1] - self.grid.middle[1]

    def draped(self, height: float, taper: float) -> Array:
        """The radii of a cloth that hangs from that height, and draws in by `taper` for each millimetre."""
        drops = np.maximum(height - self.heights, 0)
        row = int(drops[:, 0].astype(bool).argmax())
        return np.maximum(self.radii, (self.radii[row - 1] - taper * drops) * (drops > 0))

    @cached_property
    def lenses(self) -> Array:
        """From 0 to 1: all that sunglasses may cover."""
        low = np.interp(DEGREES, (4, 12, 36, 52, 80), (-30, -50, -52, -28, -18))
        return (
            smoothstep(self.heights, 12, 2)
            * smoothstep(self.heights - low, -8, 2)
            * smoothstep(DEGREES, 62, 50)
        )

    @cached_property
    def on_ears(self) -> Array:
        return self.ears > 2

    @cached_property
    def face(self) -> Array:
        """1 in front of the ears, on the face and the throat."""
        return smoothstep(DEGREES + 20 * smoothstep(self.heights, -50, -15), 68, 54) * smoothstep(
            self.heights, 15, -5
        )

    @cached_property
    def always(self) -> Array:
        """From 0 to 1: where the shell lies whatever the photo shows, be it hair, a hat or a bald crown."""
        softness = np.interp(DEGREES, (45, 65, 80, 120, 180), (16, 12, 5, 6, 10))
        return smoothstep(self.heights - np.interp(DEGREES, *_SCALP_EDGE), -softness, softness)


@once_per_model
def has_scalp(model: MorphableModel) -> bool:
    """Some models are a face alone."""
    return bool(grid_of(model).unwrapped(model, model.shape.mean).mask[DROPS == 0].mean() > 0.8)


def scalp_of(model: MorphableModel, vertices: Array) -> Scalp:
    grid = grid_of(model)
    met = grid.unwrapped(model, vertices)
    # A ray that misses, as below the neck, takes the radius of the last one above it.
    last = np.maximum.accumulate(np.where(met.mask, np.arange(ROWS)[:, None], met.mask.argmax(axis=0)))
    outer = np.nan_to_num(-met.depth[last, np.arange(COLUMNS)], neginf=90)
    opened = cv2.morphologyEx(wrapped(outer, 12), cv2.MORPH_OPEN, np.ones((1, 13), np.uint8))[:, 12:-12]
    (front, back), low = _EAR
    beside = np.outer((low < -DROPS) & (-DROPS < 0), (front - 8 < DEGREES) & (back + 8 > DEGREES))
    bare = np.where(beside, opened, outer)
    return Scalp(
        grid, np.maximum(bare, blurred(bare, 5)) + _LIFT, cv2.dilate(outer - bare, np.ones((3, 3), np.uint8))
    )


@once_per_model
def ear_middles(model: MorphableModel) -> Array:
    """(2, 3) in the mesh's frame."""
    return grid_of(model).middle + np.array([[-82, -40, 2], [82, -40, 2]])
