"""Between a scheme's places, which hold for every model, and one model's mean face."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.scheme import Place
from symgui.landmarks.schemes import ALL_NAMES, OFF_SURFACE, OUTLINE
from symgui.model.morphable import MorphableModel

_NEAR = 3
_LEAST_WEIGHT = 0.05
ON_THE_SKIN = tuple(name for name in ALL_NAMES if name not in OFF_SURFACE | OUTLINE)


def _on_mean_face(model: MorphableModel, names: Iterable[str]) -> Array:
    return model.anchor_points(list(names)).of(model.shape.mean).astype(float)


def place_at(
    model: MorphableModel, point: Array, among: Sequence[str] = ON_THE_SKIN, fitted: bool = True
) -> Place:
    """The place of `point` (3,) on the mean face, told from the nearest of the built-in points `among`."""
    names = [name for name in among if name in model.anchor_names]
    known = _on_mean_face(model, names)
    closeness = 1 / (np.sum((known - point) ** 2, axis=1) + 1e-6)
    nearest = np.argsort(-closeness)[:_NEAR]
    nearest = nearest[closeness[nearest] > _LEAST_WEIGHT * closeness[nearest].sum()]
    weights = np.round(closeness[nearest] / closeness[nearest].sum(), 2)
    weights[0] = round(1 - weights[1:].sum(), 2)
    x, y, z = (np.round(point - weights @ known[nearest], 2) + 0.0).tolist()
    return Place(dict(zip((names[i] for i in nearest), weights.tolist(), strict=True)), (x, y, z), fitted)


def place_of_vertex(model: MorphableModel, vertex: int) -> Place:
    return place_at(model, model.shape.mean[vertex].astype(float))


def point_of(model: MorphableModel, place: Place) -> Array:
    """(3,) millimetres, beside the mean face."""
    return np.array(list(place.near.values())) @ _on_mean_face(model, place.near) + place.offset


def own_vertices(model: MorphableModel, places: Mapping[str, Place]) -> dict[str, int]:
    """The vertex of each point that takes part in a fit: what a fit knows as `own_points`."""
    return {
        name: int(np.sum((model.shape.mean - point_of(model, place)) ** 2, axis=1).argmin())
        for name, place in places.items()
        if place.fitted and place.near.keys() <= set(model.anchor_names)
    }
