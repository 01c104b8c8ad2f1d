"""`symgui landmarks`."""

from collections.abc import Iterable
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symgui.cli.options import PhotosArgument, ReplaceOption
from symgui.cli.progress import progress_bar, warn
from symgui.errors import InputError
from symgui.runtime.garbage import lasting_objects

if TYPE_CHECKING:
    from symgui.annotation.learning.convention import Convention
    from symgui.io.landmarks.sheet import Sheet
    from symgui.landmarks.scheme import Scheme
    from symgui.linking.writing import LandmarkFiles
    from symgui.project.document import Document

landmarks = typer.Typer(
    help="Detect landmarks, and convert them between other tools' formats.", no_args_is_help=True
)

_To = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="FORMAT",
        help="pts, tem, ljson, tlms, tps, dlib, labelme, coco, csv or csv-wide (a row for each face). "
        "By default the ending decides: .json means labelme and .xml dlib.",
    ),
]


class _Faces(StrEnum):
    checked = "checked"
    worked = "worked"
    all = "all"


@landmarks.command()
def detect(
    photos: PhotosArgument,
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write, or a folder with --to.")],
    to: _To = None,
    scheme: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE",
            help="ibug-68 (the default, but for .tem), another built-in one, or a file.",
        ),
    ] = None,
    learn_from: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Put the points where this folder's photos have them."),
    ] = None,
    all_faces: Annotated[bool, typer.Option("--all-faces", help="Every face, not only the largest.")] = False,
    face: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this face, in the order of --all-faces.")
    ] = None,
    replace: ReplaceOption = False,
) -> None:
    """Write the 68 iBUG points of each photo's largest face."""
    from symgui.io.landmarks.formats import format_for
    from symgui.io.landmarks.scheme_file import load_scheme
    from symgui.io.photo.file import find_photos
    from symgui.linking.writing import inputs_of, prepare_landmarks

    usual = "webmorph-189" if format_for(out, to).suffix == ".tem" else "ibug-68"
    chosen, found = load_scheme(scheme or usual), find_photos(photos)
    convention = None
    if learn_from:
        from symgui.linking.lab_folder import learn_from_folder
        from symgui.model_store.library import load_model

        chosen, convention, errors = learn_from_folder(learn_from, load_model(), chosen if scheme else None)
        warn(*errors)
    if len(found) > 1 and out.suffix and not out.is_dir() and not format_for(out, to).many_photos:
        raise InputError(f"{out}: holds one photo, but there are {len(found)}; write to a folder with --to")

    sheets = []
    with progress_bar() as bar:
        for done, photo in enumerate(found):
            bar("Photos", done / len(found))
            try:
                sheets.append(_detected(photo, chosen, convention, all_faces, face))
            except InputError as error:
                warn(error)
    if sheets:
        _write(out, prepare_landmarks(out, sheets, to), inputs_of(sheets), replace)
    if len(sheets) < len(found):
        raise typer.Exit(1)


@landmarks.command()
def convert(
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A file, a folder of photos and their files, or a project.")
    ],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A file, or a folder with --to.")],
    to: _To = None,
    photo: Annotated[
        Path | None,
        typer.Option(
            "--photo", metavar="PHOTO", help="Convert this photo's points only, wherever it is kept."
        ),
    ] = None,
    scheme: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="Write this scheme's points, and estimate those not marked."),
    ] = None,
    from_scheme: Annotated[
        str | None,
        typer.Option(metavar="NAME|FILE", help="The scheme of unnamed points in IN, if it is not --scheme."),
    ] = None,
    faces: Annotated[
        _Faces | None,
        typer.Option(help="Of a project: checked (the default), also those worked on, or all."),
    ] = None,
    per_photo: Annotated[
        bool, typer.Option("--per-photo", help="A file for each photo, even if the format holds many.")
    ] = False,
    scaled: Annotated[
        bool, typer.Option("--scaled", help="A table in the units of each photo's scale, not in pixels.")
    ] = False,
    fitted: Annotated[
        bool, typer.Option("--3d", help="Add a project's fitted 3D points to a table, in millimetres.")
    ] = False,
    replace: ReplaceOption = False,
) -> None:
    """Convert landmarks to another format or scheme, and name any points that it cannot hold."""
    from symgui.io.landmarks.scheme_file import load_scheme
    from symgui.linking.writing import inputs_of
    from symgui.results.points import PointOptions, prepare_points, read_project

    options = PointOptions(to, load_scheme(scheme) if scheme else None, per_photo, scaled, fitted)
    errors: list[InputError] = []
    # Nothing that is read is garbage, and searching millions of points for some takes long.
    with ExitStack() as files:
        with lasting_objects():
            if source.suffix.lower() == ".symgui":
                document = files.enter_context(read_project(source))
                sheets = _from_project(source, document, photo, faces or _Faces.checked)
            elif fitted or faces:
                raise InputError(f"{source}: is not a project, so it has no fits and no checked faces")
            else:
                given = load_scheme(from_scheme) if from_scheme else options.scheme
                document, sheets, errors = _from_files(source, photo, given, options.scheme)
        if sheets:
            _write(out, prepare_points(out, sheets, document, options), [source, *inputs_of(sheets)], replace)
    if errors:
        raise typer.Exit(1)


