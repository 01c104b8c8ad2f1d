"""Between a scheme's places, which hold for every model, and one model's mean face."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from symgui.annotation.landmark_fit import anchors_on_mesh
from symgui.arrays import Array
from symgui.landmarks.scheme import Place
from symgui.landmarks.schemes import ALL_NAMES, OFF_SURFACE, OUTLINE
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel
from symgui.render.scene import Scene

_NEAR = 3
_LEAST_WEIGHT = 0.05
ON_THE_SKIN = tuple(name for name in ALL_NAMES if name not in OFF_SURFACE | OUTLINE and "iris" not in name)
"""Those that a point on the skin is told from. The irises move with the gaze."""


def _on_mean_face(model: MorphableModel, names: Iterable[str]) -> Array:
    return model.anchor_points(list(names)).of(model.shape.mean).astype(float)


def nearest_blend(names: Sequence[str], distances: Array) -> dict[str, float]:
    """Weights for the nearest few of `names`, by inverse squared `distances` (n,): Shepard's method."""
    closeness = 1 / (distances**2 + 1e-6)
    nearest = np.argsort(-closeness, kind="stable")[:_NEAR]
    nearest = nearest[closeness[nearest] > _LEAST_WEIGHT * closeness[nearest].sum()]
    weights = np.round(closeness[nearest] / closeness[nearest].sum(), 2)
    weights[0] = round(1 - weights[1:].sum(), 2)
    return dict(zip((names[index] for index in nearest), weights.tolist(), strict=True))


def with_offset(place: Place, offset: Array) -> Place:
    x, y, z = (np.round(offset, 2) + 0.0).tolist()
    return replace(place, offset=(x, y, z))


def place_of_vertex(model: MorphableModel, vertex: int) -> Place:
    point, names = model.shape.mean[vertex], [name for name in ON_THE_SKIN if name in model.anchor_names]
    place = Place(nearest_blend(names, lengths(_on_mean_face(model, names) - point)))
    return with_offset(place, point - point_of(model, place))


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


def points_on(
    scene: Scene, names: Sequence[str], own_points: Mapping[str, int], places: Mapping[str, Place]
) -> Array:
    """(n, 3) points of a fitted face. Each name is the model's, or has a vertex, or else has a place."""
    direct = {*scene.model.anchor_names, *own_points}
    between = {name: places[name] for name in names if name not in direct}
    needed = [*{*names} & direct | {other for place in between.values() for other in place.near}]
    found = dict(zip(needed, anchors_on_mesh(scene, needed, own_points), strict=True))
    return np.reshape(
        [
            blend(between[name], found) + between[name].offset if name in between else found[name]
            for name in names
        ],
        (-1, 3),
    )


def blend(place: Place, values: Mapping[str, Array]) -> Array:
    """The weighted sum of the values of the built-in points that `place` is near."""
    return np.array(list(place.near.values())) @ [values[name] for name in place.near]
