"""The Python API. `docs/api.md` shows it in use."""

import dataclasses
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from symgui.appearance.texture import prepare_texture
from symgui.arrays import Array
from symgui.errors import InputError
from symgui.fitting.pipeline import fit
from symgui.fitting.recipe import Recipe
from symgui.fitting.request import FitRequest
from symgui.fitting.result import Progress
from symgui.io.atomic import check_writable
from symgui.io.export.kinds import export_targets, folder_targets, sheet_files
from symgui.io.landmarks.sheet import Sheet
from symgui.io.photo.file import find_photos, read_photo
from symgui.io.recipe_file import load_recipe
from symgui.io.stamp import stamp_of
from symgui.landmarks.anchors import Anchors
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.linking.reading import files_beside, largest_face, read_beside, read_sheet
from symgui.model.morphable import MorphableModel
from symgui.model_store.library import load_model, reference_to
from symgui.model_store.places import model_inputs
from symgui.photo.photo import Photo
from symgui.presentation.face import ExportedFace
from symgui.render.lamps import lamp
from symgui.render.lighting import direction_from_angles
from symgui.results.contact_sheet import (
    SheetEntry,
    failed_entry,
    sheet_entry,
    sheet_output,
    write_contact_sheet,
)
from symgui.results.exporting import make_exports
from symgui.results.fit_file import read_request
from symgui.results.fit_folder import FIT_NAMES, PhotoFolder, fit_files, photo_folders
from symgui.results.photo_output import export_output, photo_output
from symgui.runtime.progress import Report
from symgui.runtime.workers import Outcome, run_each

PathLike = str | Path


@dataclass(frozen=True, eq=False)
class FittedFace(ExportedFace):
    model_reference: str | None = None
    inputs: tuple[Path, ...] = ()
    """The other files that the fit read, which are never replaced."""
    notes: tuple[str, ...] = ()
    """What the user should know of how those were read."""

    @property
    def vertices(self) -> Array:
        """(V, 3) in millimetres, for `model.triangles`."""
        return self.scene.vertices

    def export(
        self,
        out: PathLike,
        *kinds: str,
        light: tuple[float, float] | None = None,
        replace: bool = False,
        on_progress: Report | None = None,
    ) -> list[Path]:
        """Write one export to a file, or several to a folder, and return the files. See `docs/exports.md`.

        `light` is a lamp's azimuth and elevation in degrees. Raise `Cancelled` in `on_progress` to stop.
        """
        output = export_output(Path(out), kinds, self.photo_path, self.stamp, self.inputs, replace)
        output.check()
        output.write(
            files := make_exports(self._lit(light, out), export_targets(Path(out), kinds), on_progress)
        )
        return list(files)

    def save(self, folder: PathLike, *, replace: bool = False) -> None:
        """Write what `symgui fit` writes for one photo."""
        paths = [Path(folder, name) for name in FIT_NAMES]
        output = photo_output(paths, self.photo_path, self.stamp, self.inputs, replace)
        output.check()
        output.write(fit_files(Path(folder), self, self.model_reference))

    def _lit(self, light: tuple[float, float] | None, out: PathLike) -> "FittedFace":
        if light is None:
            return self
        if not np.isfinite(light).all():
            raise InputError(f"{out}: the light's azimuth and elevation must be numbers")
        return dataclasses.replace(
            self, light=lamp(self.parameters.light, direction_from_angles(np.array(light)))
        )


def fit_photo(
    photo: PathLike | Photo,
    landmarks: PathLike | Anchors | None = None,
    recipe: PathLike | Recipe | None = None,
    model: PathLike | MorphableModel | None = None,
    *,
    like: PathLike | None = None,
    on_progress: Callable[[Progress], None] | None = None,
    should_stop: Callable[[], bool] | None = None,
) -> FittedFace:
    """Fit one photo. Raises `InputError`, naming the file and the cause, for input that cannot be used.

    Anchors come from `landmarks`, else from a landmark file with the photo's stem beside it, else from the
    detector's largest face. `like` is a `fit.json` whose anchors and settings stand in for those not given.
    """
    path = None if isinstance(photo, Photo) else Path(photo)
    pixels = photo if isinstance(photo, Photo) else read_photo(Path(photo))
    reference = reference_to(model) if isinstance(model, str | Path) else None
    given = model if model is None or isinstance(model, MorphableModel) else load_model(reference)
    stamp, notes = stamp_of(path) if path else "", list[str]()
    if like is None:
        request = FitRequest.of(given or load_model(), pixels, {})
    else:
        request, earlier_reference, notes = read_request(Path(like), pixels, given)
        reference = reference if given else earlier_reference
        if recipe is not None or landmarks is not None:
            request = dataclasses.replace(request, restart=None, last_stage=None)
    if recipe is not None:
        request = request.with_inputs(recipe=_loaded(recipe))

    sheet, blamed = None, like or path or "the photo"
    if isinstance(landmarks, str | Path):
        sheet = read_sheet(Path(landmarks), path)
    elif landmarks is not None:
        request = request.with_inputs(anchors=landmarks)
    elif like is None:
        sheet = find_landmarks(pixels, path)
    if sheet:
        request, blamed = request.with_inputs(anchors=largest_face(sheet)), (*sheet.sources, blamed)[0]
        notes += sheet.notes
    try:
        result = fit(request, on_progress, should_stop)
    except InputError as error:
        raise InputError(f"{blamed}: {error}") from error
    inputs = (*input_files(landmarks, recipe, model, like), *(sheet.sources if sheet else ()))
    absolute = tuple(file.absolute() for file in inputs)
    return FittedFace(request.model, pixels, result, path, reference, absolute, tuple(notes), stamp=stamp)


