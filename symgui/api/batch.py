"""Many photos at once: into folders, or onto a contact sheet."""

import dataclasses
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from symgui.api.code_mark import code_mark
from symgui.api.face import FittedFace, PathLike
from symgui.api.fitter import Fitter, SubjectError, warn_of_videos
from symgui.api.resuming import Turn
from symgui.api.settings import Locks, Settings
from symgui.appearance.texture import prepare_texture
from symgui.errors import InputError
from symgui.fitting.pipeline import check_view_count
from symgui.fitting.recipe import Recipe
from symgui.fitting.result import Progress
from symgui.hair.growing import prepare_hair
from symgui.io.atomic import check_writable
from symgui.io.export.kinds import folder_targets, sheet_files
from symgui.io.photo.file import find_photos
from symgui.io.video_file import is_video
from symgui.linking.reading import files_beside
from symgui.model.pairs import Pairs, default_pairs
from symgui.model_store.library import load_model
from symgui.results.contact_sheet import (
    SheetEntry,
    failed_entry,
    sheet_entry,
    sheet_output,
    write_contact_sheet,
)
from symgui.results.earlier_fit import of_one_photo
from symgui.results.exporting import make_exports
from symgui.results.fit_file import FIT_FILE, read_figures
from symgui.results.fit_folder import FIT_NAMES, PhotoFolder, fit_files, photo_folders, prepare_files
from symgui.runtime.progress import Report, unreported
from symgui.runtime.threads import ahead
from symgui.runtime.workers import Outcome, run_each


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
    offered_face: int | None = None
    """If the anchors are off the face: which of `detect_faces`, counted from 1, they were meant for."""
    skipped: bool = False
    """Its files were there already, from the same inputs. The figures are those of that fit."""


def _fit_and_save(fitter: Fitter, code: str | None, place: PhotoFolder) -> FitReport:
    place.check()
    turn = Turn.of(fitter, place, code)
    if turn.is_done:
        l1, seconds, doubts = read_figures(place.folder / FIT_FILE)
        return FitReport(place.photo, place.folder, None, l1, seconds, doubts, skipped=True)
    report = _saved(fitter.fit_one(place.photo), place)
    if not report.offered_face:  # The offer is not in the files, so only another fit can repeat it.
        turn.finish(report.folder)
    return report


def _saved(face: FittedFace, place: PhotoFolder) -> FitReport:
    folder = place.write(fit_files(place.folder, face, face.model_reference), face.stamp)[0].parent
    assessment = face.assessment
    offered = assessment.offer.number if assessment.offer and not is_video(place.photo) else None
    return FitReport(
        place.photo, folder, None, assessment.l1, face.result.seconds, assessment.doubts, face.notes, offered
    )


def fit_places(
    fitter: Fitter, places: Sequence[PhotoFolder]
) -> Iterator[tuple[PhotoFolder, FittedFace | str]]:
    """Each place with its face from one joint fit, or why it has none. One that fails is left out of it."""
    check_view_count(len(places))
    ready = {}
    for place in places:
        try:
            place.check()
            ready[fitter.prepare(place.photo)] = place
        except InputError as error:
            yield place, str(error)
    while ready:
        try:
            yield from zip(ready.values(), fitter.fit(list(ready)), strict=True)
            return
        except SubjectError as error:
            yield ready.pop(error.subject), str(error)


def _save_together(
    fitter: Fitter, places: Sequence[PhotoFolder], should_stop: Callable[[], bool]
) -> Iterator[FitReport]:
    for place, face in () if should_stop() else fit_places(fitter, places):
        try:
            yield FitReport(place.photo, place.folder, face) if isinstance(face, str) else _saved(face, place)
        except InputError as error:
            yield FitReport(place.photo, place.folder, str(error))


def fit_many(
    paths: PathLike | Iterable[PathLike],
    out: PathLike,
    landmarks: PathLike | None = None,
    recipe: PathLike | Recipe | None = None,
    model: PathLike | None = None,
    *,
    jobs: int = 1,
    together: bool = False,
    like: PathLike | None = None,
    pairs: PathLike | Pairs | None = None,
    locks: Locks | None = None,
    scheme: PathLike | None = None,
    replace: bool = False,
    on_progress: Callable[[Progress], None] | None = None,
    on_video: Report = unreported,
    should_stop: Callable[[], bool] = lambda: False,
) -> Iterator[FitReport]:
    """Fit photos and folders of photos into `out`, `jobs` at a time, and yield a report as each one ends.

    With `together` they show one person, and get one head. A photo that fails does not stop the rest. Of
    several, one that an earlier batch has finished from the same inputs is skipped.
    `on_progress`, and `on_video` for the search through a video, are used only when there is one job.
    """
    paths = [paths] if isinstance(paths, str | Path) else list(paths)
    warn_of_videos(paths)
    photos, out = find_photos(paths), Path(out)
    if like is not None and landmarks is None and len(photos) > 1 and not together:
        raise of_one_photo(like)
    fitter = Fitter(landmarks, recipe, model, like, settings=Settings(pairs, locks), scheme=scheme).load()
    check_writable(out)
    jobs = 1 if together else min(jobs, len(photos))
    if jobs == 1 and like is None:
        prepare_ahead(model)
    places = photo_folders(photos, out, FIT_NAMES, fitter.input_files, replace)
    if jobs == 1:
        fitter.on_progress, fitter.on_video = on_progress, on_video
    if together:
        return _save_together(fitter, places, should_stop)
    work = partial(_fit_and_save, fitter, code_mark() if photos[1:] else None)
    return (_report(outcome) for outcome in run_each(work, places, jobs, should_stop))


def _report(outcome: Outcome[PhotoFolder, FitReport]) -> FitReport:
    photo, folder = outcome.item.photo, outcome.item.folder
    error = outcome.error or ""
    return outcome.value or FitReport(photo, folder, error if photo.name in error else f"{photo}: {error}")


def export_into(
    place: PhotoFolder, face: FittedFace, kinds: Sequence[str], on_progress: Report
) -> list[Path]:
    """Like `FittedFace.export`, for one photo of a batch."""
    return place.write(make_exports(face, folder_targets(place.folder, kinds), on_progress), face.stamp)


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
    fitter = Fitter(landmarks, recipe, model)
    given = fitter.input_files
    namesakes = (photo for photo in photos if table.name.casefold().startswith(photo.stem.casefold()))
    output = sheet_output(
        page, [*given, *(file for photo in namesakes for file in files_beside(photo))], replace
    )
    output.check()
    fitter.load()
    check_writable(page.parent)
    entries: dict[Path, SheetEntry] = {}
    for outcome in run_each(partial(_fit_for_sheet, fitter), photos, min(jobs, len(photos))):
        entries[outcome.item] = outcome.value or failed_entry(outcome.item, outcome.error or "", inputs=given)
        if on_progress:
            on_progress("Photos", len(entries) / len(photos))
    ordered = [entries[photo] for photo in photos]
    write_contact_sheet(page, ordered, output)
    return ordered


def _fit_for_sheet(fitter: Fitter, photo: Path) -> SheetEntry:
    face = fitter.fit_one(photo)
    return dataclasses.replace(sheet_entry(face), notes=face.notes)


def prepare_ahead(name: PathLike | None, threads: int = 1) -> None:
    """Work out what depends on the model alone, on other cores, while the first face is found and fitted."""
    steps = iter((default_pairs, prepare_texture, prepare_hair, prepare_files))

    def prepare() -> None:
        model = load_model(name)
        for step in steps:
            step(model)

    for _ in range(threads):
        ahead(prepare)
