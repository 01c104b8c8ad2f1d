"""Edits of a scheme. Each returns a new one, whose partners, lines, notes and curves still hold together."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import count

import numpy as np

from symgui.annotation.places import point_of
from symgui.errors import InputError
from symgui.landmarks.scheme import Curve, Place, Scheme
from symgui.landmarks.schemes import (
    ALL_NAMES,
    IBUG68,
    OFF_SURFACE,
    OUTLINE,
    WEBMORPH189,
    describe,
    mirror_name,
)
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel

FEATURES: dict[str, tuple[str, ...]] = {
    "jaw": tuple(WEBMORPH189[index] for index in (111, *range(125, 134), 114)),
    "right_brow": IBUG68[17:22],
    "left_brow": IBUG68[22:27],
    "upper_lip": IBUG68[48:55],
    "lower_lip": (IBUG68[48], *IBUG68[54:60][::-1]),
    "hairline": WEBMORPH189[134:145],
}
"""Built-in points along which a new curve can be laid."""


def place_of(scheme: Scheme, name: str) -> Place | None:
    built_in = Place({name: 1.0}, fitted=name not in OUTLINE | OFF_SURFACE) if name in ALL_NAMES else None
    return scheme.places.get(name, built_in)


def free_name(scheme: Scheme, stem: str, taken: Collection[str] = ()) -> str:
    used = {*scheme.names, *taken, *ALL_NAMES}
    return next(name for number in count(1) if (name := f"{stem}_{number}") not in used)


def with_points(scheme: Scheme, names: Iterable[str], places: Mapping[str, Place]) -> Scheme:
    """New names go at the end. `places` may also move points that it has."""
    return replace(
        scheme, names=tuple(dict.fromkeys((*scheme.names, *names))), places={**scheme.places, **places}
    )


def _relabelled(scheme: Scheme, new: Mapping[str, str]) -> Scheme:
    """A point that `new` gives no name is left out."""

    def run(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(new[name] for name in names if name in new)

    pairs = ((name, scheme.partner(name)) for name in new if scheme.partner(name) in new)
    curves = (replace(curve, points=run(curve.points)) for curve in scheme.curves)
    return replace(
        scheme,
        names=run(scheme.names),
        partners={new[a]: new[b] for a, b in pairs if a != b and mirror_name(new[a]) != new[b]},
        lines=tuple(line for line in map(run, scheme.lines) if line[1:]),
        notes={new[name]: note for name, note in scheme.notes.items() if name in new},
        places={new[name]: place for name, place in scheme.places.items() if name in new},
        curves=tuple(curve for curve in curves if curve.points[1:]),
    )


def without(scheme: Scheme, names: Collection[str]) -> Scheme:
    return _relabelled(scheme, {name: name for name in scheme.names if name not in names})


def renamed(scheme: Scheme, old: str, new: str) -> Scheme:
    """A built-in point becomes one of the user's own, in the same place, with its description as a note."""
    if new == old:
        return scheme
    if not new or new in scheme.names or new in ALL_NAMES:
        raise InputError(f"The name {new} is taken." if new else "Every point needs a name.")
    if old in ALL_NAMES and (place := place_of(scheme, old)):
        scheme = replace(with_points(scheme, (), {old: place}), notes={old: describe(old), **scheme.notes})
    return _relabelled(scheme, {name: new if name == old else name for name in scheme.names})


def with_note(scheme: Scheme, name: str, note: str) -> Scheme:
    return replace(scheme, notes={key: text for key, text in {**scheme.notes, name: note}.items() if text})


def paired(scheme: Scheme, name: str, partner: str) -> Scheme:
    """Their former partners are left single, as `name` is if `partner` is empty."""
    if partner and partner not in scheme.names:
        raise InputError(f"The scheme has no point called {partner}.")
    for each in filter(None, (name, partner)):
        if each != mirror_name(each) in scheme.names and {each, mirror_name(each)} != {name, partner}:
            raise InputError(f"{each} and {mirror_name(each)} are partners by their names.")
    others = {a: b for a, b in scheme.partners.items() if not {a, b} & {name, partner}}
    is_new = partner not in ("", name, mirror_name(name))
    return replace(scheme, partners=others | ({name: partner, partner: name} if is_new else {}))


def with_mirror_image(scheme: Scheme, name: str) -> Scheme:
    """With a partner for the point on the other side, unless it has one or is built in on the midline."""
    other, place = scheme.partner(name), scheme.places.get(name)
    if place is None:
        return with_points(scheme, [other], {})
    if other != name and other in scheme.names:
        return scheme
    other = other if other != name else free_name(scheme, f"{name}_mirror")
    near = {mirror_name(each): share for each, share in place.near.items()}
    mirrored = Place(near, (-place.offset[0] + 0.0, *place.offset[1:]), place.fitted)
    return paired(with_points(scheme, [other], {other: mirrored}), name, other)


def shifted(scheme: Scheme, chosen: Collection[str], step: int) -> Scheme:
    """With the chosen points one row earlier (-1) or later (1)."""
    names = list(scheme.names)[::-step]
    for row in range(1, len(names)):
        if names[row] in chosen and names[row - 1] not in chosen:
            names[row - 1 : row + 1] = names[row], names[row - 1]
    return replace(scheme, names=tuple(names[::-step]))


def with_curve_along(
    scheme: Scheme, model: MorphableModel, curve: Curve, points: int, taken: Collection[str] = ()
) -> Scheme:
    """With a curve of `points` new points along `curve`, evenly spaced as seen from the front."""
    guides = [place for name in curve.line if (place := place_of(scheme, name))]
    if len(guides) < 2 or any(place.near.keys() - model.anchor_names for place in guides):
        raise InputError("A curve needs at least two points that the 3D face has a place for.")
    front = np.array([point_of(model, place)[:2] for place in guides])
    along = np.concatenate([[0], np.cumsum(lengths(np.diff(front, axis=0)))])
    steps = np.interp(np.linspace(0, along[-1], points, endpoint=not curve.closed), along, range(len(along)))
    places: dict[str, Place] = {}
    for step in steps.tolist():
        before = min(int(step), len(guides) - 2)
        name = free_name(scheme, curve.name, {*taken, *places})
        places[name] = _between(guides[before], guides[before + 1], step - before)
    scheme = with_points(scheme, places, places)
    names = tuple(places)
    if not curve.closed and tuple(map(scheme.partner, curve.points)) == curve.points[::-1]:
        for name, partner in zip(names, names[::-1], strict=True):
            scheme = paired(scheme, name, partner)
    notes = {
        name: f"{curve.name.replace('_', ' ').capitalize()}: point {number} of {points}"
        for number, name in enumerate(names, 1)
    }
    for end in (0,) if curve.closed else (0, -1):
        notes[names[end]] += f". {scheme.note(curve.points[end]).partition(':')[0]}"
    curves = (*scheme.curves, replace(curve, points=names))
    return replace(scheme, notes={**scheme.notes, **notes}, curves=curves)


def _between(first: Place, second: Place, share: float) -> Place:
    names = {**first.near, **second.near}
    near = {name: (1 - share) * first.near.get(name, 0) + share * second.near.get(name, 0) for name in names}
    x, y, z = np.round((1 - share) * np.array(first.offset) + share * np.array(second.offset), 2).tolist()
    weights = {name: round(weight, 4) for name, weight in near.items() if round(weight, 4)}
    return Place(weights, (x, y, z), first.fitted and second.fitted)
