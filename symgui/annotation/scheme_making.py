"""Works out a scheme from marked faces: each point's place on the 3D face, and its partner across it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from symgui.annotation.anchor_moves import AnchorFitter
from symgui.annotation.places import ON_THE_SKIN, blend, nearest_blend, point_of, points_on, with_offset
from symgui.arrays import Array
from symgui.landmarks.anchors import Anchors, anchor_points
from symgui.landmarks.scheme import Curve, Place, Scheme
from symgui.landmarks.schemes import ALL_NAMES, OFF_SURFACE, OUTLINE, describe, mirror_name
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel

_BEYOND_THE_SKIN = OUTLINE | OFF_SURFACE
_DEEPEST = 30.0
"""Millimetres. A surface further than this from a point's neighbours is another one, such as the neck."""
_ASYMMETRY = 6.0
"""Millimetres by which a point on the skin may miss its partner's mirror image. Others may miss by twice."""
_SLIDING = 2.5
"""Times as far again, for a point on the outline."""


class Example(NamedTuple):
    marked: Anchors
    """In the scheme that is wanted."""
    detected: Anchors
    """The detector's `ALL_NAMES`, of the same face."""
    size: tuple[int, int]


def with_places(scheme: Scheme, examples: Sequence[Example], model: MorphableModel) -> Scheme:
    """With a place, a partner and a note for each point that has no place. Each must be in an example."""
    views = [_View(example, model) for example in examples]
    places = dict(scheme.places)
    own = [name for name in scheme.names if name not in ALL_NAMES and name not in places]
    for name in own:
        places[name] = _place(name, [view for view in views if name in view.marked])
    notes = {name: _note(next(iter(places[name].near))) for name in own}
    partners = _partners({name: places[name] for name in own}, scheme.curves, model)
    return replace(scheme, partners=partners, notes=notes | dict(scheme.notes), places=places)


class _View:
    """One example, with the 3D face laid on it."""

    def __init__(self, example: Example, model: MorphableModel) -> None:
        self.marked, detected = example.marked, example.detected
        self._scene = AnchorFitter(model, example.size, {}).fit(detected)
        self._camera = camera = self._scene.parameters.camera
        rotated = camera.rotate(points_on(self._scene, ALL_NAMES, {}, {}))
        self._points = anchor_points(detected, ALL_NAMES)
        self._hidden = np.array([detected[name].hidden for name in ALL_NAMES])
        # For each built-in point: where it was detected, where the 3D face has it, and its depth.
        table = np.column_stack([self._points, camera.to_pixels(rotated), camera.depth(rotated)])
        self._known = dict(zip(ALL_NAMES, table, strict=True))

    def distances(self, name: str) -> Array:
        """Millimetres from the point to each of `ALL_NAMES`. Those out of sight count as far."""
        pixels = lengths(self._points - anchor_points(self.marked, [name]))
        return pixels / self._camera.scale + _DEEPEST * self._hidden

    def offset(self, name: str, place: Place) -> Array:
        """(3,) in the mesh's frame. The depth is the skin's under the point, if it is on the skin."""
        seen, on_mesh, (depth,) = np.split(blend(place, self._known), [2, 4])
        step = anchor_points(self.marked, [name])[0] - seen
        rise = depth - self._scene.depth_buffer.depth_at((on_mesh + step)[None])[0]
        rise = rise if place.fitted and abs(rise) < _DEEPEST else 0.0
        camera = self._camera
        start, end = (
            (pixel - camera.centre) * at / camera.focal
            for pixel, at in ((on_mesh, depth), (on_mesh + step, depth - rise))
        )
        return np.array([end[0] - start[0], start[1] - end[1], rise]) @ camera.rotation


def _place(name: str, views: Sequence[_View]) -> Place:
    distances = np.mean([view.distances(name) for view in views], axis=0)
    fitted = ALL_NAMES[int(distances.argmin())] not in _BEYOND_THE_SKIN
    among = ON_THE_SKIN if fitted else (*_BEYOND_THE_SKIN, *ON_THE_SKIN)
    chosen = np.isin(ALL_NAMES, among)
    place = Place(nearest_blend(np.array(ALL_NAMES)[chosen].tolist(), distances[chosen]), fitted=fitted)
    return with_offset(place, np.median([view.offset(name, place) for view in views], axis=0))


def _note(nearest: str) -> str:
    words = describe(nearest)
    return f"Near: {words[0].lower()}{words[1:]}"


def _partners(places: Mapping[str, Place], curves: Sequence[Curve], model: MorphableModel) -> dict[str, str]:
    """Whole curves are paired first, as their points crowd. Then the closest mirror images, greedily."""
    names = [name for name in places if mirror_name(name) == name]
    index = {name: number for number, name in enumerate(names)}
    points = np.reshape([point_of(model, places[name])[:2] for name in names], (-1, 2))
    allowed = _ASYMMETRY * np.array([1 if places[name].fitted else 2 for name in names])
    misses = np.linalg.norm(points[:, None] * (-1, 1) - points, axis=2) / np.maximum.outer(allowed, allowed)
    runs = [[index[name] for name in curve.points] for curve in curves if index.keys() >= set(curve.points)]
    matches = [
        (first, second[::way])
        for first, second in combinations_with_replacement(runs, 2)
        for way in (1, -1)
        if len(first) == len(second)
    ]
    close = (([a], [b]) for a, b in zip(*np.nonzero(np.triu(misses < 1)), strict=True))
    # Points on the outline may lie anywhere along it, so its two sides are paired in turn from the chin.
    outline = [i for i in np.argsort(points[:, 1]).tolist() if next(iter(places[names[i]].near)) in OUTLINE]
    sides = [[i for i in outline if sign * points[i, 0] > _ASYMMETRY] for sign in (-1, 1)]
    even = len(sides[0]) == len(sides[1]) > 0
    partners: dict[int, int] = {}
    for candidates, limit in (
        (matches, 1.0),
        ([(sides[0], sides[1])] if even else [], _SLIDING),
        (close, 1.0),
    ):
        for first, second in sorted(candidates, key=lambda match: misses[match].mean()):
            if misses[first, second].mean() < limit and partners.keys().isdisjoint((*first, *second)):
                partners |= dict(zip((*first, *second), (*second, *first), strict=True))
    return {names[one]: names[other] for one, other in sorted(partners.items()) if one != other}
