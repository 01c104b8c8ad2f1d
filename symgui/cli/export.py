"""`symgui export`."""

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
from symgui.errors import InputError
from symgui.io.export.kinds import KINDS, files_of, folder_targets, sheet_files

if TYPE_CHECKING:
    from symgui.api.face import FittedFace

_SHEET = "contact-sheet"


def export(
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
    from symgui.api.batch import contact_sheet, export_into, fit_places
    from symgui.api.fitter import Fitter
    from symgui.fitting.pipeline import check_view_count
    from symgui.io.atomic import check_writable
    from symgui.io.photo.file import find_photos
    from symgui.io.stamp import stamp_of
    from symgui.results.fit_folder import photo_folders
    from symgui.results.photo_output import export_output
    from symgui.runtime.workers import usual_jobs

    use_terms(terms)
    found = find_photos(photos)
    kinds, many = kinds or [], len(found) > 1 or photos[0].is_dir()
    if many and like and not together:
        raise InputError(f"{like}: is the fit of one photo, so give just that photo")
    if like and _SHEET in kinds:
        raise InputError(f"{like}: cannot be used for a contact sheet, which fits its photos anew")

    errors = []
    to_file = not out.is_dir() and any(out.suffix.lower() in kind.suffixes for kind in KINDS.values())
    if _SHEET in kinds or (many and not together and not kinds and out.suffix.lower() == ".html"):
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
                jobs=jobs or usual_jobs(len(found)),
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
            fitter = Fitter(landmarks, recipe, model, like, on_video=report)
            report("Fitting", 0)
            if many and not to_file:
                names = [file.name for target in folder_targets(out, kinds) for file in files_of(target)]
                check_writable(out)
                places = photo_folders(found, out, names, fitter.input_files, replace)
                for group in [places] if together else ([place] for place in places):
                    for place, face in fit_places(fitter, group):
                        try:
                            if isinstance(face, str):
                                raise InputError(face)
                            _tell(face)
                            print(
                                *export_into(place, face.posed(light, neutral, bare, out), kinds, report),
                                sep="\n",
                            )
                        except InputError as error:
                            errors.append(str(error))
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


def _tell(face: "FittedFace") -> None:
    """A mesh or a picture cannot itself say that it is doubted."""
    doubts = [f"Doubtful: {doubt}" for doubt in face.assessment.doubts[:1]]
    print_notes(face.photo_path, [*face.notes, *doubts])
