"""The user's own schemes in a project, and the vertices that their points have on its model."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from symgui.errors import InputError
from symgui.landmarks.anchors import Anchors
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.scheme_checks import check_scheme
from symgui.landmarks.schemes import ALL_NAMES
from symgui.project.document import Document

if TYPE_CHECKING:
    from symgui.model.morphable import MorphableModel


def in_another_scheme(anchors: Anchors, names: Sequence[str]) -> bool:
    """It has points that `names` lacks, or is a whole smaller scheme. A face with gaps is neither."""
    present, wanted = anchors.keys(), set(names)
    return present != wanted and (
        not present <= wanted or any(present == set(other.names) for other in SCHEMES.values())
    )


def other_scheme(document: Document, anchors: Anchors) -> str | None:
    """The key of the scheme that a face is marked in, if that is not the project's."""
    if not in_another_scheme(anchors, document.scheme_names):
        return None
    schemes = {**document.own_schemes, **SCHEMES}
    sizes = {key: len(each.names) for key, each in schemes.items() if anchors.keys() <= set(each.names)}
    return min((key for key in sizes if 2 * len(anchors) > sizes[key]), key=sizes.__getitem__, default=None)


def mixed_photos(document: Document, paths: Iterable[Path]) -> set[Path]:
    """Those of `paths` that have a face in another scheme than the project's."""
    names, photos = document.scheme_names, document.photos
    return {
        path
        for path in paths
        if path in photos
        and any(face.anchors and in_another_scheme(face.anchors, names) for face in photos[path].faces)
    }


def with_scheme(document: Document, scheme: Scheme, model: MorphableModel) -> Document:
    """With `scheme` in use, whether it is built in or not."""
    key = _built_in_key(scheme)
    return replace(document, scheme=key) if key else with_own_scheme(document, scheme, model)


def document_in(scheme: Scheme) -> Document:
    """An empty project with `scheme` in use. Own points have no vertices until it is `tied_to` a model."""
    key = _built_in_key(scheme)
    return Document(scheme=key or scheme.title, own_schemes={} if key else {scheme.title: scheme})


def _built_in_key(scheme: Scheme) -> str | None:
    return next((key for key, built_in in SCHEMES.items() if built_in == scheme), None)


def with_own_scheme(document: Document, scheme: Scheme, model: MorphableModel) -> Document:
    """With the scheme added, or replaced, and in use. Raises `InputError`, saying what to mend."""
    if not scheme.title or scheme.title in SCHEMES:
        raise InputError("Give the scheme a name of its own.")
    check_scheme(scheme)
    document = tied_to(document, model)
    own = {**document.own_schemes, scheme.title: scheme}
    return tied_to(replace(document, scheme=scheme.title, own_schemes=own), model)


def tied_to(document: Document, model: MorphableModel) -> Document:
    """With `own_points` as the schemes' places give them on `model`, which must be the project's.

    An earlier project's points, which have only a vertex, get their places.
    """
    from symgui.annotation.places import own_vertices, place_of_vertex

    def placed(scheme: Scheme) -> Scheme:
        found = {
            name: place_of_vertex(model, document.own_points[name])
            for name in scheme.names
            if name not in (*scheme.places, *ALL_NAMES)
            and document.own_points.get(name, -1) in range(model.vertex_count)
        }
        return replace(scheme, places={**scheme.places, **found}) if found else scheme

    document = replace(
        document, own_schemes={title: placed(own) for title, own in document.own_schemes.items()}
    )
    places = document.places
    others = {name: vertex for name, vertex in document.own_points.items() if name not in places}
    return replace(document, own_points=others | own_vertices(model, places))
