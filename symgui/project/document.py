"""Everything that a project holds, as one frozen value. An edit makes a new one that shares the rest."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from symgui.fitting.recipe import Recipe
from symgui.fitting.recipes import RECIPES
from symgui.photo.anchors import Anchors
from symgui.photo.schemes import SCHEMES
from symgui.project.stored_fit import StoredFit

if TYPE_CHECKING:
    from symgui.fitting.result import Disc, FitResult, Lock
    from symgui.model.pairs import Pairs

Status = Literal["new", "proposed", "checked", "fitted", "failed"]


@dataclass(frozen=True)
class Verdict:
    """What the queue knows of a fit without loading it."""

    l1: float
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class KeptRun:
    name: str
    fit: StoredFit

    @property
    def result(self) -> FitResult:
        return self.fit.result


@dataclass(frozen=True, slots=True)
class Face:
    anchors: Anchors = field(default_factory=dict)
    checked: bool = False
    confidence: float | None = None
    """The detector's, from 0 to 1. None if the anchors are not its work."""
    excluded: tuple[Disc, ...] = ()
    locked: Mapping[Lock, float] = field(default_factory=dict)
    runs: tuple[KeptRun, ...] = ()
    fit: StoredFit | None = None
    verdict: Verdict | None = None
    failure: str = ""
    """Why the photo could not be read, or the face not found or fitted."""

    @property
    def result(self) -> FitResult | None:
        """May read the project file: test `fit` instead when going through many faces."""
        return self.fit.result if self.fit else None

    @property
    def status(self) -> Status:
        if self.failure:
            return "failed"
        if self.fit:
            return "fitted"
        if self.checked:
            return "checked"
        return "proposed" if self.anchors else "new"


@dataclass(frozen=True, slots=True)
class Entry:
    """One photo of the project."""

    faces: tuple[Face, ...] = (Face(),)
    """Never empty: until a face is found, there is a blank one."""
    stamp: str = ""
    """Recognises the file that the faces were marked on. Empty until it is first read."""
    searched: bool = False
    """Anchors have been looked for, so that is not done again unasked."""


@dataclass(frozen=True)
class ModelRecord:
    source: str = "built-in"
    """A name or a path, as `load_model` takes it."""
    digest: str = ""
    """Empty until the model has been loaded."""


@dataclass(frozen=True)
class Document:
    photos: Mapping[Path, Entry] = field(default_factory=dict)
    """By absolute path, in the order in which they were opened."""
    recipe: Recipe = RECIPES["default"]
    pairs: Pairs | None = None
    """None means the model's default pairs."""
    scheme: str = "ibug-68"
    """A key of `SCHEMES` or of `own_schemes`."""
    own_schemes: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    own_points: Mapping[str, int] = field(default_factory=dict)
    """The vertex of each anchor that the user defined or moved on the 3D face."""
    model: ModelRecord = ModelRecord()

    @property
    def scheme_names(self) -> tuple[str, ...]:
        return self.own_schemes[self.scheme] if self.scheme in self.own_schemes else SCHEMES[self.scheme]

    def with_photos(self, paths: Iterable[Path]) -> Document:
        """The same, with those of `paths` that are new at the end."""
        blank = Entry()
        return self.with_entries({path: blank for path in paths if path not in self.photos})

    def without_photos(self, paths: Iterable[Path]) -> Document:
        gone = set(paths)
        return replace(self, photos={path: entry for path, entry in self.photos.items() if path not in gone})

    def with_entries(self, entries: Mapping[Path, Entry]) -> Document:
        return replace(self, photos={**self.photos, **entries})

    def with_faces(self, path: Path, faces: Iterable[Face]) -> Document:
        return self.with_entries({path: replace(self.photos[path], faces=tuple(faces) or (Face(),))})

    def face(self, path: Path | None, index: int) -> Face | None:
        entry = self.photos.get(path) if path else None
        return entry.faces[index] if entry and index < len(entry.faces) else None

    def with_face(self, path: Path, index: int, change: Callable[[Face], Face]) -> Document:
        """Unchanged if that face has gone, as it may have while a background job ran."""
        face = self.face(path, index)
        if face is None:
            return self
        faces = self.photos[path].faces
        return self.with_faces(path, (*faces[:index], change(face), *faces[index + 1 :]))
