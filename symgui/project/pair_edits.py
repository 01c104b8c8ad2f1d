"""Edits of the symmetric pairs, as pure functions."""

from collections.abc import Callable, Collection

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import MorphableModel, Part
from symgui.model.normals import mean_normals
from symgui.model.pairs import Pairs, left_face_vertices, mirror_pairs

MIDLINE_REASON = (
    "That point lies on the midline. It is its own mirror image, so a pair would compare nothing."
)
_CHEEK_RADIUS = 24.0
_FOREHEAD_HEIGHTS = (5.0, 45.0)
"""Millimetres above the top of the brow."""


def on_midline(model: MorphableModel, vertex: int) -> bool:
    return bool(model.mirror[vertex] == vertex)


def pairs_touching(pairs: Pairs, vertices: Array) -> Array:
    """The indices of the pairs that have one of `vertices` on either side."""
    return np.flatnonzero(np.isin(pairs.left, vertices) | np.isin(pairs.right, vertices))


def with_vertices(model: MorphableModel, pairs: Pairs, vertices: Array) -> Pairs:
    """Add a mirror pair for each vertex that is in none yet. The others stay as they are."""
    new = mirror_pairs(model, vertices)
    new = without_vertices(new, np.array(pairs.left + pairs.right, dtype=int))
    return Pairs(pairs.left + new.left, pairs.right + new.right, pairs.weights + new.weights)


def without_vertices(pairs: Pairs, vertices: Array) -> Pairs:
    """A mole on one cheek spoils its pair, so either side takes the whole pair out."""
    return without_pairs(pairs, pairs_touching(pairs, vertices).tolist())


def without_pairs(pairs: Pairs, indices: Collection[int]) -> Pairs:
    if not indices:
        return pairs
    columns = (pairs.left, pairs.right, pairs.weights)
    return Pairs(*(tuple(np.delete(column, list(indices)).tolist()) for column in columns))


def with_weight(pairs: Pairs, indices: Collection[int], weight: float) -> Pairs:
    if not 0 <= weight < np.inf:
        raise InputError("A pair's weight must be a number, zero or more.")
    weights = np.array(pairs.weights)
    weights[list(indices)] = weight
    return Pairs(pairs.left, pairs.right, tuple(weights.tolist()))


def with_partner(model: MorphableModel, pairs: Pairs, index: int, vertex: int) -> Pairs:
    """Move the end of pair `index` that lies on `vertex`'s side of the face to `vertex`."""
    if on_midline(model, vertex):
        raise InputError(MIDLINE_REASON)
    x = model.shape.mean[:, 0]
    left, right = list(pairs.left), list(pairs.right)
    (left if x[vertex] > x[model.mirror[vertex]] else right)[index] = vertex
    if list(zip(left, right, strict=True)).count((left[index], right[index])) > 1:
        raise InputError("Those two points are a pair already.")
    return Pairs(tuple(left), tuple(right), pairs.weights)


def pair_differences(albedo: Array, pairs: Pairs) -> Array:
    """(n,) each pair's mean absolute difference of `albedo` (V, 3), in levels of 255."""
    return 255 * np.abs(albedo[list(pairs.left)] - albedo[list(pairs.right)]).mean(axis=1)


def whole_face(model: MorphableModel) -> Pairs:
    return mirror_pairs(model, left_face_vertices(model))


def cheeks(model: MorphableModel) -> Pairs:
    eye, mouth, jaw = _ibug_points(model, [46, 54, 13])
    middle = 0.4 * eye + 0.35 * mouth + 0.25 * jaw
    left = left_face_vertices(model)
    offsets = model.shape.mean[left] - middle
    near = (np.hypot(*offsets[:, :2].T) < _CHEEK_RADIUS) & (mean_normals(model)[left, 2] > 0)
    return mirror_pairs(model, left[near])


def forehead(model: MorphableModel) -> Pairs:
    brow = _ibug_points(model, [22, 23, 24, 25, 26])
    x, y, _ = model.shape.mean.T
    above = y - np.interp(np.abs(x), brow[:, 0], brow[:, 1])
    low, high = _FOREHEAD_HEIGHTS
    chosen = (above > low) & (above < high) & (mean_normals(model)[:, 2] > 0.5) & (model.parts == Part.SKIN)
    return mirror_pairs(model, np.flatnonzero(chosen))


def _ibug_points(model: MorphableModel, indices: list[int]) -> Array:
    return model.anchor_points([IBUG68[index] for index in indices]).of(model.shape.mean)


PRESETS: dict[str, Callable[[MorphableModel], Pairs]] = {
    "whole face": whole_face,
    "cheeks": cheeks,
    "forehead": forehead,
}
