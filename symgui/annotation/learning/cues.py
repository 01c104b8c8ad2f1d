"""The steps that might take a point from where it starts to where a lab would put it. Each is complex."""

import numpy as np

from symgui.annotation.learning.look import PERSON, SKIN, Look, patches
from symgui.arrays import Array

NEIGHBOURS = 10
_SPACINGS = (0.13, 0.07)
"""Pupil distances between the samples of a coarse patch, and of a fine one."""
_MATCHING_ROUNDS, _STRIDE, _DAMPING = 3, 0.7, np.float32(0.05)

OFFSETS = 4
"""The first cues: a step in x and in y, and the same again but reversed in mirror images."""
SCALES = (*[0.1] * 4, *[0.1] * NEIGHBOURS, 0.15, 0.15, *[0.15] * len(_SPACINGS))
"""How large the weights of the other cues usually are."""


def appearance(look: Look, places: Array) -> Array:
    """(spacings, n, features): what the photo looks like around each of `places`."""
    return np.array([patches(look.blurred(spacing), places, spacing) for spacing in _SPACINGS])


def cues_at(look: Look, starts: Array, neighbours: Array, usual: Array, mirrored: bool = False) -> Array:
    """(n, cues). After the offsets come steps that grow as the head turns, and then those to the built-in
    points `neighbours` (n, NEIGHBOURS), the person's outline, the skin's, and the `usual` appearance."""
    plain = np.outer([1, -1 if mirrored else 1, look.turn, abs(look.turn)], [1, 1j]).ravel()
    return np.column_stack(
        [
            np.tile(plain, (len(starts), 1)),
            look.places[neighbours] - starts[:, None],
            *(look.to_boundary(region, starts) for region in (PERSON, SKIN)),
            *(_to_match(look, starts, *each) for each in zip(usual, _SPACINGS, strict=True)),
        ]
    )


def _to_match(look: Look, starts: Array, templates: Array, spacing: float) -> Array:
    """Lucas and Kanade's alignment of each point's patch with its template."""
    maps = look.blurred(spacing)
    down, across = np.gradient(templates.reshape(len(starts), 5, 5, -1), axis=(1, 2))
    slopes = np.stack([across, down], axis=1).reshape(len(starts), 2, -1)
    solver = np.linalg.inv(slopes @ slopes.mT + _DAMPING * np.eye(2, dtype=np.float32)) @ slopes
    steps = np.zeros_like(starts)
    for _ in range(_MATCHING_ROUNDS):
        differences = templates - patches(maps, starts + steps, spacing)
        steps += _STRIDE * spacing * (solver @ differences[..., None])[..., 0] @ (1, 1j)
    return steps
