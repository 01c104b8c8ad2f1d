"""What a batch does to one photo. It runs in worker processes, so it imports no Qt."""

from dataclasses import dataclass
from pathlib import Path

from symgui.analysis.assessment import assess
from symgui.errors import InputError
from symgui.fitting.pipeline import fit
from symgui.fitting.result import FitResult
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
    path: Path, photo: Photo, document: Document, model: MorphableModel | None, detect: bool
) -> Found:
    """Those of the landmark files beside the photo if there are any, else the detector's."""
    if beside := read_beside(path):
        return Found([Face(anchors) for anchors in beside.faces], stamps_of(beside.sources), beside.notes)
    return Found((propose_faces(photo, document, model) or [Face(failure=NO_FACE)]) if detect else [])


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

    def __call__(self, task: Task) -> Done:
        state, stamp = file_state(task.path), stamp_of(task.path)
        photo, settings = read_photo(task.path), self.settings
        seen = Observation(stamp, state, task.stamp, same=task.stamp in ("", stamp))
        if not seen.same:
            return Done(seen, None, {})
        model = self._model() if self.fit or settings.own_points else None
        found = find_faces(task.path, photo, settings, model, True) if task.faces is None else None
        faces = [face for face in found.faces if face.anchors] if found else task.faces or []
        return Done(
            seen, found, {face.id: self._fit(face, model, photo) for face in faces if self.fit and model}
        )

    def _model(self) -> MorphableModel:
        return find_model(self.settings.model.source, self.settings.model.digest)

    def _fit(self, face: Face, model: MorphableModel, photo: Photo) -> tuple[FitResult, Verdict] | str:
        try:
            result = fit(request_for(self.settings, face, model, photo))
        except InputError as error:
            return str(error)
        assessment = assess(model, photo, result)
        return result, Verdict(float(assessment.l1), assessment.doubts)
