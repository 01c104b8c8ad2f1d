"""Reads landmark files of any format, into photo pixels and our names."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from itertools import count, takewhile
from pathlib import Path

from symgui.errors import InputError
from symgui.io.landmarks.formats import GENERAL_SUFFIXES, LANDMARK_SUFFIXES, parse
from symgui.io.landmarks.matching import (
    SheetIndex,
    face_file,
    is_file,
    laid_on,
    photo_beside,
    upright,
    with_endings,
)
from symgui.io.landmarks.sheet import NotLandmarks, Sheet
from symgui.io.photo_file import list_photos, read_photo_size
from symgui.io.text_file import ContentError, blaming
from symgui.photo.anchors import Anchors, anchor_points

_WORTH_REMEMBERING = 100_000


def read_faces(path: str | Path, photo: str | Path | None = None) -> list[Anchors]:
    """The faces, at least one, that the file has for `photo`, checked against its size."""
    return [dict(face) for face in read_sheet(Path(path), Path(photo) if photo else None).faces]


def read_largest_face(path: Path, photo: Path | None) -> Anchors:
    return max(read_faces(path, photo), key=lambda face: anchor_points(face).var(axis=0).sum())


def read_sheet(path: Path, photo: Path | None = None) -> Sheet:
    """The file's entry for `photo`. Without a photo, the file must cover just one."""
    with blaming(path):
        index = _index(path)
        only = index.sheets[0] if len(index.sheets) == 1 else None
        if photo is None:
            if only is None:
                raise ContentError(f"covers {len(index.sheets)} photos; say which is meant")
            return _located(only, path)
        # A file that was renamed along with its photo still has the old name inside.
        sheet = only if only and (only.photo is None or path.stem == photo.stem) else index.find(photo)
        if sheet is None:
            example = next((sheet.photo.name for sheet in index.sheets if sheet.photo), "")
            raise ContentError(f"has no points for {photo.name}; it names photos such as {example}")
        return laid_on(sheet, photo, read_photo_size(photo))


def read_all(path: Path) -> list[Sheet]:
    """A sheet for each photo that the file covers. `Sheet.photo` is the photo, where it was found nearby."""
    with blaming(path):
        return [_located(sheet, path) for sheet in _index(path).sheets]


def read_folder(folder: Path) -> list[Sheet]:
    """A sheet for each photo in the folder that has a landmark file beside it."""
    return [_with_later_faces(path, photo) for photo in list_photos(folder) if (path := find_beside(photo))]


def match_photos(path: Path, photos: Iterable[Path]) -> list[Path]:
    """Those of `photos` that the file names. One that names none goes with the photos of its own stem."""
    with blaming(path):
        index = _index(path)
        return [
            photo
            for photo in photos
            if index.find(photo) or (len(index.sheets) == 1 and photo.stem == path.stem)
        ]


def find_beside(photo: Path) -> Path | None:
    """The landmark file with the photo's stem. A caption, or another tool's data of that name, is not one."""
    return next(filter(holds_landmarks, with_endings(photo.with_suffix(""), LANDMARK_SUFFIXES)), None)


def holds_landmarks(path: Path) -> bool:
    """True, too, for a landmark file with a fault, which should be reported rather than passed over."""
    if path.suffix.lower() not in GENERAL_SUFFIXES:
        return path.suffix.lower() in LANDMARK_SUFFIXES
    try:
        with blaming(path):
            _index(path)
    except InputError as error:
        if isinstance(error.__cause__, UnicodeDecodeError):
            # Spreadsheets often save in another encoding, and a table may well be the user's points.
            return path.suffix.lower() in (".csv", ".tsv")
        return not isinstance(error.__cause__, NotLandmarks)
    return True


def _with_later_faces(path: Path, photo: Path) -> Sheet:
    sheet = read_sheet(path, photo)
    later = takewhile(is_file, (face_file(path, number) for number in count(2)))
    return replace(sheet, faces=[*sheet.faces, *(face for file in later for face in read_faces(file, photo))])


def _index(path: Path) -> SheetIndex:
    """A file for a whole folder is asked for once a photo, but should be parsed only once."""
    status = path.stat()
    read = _read_index if status.st_size > _WORTH_REMEMBERING else _read_index.__wrapped__
    return read(path, (status.st_ino, status.st_size, status.st_mtime_ns))


@lru_cache(maxsize=1)
def _read_index(path: Path, version: tuple[int, ...]) -> SheetIndex:
    index = SheetIndex(parse(path))
    if not index.sheets:
        raise NotLandmarks("holds no points")
    return index


def _located(sheet: Sheet, path: Path) -> Sheet:
    """Look for the photo where the file says, then beside the file."""
    named = path.parent / (sheet.photo or path.stem)
    photo = photo_beside(named) or photo_beside(path.parent / named.name)
    if photo is None:
        return upright(replace(sheet, photo=named))
    return laid_on(sheet, photo, read_photo_size(photo))
