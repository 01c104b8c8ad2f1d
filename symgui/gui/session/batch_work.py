"""What a batch does to one photo, or one person. It runs in worker processes, so it imports no Qt."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from symgui.analysis.head import FittedView, Head
from symgui.annotation.learning.convention import Convention
from symgui.errors import InputError
from symgui.fitting.pipeline import ViewError, fit_views
from symgui.fitting.result import FitResult
from symgui.io.landmarks.layouts import Layouts
from symgui.io.photo.file import read_photo
from symgui.io.stamp import file_state, stamp_of, stamps_of
from symgui.linking.reading import read_beside
from symgui.model.morphable import MorphableModel
from symgui.model_store.library import find_model
from symgui.photo.photo import Photo
from symgui.project.document import Document, Face, Verdict
from symgui.project.proposals import NO_FACE, Found, propose_faces
from symgui.project.relinking import Observation
from symgui.project.staleness import request_for


def find_faces(
    path: Path,
    photo: Photo,
    document: Document,
    model: MorphableModel | None,
    detect: bool,
    convention: Convention | None = None,
) -> Found:
    """Those of the landmark files beside the photo if there are any, else the detector's."""
    if beside := read_beside(path, None, Layouts(document.scheme_in_use)):
        faces = [Face(anchors) for anchors in beside.faces]
        return Found(faces, stamps_of(beside.sources), beside.notes, beside.specimen)
    return Found(
        (propose_faces(photo, document, model, convention) or [Face(failure=NO_FACE)]) if detect else []
    )


@dataclass(frozen=True)
class Task:
    path: Path
    stamp: str
    faces: list[Face] | None
    """Those to fit, without their fits and runs. None if they have to be found first."""


@dataclass(frozen=True)
class Done:
    seen: Observation
    found: Found | None
    fits: dict[str, tuple[FitResult, Verdict] | str]
    """By the face's id. For one that could not be fitted, the reason."""


@dataclass(frozen=True)
class PhotoWork:
    settings: Document
    """The project without its photos."""
    fit: bool
    convention: Convention | None = None

    def __call__(self, task: Task) -> Done:
        seen, photo, settings = _observe(task), read_photo(task.path), self.settings
        if not seen.same:
            return Done(seen, None, {})
        model = (
            _model_of(settings) if self.fit or settings.own_points or settings.scheme_in_use.places else None
        )
        found = (
            find_faces(task.path, photo, settings, model, True, self.convention)
            if task.faces is None
            else None
        )
        faces = [face for face in found.faces if face.anchors] if found else task.faces or []
        return Done(
            seen, found, {face.id: self._fit(face, model, photo) for face in faces if self.fit and model}
        )

    def _fit(self, face: Face, model: MorphableModel, photo: Photo) -> tuple[FitResult, Verdict] | str:
        try:
            return _fit_together(self.settings, model, [face], [photo])[0]
        except InputError as error:
            return str(error)


@dataclass(frozen=True)
class PersonWork:
    """One joint fit, of a task for each view with its one face. If any cannot be used, all say why."""

    settings: Document

    def __call__(self, tasks: Sequence[Task]) -> list[Done]:
        model, seen = _model_of(self.settings), [_observe(task) for task in tasks]
        faces = [face for task in tasks for face in task.faces or ()]
        photos = [read_photo(task.path) for task in tasks]
        if not all(each.same for each in seen):
            return [Done(each, None, {}) for each in seen]
        try:
            fits = _fit_together(self.settings, model, faces, photos)
        except ViewError as error:
            raise InputError(f"{tasks[error.view].path.name}: {error}") from error
        return [Done(each, None, {face.id: fit}) for each, face, fit in zip(seen, faces, fits, strict=True)]


def _observe(task: Task) -> Observation:
    state, stamp = file_state(task.path), stamp_of(task.path)
    return Observation(stamp, state, task.stamp, same=task.stamp in ("", stamp))


def _model_of(settings: Document) -> MorphableModel:
    return find_model(settings.model.source, settings.model.digest)


def _fit_together(
    settings: Document, model: MorphableModel, faces: Sequence[Face], photos: Sequence[Photo]
) -> list[tuple[FitResult, Verdict]]:
    results = fit_views(
        [request_for(settings, face, model, at) for face, at in zip(faces, photos, strict=True)]
    )
    assessments = map(Head(model, list(map(FittedView, photos, results))).assessment, results)
    return list(
        zip(results, (Verdict(float(each.l1_visible), each.doubts) for each in assessments), strict=True)
    )
