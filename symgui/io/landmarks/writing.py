"""Writes landmarks in any format, for one photo or a whole folder: all of the files, or none."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from symgui.errors import InputError
from symgui.io.atomic import write_together
from symgui.io.landmarks.formats import Format, format_for, parse
from symgui.io.landmarks.layouts import closest_layout
from symgui.io.landmarks.matching import face_file, is_file, photo_stem
from symgui.io.landmarks.sheet import Sheet
from symgui.io.photo_file import PHOTO_SUFFIXES, read_photo_size
from symgui.io.text_file import blaming


@dataclass(frozen=True)
class LandmarkFiles:
    """Files that are ready to write. A caller can first ask before replacing any that exist."""

    texts: dict[Path, str]
    lost: tuple[str, ...]
    """The points that the format cannot hold."""

    @property
    def existing(self) -> list[Path]:
        return [path for path in self.texts if is_file(path)]

    def write(self) -> None:
        write_together(self.texts)


def write_landmarks(
    target: str | Path, sheets: Sequence[Sheet], format_name: str | None = None
) -> LandmarkFiles:
    """Write what `prepare_landmarks` gives, replacing files of the same names."""
    files = prepare_landmarks(Path(target), sheets, format_name)
    files.write()
    return files


def prepare_landmarks(target: Path, sheets: Sequence[Sheet], format_name: str | None = None) -> LandmarkFiles:
    """`target` is a file, or a folder if it is one or has no ending. `format_name` is a key of `FORMATS`.

    A folder gets a file for each photo, or one `landmarks` file if the format holds many photos. Where a
    format holds one face, the second goes to `NAME.face2.pts`.
    """
    kind = format_for(target, format_name)
    if target.suffix.lower() in PHOTO_SUFFIXES and not target.is_dir():
        raise InputError(
            f"{target}: is a photo's name, and photos are never changed; end it in {kind.suffix}"
        )
    sheets = [
        replace(sheet, faces=faces) for sheet in sheets if (faces := [face for face in sheet.faces if face])
    ]
    if not sheets:
        raise InputError(f"{target}: there are no points to write")
    texts = {}
    for path, held in _shared_out(target, [_with_size(sheet) for sheet in sheets], kind):
        if path in texts:
            raise InputError(f"{path}: two photos would share this file; choose a format for many photos")
        if kind.suffix == ".tem":
            held = [_with_lines(held[0], path)]
        with blaming(path):
            texts[path] = kind.write(_with_short_names(held, path, kind))
    lost = () if kind.any_points else _outside_layouts(sheets)
    return LandmarkFiles(texts, tuple(dict.fromkeys(lost)))


def _outside_layouts(sheets: Sequence[Sheet]) -> Iterator[str]:
    for face in (face for sheet in sheets for face in sheet.faces):
        kept = set(closest_layout(face))
        yield from (name for name in face if name not in kept)


def _shared_out(target: Path, sheets: list[Sheet], kind: Format) -> Iterator[tuple[Path, list[Sheet]]]:
    into_folder = target.is_dir() or not target.suffix
    if kind.many_photos:
        yield target / f"landmarks{kind.suffix}" if into_folder else target, sheets
        return
    if len(sheets) > 1 and not into_folder:
        raise InputError(
            f"{target}: holds one photo, but there are {len(sheets)}; write to a folder, or pick one"
        )
    for sheet in sheets:
        path = (
            target / f"{photo_stem(sheet.photo or Path('landmarks'))}{kind.suffix}" if into_folder else target
        )
        if kind.many_faces:
            yield path, [sheet]
            continue
        for number, face in enumerate(sheet.faces, 1):
            yield face_file(path, number), [replace(sheet, faces=[face])]


def _with_size(sheet: Sheet) -> Sheet:
    if sheet.size is None and sheet.photo and is_file(sheet.photo):
        return replace(sheet, size=read_photo_size(sheet.photo))
    return sheet


def _with_lines(sheet: Sheet, path: Path) -> Sheet:
    """Keep a lab's own line definitions: those of the file being replaced, or the one beside the photo."""
    if sheet.lines is None:
        for source in (path, (sheet.photo or path).with_suffix(".tem")):
            with suppress(InputError), blaming(source):
                earlier = parse(source)[0]
                if earlier.lines and tuple(earlier.faces[0]) == closest_layout(sheet.faces[0]):
                    return replace(sheet, lines=earlier.lines)
    return sheet


def _with_short_names(sheets: list[Sheet], path: Path, kind: Format) -> list[Sheet]:
    """Name photos from the file's folder if its tool will open them, and else from the folder they share."""
    photos = [sheet.photo.absolute() for sheet in sheets if sheet.photo]
    if len(photos) < len(sheets):
        return sheets
    # Paths on different Windows drives have nothing in common, and stay whole.
    with suppress(ValueError):
        reachable = kind.opens_photo and all(map(is_file, photos))
        start = path.parent if reachable else os.path.commonpath([photo.parent for photo in photos])
        photos = [Path(os.path.relpath(photo, start)) for photo in photos]
    return [replace(sheet, photo=photo) for sheet, photo in zip(sheets, photos, strict=True)]
