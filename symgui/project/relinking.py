"""Brings the document in line with photos that were renamed, moved or replaced on disk."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from symgui.project.document import Document, Entry


@dataclass(frozen=True)
class Observation:
    """A photo's file as it is now."""

    stamp: str
    file_state: tuple[int, ...]
    expected: str
    """The stamp that it was compared with."""
    same: bool
    """It is the picture that the photo's faces were marked on."""


@dataclass(frozen=True)
class Survey:
    """All of it is by the paths that the photos had in the document."""

    observations: Mapping[Path, Observation]
    moves: Mapping[Path, Path] = field(default_factory=dict)
    """Each of these has an observation too, of the file at its new place."""
    reused_names: tuple[Path, ...] = ()
    """Those of `moves` at which there is now another picture."""

    def still_true_of(self, document: Document) -> "Survey":
        """Without what another survey, which ran at the same time, has dealt with."""
        observations = {
            path: seen
            for path, seen in self.observations.items()
            if path in document.photos and document.photos[path].stamp in (seen.expected, seen.stamp)
        }
        moves = {old: new for old, new in self.moves.items() if old in observations}
        return Survey(observations, moves, tuple(path for path in self.reused_names if path in moves))


def with_observations(document: Document, observations: Mapping[Path, Observation]) -> Document:
    photos = document.photos
    entries = {path: _observed(photos[path], seen) for path, seen in observations.items()}
    return document.with_entries(entries) if entries else document


def _observed(entry: Entry, seen: Observation) -> Entry:
    if seen.same or seen.stamp == entry.stamp:
        for fit in entry.fits:
            if fit.stamp == entry.stamp:
                fit.stamp = seen.stamp
        return replace(entry, stamp=seen.stamp, file_state=seen.file_state)
    if not entry.holds_work:  # Mere proposals are made again, for the new picture.
        return Entry(stamp=seen.stamp, file_state=seen.file_state, truth=entry.truth)
    faces = (
        replace(face, checked=False, outdated=bool(face.anchors), failure="", independent=None, settled=())
        for face in entry.faces
    )
    return replace(entry, faces=tuple(faces), stamp=seen.stamp, file_state=seen.file_state, second=())


def with_moves(document: Document, found: Survey) -> Document:
    """Each entry follows its picture, and keeps its place in the order.

    Work on a picture that another was moved over is not lost: it takes the name that was given up.
    """
    moves = found.moves
    origins = {new: old for old, new in moves.items()}
    photos = {}
    for path, entry in document.photos.items():
        if path in moves:
            photos[moves[path]] = entry
        elif path not in origins:
            photos[path] = entry
        elif entry.holds_work:
            vacant = path
            while vacant in origins:
                vacant = origins[vacant]
            photos[vacant] = entry
    return replace(document, photos=photos).with_photos(found.reused_names)
