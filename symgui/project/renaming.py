"""Gives points other names, on every face that has them."""

from collections.abc import Mapping
from dataclasses import replace

from symgui.landmarks.anchors import Anchors
from symgui.project.document import Document, Entry, Face


def with_renames(document: Document, renames: Mapping[str, str]) -> Document:
    """`renames` gives the new name for an old one. A point that had the new name gives way."""

    def named(anchors: Anchors) -> Anchors:
        taken = {new for old, new in renames.items() if old in anchors} - renames.keys()
        return {renames.get(name, name): anchor for name, anchor in anchors.items() if name not in taken}

    def face_named(face: Face) -> Face:
        settled = tuple(renames.get(name, name) for name in face.settled)
        independent = face.independent and named(face.independent)
        return replace(face, anchors=named(face.anchors), independent=independent, settled=settled)

    def entry_named(entry: Entry) -> Entry:
        second = tuple(replace(marking, anchors=named(marking.anchors)) for marking in entry.second)
        return replace(entry, faces=tuple(map(face_named, entry.faces)), second=second)

    if not renames:
        return document
    return document.with_entries({path: entry_named(entry) for path, entry in document.photos.items()})
