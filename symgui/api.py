"""The Python API. `docs/api.md` shows it in use."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.fitting.pipeline import fit
from symgui.fitting.recipe import Recipe
from symgui.fitting.request import FitRequest
from symgui.fitting.result import Progress
from symgui.fitting.texture import prepare_texture
from symgui.io.atomic import check_writable
from symgui.io.export.contact_sheet import (
    SheetEntry,
    check_replaceable,
    failed_entry,
    sheet_entry,
    write_contact_sheet,
)
from symgui.io.export.exporting import OnProgress, export
from symgui.io.export.face import ExportedFace
from symgui.io.export.kinds import export_targets, sheet_files
from symgui.io.fit_file import read_request
from symgui.io.fit_folder import fit_folders, write_fit
from symgui.io.landmarks.files import largest_face, read_beside, read_largest_face
from symgui.io.models.library import load_model, reference_to
from symgui.io.photo_file import find_photos, read_photo
from symgui.io.recipe_file import load_recipe
from symgui.model.morphable import MorphableModel
from symgui.photo.anchors import Anchors
from symgui.photo.detector.faces import detect_largest_face
from symgui.photo.photo import Photo
from symgui.render.lamps import lamp
from symgui.render.lighting import direction_from_angles
from symgui.workers import Outcome, run_each

PathLike = str | Path


@dataclass(frozen=True, eq=False)
class FittedFace(ExportedFace):
    model_reference: str | None = None

    @property
    def vertices(self) -> Array:
        """(V, 3) in millimetres, for `model.triangles`."""
        return self.scene.vertices

    def export(
        self,
        out: PathLike,
        *kinds: str,
        light: tuple[float, float] | None = None,
        on_progress: OnProgress | None = None,
    ) -> list[Path]:
        """Write one export to a file, or several to a folder, and return the files. See `docs/exports.md`.

        `light` is a lamp's azimuth and elevation in degrees. Raise `Cancelled` in `on_progress` to stop.
        """
        face = self
        if light is not None:
            if not np.isfinite(light).all():
                raise InputError(f"{out}: the light's azimuth and elevation must be numbers")
            face = replace(self, light=lamp(self.parameters.light, direction_from_angles(np.array(light))))
        return export(face, export_targets(Path(out), kinds), on_progress)

    def save(self, folder: PathLike) -> None:
        """Write what `symgui fit` writes for one photo."""
        write_fit(
            Path(folder),
            self.model,
            self.photo,
            self.result,
            self.assessment,
            self.photo_path,
            self.model_reference,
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
    if like is None:
        request = FitRequest(given or load_model(), pixels, {})
    else:
        request, earlier_reference = read_request(Path(like), pixels, given)
        reference = reference if given else earlier_reference
        if recipe is not None or landmarks is not None:
            request = replace(request, restart=None, last_stage=None)
    if recipe is not None:
        request = replace(request, recipe=_loaded(recipe))

    if landmarks is None and like is None and path is not None and (beside := read_beside(path)):
        blamed: PathLike = beside.sources[0]
        request = replace(request, anchors=largest_face(beside))
    elif isinstance(landmarks, str | Path):
        request, blamed = replace(request, anchors=read_largest_face(Path(landmarks), path)), landmarks
    else:
        blamed = like or path or "the photo"
        if landmarks is not None or like is None:
            request = replace(request, anchors=_detect(pixels, blamed) if landmarks is None else landmarks)
    try:
        return FittedFace(request.model, pixels, fit(request, on_progress, should_stop), path, reference)
    except InputError as error:
        raise InputError(f"{blamed}: {error}") from error


def _loaded(recipe: PathLike | Recipe) -> Recipe:
    return recipe if isinstance(recipe, Recipe) else load_recipe(recipe)


def _detect(photo: Photo, name: PathLike) -> Anchors:
    if (face := detect_largest_face(photo)) is None:
        raise InputError(
            f"{name}: no face was found. Place its anchors in the window, or give a landmark file"
        )
    return face.anchors()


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


@dataclass(frozen=True)
class _FitAndSave:
    landmarks: PathLike | None
    recipe: Recipe | None
    model: PathLike | None
    like: PathLike | None
    on_progress: Callable[[Progress], None] | None

    def __call__(self, job: tuple[Path, Path]) -> FitReport:
        photo, folder = job
        face = fit_photo(
            photo, self.landmarks, self.recipe, self.model, like=self.like, on_progress=self.on_progress
        )
        face.save(folder)
        return FitReport(photo, folder, None, face.assessment.l1, face.result.seconds, face.assessment.doubts)


def fit_many(
    paths: PathLike | Iterable[PathLike],
    out: PathLike,
    landmarks: PathLike | None = None,
    recipe: PathLike | Recipe | None = None,
    model: PathLike | None = None,
    *,
    jobs: int = 1,
    like: PathLike | None = None,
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
    work = _FitAndSave(landmarks, chosen, model, like, on_progress if jobs == 1 else None)
    return (_report(outcome) for outcome in run_each(work, fit_folders(photos, out), jobs, should_stop))


def _report(outcome: Outcome[tuple[Path, Path], FitReport]) -> FitReport:
    photo, folder = outcome.item
    error = outcome.error or ""
    return outcome.value or FitReport(photo, folder, error if photo.name in error else f"{photo}: {error}")


def contact_sheet(
    paths: PathLike | Iterable[PathLike],
    out: PathLike,
    landmarks: PathLike | None = None,
    recipe: PathLike | Recipe | None = None,
    model: PathLike | None = None,
    *,
    jobs: int = 1,
    on_progress: OnProgress | None = None,
) -> list[SheetEntry]:
    """Fit photos and folders of photos, and write one page of them all, with a CSV table beside it.

    A photo that fails is listed with the cause. Raise `Cancelled` in `on_progress` to stop.
    """
    photos, (page, table) = find_photos(paths), sheet_files(Path(out))
    check_replaceable(table)
    work = partial(_fit_for_sheet, landmarks, _checked_settings(recipe, model, page.parent), model)
    entries: dict[Path, SheetEntry] = {}
    for outcome in run_each(work, photos, min(jobs, len(photos))):
        entries[outcome.item] = outcome.value or failed_entry(outcome.item, outcome.error or "")
        if on_progress:
            on_progress("Photos", len(entries) / len(photos))
    ordered = [entries[photo] for photo in photos]
    write_contact_sheet(page, ordered)
    return ordered


def _fit_for_sheet(
    landmarks: PathLike | None, recipe: Recipe | None, model: PathLike | None, photo: Path
) -> SheetEntry:
    return sheet_entry(fit_photo(photo, landmarks, recipe, model))


def _checked_settings(recipe: PathLike | Recipe | None, model: PathLike | None, out: Path) -> Recipe | None:
    """Refuse once, before a batch starts, what would fail for every photo. Returns the loaded recipe."""
    chosen = None if recipe is None else _loaded(recipe)
    if model is not None:
        load_model(model)
    check_writable(out)
    return chosen
