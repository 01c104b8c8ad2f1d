"""Faces that show one person: how they are grouped, and whether their fits still make one head."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from symgui.errors import InputError
from symgui.photo.photo import NO_PIXELS
from symgui.project.document import Document, Face, FaceRef
from symgui.project.staleness import Staleness, find_staleness, request_for
from symgui.project.triage import can_be_fitted

if TYPE_CHECKING:
    from symgui.fitting.result import FitResult
    from symgui.model.morphable import MorphableModel


def members_of(document: Document, ref: FaceRef | None) -> tuple[FaceRef, ...]:
    """All the faces of its person, with those that are left out. Empty unless there are several."""
    face = document.face(ref)
    members = document.people[face.person] if face and face.person else ()
    return members if members[1:] else ()


def takes_part(face: Face | None) -> bool:
    return face is not None and not face.left_out and can_be_fitted(face)


def joint_views(document: Document, ref: FaceRef | None) -> tuple[FaceRef, ...]:
    """The faces from which its person's head is fitted, whether or not it is one of them."""
    return tuple(each for each in members_of(document, ref) if takes_part(document.face(each)))


def views_of(document: Document, ref: FaceRef) -> tuple[FaceRef, ...]:
    """The faces that are fitted when this one is: itself alone, unless it takes part in a person's head."""
    views = joint_views(document, ref)
    return views if ref in views else (ref,)


def face_to_group(document: Document, path: Path, shown: FaceRef | None) -> FaceRef:
    """The face on show, else one that belongs to a person already, else the first, which is the largest."""
    if shown and shown.photo == path:
        return shown
    faces = document.photos[path].faces
    return FaceRef(path, next((face for face in faces if face.person), faces[0]).id)


def with_person(document: Document, chosen: Sequence[FaceRef]) -> Document:
    """The faces, and the people that they belong to, become one person, who has one face in each photo."""
    if len(chosen) == 1:  # It takes the place of another face of its photo.
        known = [FaceRef(chosen[0].photo, face.id) for face in document.photos[chosen[0].photo].faces]
        joined = next(filter(None, (members_of(document, ref) for ref in known if ref != chosen[0])), ())
    else:
        joined = tuple(member for ref in chosen for member in members_of(document, ref))
    faces = {ref.photo: ref for ref in (*joined, *chosen)}.values()
    names = (face.person for ref in joined if (face := document.face(ref)))
    person = next(names, secrets.token_hex(8))
    document = without_person(document, set(joined).difference(faces))
    for ref in faces:
        document = document.with_face(ref, lambda face: replace(face, person=person))
    return document


def without_person(document: Document, refs: Iterable[FaceRef]) -> Document:
    for ref in refs:
        document = document.with_face(ref, lambda face: replace(face, person="", left_out=False))
    return document


def own_result(document: Document, ref: FaceRef) -> FitResult | None:
    """None too if it is of a replaced picture, or is damaged, which is reported when the face is shown."""
    face = document.face(ref)
    with suppress(InputError):
        if face and (fit := document.photos[ref.photo].current_fit(face)):
            return fit.result
    return None


def same_head(first: FitResult, second: FitResult) -> bool:
    ours, theirs = (result.parameters.identity.coefficients() for result in (first, second))
    return first.view_count == second.view_count and np.array_equal(ours, theirs)


def joint_results(document: Document, views: Sequence[FaceRef]) -> list[FitResult]:
    """One for each view. Empty unless they were fitted together, and with no other."""
    results = [result for ref in views if (result := own_result(document, ref))]
    whole = all(result.view_count == len(views) and same_head(result, results[0]) for result in results)
    return results if whole and len(results) == len(views) else []


def joint_staleness(document: Document, views: Sequence[FaceRef], model: MorphableModel) -> Staleness | None:
    """The earliest of the views'. They share a head, so what changes in one changes all."""
    if not (results := joint_results(document, views)):
        return Staleness(0, "the photos that are fitted together have changed")
    found = {
        ref: stale
        for ref, result in zip(views, results, strict=True)
        if (
            stale := find_staleness(
                result, request_for(document, document.face(ref) or Face(), model, NO_PIXELS)
            )
        )
    }
    if not found:
        return None
    ref = min(found, key=found.__getitem__)
    is_shared = list(found.values()).count(found[ref]) == len(views)
    return found[ref] if is_shared else replace(found[ref], reason=f"{found[ref].reason} in {ref.photo.name}")


def fitted_with(document: Document, ref: FaceRef, result: FitResult) -> dict[FaceRef, FitResult]:
    """`result`, and those of the same joint fit that the other views still have, as their own or as runs."""
    found = {}
    for view in views_of(document, ref) if result.view_count > 1 else (ref,):
        stamp, face = document.photos[view.photo].stamp, document.face(view) or Face()
        results = (fit.result for fit in face.fits if fit.stamp in ("", stamp))
        with suppress(InputError, StopIteration):
            found[view] = result if view == ref else next(each for each in results if same_head(each, result))
    return found
