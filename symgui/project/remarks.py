"""Who checked a face and when, its label and its note, and finding photos by them."""

from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from symgui.project.document import Document, Entry, Face
from symgui.project.triage import FILTERS


def ticked(face: Face, checker: str) -> Face:
    """A face that has its tick keeps its checker: passing over it again is not a new check."""
    if face.checked:
        return face
    now = datetime.now().astimezone().isoformat(timespec="seconds")
    return replace(face, checked=True, outdated=False, checker=checker, checked_at=now)


def is_unsigned(face: Face) -> bool:
    return face.checked and not face.checker


def signed(document: Document, checker: str) -> Document:
    """With `checker` as the checker of each checked face that has none."""

    def sign(face: Face) -> Face:
        return replace(face, checker=checker) if is_unsigned(face) else face

    unsigned = {path: entry for path, entry in document.photos.items() if any(map(is_unsigned, entry.faces))}
    return document.with_entries(
        {path: replace(entry, faces=tuple(map(sign, entry.faces))) for path, entry in unsigned.items()}
    )


def signature(face: Face) -> str:
    """Of a checked face. The time is the checker's own."""
    who = f" by {face.checker}" if face.checker else ""
    when = f" on {face.checked_at[:10]} at {face.checked_at[11:16]}" if face.checked_at else ""
    return f"This face was checked{who}{when}"


def remarks_on(face: Face) -> list[str]:
    lines = [signature(face) * face.checked, face.label and f"Label: {face.label}", face.note]
    return [line for line in lines if line]


def mentions(path: Path, entry: Entry, part: str) -> bool:
    """`part` is in lower case."""
    texts = (text for face in entry.faces for text in (face.label, face.note, face.checker))
    return part in path.name.casefold() or any(part in text.casefold() for text in texts)


def _filters_passed(entry: Entry) -> set[str]:
    """Each filter's key is also its title."""
    return {
        key
        for face in entry.faces
        for key, text in (
            (f"label: {face.label}", face.label),
            (f"checked by {face.checker}", face.checker),
            ("with a note", face.note),
        )
        if text
    }


def filters_of(document: Document) -> list[str]:
    return sorted(set().union(*map(_filters_passed, document.photos.values())), key=str.casefold)


def filter_for(key: str) -> Callable[[Entry], bool]:
    """`key` is one of `FILTERS` or of `filters_of`."""
    return FILTERS.get(key, lambda entry: key in _filters_passed(entry))