def input_files(landmarks: object, recipe: object, model: object, like: object = None) -> list[Path]:
    """The files among `fit_photo`'s arguments."""
    files = [Path(given) for given in (landmarks, recipe, like) if isinstance(given, str | Path)]
    return files + model_inputs(model if isinstance(model, str | Path) else None)


def _loaded(recipe: PathLike | Recipe) -> Recipe:
    return recipe if isinstance(recipe, Recipe) else load_recipe(recipe)


def find_landmarks(photo: Photo, path: Path | None) -> Sheet:
    """The landmark files beside the photo, or else the detector's largest face."""
    if path and (beside := read_beside(path)):
        return beside
    if face := detect_largest_face(photo):
        return Sheet(path, [face.anchors()])
    raise InputError(
        f"{path or 'the photo'}: no face was found. Place its anchors in the window, or give a landmark file"
    )


@dataclass(frozen=True)
class FitReport:
    """How one photo of a batch went."""

    photo: Path
    folder: Path
    error: str | None = None
    """One line naming the file and the cause, if it was not fitted."""
    l1: float | None = None
    seconds: float | None = None
    doubts: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def _fit_and_save(fit_one: Callable[[Path], FittedFace], place: PhotoFolder) -> FitReport:
    place.check()
    face = fit_one(place.photo)
    folder = place.write(fit_files(place.folder, face, face.model_reference), face.stamp)[0].parent
    assessment = face.assessment
    return FitReport(
        place.photo, folder, None, assessment.l1, face.result.seconds, assessment.doubts, face.notes
    )


def fit_many(
    paths: PathLike | Iterable[PathLike],
    out: PathLike,
    landmarks: PathLike | None = None,
    recipe: PathLike | Recipe | None = None,
    model: PathLike | None = None,
    *,
    jobs: int = 1,
    like: PathLike | None = None,
    replace: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
    should_stop: Callable[[], bool] = lambda: False,
) -> Iterator[FitReport]:
    """Fit photos and folders of photos into `out`, `jobs` at a time, and yield a report as each one ends.

    A photo that fails does not stop the rest. `on_progress` is used only when there is one job.
    """
    photos, out = find_photos(paths), Path(out)
    if like is not None and landmarks is None and len(photos) > 1:
        raise InputError(
            f"{like}: has the anchors of one photo, so give just that photo, or a landmark file too"
        )
    chosen = _checked_settings(recipe, model, out)
    jobs = min(jobs, len(photos))
    if jobs == 1 and like is None:
        threading.Thread(target=prepare_texture, args=(load_model(model),)).start()
    fit_one = partial(fit_photo, landmarks=landmarks, recipe=chosen, model=model, like=like)
    work = partial(_fit_and_save, partial(fit_one, on_progress=on_progress if jobs == 1 else None))
    places = photo_folders(photos, out, FIT_NAMES, input_files(landmarks, recipe, model, like), replace)
    return (_report(outcome) for outcome in run_each(work, places, jobs, should_stop))


def _report(outcome: Outcome[PhotoFolder, FitReport]) -> FitReport:
    photo, folder = outcome.item.photo, outcome.item.folder
    error = outcome.error or ""
    return outcome.value or FitReport(photo, folder, error if photo.name in error else f"{photo}: {error}")


def export_into(
    place: PhotoFolder,
    face: FittedFace,
    kinds: Sequence[str],
    light: tuple[float, float] | None,
    on_progress: Report,
) -> list[Path]:
    """Like `FittedFace.export`, for one photo of a batch."""
    targets = folder_targets(place.folder, kinds)
    return place.write(make_exports(face._lit(light, place.folder), targets, on_progress), face.stamp)


def contact_sheet(
    paths: PathLike | Iterable[PathLike],
    out: PathLike,
    landmarks: PathLike | None = None,
    recipe: PathLike | Recipe | None = None,
    model: PathLike | None = None,
    *,
    jobs: int = 1,
    replace: bool = False,
    on_progress: Report | None = None,
) -> list[SheetEntry]:
    """Fit photos and folders of photos, and write one page of them all, with a CSV table beside it.

    A photo that fails is listed with the cause. Raise `Cancelled` in `on_progress` to stop.
    """
    photos, (page, table) = find_photos(paths), sheet_files(Path(out))
    given = input_files(landmarks, recipe, model)
    namesakes = (photo for photo in photos if table.name.casefold().startswith(photo.stem.casefold()))
    output = sheet_output(
        page, [*given, *(file for photo in namesakes for file in files_beside(photo))], replace
    )
    output.check()
    work = partial(_fit_for_sheet, landmarks, _checked_settings(recipe, model, page.parent), model)
    entries: dict[Path, SheetEntry] = {}
    for outcome in run_each(work, photos, min(jobs, len(photos))):
        entries[outcome.item] = outcome.value or failed_entry(outcome.item, outcome.error or "", inputs=given)
        if on_progress:
            on_progress("Photos", len(entries) / len(photos))
    ordered = [entries[photo] for photo in photos]
    write_contact_sheet(page, ordered, output)
    return ordered


def _fit_for_sheet(
    landmarks: PathLike | None, recipe: Recipe | None, model: PathLike | None, photo: Path
) -> SheetEntry:
    face = fit_photo(photo, landmarks, recipe, model)
    return dataclasses.replace(sheet_entry(face), notes=face.notes)


def _checked_settings(recipe: PathLike | Recipe | None, model: PathLike | None, out: Path) -> Recipe | None:
    """Refuse once, before a batch starts, what would fail for every photo. Returns the loaded recipe."""
    chosen = None if recipe is None else _loaded(recipe)
    if model is not None:
        load_model(model)
    check_writable(out)
    return chosen
