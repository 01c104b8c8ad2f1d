"""Which faces a lab's convention is learnt from, and which it may then move."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from symgui.landmarks.anchors import Anchors
from symgui.project.document import Document, Face, FaceRef
from symgui.project.face_matching import match_faces

MOST_EXAMPLES = 30
"""More would add little, and the cost of learning grows with them."""


class Lesson(NamedTuple):
    face: FaceRef
    stamp: str
    anchors: Anchors


def lessons_in(document: Document) -> list[Lesson]:
    """The faces that were checked last, since habits settle as a lab goes along."""
    checked = [
        (face.checked_at, Lesson(FaceRef(path, face.id), entry.stamp, face.anchors))
        for path, entry in document.photos.items()
        for face in entry.faces
        if face.checked and face.anchors and not face.outdated
    ]
    return [lesson for _, lesson in sorted(checked, key=lambda each: each[0])[-MOST_EXAMPLES:]]


def is_untouched(face: Face) -> bool:
    """It is the detector's proposal, and nobody has placed or vouched for any of its points."""
    return face.confidence is not None and not face.outdated and not face.own_anchors


def with_renewed(document: Document, path: Path, proposals: Sequence[Face]) -> Document:
    """The photo's untouched faces take newer proposals. None gains, loses or unhides a point."""
    if path not in document.photos:
        return document
    faces = list(document.photos[path].faces)
    for new, old in match_faces([face.anchors for face in faces], [new.anchors for new in proposals]).items():
        if is_untouched(face := faces[old]):
            anchors = {
                name: anchor if anchor.hidden else proposals[new].anchors.get(name, anchor)
                for name, anchor in face.anchors.items()
            }
            faces[old] = replace(face, anchors=anchors, expected_misses=proposals[new].expected_misses)
    return document.with_faces(path, faces)
