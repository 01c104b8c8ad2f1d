"""How faces that were read from landmark files join those that the photos have."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from symgui.landmarks.anchors import Anchor, Anchors
from symgui.landmarks.specimen import Specimen
from symgui.project.document import Document, Face
from symgui.project.face_matching import match_faces

_SAME_PLACE = 0.01
"""Pixels: files round their coordinates."""


@dataclass(frozen=True)
class Arrival:
    """One face of a file, and the photo's face that it is for."""

    photo: Path
    face: Face
    """As it is before the load; a blank one if the face is new."""
    anchors: Anchors

    @property
    def changes_anything(self) -> bool:
        return not same_points(self.face.anchors, self.anchors)

    @property
    def overwritten(self) -> int:
        """How many checked or placed points the load would move or remove."""
        return sum(not _same(at, self.anchors.get(name)) for name, at in self.face.own_anchors.items())


def _same(old: Anchor, new: Anchor | None) -> bool:
    return (
        new is not None and old.hidden == new.hidden and abs(old.x - new.x) + abs(old.y - new.y) < _SAME_PLACE
    )


def same_points(first: Anchors, second: Anchors) -> bool:
    return first.keys() == second.keys() and all(_same(first[name], second[name]) for name in first)


def plan_load(document: Document, found: Mapping[Path, Sequence[Anchors]]) -> list[Arrival]:
    """A file's order of faces says nothing about ours, so they are matched by position."""
    arrivals = []
    for photo, listed in found.items():
        if entry := document.photos.get(photo):
            incoming = [anchors for anchors in listed if anchors]
            matches = match_faces([face.anchors for face in entry.faces], incoming)
            unmatched = (face for i, face in enumerate(entry.faces) if i not in matches.values())
            vacant = (face for face in unmatched if face.outdated or not face.anchors)
            for i, anchors in enumerate(incoming):
                face = entry.faces[matches[i]] if i in matches else next(vacant, Face())
                arrivals.append(Arrival(photo, face, anchors))
    return arrivals


def with_arrivals(document: Document, arrivals: Sequence[Arrival]) -> Document:
    faces: dict[Path, dict[str, Face]] = {}
    for arrival in arrivals:
        if arrival.changes_anything and (entry := document.photos.get(arrival.photo)):
            held = faces.setdefault(arrival.photo, {face.id: face for face in entry.faces})
            face = held.get(arrival.face.id, arrival.face)
            held[face.id] = replace(face, anchors=arrival.anchors, confidence=None, outdated=False)
    return document.with_entries(
        {photo: replace(document.photos[photo], faces=tuple(held.values())) for photo, held in faces.items()}
    )


def with_records(document: Document, specimens: Mapping[Path, Specimen]) -> Document:
    """Each photo takes the ID, scale and comments that its file has, and keeps those that it lacks."""
    present = specimens.keys() & document.photos.keys()
    return document.with_specimens(
        {at: document.photos[at].specimen.overlaid(specimens[at]) for at in present}
    )


def with_sources(document: Document, sources: Mapping[Path, Mapping[str, str]]) -> Document:
    """Note for each photo the stamps of landmark files that have just been read or written."""
    entries = {}
    for photo, stamps in sources.items():
        if entry := document.photos.get(photo):
            entries[photo] = replace(entry, landmark_files={**entry.landmark_files, **stamps})
    return document.with_entries(entries)
