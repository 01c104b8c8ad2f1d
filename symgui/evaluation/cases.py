"""The photos of a comparison, each with its person, its truth and whatever the user has marked on it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path

from symgui.analysis.truth import Truth
from symgui.errors import InputError
from symgui.io.photo.file import find_photos
from symgui.io.stamp import stamp_of
from symgui.project.document import Document, Face
from symgui.truth.table import read_truth


@dataclass(frozen=True, eq=False)
class Case:
    path: Path
    name: str
    """Unique in its set. It has only as many folders as that takes."""
    person: str
    """Photos that share this err alike, and count once in an interval."""
    truth: Truth = field(default_factory=Truth)
    landmarks: Path | None = None
    face: Face = field(default_factory=Face)
    """Without anchors, they come from `landmarks`, or are found as `symgui fit` finds them."""
    marked_on: str = ""
    """The stamp of the picture that `face` was marked on."""


def find_cases(
    photos: str | Path | Iterable[str | Path],
    truth: str | Path | None = None,
    landmarks: str | Path | None = None,
) -> list[Case]:
    paths = find_photos(photos)
    known = read_truth(paths, truth)
    cases = _cases(paths, [known.get(path, Truth()) for path in paths])
    return [replace(case, landmarks=Path(landmarks)) for case in cases] if landmarks else cases


def project_cases(document: Document, paths: Sequence[Path]) -> list[Case]:
    """Each photo's first face, by itself. Photos that are grouped in the project count as one person."""
    if not paths:
        raise InputError("No photos are listed in Images. Open some, or choose a folder.")
    entries = [document.photos[path] for path in paths]
    cases = _cases(paths, [entry.truth for entry in entries])
    people: dict[str, str] = {}
    for index, (case, entry) in enumerate(zip(cases, entries, strict=True)):
        face = replace(entry.faces[0], runs=(), fit=None)
        grouped = people.setdefault(face.person, case.person) if face.person else case.person
        marked_on = entry.stamp if face.anchors else ""
        cases[index] = replace(case, person=case.truth.person or grouped, face=face, marked_on=marked_on)
    return cases


def _cases(paths: Sequence[Path], truths: Sequence[Truth]) -> list[Case]:
    """A photo of nobody known is a person of its own, whom its copies share."""
    first_named: dict[str, str] = {}
    return [
        Case(path, name, truth.person or first_named.setdefault(stamp_of(path) or name, name), truth)
        for path, name, truth in zip(paths, _short_names(paths), truths, strict=True)
    ]


def _short_names(paths: Sequence[Path]) -> list[str]:
    spellings = ([Path(*path.absolute().parts[-depth:]).as_posix() for path in paths] for depth in count(1))
    return next(names for names in spellings if len(set(names)) == len(names))
