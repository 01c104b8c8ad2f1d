"""The detector's faces, and how they join those that a photo has."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from symgui.photo.anchors import Anchors, anchor_points, anchors_from_points
from symgui.photo.photo import Photo
from symgui.photo.schemes import ALL_NAMES
from symgui.project.document import Document, Entry, Face

if TYPE_CHECKING:
    from symgui.model.morphable import MorphableModel

NO_FACE = "no face was found. In Annotate, three clicks on the eyes and the mouth place the anchors."


def propose_faces(photo: Photo, document: Document, model: MorphableModel | None) -> list[Face]:
    """Largest first, in the project's scheme. The user's own points are placed through the 3D face."""
    from symgui.photo.detector.faces import detect_faces

    names, own_points = document.scheme_names, dict(document.own_points)
    faces = []
    for found in detect_faces(photo):
        anchors = found.anchors([name for name in names if name in ALL_NAMES])
        if model and (own := [name for name in names if name in own_points and name not in anchors]):
            from symgui.fitting.follow import fit_anchors, locate_anchors

            parameters = fit_anchors(model, found.anchors(), photo.size)
            anchors |= anchors_from_points(
                own, locate_anchors(model, parameters, own, own_points), "followed"
            )
        faces.append(
            Face(
                {name: anchors[name] for name in names if name in anchors}, confidence=float(found.confidence)
            )
        )
    return faces


def needs_search(document: Document, path: Path) -> bool:
    entry = document.photos.get(path)
    return entry is not None and not entry.searched and not any(face.anchors for face in entry.faces)


def with_found(document: Document, found: Mapping[Path, tuple[Sequence[Face], str]]) -> Document:
    """Give each photo its faces and its stamp, unless the user has marked or removed it meanwhile."""
    entries = {}
    for path, (faces, stamp) in found.items():
        if needs_search(document, path):
            entry = document.photos[path]
            first = replace(
                entry.faces[0],
                anchors=faces[0].anchors,
                confidence=faces[0].confidence,
                failure=faces[0].failure,
            )
            merged = (first, *faces[1:], *entry.faces[len(faces) :])
            entries[path] = Entry(merged, stamp or entry.stamp, searched=True)
    return document.with_entries(entries)


def with_proposals(document: Document, path: Path, index: int, proposals: Sequence[Face]) -> Document:
    """Face `index` takes the nearest proposal. Those that belong to no face yet are added."""
    if (face := document.face(path, index)) is None:
        return document
    faces = list(document.photos[path].faces)
    others = faces[:index] + faces[index + 1 :]
    free = [new for new in proposals if all(_apart(old.anchors, new.anchors) > 0.5 for old in others)]
    if free:
        nearest = min(free, key=lambda new: _apart(face.anchors, new.anchors))
        faces[index] = replace(
            face, anchors=nearest.anchors, confidence=nearest.confidence, checked=False, failure=""
        )
        faces += [new for new in free if new is not nearest]
    return document.with_faces(path, faces)


def _apart(marked: Anchors, proposed: Anchors) -> float:
    """The distance between their middles, in widths of the proposed face."""
    if not marked or not proposed:
        return np.inf
    points = anchor_points(proposed)
    gap = np.linalg.norm(anchor_points(marked).mean(axis=0) - points.mean(axis=0))
    return float(gap / max(np.ptp(points, axis=0).max(), 1))
