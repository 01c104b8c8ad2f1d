"""The eyeballs and teeth, of which MakeHuman has only rough stand-ins. Each is built about its own origin."""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.training.head.quads import triangulate

EYEBALL_RADIUS = 14.5
"""Larger than life, because MakeHuman's lids are curved for a ball of this size."""
IRIS_RADIUS = 5.9

_EYEBALL_SEGMENTS = 24
_EYEBALL_RINGS = np.r_[
    np.arcsin(np.array([1, 1.6, 2.1, 3, 4, 4.9, 5.6, 6.2, 7.1, 8.4, 10, 11.5, 13]) / EYEBALL_RADIUS),
    np.radians([78, 95, 115]),
]
"""Angles from the line of sight, closest together at the edges of the pupil and the iris."""

THROAT = np.array([0.15, 0.06, 0.06])
_ENAMEL, _GUM = np.array([0.85, 0.79, 0.7]), np.array([0.66, 0.36, 0.36])


@dataclass(frozen=True, eq=False)
class Piece:
    """`vertices` (n, 3) in millimetres, `triangles` (t, 3), and flat `places` (n, 2) for the texture."""

    vertices: Array
    triangles: Array
    places: Array
    colours: Array
    """(n, 3) albedo, for what no photo shows."""


def eyeball() -> Piece:
    """A ball that looks along z and is open at the back. Vertex 0 is the pupil's centre."""
    around = np.arange(_EYEBALL_SEGMENTS)
    polar = np.r_[0, np.repeat(_EYEBALL_RINGS, len(around))]
    turn = np.r_[0, np.tile(2 * np.pi * around / len(around), len(_EYEBALL_RINGS))]
    outward = np.column_stack([np.cos(turn), np.sin(turn)])
    vertices = EYEBALL_RADIUS * np.column_stack([outward * np.sin(polar)[:, None], np.cos(polar)])
    # Flattened where the lids always cover it, so that it cannot break through a hollow under the eye.
    vertices[:, 1] -= 0.3 * (vertices[:, 1] - np.clip(vertices[:, 1], -6.2, 6.2))
    grid = 1 + np.arange(len(polar) - 1).reshape(-1, len(around))
    grid = np.column_stack([grid, grid[:, 0]])
    fan = np.column_stack([0 * around, grid[0, :-1], grid[0, 1:]])
    triangles = np.vstack([fan, _grid_triangles(grid.T, vertices)])
    return Piece(vertices, triangles, outward * np.sqrt(polar)[:, None], np.full(vertices.shape, 0.7))


def teeth(upper: bool) -> Piece:
    """The outer face of a row of teeth and its gum. The origin is between the front teeth's biting edges."""
    widths = np.array([8.6, 6.8, 7.6, 7, 6.8, 10, 9] if upper else [5.4, 5.9, 6.9, 7, 7.1, 11, 10])
    starts = np.cumsum(widths) - widths
    half = np.r_[(starts[:, None] + widths[:, None] * (0, 0.1, 0.5, 0.9)).ravel(), widths.sum()]
    groove = np.r_[np.tile([1, 0.25, 0, 0.25], len(widths)), 1]
    along, groove = np.r_[-half[:0:-1], half], np.r_[groove[:0:-1], groove]

    # The arch turns quickly across the front teeth, and runs almost straight back behind the canines.
    fine = np.linspace(0, half[-1], 200)
    heading = 1.36 * np.tanh(fine / (23 if upper else 21))
    x, z = (np.interp(abs(along), fine, np.cumsum(f(heading)) * fine[1]) for f in (np.cos, np.sin))
    x, z = np.sign(along) * x, -z
    crown = np.interp(abs(along), [0, 25, 55], [11.5, 10, 7.5])
    heights = np.array(
        [0.5 * groove, 2 + 0 * groove, crown - 1 - 3 * groove, crown - 2.5 * groove, crown + 2.5]
    )
    sunk = np.array([0.3 + 0.15 * groove, 0.15 * groove, 0.15 * groove, 0.3 + 0 * groove, 2.5 + 0 * groove])
    y = heights * (1 if upper else -1) + 0.04 * abs(along)
    vertices = np.stack([x * (1 - sunk / 28), y, z - sunk], axis=-1).reshape(-1, 3)

    # Little light reaches the back of the mouth, and the renderer does not know that.
    light = np.interp(abs(along), [0, 22, 50], [1, 0.93, 0.3]) * (1 if upper else 0.9)
    enamel = THROAT + np.outer(light * (1 - 0.17 * groove**2), _ENAMEL - THROAT)
    colours = np.vstack([enamel] * 3 + [THROAT + np.outer(light, _GUM - THROAT)] * 2)
    grid = np.arange(len(vertices)).reshape(heights.shape)
    places = np.column_stack([np.tile(along, len(grid)), y.ravel()])
    return Piece(vertices, _grid_triangles(grid if upper else grid[::-1], vertices), places, colours)


def _grid_triangles(grid: Array, vertices: Array) -> Array:
    """Triangles over a grid of vertex indices, with diagonals that mirror across x = 0."""
    quads = np.stack([grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]], axis=-1).reshape(-1, 4)
    on_left = vertices[quads, 0].mean(axis=1, keepdims=True) > 0
    return triangulate(np.where(on_left, quads, np.roll(quads, 1, axis=1)))
