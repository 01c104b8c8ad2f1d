"""Closes a head's mesh into a solid for printing: z up, resting on a flat base at z = 0."""

import numpy as np

from symgui.arrays import Array
from symgui.mesh.topology import border_loops
from symgui.mesh.vectors import cross, lengths

_BASE = 3.0
"""Millimetres from the rim's lowest point down to the base."""
_STANDING = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


def closed_solid(vertices: Array, triangles: Array, hair: tuple[Array, Array] | None = None) -> Array:
    """(n, 3, 3) triangles. A head stands on its neck, and a face alone lies on its back, as a relief.

    The vertices and triangles of `hair` become a closed shell of their own, on the same base.
    """
    loops = _loops(vertices, triangles)
    facing = np.abs(_spanned(vertices[loops[-1]])) if loops else (0, 1, 0)
    turn = _STANDING.T if facing[1] >= facing[2] else np.eye(3, dtype=int)
    floor = (vertices @ turn)[np.unique(triangles), 2].min() - (_BASE if loops else 0)
    pieces = _closed(vertices @ turn - (0, 0, floor), triangles, loops)
    if hair:
        pieces += _closed(hair[0] @ turn - (0, 0, floor), hair[1], _loops(*hair))
    return np.concatenate(pieces)


def _loops(vertices: Array, triangles: Array) -> list[Array]:
    return sorted(border_loops(triangles), key=lambda loop: lengths(_spanned(vertices[loop])))


def _closed(points: Array, triangles: Array, loops: list[Array]) -> list[Array]:
    """The last of the `loops` is led down to the floor, and the others are capped."""
    pieces = [points[triangles], *(_cap(points[loop]) for loop in loops[:-1])]
    if loops:
        rim = points[loops[-1]]
        foot = rim * (1, 1, 0)
        pieces += [_wall(rim, foot), _cap(foot)]
    return pieces


def _spanned(loop: Array) -> Array:
    """(3,) the loop's area as seen along each axis."""
    return cross(loop, np.roll(loop, -1, axis=0)).sum(axis=0) / 2


def _cap(loop: Array) -> Array:
    """(n, 3, 3) a fan over a border, wound against it so that both face outwards."""
    return np.stack([np.roll(loop, -1, axis=0), loop, np.broadcast_to(loop.mean(axis=0), loop.shape)], axis=1)


def _wall(rim: Array, foot: Array) -> Array:
    next_rim, next_foot = np.roll(rim, -1, axis=0), np.roll(foot, -1, axis=0)
    return np.concatenate(
        [np.stack([next_rim, rim, foot], axis=1), np.stack([next_rim, foot, next_foot], axis=1)]
    )