def _from_project(path: Path, document: "Document", photo: Path | None, faces: _Faces) -> "list[Sheet]":
    from symgui.project.export_choice import CHECKED, EVERY_FACE, WORKED_ON, choose_faces
    from symgui.results.points import project_sheets

    photos = {
        at: entry for at, entry in document.photos.items() if not photo or at.resolve() == photo.resolve()
    }
    choice = choose_faces(photos, dict(zip(_Faces, (CHECKED, WORKED_ON, EVERY_FACE), strict=True))[faces])
    warn(*(f"{path}: {left_out}" for left_out in choice.omissions()))
    if not choice.faces:
        advice = "; --faces all takes the others too" * bool(choice.passed_over)
        raise InputError(f"{path}: has no {'checked ' * (faces is _Faces.checked)}face to write{advice}")
    return project_sheets(document, choice.faces)


def _from_files(
    source: Path, photo: Path | None, scheme: "Scheme | None", wanted: "Scheme | None"
) -> "tuple[Document, list[Sheet], list[InputError]]":
    from symgui.io.landmarks.layouts import Layouts
    from symgui.linking.reading import read_all, read_folder, read_sheet
    from symgui.project.document import Document
    from symgui.project.own_schemes import document_in

    for name, place in scheme.places.items() if scheme and wanted else ():
        if wanted and wanted.places.get(name, place) != place:
            raise InputError(f"--scheme: both schemes have {name}, at different places; rename it in one")
    layouts = Layouts(scheme)
    errors: list[InputError] = []
    if not source.is_dir():
        sheets = [read_sheet(source, photo, None, layouts)] if photo else read_all(source, layouts)
    elif photo:
        raise InputError(f"{source}: is a folder; with --photo, name the landmark file")
    else:
        sheets, errors = read_folder(source, layouts)
    if not sheets and not errors:
        raise InputError(f"{source}: holds no photo with a landmark file beside it")
    warn(*errors, *dict.fromkeys(note for sheet in sheets for note in sheet.notes))
    return document_in(scheme) if scheme else Document(), sheets, errors


@landmarks.command("scheme")
def make_scheme(
    photo: Annotated[Path, typer.Argument(metavar="PHOTO|FOLDER", show_default=False)],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The scheme file to write, such as lab.toml.")],
    points: Annotated[
        Path | None, typer.Argument(metavar="[POINTS]", help="By default, the file beside each photo.")
    ] = None,
    replace: ReplaceOption = False,
) -> None:
    """Make a scheme file from any landmark file and its photo. A folder of them gives truer places."""
    from symgui.io.landmarks.scheme_file import write_scheme
    from symgui.io.overwrite import check_not_inputs, check_targets, existing
    from symgui.linking.reading import files_beside
    from symgui.linking.scheme_source import convention_of, scheme_from_file
    from symgui.model_store.library import load_model

    check_not_inputs(existing([out]), [photo, *filter(None, [points]), *files_beside(photo)])
    check_targets(existing([out]), replace)
    if photo.is_dir():
        scheme, _, errors = convention_of(photo, load_model(), points, out.stem)
        warn(*errors)
    elif points := points or next(iter(files_beside(photo)), None):
        scheme = scheme_from_file(photo, points, load_model(), out.stem)
    else:
        raise InputError(f"{photo}: has no landmark file beside it; name one after the photo")
    write_scheme(out, scheme)
    pairs = sum(scheme.partner(name) != name for name in scheme.names) // 2
    counts = (
        f"points {len(scheme.names)}, pairs {pairs}, lines {len(scheme.lines)}, curves {len(scheme.curves)}"
    )
    print(f"{out}: {counts}")


def _detected(
    path: Path, scheme: "Scheme", convention: "Convention | None", all_faces: bool, number: int | None
) -> "Sheet":
    from symgui.io.landmarks.sheet import Sheet
    from symgui.io.photo.file import read_photo
    from symgui.landmarks.detector.faces import detect_faces, detect_largest_face
    from symgui.model_store.library import load_model
    from symgui.project.document import Document
    from symgui.project.own_schemes import with_scheme
    from symgui.project.proposals import proposed_face

    photo = read_photo(path)
    found = detect_faces(photo) if all_faces or number else [*filter(None, [detect_largest_face(photo)])]
    if number and found and number > len(found):
        raise InputError(f"{path}: has no face {number}; the last is {len(found)}")
    if not (found := found[number - 1 : number] if number else found):
        raise InputError(f"{path}: no face was found")
    model = load_model()
    document = with_scheme(Document(), scheme, model)
    faces = [proposed_face(face, photo, document, model, convention).anchors for face in found]
    return Sheet(path, faces, photo.size, scheme=scheme)


def _write(out: Path, files: "LandmarkFiles", inputs: Iterable[Path], replace: bool) -> None:
    files.check(replace, inputs)
    files.write()
    for path in files.texts:
        print(path)
    warn(*(f"{path}: is removed, because new files take its place" for path in files.stale))
    if files.lost:
        warn(f"{out}: cannot hold these points: {', '.join(files.lost)}")
    warn(*files.notes, *files.refused)
    if files.refused:
        raise typer.Exit(1)
