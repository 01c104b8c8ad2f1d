"""A second annotator's points: which face each is for, what is hidden from the first, and how they settle.

Agreement is measured on `independent_anchors`, which nothing that is done in sight of the other's can change.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from symgui.analysis.agreement import MarkedTwice, common_unit
from symgui.landmarks.anchors import Anchor, Anchors
from symgui.project.anchor_edits import in_order, pin
from symgui.project.document import Document, Entry, Face, Marking
from symgui.project.face_matching import match_faces
from symgui.project.loading import same_points

Choice = Literal["mine", "theirs", "mean"]


@dataclass(frozen=True, eq=False)
class Compared(MarkedTwice):
    face: Face
    annotator: str
    """The second one."""


def is_copy(face: Face, entry: Entry) -> bool:
    """Its points are the second annotator's own, as when their file lay beside the photo and was read."""
    return not face.checked and any(same_points(face.anchors, marking.anchors) for marking in entry.second)


def markings_by_face(entry: Entry) -> dict[str, Marking]:
    matches = match_faces([face.anchors for face in entry.faces], [each.anchors for each in entry.second])
    return {entry.faces[ours].id: entry.second[theirs] for theirs, ours in matches.items()}


def compared(entry: Entry) -> list[Compared]:
    """The photo's faces that both have marked by themselves, with at least one point in common."""
    if not entry.second:
        return []
    markings, specimen = markings_by_face(entry), entry.specimen
    scale = {specimen.unit or "units": specimen.scale} if specimen.scale else {}
    faces = (
        Compared(face.independent_anchors, marking.anchors, scale, face, marking.annotator)
        for face in entry.faces
        if (marking := markings.get(face.id))
    )
    return [face for face in faces if face.offsets and not same_points(face.first, face.second)]


def widest_apart(entry: Entry) -> Compared | None:
    return max(compared(entry), key=lambda face: face.mean, default=None)


def disagreements(photos: Mapping[Path, Entry]) -> dict[Path, float]:
    """Each photo's mean distance between the annotators, in one unit that they all have."""
    faces = {path: face for path, entry in photos.items() if (face := widest_apart(entry))}
    unit = common_unit([*faces.values()])
    return {path: face.mean * face.units[unit] for path, face in faces.items()}


def with_second_set(document: Document, markings: Mapping[Path, Sequence[Marking]]) -> Document:
    """In place of the set that the project had."""
    document = document if document.blind else _sealed(document)
    changed = (path for path, entry in document.photos.items() if entry.second or path in markings)
    entries = {}
    for path in changed:
        entry, second = document.photos[path], tuple(markings.get(path, ()))
        if second != entry.second:
            faces = tuple(replace(face, settled=()) for face in entry.faces)
            entries[path] = replace(entry, faces=faces, second=second)
    return document.with_entries(entries)


def with_blindness(document: Document, blind: bool) -> Document:
    return replace(_sealed(document) if blind else document, blind=blind)


def _sealed(document: Document) -> Document:
    """The other's points have been in sight, so later edits of the faces marked so far must not count."""

    def seal(face: Face, entry: Entry) -> Face:
        is_own = face.independent_anchors and not is_copy(face, entry)
        return replace(face, independent=face.independent_anchors) if is_own else face

    seen = {path: entry for path, entry in document.photos.items() if entry.second}
    return document.with_entries(
        {path: replace(e, faces=tuple(seal(face, e) for face in e.faces)) for path, e in seen.items()}
    )


def seen_blind(face: Face, entry: Entry) -> Anchors:
    """The anchors that one who works blind is shown."""
    return {} if is_copy(face, entry) else face.own_anchors


def marked_blind(face: Face, anchors: Anchors, entry: Entry, names: Sequence[str]) -> Face:
    """With `anchors` in place of those that are seen. The unseen ones stay, as proposals."""
    seen = seen_blind(face, entry)
    unseen = {name: anchor for name, anchor in face.anchors.items() if name not in seen}
    together = {**pin(unseen, unseen, pinned=False), **pin(anchors, anchors)}
    return replace(face, anchors=in_order(together, names))


def settle(face: Face, theirs: Anchors, names: Collection[str], choice: Choice) -> Face:
    """To decide again on a point starts from where it first was. A hidden point has no mean with another."""
    anchors = dict(face.anchors)
    decided = [name for name in dict.fromkeys(names) if name in anchors and name in theirs]
    for name in decided:
        mine = face.independent_anchors.get(name, anchors[name]) if name in face.settled else anchors[name]
        sides = {"mine": [mine], "theirs": [theirs[name]], "mean": [mine, theirs[name]]}[choice]
        sides = [anchor for anchor in sides if not anchor.hidden] or sides
        x, y = (sum(values) / len(sides) for values in zip(*((at.x, at.y) for at in sides), strict=True))
        anchors[name] = Anchor(x, y, "placed", sides[0].hidden)
    return replace(face, anchors=anchors, settled=tuple(dict.fromkeys((*face.settled, *decided))))
