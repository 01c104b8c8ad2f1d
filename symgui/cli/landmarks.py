"""`symgui landmarks`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symgui.cli.options import PhotosArgument, ReplaceOption
from symgui.cli.progress import progress_bar, warn
from symgui.errors import InputError

if TYPE_CHECKING:
    from symgui.annotation.learning.convention import Convention
    from symgui.io.landmarks.sheet import Sheet
    from symgui.landmarks.scheme import Scheme

landmarks = typer.Typer(
    help="Detect landmarks, and convert them between other tools' formats.", no_args_is_help=True
)

_To = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="FORMAT",
        help="pts, tem, ljson, tlms, tps, dlib, labelme, coco or csv. By default the ending decides: "
        ".json means labelme and .xml dlib.",
    ),
]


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
        _write(out, sheets, to, replace)
    if len(sheets) < len(found):
        raise typer.Exit(1)


@landmarks.command()
def convert(
    source: Annotated[
        Path, typer.Argument(metavar="IN", help="A file, or a folder of photos and their files.")
    ],
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A file, or a folder with --to.")],
    to: _To = None,
    photo: Annotated[
        Path | None,
        typer.Option(
            "--photo", metavar="PHOTO", help="Convert this photo's points only, wherever it is kept."
        ),
    ] = None,
    replace: ReplaceOption = False,
) -> None:
    """Convert landmarks to another format, and name any points that it cannot hold."""
    from symgui.linking.reading import read_all, read_folder, read_sheet

    errors: list[InputError] = []
    if not source.is_dir():
        sheets = [read_sheet(source, photo)] if photo else read_all(source)
    elif photo:
        raise InputError(f"{source}: is a folder; with --photo, name the landmark file")
    else:
        sheets, errors = read_folder(source)
    if not sheets and not errors:
        raise InputError(f"{source}: holds no photo with a landmark file beside it")
    warn(*errors, *dict.fromkeys(note for sheet in sheets for note in sheet.notes))
    if sheets:
        _write(out, sheets, to, replace)
    if errors:
        raise typer.Exit(1)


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


def _write(out: Path, sheets: "list[Sheet]", to: str | None, replace: bool) -> None:
    from symgui.linking.writing import inputs_of, prepare_landmarks

    files = prepare_landmarks(out, sheets, to)
    files.check(replace, inputs_of(sheets))
    files.write()
    for path in files.texts:
        print(path)
    warn(*(f"{path}: is removed, because new files take its place" for path in files.stale))
    if files.lost:
        warn(f"{out}: cannot hold these points: {', '.join(files.lost)}")
    warn(*files.notes, *files.refused)
    if files.refused:
        raise typer.Exit(1)
