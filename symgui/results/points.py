"""Getting the points out: what the export dialog and `landmarks convert` both write."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from symgui.errors import InputError
from symgui.io.landmarks.formats import format_for
from symgui.io.landmarks.layouts import closest_scheme, listed
from symgui.io.landmarks.sheet import Remarks, Sheet
from symgui.landmarks.anchors import Anchors, anchor_points
from symgui.landmarks.scheme import Scheme
from symgui.linking.writing import LandmarkFiles, prepare_landmarks
from symgui.project.document import Document, Entry
from symgui.project.own_schemes import in_another_scheme, tied_to

if TYPE_CHECKING:
    from symgui.model.morphable import MorphableModel

Faces = Mapping[Path, Sequence[Anchors]]
Progress = Callable[[int, int], object]


@dataclass(frozen=True)
class PointOptions:
    format: str | None = None
    """A key of `FORMATS`. By default the file's ending decides."""
    scheme: Scheme | None = None
    """None leaves each face with the points that it has."""
    per_photo: bool = False
    """A file for each photo, even if the format holds many."""
    scaled: bool = False
    """In the units of each photo's scale."""
    fitted: bool = False
    """With each point's place on the fitted 3D face."""


@contextmanager
def read_project(path: Path) -> Iterator[Document]:
    """As the window would open it, with moved and replaced photos noticed. The file is only read."""
    from symgui.io.project.file import ProjectFile
    from symgui.linking.survey import survey
    from symgui.project.relinking import with_moves, with_observations

    with closing(ProjectFile(path, read_only=True)) as project:
        document = project.read()
        found = survey(document.photos)
        yield with_moves(with_observations(document, found.observations), found)


def project_sheets(document: Document, faces: Faces) -> list[Sheet]:
    """`faces` as `choose_faces` gives them, with all that the project knows of them."""

    def sheet(photo: Path, entry: Entry) -> Sheet:
        remarks = {
            number: Remarks(face.checked, face.checker, face.checked_at, face.label, face.note)
            for number, face in enumerate(entry.faces, 1)
        }
        mixed = any(in_another_scheme(face, document.scheme_names) for face in faces[photo])
        scheme = None if mixed else document.scheme_in_use
        return Sheet(photo, faces[photo], specimen=entry.specimen, scheme=scheme, remarks=remarks)

    return [sheet(photo, document.photos.get(photo, Entry())) for photo in faces]


def prepare_points(
    target: Path,
    sheets: Sequence[Sheet],
    document: Document,
    options: PointOptions,
    on_progress: Progress = lambda *_: None,
) -> LandmarkFiles:
    """`document` gives the scheme that the faces were marked in, the model, and any fits."""
    kind = format_for(target, options.format)
    if options.fitted and not kind.is_table:
        raise InputError(f"{target}: only a CSV table has room for the fitted 3D points")
    if options.scaled and not (kind.is_table or kind.suffix == ".tps"):
        raise InputError(f"{target}: this format is in pixels; a CSV table or a .tps can have the scale")
    export = _Export(document, options)
    ready: list[Sheet] = []
    for done, sheet in enumerate(sheets):
        on_progress(done, len(sheets))
        ready += export.sheets_from(sheet)
    if export.refused and not any(any(sheet.faces) for sheet in ready):
        raise InputError(f"{target}: {listed(export.refused, 1)}")
    files = prepare_landmarks(target, ready, options.format, options.per_photo)
    return replace(files, refused=(*export.refused, *files.refused), notes=(*export.notes(), *files.notes))


