"""The detector's faces, and how they join those that a photo has."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from symgui.landmarks.anchors import Anchors
from symgui.landmarks.catalogue import PLACES
from symgui.landmarks.scheme import NO_KNOWN_SCHEME
from symgui.landmarks.schemes import ALL_NAMES
from symgui.landmarks.specimen import Specimen
from symgui.photo.photo import Photo
from symgui.project.anchor_edits import in_order, pin
from symgui.project.document import Document, Entry, Face, FaceRef
from symgui.project.face_matching import match_faces, separation

if TYPE_CHECKING:
    from symgui.annotation.learning.convention import Convention
    from symgui.landmarks.detector.faces import DetectedFace
    from symgui.model.morphable import MorphableModel

NO_FACE = "no face was found. In Annotate, three clicks on the eyes and the mouth place the anchors."


@dataclass(frozen=True)
class Found:
    """What the first search of a photo gave."""

    faces: Sequence[Face] = ()
    landmark_files: Mapping[str, str] = field(default_factory=dict)
    """The stamps of the files that the faces were read from."""
    notes: tuple[str, ...] = ()
    """What was left out of those files."""
    specimen: Specimen = field(default_factory=Specimen)


def propose_faces(
    photo: Photo, document: Document, model: MorphableModel | None, convention: Convention | None = None
) -> list[Face]:
    """Largest first."""
    from symgui.annotation.learning.proposal import faces_in

    return [proposed_face(found, photo, document, model, convention) for found in faces_in(photo)]


def proposed_face(
    found: DetectedFace,
    photo: Photo,
    document: Document,
    model: MorphableModel | None,
    convention: Convention | None = None,
) -> Face:
    """In the project's scheme. Points that are neither built in nor learnt are placed through the 3D face."""
    from symgui.annotation.curves import evened
    from symgui.annotation.learning.outer_points import OUTER_NAMES
    from symgui.annotation.learning.proposal import propose, refined_anchors

    names = document.scheme_names
    proposal = propose(photo, found, names, convention)
    anchors = proposal.anchors
    if model and (own := [name for name in names if name not in anchors]):
        from symgui.annotation.anchor_moves import AnchorFitter

        places = document.places
        # The built-in schemes' places are told from the detector's points as they come.
        near = {other for name in own if name in places and name not in PLACES for other in places[name].near}
        guides = refined_anchors(photo, found) if near & OUTER_NAMES else found.anchors(ALL_NAMES)
        anchors |= AnchorFitter(model, photo.size, document.own_points, places).complete(guides, own)
    ordered = in_order(evened(anchors, document.even_curves), names)
    return Face(ordered, confidence=float(found.confidence), expected_misses=proposal.expected_misses)


def needs_search(document: Document, path: Path) -> bool:
    entry = document.photos.get(path)
    return entry is not None and not entry.searched and not entry.is_marked


def lacks_scheme(entry: Entry) -> bool:
    """Its landmark file could not be read, for want of the points' scheme."""
    return NO_KNOWN_SCHEME in entry.faces[0].failure and not entry.is_marked


def with_files_to_retry(document: Document) -> Document:
    """After a change of scheme: such photos are searched again."""
    return document.with_entries(
        {
            path: replace(
                entry, searched=False, faces=tuple(replace(face, failure="") for face in entry.faces)
            )
            for path, entry in document.photos.items()
            if lacks_scheme(entry)
        }
    )


def with_found(document: Document, path: Path, found: Found) -> Document:
    """Give the photo its faces, unless the user has marked or removed it meanwhile."""
    if not needs_search(document, path):
        return document
    faces = tuple(found.faces)
    if document.blind:  # A file beside the photo may be a colleague's, so its points are mere proposals.
        faces = tuple(replace(face, anchors=pin(face.anchors, face.anchors, pinned=False)) for face in faces)
    entry, (first, *others) = document.photos[path], faces
    blank = replace(_taking(entry.faces[0], first, first.anchors), failure=first.failure)
    faces = (blank, *others, *entry.faces[len(found.faces) :])
    entry = replace(entry, faces=faces, searched=True, specimen=found.specimen.overlaid(entry.specimen))
    return document.with_entries({path: replace(entry, landmark_files=found.landmark_files)})


def _taking(face: Face, proposal: Face, anchors: Anchors) -> Face:
    return replace(
        face, anchors=anchors, confidence=proposal.confidence, expected_misses=proposal.expected_misses
    )


def proposal_for(face: Face, others: Sequence[Face], proposals: Sequence[Face]) -> Face | None:
    """The one that lies on the face. A face with no point of the user's takes the nearest free one."""
    matches = match_faces([each.anchors for each in (face, *others)], [new.anchors for new in proposals])
    if own := [proposals[i] for i, marked in matches.items() if marked == 0]:
        return own[0]
    if face.own_anchors and not face.outdated:
        return None
    free = [new for i, new in enumerate(proposals) if i not in matches]
    return min(free, key=lambda new: separation(face.anchors, new.anchors), default=None)


def with_proposals(document: Document, ref: FaceRef, proposals: Sequence[Face]) -> Document:
    """The face's proposed points are renewed, and its placed ones stay. Faces that are new are added."""
    if (face := document.face(ref)) is None:
        return document
    faces = list(document.photos[ref.photo].faces)
    chosen = proposal_for(face, [other for other in faces if other is not face], proposals)
    if chosen:
        old = {} if face.outdated else face.anchors
        kept = {name: anchor for name, anchor in old.items() if anchor.origin == "placed" or anchor.hidden}
        anchors = in_order({**chosen.anchors, **kept}, list(chosen.anchors))
        faces[faces.index(face)] = replace(_taking(face, chosen, anchors), outdated=False)
    known = match_faces([each.anchors for each in faces], [new.anchors for new in proposals])
    faces += [new for i, new in enumerate(proposals) if i not in known and new is not chosen]
    return document.with_faces(ref.photo, faces)
