"""`symgui export`."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symgui.cli.options import (
    JobsOption,
    LandmarksOption,
    ModelOption,
    PhotosArgument,
    RecipeOption,
    ReplaceOption,
    TermsOption,
    TogetherOption,
    use_terms,
)
from symgui.cli.progress import print_notes, progress_bar, warn
from symgui.cli.start_up import start_fitting
from symgui.errors import InputError
from symgui.io.export.kinds import KINDS, files_of, folder_targets, sheet_files
from symgui.runtime.progress import Report

if TYPE_CHECKING:
    from symgui.api.face import FittedFace
    from symgui.api.fitter import Fitter
    from symgui.results.fit_folder import PhotoFolder

_SHEET = "contact-sheet"


def export(
    context: typer.Context,
    photos: PhotosArgument,
    out: Annotated[Path, typer.Option(metavar="FILE|DIR", help="A file, or a folder for several exports.")],
    kinds: Annotated[
        list[str] | None,
        typer.Option(
            "--kind",
            metavar="KIND",
            help=f"{', '.join(KINDS)} or {_SHEET}. May be repeated. "
            "By default a file's name decides, and a folder gets all.",
        ),
    ] = None,
    light: Annotated[
        tuple[float, float] | None,
        typer.Option(
            metavar="AZIMUTH ELEVATION", help="Degrees right and up, for relit, frontal and turntable."
        ),
    ] = None,
    neutral: Annotated[bool, typer.Option("--neutral", help="Set every expression to zero.")] = False,
    bare: Annotated[bool, typer.Option("--bare", help="Leave out hair and headwear.")] = False,
    together: TogetherOption = False,
    like: Annotated[
        Path | None, typer.Option(metavar="FIT.json", help="Export this earlier fit of the photo.")
    ] = None,
    landmarks: LandmarksOption = None,
    recipe: RecipeOption = None,
    model: ModelOption = None,
    terms: TermsOption = None,
    jobs: JobsOption = None,
    replace: ReplaceOption = False,
) -> None:
    """Fit photos, and export 3D models, pictures, animations or reports."""
    kinds = kinds or []
    as_sheet = _SHEET in kinds or (not together and not kinds and out.suffix.lower() == ".html")
    found, jobs = start_fitting(context, photos, model, jobs if as_sheet else 1)
    from symgui.api.batch import contact_sheet, prepare_ahead
    from symgui.api.code_mark import code_mark
    from symgui.api.face import FittedFace
    from symgui.api.fitter import Fitter
    from symgui.fitting.pipeline import check_view_count
    from symgui.io.atomic import check_writable
    from symgui.io.stamp import stamp_of
    from symgui.results.fit_folder import photo_folders
    from symgui.results.photo_output import export_output

    use_terms(terms)
    many = len(found) > 1 or photos[0].is_dir()
    if many and like and not together:
        raise InputError(f"{like}: is the fit of one photo, so give just that photo")
    if like and _SHEET in kinds:
        raise InputError(f"{like}: cannot be used for a contact sheet, which fits its photos anew")

    errors = []
    to_file = not out.is_dir() and any(out.suffix.lower() in kind.suffixes for kind in KINDS.values())
    if _SHEET in kinds or (many and as_sheet):
        if len(kinds) > 1 or together or neutral or bare:
            raise InputError(
                f"{out}: a contact sheet is exported alone: no other kind, --together, --neutral or --bare"
            )
        with progress_bar() as report:
            entries = contact_sheet(
                found,
                out,
                landmarks,
                recipe,
                model,
                jobs=jobs,
                replace=replace,
                on_progress=report,
            )
        for entry in entries:
            print_notes(entry.name, entry.notes)
        print(*sheet_files(out), sep="\n")
        errors = [f"{entry.name}: {entry.remark}" for entry in entries if entry.status == "failed"]
    elif many and to_file and not together:
        raise InputError(f"{out}: is one file, but there are several photos; export to a folder")
    else:
        with progress_bar() as report:
            # Mistakes in the arguments should not have to wait for a fit.
            fitter = Fitter(landmarks, recipe, model, like, on_video=report).load()
            prepare_ahead(model)
            report("Fitting", 0)
            if many and not to_file:
                names = [file.name for target in folder_targets(out, kinds) for file in files_of(target)]
                check_writable(out)
                places = photo_folders(found, out, names, fitter.input_files, replace)
                pose = partial(FittedFace.posed, light=light, neutral=neutral, bare=bare, out=out)
                if together:
                    errors = _export(fitter, places, pose, kinds, report)
                else:
                    work = f"{code_mark()} {kinds} {light} {neutral} {bare}"
                    for place in places:
                        errors += _export(fitter, [place], pose, kinds, report, work)
            else:
                check_view_count(len(found))
                output = export_output(
                    out, kinds, found[0], stamp_of(found[0]), [*fitter.input_files, *found], replace
                )
                output.check()
                check_writable(output.paths[0].parent)
                faces = fitter.fit([fitter.prepare(photo) for photo in found])
                for face in faces:
                    _tell(face)
                print(
                    *faces[0].export(
                        out,
                        *kinds,
                        light=light,
                        neutral=neutral,
                        bare=bare,
                        replace=replace,
                        on_progress=report,
                    ),
                    sep="\n",
                )
    warn(*errors)
    if errors:
        raise typer.Exit(1)


def _export(
    fitter: "Fitter", places: Sequence["PhotoFolder"], pose: Callable[["FittedFace"], "FittedFace"],
    kinds: Sequence[str], report: Report, work: str | None = None,
) -> list[str]:  # fmt: skip
    """Fit one head, export it to each place, and return the errors. `work` is that of `Turn`."""
    from symgui.api.batch import export_into, fit_places
    from symgui.api.resuming import Turn

    turn, errors = Turn.of(fitter, places[0], work), []
    if turn.is_done:
        print(f"{places[0].folder}: exported before and skipped")
        return []
    for place, face in fit_places(fitter, places):
        try:
            if isinstance(face, str):
                raise InputError(face)
            _tell(face)
            print(*(files := export_into(place, pose(face), kinds, report)), sep="\n")
            turn.finish(files[0].parent)
        except InputError as error:
            errors.append(str(error))
    return errors


def _tell(face: "FittedFace") -> None:
    """A mesh or a picture cannot itself say that it is doubted."""
    doubts = [f"Doubtful: {doubt}" for doubt in face.assessment.doubts[:1]]
    print_notes(face.photo_path, [*face.notes, *doubts])
