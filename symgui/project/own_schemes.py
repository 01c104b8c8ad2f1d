"""Schemes that the user makes from built-in points and points picked on the 3D face."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symgui.errors import InputError
from symgui.landmarks.anchors import Anchors
from symgui.landmarks.schemes import ALL_NAMES, SCHEMES
from symgui.project.document import Document


class OwnPoint(NamedTuple):
    name: str
    vertex: int | None
    """None for a built-in point."""


def in_another_scheme(anchors: Anchors, names: Sequence[str]) -> bool:
    """It has points that `names` lacks, or is a whole smaller scheme. A face with gaps is neither."""
    present, wanted = anchors.keys(), set(names)
    return present != wanted and (
        not present <= wanted or any(present == set(other) for other in SCHEMES.values())
    )


def mixed_photos(document: Document, paths: Iterable[Path]) -> set[Path]:
    """Those of `paths` that have a face in another scheme than the project's."""
    names, photos = document.scheme_names, document.photos
    return {
        path
        for path in paths
        if path in photos
        and any(face.anchors and in_another_scheme(face.anchors, names) for face in photos[path].faces)
    }


def with_own_scheme(document: Document, title: str, points: Sequence[OwnPoint]) -> Document:
    """With the scheme added, or replaced, and in use. Raises `InputError`, saying what to mend."""
    names = tuple(point.name for point in points)
    if not title or title in SCHEMES:
        raise InputError("Give the scheme a name of its own.")
    if not names:
        raise InputError("Add at least one point.")
    for name, vertex in points:
        if not name:
            raise InputError("Every point needs a name.")
        if name in ALL_NAMES and vertex is not None:
            raise InputError(f"{name} is a built-in point: add it from the list, or choose another name.")
        if name not in ALL_NAMES and vertex is None:
            raise InputError(f"{name} has no place on this model: select it, then click the face.")
    if repeated := [name for name, times in Counter(names).items() if times > 1]:
        raise InputError(f"Two points are called {repeated[0]}.")
    return replace(
        document,
        scheme=title,
        own_schemes={**document.own_schemes, title: names},
        own_points={**document.own_points, **{name: vertex for name, vertex in points if vertex is not None}},
    )
