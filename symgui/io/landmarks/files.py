"""Reads landmark files of any format, into photo pixels and our names."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from symgui.errors import InputError
from symgui.io.landmarks.formats import GENERAL_SUFFIXES, LANDMARK_SUFFIXES, ONE_FACE_SUFFIXES, parse
from symgui.io.landmarks.matching import SheetIndex, laid_on, upright
from symgui.io.landmarks.neighbours import Folder, folded, folder_at, is_file, photo_stem, stem_and_face
from symgui.io.landmarks.sheet import NotLandmarks, Sheet, joined
from symgui.io.photo_file import list_photos
from symgui.io.text_file import ContentError, blaming
from symgui.photo.anchors import FEWEST_ANCHORS, Anchors, anchor_points

_WORTH_REMEMBERING = 100_000


def read_faces(path: str | Path, photo: str | Path | None = None) -> list[Anchors]:
    """The faces, at least one, that the file has for `photo`, checked against its size."""
    return [dict(face) for face in read_sheet(Path(path), Path(photo) if photo else None).faces]


def largest_face(sheet: Sheet) -> Anchors:
    return dict(max(sheet.faces, key=lambda face: anchor_points(face).var(axis=0).sum()))


def read_largest_face(path: Path, photo: Path | None) -> Anchors:
    return largest_face(read_sheet(path, photo))


def read_sheet(path: Path, photo: Path | None = None) -> Sheet:
    """The file's entry for `photo`. Without a photo, the file must cover just one."""
    with blaming(path):
        index = _index(path)
        if photo is None:
            if len(index.sheets) > 1:
                raise ContentError(f"covers {len(index.sheets)} photos; say which is meant")
            return _located(index.sheets[0], path, folder_at)
        if (sheet := _entry(index, path, photo)) is None:
            example = next((sheet.photo.name for sheet in index.sheets if sheet.photo), "")
            raise ContentError(f"has no points for {photo.name}; it names photos such as {example}")
        return _sourced(laid_on(sheet, photo), path)


def read_all(path: Path) -> list[Sheet]:
    """A sheet for each photo that the file covers. `Sheet.photo` is the photo, where it was found nearby."""
    folders = cache(folder_at)
    with blaming(path):
        return [_located(sheet, path, folders) for sheet in _index(path).sheets]


def read_folder(path: Path) -> tuple[list[Sheet], list[InputError]]:
    """A sheet for each photo in the folder that has landmark files beside it, and the faults of the rest."""
    folder, sheets, errors = Folder(path), [], []
    for photo in list_photos(path):
        try:
            if sheet := _read_beside(photo, folder):
                sheets.append(sheet)
        except InputError as error:
            errors.append(error)
    return sheets, errors


def match_photos(path: Path, photos: Iterable[Path]) -> list[Path]:
    """Those of `photos` that the file names. One that names none goes with the photos of its own stem."""
    with blaming(path):
        index = _index(path)
        return [
            photo
            for photo in photos
            if index.find(photo) or (_named_after(path, photo) and _entry(index, path, photo))
        ]


def files_beside(photo: Path) -> list[Path]:
    """The files that `read_beside` reads: `NAME.pts`, `NAME.face2.pts` and so on, in any format."""
    return list(_beside(photo, folder_at(photo.parent))[0].values())


def read_beside(photo: Path) -> Sheet | None:
    """Every face of the landmark files beside the photo. None if there is no such file."""
    return _read_beside(photo, folder_at(photo.parent))


def holds_landmarks(path: Path) -> bool:
    """True, too, for a landmark file with a fault, which should be reported rather than passed over."""
    return _is_recognised(path) or _looks_like_landmarks(path)


def _read_beside(photo: Path, folder: Folder) -> Sheet | None:
    chosen, others = _beside(photo, folder)
    if not chosen:
        return None
    sheet = joined({number: read_sheet(path, photo) for number, path in chosen.items()})
    first = sheet.sources[0].name
    return sheet.noting(*(f"{path.name} is passed over, because {first} is read." for path in others))


