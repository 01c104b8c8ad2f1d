"""`symgui landmarks`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from symgui.cli.options import PhotosArgument, ReplaceOption
from symgui.cli.progress import progress_bar, warn
from symgui.errors import InputError

if TYPE_CHECKING:
    from symgui.io.landmarks.sheet import Sheet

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
            metavar="NAME", help="ibug-68 (the default, but for .tem), webmorph-189, five-point or short."
        ),
    ] = None,
    all_faces: Annotated[bool, typer.Option("--all-faces", help="Every face, not only the largest.")] = False,
    face: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this face, in the order of --all-faces.")
    ] = None,
    replace: ReplaceOption = False,
) -> None:
    """Write the 68 iBUG points of each photo's largest face."""
    from symgui.io.landmarks.formats import format_for
    from symgui.io.photo.file import find_photos
    from symgui.landmarks.catalogue import SCHEMES

    usual = "webmorph-189" if format_for(out, to).suffix == ".tem" else "ibug-68"
    if (chosen := SCHEMES.get((scheme or usual).casefold())) is None:
        raise InputError(f"--scheme: {scheme!r} is unknown; the schemes are {', '.join(SCHEMES)}")
    names, found = chosen.names, find_photos(photos)
    if len(found) > 1 and out.suffix and not out.is_dir() and not format_for(out, to).many_photos:
        raise InputError(f"{out}: holds one photo, but there are {len(found)}; write to a folder with --to")

    sheets = []
    with progress_bar() as bar:
        for done, photo in enumerate(found):
            bar("Photos", done / len(found))
            try:
                sheets.append(_detected(photo, names, all_faces, face))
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


def _detected(path: Path, names: tuple[str, ...], all_faces: bool, number: int | None) -> "Sheet":
    from symgui.io.landmarks.sheet import Sheet
    from symgui.io.photo.file import read_photo
    from symgui.landmarks.detector.faces import detect_faces, detect_largest_face

    photo = read_photo(path)
    found = detect_faces(photo) if all_faces or number else [*filter(None, [detect_largest_face(photo)])]
    if number and found and number > len(found):
        raise InputError(f"{path}: has no face {number}; the last is {len(found)}")
    if not (faces := [face.anchors(names) for face in (found[number - 1 : number] if number else found)]):
        raise InputError(f"{path}: no face was found")
    return Sheet(path, faces, photo.size)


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