class _Export:
    """Applies the options to one sheet after another, and keeps count of what the user should be told."""

    def __init__(self, document: Document, options: PointOptions) -> None:
        self._document, self._options = document, options
        self._own = document.own_schemes.get(document.scheme)
        self._places = {**(options.scheme.places if options.scheme else {}), **document.places}
        self.refused: list[str] = []
        self._estimated: dict[str, None] = {}
        self._dropped: dict[str, None] = {}
        self._unfitted: list[str] = []
        self._units: set[str] = set()

    @cached_property
    def _model(self) -> "MorphableModel":
        from symgui.model_store.library import find_model, load_model

        source, digest = self._document.model.source, self._document.model.digest
        return find_model(source, digest) if digest else load_model(source)

    @cached_property
    def _own_points(self) -> Mapping[str, int]:
        """Found only when a point must be estimated, as the model and its libraries take 130 MB."""
        return tied_to(self._document, self._model).own_points

    def sheets_from(self, sheet: Sheet) -> Iterator[Sheet]:
        """One, or none if it is refused."""
        options, name = self._options, sheet.photo.name if sheet.photo else "the photo"
        if options.scaled and not sheet.specimen.scale:
            self.refused += [
                f"Face {n} of {name} is not written: it has no scale." for n, _ in sheet.numbered()
            ]
            return
        self._units |= {sheet.specimen.unit or "no named unit"} if options.scaled else set()
        if scheme := options.scheme:
            faces = {
                number: self._in_scheme(face, scheme, f"Face {number} of {name}")
                for number, face in sheet.numbered()
            }
            same = all(faces[number].keys() == face.keys() for number, face in sheet.numbered())
            sheet = replace(
                sheet, faces=[*faces.values()], numbers=(*faces,), lines=sheet.lines if same else None
            )
        if options.fitted:
            sheet = replace(sheet, fitted=dict(self._fitted_points(sheet)))
        if (scheme := scheme or sheet.scheme or self._own) is not sheet.scheme or options.scaled:
            sheet = replace(sheet, scheme=scheme, scaled=options.scaled)
        yield sheet

    def notes(self) -> Iterator[str]:
        if self._estimated:
            yield f"Estimated from the 3D face, as they were not marked: {listed(self._estimated)}."
        if self._dropped:
            yield f"Left out, as the scheme lacks them: {listed(self._dropped)}."
        if self._unfitted:
            yield f"No 3D points, as there is no up-to-date fit: {listed(self._unfitted)}."
        if len(self._units) > 1:
            yield f"The photos' scales have different units: {listed(sorted(self._units))}."

    def _in_scheme(self, face: Anchors, scheme: Scheme, which: str) -> Anchors:
        """A point of the face's own scheme that it lacks was left out on purpose, and stays out."""
        if tuple(face) == scheme.names:
            return face
        marked = {*face, *closest_scheme(face, self._document.scheme_in_use).names}
        found: Anchors = {}
        if wanted := [name for name in scheme.names if name not in marked]:
            from symgui.annotation.anchor_moves import AnchorFitter
            from symgui.annotation.conversion import estimated

            # The photo may not be at hand, and its size matters only for where the camera looks.
            width, height = (2 * anchor_points(face).mean(axis=0)).clip(1).astype(int).tolist()
            fitter = AnchorFitter(self._model, (width, height), self._own_points, self._places)
            try:
                found = estimated(fitter, face, wanted)
            except InputError as error:
                self.refused.append(f"{which} is not written: {error}.")
                return {}
        kept = {name: at for name in scheme.names if (at := face.get(name) or found.get(name))}
        self._estimated |= dict.fromkeys(found)
        self._dropped |= dict.fromkeys(name for name in face if name not in kept)
        return kept

    def _fitted_points(self, sheet: Sheet) -> Iterator[tuple[int, Mapping[str, Sequence[float]]]]:
        from symgui.annotation.places import points_on
        from symgui.render.scene import Scene

        assert sheet.photo is not None
        entry, model = self._document.photos[sheet.photo], self._model
        for number, anchors in sheet.numbered():
            face = entry.faces[number - 1]
            result = fit.result if (fit := entry.current_fit(face)) else None
            if result is None or result.model_digest != model.digest or result.inputs.anchors != face.anchors:
                self._unfitted.append(sheet.photo.name)
                continue
            own = result.inputs.own_points
            names = [
                name for name in anchors if name in model.anchor_names or name in own or name in self._places
            ]
            points = points_on(Scene(model, result.parameters), names, own, self._places)
            yield number, dict(zip(names, points.tolist(), strict=True))
