"""Which skin may stand in for which, and how strongly the user's symmetric pairs say so."""

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.model.morphable import REGIONS, MorphableModel, Part, once_per_model
from symgui.model.pairs import Pairs
from symgui.model.smoothing import unrolled, vertex_areas

_REACH, _CHOICE = 3.0, 5.0
"""Millimetres: the sigmas of the skin that a pair speaks for, and over which the better side is chosen."""
_SPARSE = 0.02
"""Pairs to a cell of the unrolled face, at which they cover half of it."""
_EVEN_WEIGHT = 1.6
"""The pair weight at which the other side counts half as much as a vertex's own."""
_SHARPNESS, _DECIDED = 5, 1e3
"""The power of the two sides' ratio that gives the odds of borrowing, and the odds once an eye is chosen."""


def eyeballs(model: MorphableModel) -> tuple[Array, Array]:
    """The left one's vertices, and their mirror images. A model may have none."""
    across = model.shape.mean[:, 0]
    left = np.flatnonzero((model.parts == Part.EYEBALL) & (across > across[model.mirror]))
    return left, model.mirror[left]


@once_per_model
def partners(model: MorphableModel) -> Array:
    """(V,) the vertex whose colour can stand in for each one's: its mirror image, except on the eyeballs.

    One eye is moved across to the other without turning it over, or a sideways glance would become a squint.
    """
    mean, chosen = model.shape.mean.astype(np.float32), model.mirror.copy()
    left, right = eyeballs(model)
    if len(left):
        flipped = mean[left].copy()
        flipped[:, 0] = flipped[:, 0].min() + flipped[:, 0].max() - flipped[:, 0]
        across = left[[match.trainIdx for match in cv2.BFMatcher().match(flipped, mean[left])]]
        chosen[left], chosen[right] = model.mirror[across], across
    return chosen


def pair_weights(model: MorphableModel, pairs: Pairs) -> Array:
    """(V,) the mean weight of the pairs nearby, fading to 0 where there is none."""
    ends = np.array([*pairs.left, *pairs.right], int)
    counts, sums = (np.bincount(ends, each, model.vertex_count) for each in (None, np.tile(pairs.weights, 2)))
    values = np.column_stack([sums / np.maximum(counts, 1), np.ones_like(sums)])
    weight, near = unrolled(model).mean(values, counts, _REACH, prior=_SPARSE).T
    return weight / np.maximum(near, 1e-6) * smoothstep(near, 0.3, 0.7)


def borrowed_share(model: MorphableModel, merit: Array, paired: Array) -> Array:
    """(V,) how much of each vertex's detail is its partner's, given the `merit` (V,) of the readings.

    No two sides line up, so an average would show each line twice. A side that is clearly better over a few
    millimetres therefore takes nearly all. Otherwise each keeps its own, and the other only fills its gaps.
    """
    partner, areas, worth = partners(model), vertex_areas(model), paired / (paired + _EVEN_WEIGHT)
    nearby = unrolled(model).mean(merit, areas, _CHOICE) + 1e-3
    odds = (worth * nearby[partner] / nearby) ** _SHARPNESS * worth
    # An eye is kept or replaced whole, since a blend would have two irises. The skin around it decides.
    around = model.regions[:, REGIONS.index("eyes")] * areas * merit * (model.parts == Part.SKIN)
    left = model.shape.mean[:, 0] > model.shape.mean[model.mirror, 0]
    for eye, side in zip(eyeballs(model), (left, ~left), strict=True):
        better = np.sqrt(worth[eye]).sum() * (around @ ~side) > len(eye) * (around @ side)
        odds[eye] = np.minimum(paired[eye], 1) * (_DECIDED if better else 1 / _DECIDED)
    return odds * merit[partner] / (odds * merit[partner] + merit)
