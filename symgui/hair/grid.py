"""The rays along which the shell swells: a dome over the skull, and level rings below it.

A row runs round the head from the back, by the face, to the back again. Rows run from the crown down. The
texture is laid out alike, so hair that hangs runs down its columns.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.mesh.raster import Raster, rasterise
from symgui.mesh.vectors import cross, unit
from symgui.model.morphable import MorphableModel, Part, once_per_model

ROWS, COLUMNS = 60, 96
DOME_ROWS = 26
STEP = 6.0
"""Millimetres between rings, and about as far between any two neighbours."""
_FROM_EYES = np.array([0.0, 18.0, -90.0])
"""Millimetres from between the eyes' outer corners to the middle of the dome."""

AZIMUTHS = ((np.arange(COLUMNS) + 0.5) / COLUMNS * 2 - 1) * np.pi
"""Radians from straight ahead, towards the subject's left."""
DEGREES = np.degrees(np.abs(AZIMUTHS))
"""The same, to either side."""
_ELEVATIONS = np.maximum(1 - (np.arange(ROWS) + 0.5) / DOME_ROWS, 0) * np.pi / 2
DROPS = np.maximum(np.arange(ROWS) + 0.5 - DOME_ROWS, 0) * STEP
"""How far below the dome's middle each row's rays start."""
GIRTHS = np.cos(_ELEVATIONS)
"""Each row's length, as a share of a ring's."""
DIRECTIONS = np.dstack(
    [
        np.outer(GIRTHS, np.sin(AZIMUTHS)),
        np.outer(np.sin(_ELEVATIONS), np.ones(COLUMNS)),
        np.outer(GIRTHS, np.cos(AZIMUTHS)),
    ]
).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Grid:
    middle: Array
    """(3,) of the dome, in the mesh's frame."""

    @cached_property
    def starts(self) -> Array:
        """(ROWS, 1, 3)."""
        return (self.middle - np.outer(DROPS, (0, 1, 0)))[:, None].astype(np.float32)

    def points(self, radii: Array) -> Array:
        """(..., ROWS, COLUMNS, 3), at `radii` (..., ROWS, COLUMNS) along the rays."""
        return self.starts + radii[..., None] * DIRECTIONS

    def places(self, points: Array) -> tuple[Array, Array]:
        """The columns and rows, as fractions, of the rays through `points` (n, 3)."""
        x, y, z = (points - self.middle).T
        above = np.maximum(y, 0)
        rows = DOME_ROWS * (1 - np.arctan2(above, np.hypot(x, z)) / (np.pi / 2)) + (above - y) / STEP
        return (np.arctan2(x, z) / np.pi + 1) * COLUMNS / 2, rows

    def unwrapped(self, model: MorphableModel, vertices: Array) -> Raster:
        """Where each ray last meets the skin. The depth is the radius, negated."""
        x, y, z = (vertices - self.middle).T
        level, above = np.hypot(x, z), np.maximum(y, 0)
        columns, rows = self.places(vertices)
        # A triangle that crosses the back's seam is drawn on both sides of it.
        triangles = model.triangles[model.parts[model.triangles[:, 0]] == Part.SKIN]
        # Those round the crown would be drawn across all columns.
        triangles = triangles[level.take(triangles.T).min(axis=0) > 0.03 * above[triangles[:, 0]]]
        split = np.ptp(columns.take(triangles.T), axis=0) > COLUMNS / 2
        count, low = len(vertices), columns[triangles[split]] < COLUMNS / 2
        copies = [triangles[~split], triangles[split] + count * low, triangles[split] + 2 * count * ~low]
        places = np.column_stack([np.r_[columns, columns + COLUMNS, columns - COLUMNS], np.tile(rows, 3)])
        radii = -np.tile(np.hypot(level, above), 3)
        return rasterise(places, radii, np.vstack(copies), (COLUMNS, ROWS), perspective=False)


@once_per_model
def grid_of(model: MorphableModel) -> Grid:
    eyes = model.anchor_points(("right_eye_outer", "left_eye_outer")).of(model.shape.mean)
    return Grid(eyes.mean(axis=0) + _FROM_EYES)


def wrapped(values: Array, margin: int) -> Array:
    """With `margin` more columns on each side, from round the back."""
    return np.concatenate([values[:, -margin:], values, values[:, :margin]], axis=1)


def blurred(values: Array, sigma: float) -> Array:
    """A Gaussian blur of values (ROWS, COLUMNS, ...), by `sigma` millimetres."""
    margin = int(3 * sigma / STEP) + 1
    padded = wrapped(values.astype(np.float32), margin)
    return cv2.GaussianBlur(padded, (0, 0), sigma / STEP, borderType=cv2.BORDER_REPLICATE)[:, margin:-margin]


def normals_of(points: Array) -> Array:
    """(ROWS, COLUMNS, 3) outward, for a point on each ray."""
    return unit(cross(np.gradient(points, axis=0), np.roll(points, -1, axis=1) - np.roll(points, 1, axis=1)))


def as_sheet(values: Array) -> Array:
    """From (ROWS, COLUMNS, ...) to each vertex's: with a row for the crown, and two columns for the seam."""
    values = np.concatenate([np.broadcast_to(values[0].mean(axis=0), values[:1].shape), values])
    seam = (values[:, :1] + values[:, -1:]) / 2
    return np.concatenate([seam, values, seam], axis=1).reshape(-1, *values.shape[2:]).astype(np.float32)


@cache
def sheet_triangles() -> Array:
    """Row by row, from the crown down."""
    index = np.arange((ROWS + 1) * (COLUMNS + 2), dtype=np.int32).reshape(ROWS + 1, -1)
    a, b, c, d = index[:-1, :-1], index[:-1, 1:], index[1:, :-1], index[1:, 1:]
    return np.stack([a, c, d, a, d, b], axis=2).reshape(-1, 3)