def _beside(photo: Path, folder: Folder) -> tuple[dict[int, Path], Sequence[Path]]:
    """The file to read for each face's number, and the other landmark files of the photo."""
    files = [
        (number, not recognised, LANDMARK_SUFFIXES.index(path.suffix.lower()), path)
        for stem in (photo.stem, photo.name)
        for number, path in folder.files_of(stem)
        if (recognised := _is_recognised(path)) or _looks_like_landmarks(path)
    ]
    chosen: dict[int, Path] = {}
    for number, *_, path in sorted(files):
        if 1 not in chosen or chosen[1].suffix.lower() in ONE_FACE_SUFFIXES:
            chosen.setdefault(number, path)
    return chosen, [path for number, *_, path in files if chosen.get(number) != path]


def _is_recognised(path: Path) -> bool:
    if path.suffix.lower() not in GENERAL_SUFFIXES:
        return path.suffix.lower() in LANDMARK_SUFFIXES
    try:
        with blaming(path):
            _index(path)
    except InputError as error:
        if isinstance(error.__cause__, UnicodeError):
            # Spreadsheets often save in another encoding, and a table may well be the user's points.
            return path.suffix.lower() in (".csv", ".tsv")
        return not isinstance(error.__cause__, NotLandmarks)
    return True


def _looks_like_landmarks(path: Path) -> bool:
    """Enough pixel coordinates for a face, with little else or with a word for them, in any encoding.

    Captions, camera data and a detector's boxes are often kept under a photo's name too, and are not ours.
    """
    if path.suffix.lower() not in GENERAL_SUFFIXES:
        return False
    with blaming(path), path.open("rb") as file:
        start = file.read(_WORTH_REMEMBERING).replace(b"\0", b"").lower()
    pixels = sum(float(cell) > 2 for cell in re.findall(rb"[0-9]+(?:\.[0-9]+)?(?:e[-+][0-9]+)?", start))
    named = re.search(rb'landmark|keypoint|"points"|\bnose|\bmouth', start)
    return pixels >= 2 * FEWEST_ANCHORS and bool(named or pixels > 2 * len(re.findall(rb"[a-z]{2,}", start)))


def _named_after(path: Path, photo: Path) -> bool:
    stems = {folded(path.stem), folded(stem_and_face(path.stem)[0])}
    return folded(photo.stem) in stems or folded(photo.name) in stems


def _entry(index: SheetIndex, path: Path, photo: Path) -> Sheet | None:
    if (sheet := index.find(photo)) or len(index.sheets) > 1:
        return sheet
    only = index.sheets[0]
    if only.photo is None:
        return only
    # A file that was renamed along with its photo has the old name inside, and no photo has that name now.
    if _named_after(path, photo) and not (
        _photo_named(only.photo, path, folder_at) or folder_at(photo.parent).photo(only.photo.name)
    ):
        return only.noting(f"it names {only.photo.name}, which is not there, and is used for {photo.name}")
    return None


def _index(path: Path) -> SheetIndex:
    """A file for a whole folder is asked for once a photo, but should be parsed only once."""
    status = path.stat()
    read = _read_index if status.st_size > _WORTH_REMEMBERING else _read_index.__wrapped__
    return read(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=1)
def _read_index(path: Path, version: tuple[int, ...]) -> SheetIndex:
    return SheetIndex(parse(path))


def _photo_named(name: Path, path: Path, folders: Callable[[Path], Folder]) -> Path | None:
    """Look for the photo where the file says, then beside the file."""
    named = path.parent / name
    if photo_stem(named) != named.name and is_file(named):
        return named
    return folders(named.parent).photo(named.name) or folders(path.parent).photo(named.name)


def _located(sheet: Sheet, path: Path, folders: Callable[[Path], Folder]) -> Sheet:
    name = sheet.photo or Path(path.stem)
    if sheet.photo is None and not _photo_named(name, path, folders):
        stem, number = stem_and_face(path.stem)
        name, sheet = Path(stem), joined({number: sheet})
    photo = _photo_named(name, path, folders)
    return _sourced(
        laid_on(sheet, photo) if photo else upright(replace(sheet, photo=path.parent / name)), path
    )


def _sourced(sheet: Sheet, path: Path) -> Sheet:
    """Readers word a note as they do a fault, without the file's name."""
    return replace(sheet, sources=(path,), notes=tuple(f"{path.name}: {note}." for note in sheet.notes))
