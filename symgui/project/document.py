"""Everything that a project holds, as one frozen value. An edit makes a new one that shares the rest."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from symgui.analysis.truth import Truth
from symgui.fitting.recipe import Recipe
from symgui.fitting.recipes import RECIPES
from symgui.landmarks.anchors import Anchors
from symgui.landmarks.catalogue import PLACES, SCHEMES
from symgui.landmarks.scheme import Curve, Place, Scheme
from symgui.landmarks.specimen import Specimen
from symgui.project.stored_fit import StoredFit

if TYPE_CHECKING:
    from symgui.fitting.inputs import Lock
    from symgui.fitting.result import FitResult
    from symgui.model.pairs import Pairs
    from symgui.visibility.map import Disc

Status = Literal["new", "proposed", "checked", "fitted", "failed"]


class FaceRef(NamedTuple):
    """Finds a face again after slow work, whatever has been added or removed meanwhile."""

    photo: Path
    id: str


@dataclass(frozen=True)
class Verdict:
    """What the queue knows of a fit without loading it."""

    l1: float
    """Over visible skin."""
    doubts: tuple[str, ...] = ()


@dataclass(frozen=True)
class KeptRun:
    name: str
    fit: StoredFit

    @property
    def result(self) -> FitResult:
        return self.fit.result


@dataclass(frozen=True)
class Marking:
    """One face, as a second annotator marked it."""

    anchors: Anchors
    annotator: str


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
    outdated: bool = False
    """The photo was replaced after these anchors were made. They are neither fitted nor exported."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    """Unique among the photo's faces, and never changed."""
    person: str = ""
    """Faces that share this show one person, and are fitted together."""
    left_out: bool = False
    """It stays with its person, but takes no part in their head."""
    included: tuple[Disc, ...] = ()
    checker: str = ""
    """Who gave it its tick. Empty if they have given no name."""
    checked_at: str = ""
    """When, in ISO 8601 with the offset from UTC."""
    label: str = ""
    note: str = ""
    independent: Anchors | None = None
    """The anchors as they were before a second annotator's could sway them. None while they still are."""
    settled: tuple[str, ...] = ()
    """The points on which a disagreement with the second annotator has been decided."""
    expected_misses: Mapping[str, int] = field(default_factory=dict)
    """How far each point was likely to be off when it was proposed, in thousandths of the pupil distance."""

    def __post_init__(self) -> None:
        if not self.checked:  # Name and time go with the tick, wherever that is taken back.
            object.__setattr__(self, "checker", "")
            object.__setattr__(self, "checked_at", "")

    @property
    def fits(self) -> list[StoredFit]:
        return [*filter(None, [self.fit]), *(run.fit for run in self.runs)]

    @property
    def own_anchors(self) -> Anchors:
        """Those that a person has vouched for, by placing them or by checking the face."""
        return {name: at for name, at in self.anchors.items() if self.checked or at.origin == "placed"}

    @property
    def independent_anchors(self) -> Anchors:
        """What agreement is measured on. Empty unless a person finished the face without another's points."""
        if self.independent is not None:
            return self.independent
        return self.anchors if len(self.own_anchors) == len(self.anchors) and not self.outdated else {}

    @property
    def holds_work(self) -> bool:
        """It has something that detecting and fitting again would not bring back."""
        marked = self.checked or any(self.brushed) or self.label or self.note or self.own_anchors
        return bool(marked or self.locked or self.runs or self.person)

    @property
    def brushed(self) -> tuple[tuple[Disc, ...], tuple[Disc, ...]]:
        return self.excluded, self.included

    @property
    def result(self) -> FitResult | None:
        """May read the project file: test `fit` instead when going through many faces."""
        return self.fit.result if self.fit else None

    @property
    def status(self) -> Status:
        if self.failure or self.outdated:
            return "failed"
        if self.fit:
            return "fitted"
        if self.checked:
            return "checked"
        return "proposed" if self.anchors else "new"


@dataclass(frozen=True, slots=True)
class Entry:
    """One photo of the project."""

    faces: tuple[Face, ...] = (Face(id="1"),)
    """Never empty: until a face is found, there is a blank one."""
    stamp: str = ""
    """The hash of the file's content. Empty until it is first read."""
    searched: bool = False
    """Anchors have been looked for, so that is not done again unasked."""
    file_state: tuple[int, ...] = ()
    """The file's size and times when it had `stamp`. While they hold, it need not be hashed again."""
    landmark_files: Mapping[str, str] = field(default_factory=dict)
    """By path, the stamp that each of this photo's landmark files had when we last read or wrote it."""
    truth: Truth = field(default_factory=Truth)
    second: tuple[Marking, ...] = ()
    """A second annotator's faces. They are matched to `faces` by position, as those may come later."""
    specimen: Specimen = field(default_factory=Specimen)

    @property
    def is_marked(self) -> bool:
        return any(face.anchors for face in self.faces)

    @property
    def holds_work(self) -> bool:
        return any(face.holds_work for face in self.faces)

    @property
    def fits(self) -> list[StoredFit]:
        return [fit for face in self.faces for fit in face.fits]

    def index_of(self, face_id: str) -> int | None:
        return next((index for index, face in enumerate(self.faces) if face.id == face_id), None)

    def current_fit(self, face: Face) -> StoredFit | None:
        """The face's fit, unless it is of a picture that has since been replaced."""
        return face.fit if face.fit and face.fit.stamp in ("", self.stamp) else None


@dataclass(frozen=True)
class ModelRecord:
    source: str = "built-in"
    """A name or a path, as `load_model` takes it."""
    digest: str = ""
    """Empty until the model has been loaded."""


class VertexPicks(NamedTuple):
    """What the user picked on one model's mesh. Vertex numbers mean nothing on another."""

    pairs: Pairs | None
    own_points: Mapping[str, int]


