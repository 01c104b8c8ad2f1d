"""Moves a curve onto the strongest edge of the photo that runs along it.

It is an active contour solved by dynamic programming (Amini, Weymouth and Jain 1990): each spot of the curve
picks an offset along its normal, and neighbours pay for differing.
"""

import numpy as np
from scipy.ndimage import gaussian_filter, gaussian_filter1d, map_coordinates

from symgui.annotation.curves import moved_to, path_of, spaced_along
from symgui.arrays import Array
from symgui.landmarks.anchors import Anchors, anchor_points
from symgui.landmarks.scheme import Curve
from symgui.mesh.vectors import lengths, unit
from symgui.photo.photo import Photo

_REACH = 8.0
"""Millimetres within which the edge is sought."""
_OFFSETS = np.linspace(-1, 1, 41)
"""Across the curve, in reaches."""
_SPOTS_IN_A_REACH = 6
_MOST_SPOTS = 600
_BLUR = (1.5, 1.5)
"""In spots along the curve, and in offsets across it."""
_BENDING = 150.0
_STRAYING = 1.0
"""What it costs to change the offset by one reach, and to lie one reach off, where a clear edge gains 1."""
_NOISE = 0.5
"""Grey levels from one offset to the next. A curve over plain skin finds no edge, and stays."""


def snapped(anchors: Anchors, curve: Curve, photo: Photo, scale: float) -> Anchors:
    """Points move across the curve, but for an open curve's ends. `scale` is in pixels per millimetre."""
    reach, path = _REACH * scale, path_of(anchors, curve)
    length = float(lengths(np.diff(path, axis=0)).sum())
    if not 0 < reach < length:
        return anchors
    spots = spaced_along(path, min(round(_SPOTS_IN_A_REACH * length / reach), _MOST_SPOTS))
    across = reach * unit(np.gradient(spots, axis=0))[:, ::-1] * (1, -1)
    costs = _STRAYING * _OFFSETS**2 - _edge_strength(
        photo, spots[:, None] + _OFFSETS[:, None] * across[:, None]
    )
    if curve.closed:  # Three laps, of which the middle one has no loose end.
        offsets = _cheapest_chain(np.tile(costs, (3, 1)))[len(costs) : 2 * len(costs)]
    else:
        costs[[0, -1]] = np.where(np.isclose(_OFFSETS, 0), 0, np.inf)
        offsets = _cheapest_chain(costs)
    offsets = gaussian_filter1d(offsets, _SPOTS_IN_A_REACH / 2, mode="wrap" if curve.closed else "nearest")
    offsets[[0, -1]] *= curve.closed
    points = anchor_points(anchors, curve.points)
    nearest = np.linalg.norm(points[:, None] - spots, axis=2).argmin(axis=1)
    return moved_to(anchors, curve, points + offsets[nearest, None] * across[nearest])


def _edge_strength(photo: Photo, places: Array) -> Array:
    """(n, k) the colour's gradient across the curve at (n, k, 2) places, about 1 on its clearest edges."""
    rows_and_columns = np.moveaxis(places[..., ::-1] - 0.5, -1, 0)
    channels = np.moveaxis(photo.pixels, -1, 0)
    colours = np.array([map_coordinates(each, rows_and_columns, float, 1, "nearest") for each in channels])
    slopes = np.linalg.norm(gaussian_filter(colours, (0, *_BLUR), order=(0, 0, 1), mode="nearest"), axis=0)
    return np.asarray(slopes / (np.median(slopes.max(axis=1)) + _NOISE))


def _cheapest_chain(costs: Array) -> Array:
    """(n,) offsets, one for each row of (n, k) costs, by Viterbi's algorithm."""
    bending = _BENDING * (_OFFSETS[:, None] - _OFFSETS) ** 2
    total, choices = costs[0], []
    for row in costs[1:]:
        choices.append((total + bending).argmin(axis=1))
        total = row + (total + bending).min(axis=1)
    chain = [int(total.argmin())]
    for choice in choices[::-1]:
        chain.append(choice[chain[-1]])
    return _OFFSETS[chain[::-1]]
