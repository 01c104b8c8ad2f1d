"""What differs between two documents, and how to take an edit back without losing what has arrived since."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from itertools import compress
from operator import is_not
from pathlib import Path
from typing import Any

from symgui.project.document import Document, Entry, Face, FaceRef

_DETAILS = ("truth", "second", "specimen")
"""What a user edits of a photo, apart from its faces. The rest of an `Entry` is the app's own record."""


@dataclass(frozen=True)
class Change:
    fields: frozenset[str]
    """The `Document` fields that differ."""
    photos: tuple[Path, ...]
    """The photos that were changed, added or removed."""
    listing: bool
    """Photos were added, removed or reordered."""

    def __bool__(self) -> bool:
        return bool(self.fields)


def _differing(before: Any, after: Any, but: str = "") -> dict[str, Any]:
    """`before`'s value of each dataclass field in which `after` differs."""
    pairs = ((item.name, getattr(before, item.name), getattr(after, item.name)) for item in fields(before))
    return {name: old for name, old, new in pairs if name != but and old is not new and old != new}


def compare(before: Document, after: Document) -> Change:
    names = frozenset(_differing(before, after, but="photos"))
    old, new = before.photos, after.photos
    if old is new:
        return Change(names, (), False)
    listing = list(old) != list(new)
    if listing:
        photos = [path for path in {**old, **new} if old.get(path) is not new.get(path)]
    else:
        replaced = compress(old, map(is_not, old.values(), new.values()))
        photos = [path for path in replaced if old[path] != new[path]]
    return Change(names | {"photos"} if photos or listing else names, tuple(photos), listing)


@dataclass(frozen=True)
class Reversal:
    """The values that an edit replaced, and nothing else.

    Fits and detections arrive in the background, between edits. Going back to a whole earlier document would
    throw them away.
    """

    settings: Mapping[str, Any]
    order: tuple[Path, ...] | None
    entries: Mapping[Path, Entry]
    """Of photos that were removed, that gained or lost a face, or that took another's name."""
    faces: Mapping[FaceRef, Mapping[str, Any]]
    details: Mapping[Path, Mapping[str, Any]]

    @classmethod
    def of(cls, before: Document, after: Document, change: Change) -> "Reversal":
        entries, faces, details = {}, {}, {}
        for path in change.photos:
            old, new = before.photos.get(path), after.photos.get(path)
            if old and new and old.stamp == new.stamp and _ids(old) == _ids(new):
                for pair in zip(old.faces, new.faces, strict=True):
                    if values := _differing(*pair):
                        faces[FaceRef(path, pair[0].id)] = values
                if values := {name: was for name, was in _differing(old, new).items() if name in _DETAILS}:
                    details[path] = values
            elif old:
                entries[path] = old
        settings = {name: getattr(before, name) for name in change.fields - {"photos"}}
        return cls(settings, tuple(before.photos) if change.listing else None, entries, faces, details)

    def apply(self, document: Document) -> Document:
        restored = {
            path: _with_fits(entry, document.photos.get(path)) for path, entry in self.entries.items()
        }
        photos = {**document.photos, **restored}
        if self.order is not None:
            photos = {path: photos[path] for path in self.order if path in photos}
        for (path, face_id), values in self.faces.items():
            if entry := photos.get(path):
                faces = (replace(face, **values) if face.id == face_id else face for face in entry.faces)
                photos[path] = replace(entry, faces=tuple(faces))
        for path in self.details.keys() & photos.keys():
            photos[path] = replace(photos[path], **self.details[path])
        return replace(document, photos=photos, **self.settings)

    def then(self, later: "Reversal") -> "Reversal":
        """Takes back this edit and the `later` one at once."""
        faces = {
            place: {**later.faces.get(place, {}), **self.faces.get(place, {})}
            for place in (*later.faces, *self.faces)
            if place in self.faces or place.photo not in self.entries
        }
        order = later.order if self.order is None else self.order
        details = {
            path: {**later.details.get(path, {}), **self.details.get(path, {})}
            for path in (*later.details, *self.details)
            if path in self.details or path not in self.entries
        }
        return Reversal(
            {**later.settings, **self.settings}, order, {**later.entries, **self.entries}, faces, details
        )


def _ids(entry: Entry) -> list[str]:
    return [face.id for face in entry.faces]


def _with_fits(restored: Entry, present: Entry | None) -> Entry:
    """Each face keeps the fit that it has by now."""
    if present is None or present.stamp != restored.stamp:
        return restored
    fitted = {face.id: face for face in present.faces if face.fit}

    def kept(face: Face) -> Face:
        same = fitted.get(face.id)
        return replace(face, fit=same.fit, verdict=same.verdict) if same else face

    return replace(restored, faces=tuple(map(kept, restored.faces)))


def with_consequences(before: Document, after: Document, change: Change) -> Document:
    """What any edit of a face's marks entails, wherever it was made: its tick goes, as does its failure."""
    entries = {}
    for path in change.photos:
        old, new = before.photos.get(path), after.photos.get(path)
        if old and new and old.stamp == new.stamp:
            earlier = {face.id: face for face in old.faces}
            faces = [_after_edit(earlier.get(face.id, face), face) for face in new.faces]
            if old.second and not before.blind:
                faces = [_swayed(earlier.get(face.id, Face()), face) for face in faces]
            entries[path] = replace(new, faces=tuple(faces))
    return after.with_entries(entries) if entries else after


def _lie_alike(old: Face, new: Face) -> bool:
    """The points are the same, though the scheme may have given some of them other names."""
    return old.anchors == new.anchors or [*old.anchors.values()] == [*new.anchors.values()]


def _swayed(old: Face, new: Face) -> Face:
    """An edit in sight of a second annotator's points must not count towards agreeing with them."""
    is_same = _lie_alike(old, new) and old.checked == new.checked
    return new if is_same else replace(new, independent=old.independent_anchors)


def _after_edit(old: Face, new: Face) -> Face:
    """Settling a disagreement, even a second time, is itself a check, and leaves the tick."""
    if _lie_alike(old, new) and old.brushed == new.brushed:
        return new
    old_points_remain = any(new.anchors.get(name) == anchor for name, anchor in old.anchors.items())
    return replace(
        new,
        checked=new.checked and (not old.checked or old.settled is not new.settled),
        outdated=new.outdated and old_points_remain,
        failure=new.failure if old.anchors == new.anchors else "",
    )
