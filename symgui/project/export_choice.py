"""Which faces an export of landmarks takes, and why it leaves the others out."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from symgui.landmarks.anchors import Anchors
from symgui.project.document import Entry, Face

CHECKED, WORKED_ON, EVERY_FACE = "checked", "worked on", "every face"
_MOST_NAMED = 4
_WANTED: dict[str, Callable[[Face], bool]] = {
    CHECKED: lambda face: face.checked,
    WORKED_ON: lambda face: bool(face.own_anchors),
    EVERY_FACE: lambda _: True,
}


@dataclass(frozen=True)
class ExportChoice:
    """The lists name a photo once for each of its faces that they hold."""

    faces: dict[Path, list[Anchors]] = field(default_factory=dict)
    """A face that is left out is empty, so that the others keep their numbers."""
    checked: list[Path] = field(default_factory=list)
    unchecked: list[Path] = field(default_factory=list)
    """Taken, though nobody has checked them."""
    passed_over: list[Path] = field(default_factory=list)
    outdated: list[Path] = field(default_factory=list)
    unvisited: list[Path] = field(default_factory=list)
    faceless: list[Path] = field(default_factory=list)

    def omissions(self) -> Iterator[str]:
        """A sentence for each reason."""
        for photos, noun, why in (
            (self.passed_over, "face", "not checked"),
            (self.unvisited, "photo", "not yet shown"),
            (self.outdated, "face", "marked before the photo changed"),
            (self.faceless, "photo", "with no anchors"),
        ):
            if photos:
                names = ", ".join(photo.name for photo in photos[:_MOST_NAMED]) + " and others" * (
                    len(photos) > _MOST_NAMED
                )
                yield f"Leaves out {len(photos):,} {noun}{'s' * (len(photos) > 1)} {why}: {names}."


def choose_faces(photos: Mapping[Path, Entry], which: str) -> ExportChoice:
    choice = ExportChoice()
    for path, entry in photos.items():
        if not entry.is_marked:
            (choice.faceless if entry.searched or entry.faces[0].failure else choice.unvisited).append(path)
            continue
        held: list[Anchors] = []
        for face in entry.faces:
            taken = _WANTED[which](face) and not face.outdated
            held.append(face.anchors if taken else {})
            if face.anchors and taken:
                (choice.checked if face.checked else choice.unchecked).append(path)
            elif face.anchors:
                (choice.outdated if face.outdated else choice.passed_over).append(path)
        if any(held):
            choice.faces[path] = held
    return choice