@dataclass(frozen=True)
class Document:
    photos: Mapping[Path, Entry] = field(default_factory=dict)
    """By absolute path, in the order in which they were opened."""
    recipe: Recipe = RECIPES["default"]
    pairs: Pairs | None = None
    """None means the model's default pairs."""
    scheme: str = "ibug-68"
    """A key of `SCHEMES` or of `own_schemes`."""
    own_schemes: Mapping[str, Scheme] = field(default_factory=dict)
    """By title."""
    own_points: Mapping[str, int] = field(default_factory=dict)
    """The vertex of each own point on the present model. `own_schemes.tied_to` keeps it up to date."""
    model: ModelRecord = ModelRecord()
    set_aside: Mapping[str, VertexPicks] = field(default_factory=dict)
    """By digest, the picks on models that the project used before."""
    pictures: tuple[str, ...] = ()
    """The names of the pictures in the app's folder that the project has held, to delete once it does not."""
    commands: tuple[str, ...] = ()
    """Likewise the stamps of the photos for which a command has been copied."""
    blind: bool = False
    """Neither proposals nor the second annotator's points are shown."""

    @property
    def scheme_in_use(self) -> Scheme:
        return self.own_schemes.get(self.scheme) or SCHEMES[self.scheme]

    @property
    def scheme_names(self) -> tuple[str, ...]:
        return self.scheme_in_use.names

    @property
    def places(self) -> Mapping[str, Place]:
        """Of the points of every scheme. Where two share a name, the one in use decides."""
        in_turn = (*self.own_schemes.values(), self.scheme_in_use)
        return PLACES | {name: place for scheme in in_turn for name, place in scheme.places.items()}

    @property
    def has_picks(self) -> bool:
        """It holds vertices that mean nothing on another model. A scheme's places hold for any."""
        placed = {name for scheme in self.own_schemes.values() for name in scheme.places}
        return self.pairs is not None or not self.own_points.keys() <= placed

    @property
    def even_curves(self) -> tuple[Curve, ...]:
        """Those that are always evenly spaced. A built-in scheme's points lie where its makers put them."""
        return self.scheme_in_use.curves if self.scheme in self.own_schemes else ()

    @cached_property
    def people(self) -> Mapping[str, tuple[FaceRef, ...]]:
        """Each person's faces, in the photos' order."""
        found: dict[str, tuple[FaceRef, ...]] = {}
        for path, entry in self.photos.items():
            for face in entry.faces:
                if face.person:
                    found[face.person] = (*found.get(face.person, ()), FaceRef(path, face.id))
        return found

    def with_photos(self, paths: Iterable[Path]) -> Document:
        """The same, with those of `paths` that are new at the end."""
        blank = Entry()
        return self.with_entries({path: blank for path in paths if path not in self.photos})

    def without_photos(self, paths: Iterable[Path]) -> Document:
        gone = set(paths)
        return replace(self, photos={path: entry for path, entry in self.photos.items() if path not in gone})

    def with_entries(self, entries: Mapping[Path, Entry]) -> Document:
        return replace(self, photos={**self.photos, **entries})

    def with_truths(self, truths: Mapping[Path, Truth]) -> Document:
        """Photos that have gone meanwhile are passed over."""
        present = [path for path in truths if path in self.photos]
        return self.with_entries({path: replace(self.photos[path], truth=truths[path]) for path in present})

    def with_more_truth(self, truths: Mapping[Path, Truth]) -> Document:
        """Each photo keeps the parts of its truth that the new one lacks."""
        present = [path for path in truths if path in self.photos]
        return self.with_truths({path: self.photos[path].truth.overlaid(truths[path]) for path in present})

    def with_specimens(self, specimens: Mapping[Path, Specimen]) -> Document:
        """Photos that have gone meanwhile are passed over."""
        present = [path for path in specimens if path in self.photos]
        return self.with_entries({at: replace(self.photos[at], specimen=specimens[at]) for at in present})

    def with_faces(self, path: Path, faces: Iterable[Face]) -> Document:
        return self.with_entries({path: replace(self.photos[path], faces=tuple(faces) or (Face(),))})

    def with_model(self, model: ModelRecord) -> Document:
        """The picks on the present model are set aside, and come back when the project returns to it."""
        if self.model.digest in ("", model.digest):
            return replace(self, model=model)
        aside = dict(self.set_aside)
        if self.has_picks:
            aside[self.model.digest] = VertexPicks(self.pairs, self.own_points)
        picks = aside.pop(model.digest, VertexPicks(None, {}))
        return replace(self, model=model, pairs=picks.pairs, own_points=picks.own_points, set_aside=aside)

    def on_same_mesh(self, model: ModelRecord) -> Document:
        """Picks stay. Locks on the person's coefficients go, as the components are others."""
        document = replace(self, model=model)
        for path, entry in self.photos.items():
            if any(face.locked for face in entry.faces):
                document = document.with_faces(path, map(_without_person_locks, entry.faces))
        return document

    def face(self, ref: FaceRef | None) -> Face | None:
        entry = self.photos.get(ref.photo) if ref else None
        return next((face for face in entry.faces if face.id == ref.id), None) if ref and entry else None

    def with_face(self, ref: FaceRef, change: Callable[[Face], Face]) -> Document:
        """Unchanged if that face has gone, as it may have while a background job ran."""
        if self.face(ref) is None:
            return self
        faces = self.photos[ref.photo].faces
        return self.with_faces(ref.photo, (change(face) if face.id == ref.id else face for face in faces))


def _without_person_locks(face: Face) -> Face:
    locked = {lock: value for lock, value in face.locked.items() if lock[0] not in ("shape", "albedo")}
    return replace(face, locked=locked)
