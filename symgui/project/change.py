"""What differs between two documents, and how to take an edit back without losing what has arrived since."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from itertools import compress
from operator import is_not
from pathlib import Path
from typing import Any

from symgui.project.document import Document, Entry, Face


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
    """Of photos that were removed, or whose number of faces changed."""
    faces: Mapping[tuple[Path, int], Mapping[str, Any]]

    @classmethod
    def of(cls, before: Document, after: Document, change: Change) -> "Reversal":
        entries, faces = {}, {}
        for path in change.photos:
            old, new = before.photos.get(path), after.photos.get(path)
            if old and new and len(old.faces) == len(new.faces):
                for index, pair in enumerate(zip(old.faces, new.faces, strict=True)):
                    if values := _differing(*pair):
                        faces[path, index] = values
            elif old:
                entries[path] = old
        settings = {name: getattr(before, name) for name in change.fields - {"photos"}}
        return cls(settings, tuple(before.photos) if change.listing else None, entries, faces)

    def apply(self, document: Document) -> Document:
        restored = {
            path: _with_fits(entry, document.photos.get(path)) for path, entry in self.entries.items()
        }
        photos = {**document.photos, **restored}
        if self.order is not None:
            photos = {path: photos[path] for path in self.order if path in photos}
        for (path, index), values in self.faces.items():
            faces: list[Face] = list(photos[path].faces) if path in photos else []
            if index < len(faces):
                faces[index] = replace(faces[index], **values)
                photos[path] = replace(photos[path], faces=tuple(faces))
        return replace(document, photos=photos, **self.settings)

    def then(self, later: "Reversal") -> "Reversal":
        """Takes back this edit and the `later` one at once."""
        faces = {
            place: {**later.faces.get(place, {}), **self.faces.get(place, {})}
            for place in (*later.faces, *self.faces)
            if place in self.faces or place[0] not in self.entries
        }
        order = later.order if self.order is None else self.order
        return Reversal({**later.settings, **self.settings}, order, {**later.entries, **self.entries}, faces)


def _with_fits(restored: Entry, present: Entry | None) -> Entry:
    """Each face keeps the fit that it has by now."""
    if present is None:
        return restored

    def kept(face: Face) -> Face:
        same = next((other for other in present.faces if other.fit and other.anchors == face.anchors), None)
        return replace(face, fit=same.fit, verdict=same.verdict) if same else face

    return replace(restored, faces=tuple(map(kept, restored.faces)))
