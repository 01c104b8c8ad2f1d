"""Writes landmarks in any format, for one photo or a whole folder: every face that the format can hold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from os.path import abspath, isfile, sep
from pathlib import Path

from symgui.errors import InputError
from symgui.io.atomic import write_together
from symgui.io.landmarks.formats import Format, format_for, parse
from symgui.io.landmarks.layouts import Layouts, is_own, scheme_to_write
from symgui.io.landmarks.sheet import Sheet
from symgui.io.overwrite import check_not_inputs, check_targets, existing
from symgui.io.photo.file import PHOTO_SUFFIXES, read_size_and_orientation
from symgui.io.text_file import ContentError, error_context
from symgui.linking.neighbours import Folder, Folders, face_file, folded, photo_stem, stem_and_face

_KEEP_TOGETHER = "Folder names are not written, so dlib and labelme need these files beside their photos."
_HIDDEN_UNMARKED = (
    "This format cannot mark points as hidden, as on a turned face's far side, so they are written like the "
    "rest, and will be fitted if read back. CSV, COCO, labelme and .tlms keep the mark."
)


@dataclass(frozen=True)
class LandmarkFiles:
    """Files that are ready to write. A caller can first ask before replacing any that exist."""

    texts: dict[Path, str | bytes]
    lost: tuple[str, ...]
    """The points that the format cannot hold."""
    refused: tuple[str, ...] = ()
    """A sentence for each face that the format cannot hold at all. Its earlier file, if any, is left."""
    stale: tuple[Path, ...] = ()
    """Files of faces that these photos no longer have. They would be read with the rest, so they go."""
    notes: tuple[str, ...] = ()
    """Sentences for the user, once the files are written."""

    @property
    def existing(self) -> list[Path]:
        """What `write` would replace or remove."""
        return existing([*self.texts, *self.stale])

    def write(self) -> None:
        write_together(self.texts)
        for path in self.stale:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise InputError(
                    f"{path}: is out of date, but cannot be removed: {error.strerror}"
                ) from error

    def check(self, replace: bool, inputs: Iterable[Path]) -> None:
        """Refuse to replace an input, or any other file without leave."""
        check_not_inputs(self.existing, inputs)
        check_targets(self.existing, replace)


def write_landmarks(
    target: str | Path, sheets: Sequence[Sheet], format_name: str | None = None, *, replace: bool = False
) -> LandmarkFiles:
    """Write what `prepare_landmarks` gives. Files that are there already are replaced only with `replace`.

    If a face is refused, the others are written, and then `InputError` is raised.
    """
    files = prepare_landmarks(Path(target), sheets, format_name)
    files.check(replace, inputs_of(sheets))
    files.write()
    if files.refused:
        raise InputError(f"{target}: {' '.join(files.refused)}")
    return files


def inputs_of(sheets: Iterable[Sheet]) -> set[Path]:
    return {path for sheet in sheets for path in (sheet.photo, *sheet.sources) if path}


def prepare_landmarks(
    target: Path, sheets: Sequence[Sheet], format_name: str | None = None, per_photo: bool = False
) -> LandmarkFiles:
    """`target` is a file, or a folder if it is one or has no ending. `format_name` is a key of `FORMATS`.

    A folder gets a file for each photo, or one `landmarks` file if the format holds many photos and
    `per_photo` is off. Where a format holds one face, the second goes to `NAME.face2.pts`. An empty face
    keeps its number unused.
    """
    kind = format_for(target, format_name)
    kind = replace(kind, many_photos=False) if per_photo else kind
    if target.suffix.lower() in PHOTO_SUFFIXES and not target.is_dir():
        raise InputError(
            f"{target}: is a photo's name, and photos are never changed; end it in {kind.suffix}"
        )
    if not (sheets := [sheet for sheet in sheets if any(sheet.faces)]):
        raise InputError(f"{target}: there are no points to write")
    texts: dict[Path, str | bytes] = {}
    lost: list[str] = []
    refused: list[str] = []
    stale: list[Path] = []
    notes: set[str] = set()
    folders = cache(Folder)
    for path, given in _shared_out(target, sheets, kind):
        held = [kept for sheet in given if (kept := _writable(sheet, kind, lost, refused))]
        # One face's file, converted by itself, says nothing about the photo's other faces.
        if not kind.many_faces and not _is_part(given[0], folders):
            stale += _stale(path, given[0], folders)
        for file, content in _files(path, held, kind):
            named = _with_short_names(content, file, kind)
            if kind.opens_photo and _out_of_reach(content, named, file):
                notes.add(_KEEP_TOGETHER)
            points = (point for sheet in content for face in sheet.faces for point in face.values())
            if not kind.marks_hidden and any(point.hidden for point in points):
                notes.add(_HIDDEN_UNMARKED)
            with error_context(file):
                texts[file] = kind.write(named)
    return LandmarkFiles(
        texts, tuple(dict.fromkeys(lost)), tuple(refused), tuple(stale), tuple(sorted(notes))
    )


def _shared_out(target: Path, sheets: list[Sheet], kind: Format) -> Iterator[tuple[Path, list[Sheet]]]:
    into_folder = target.is_dir() or not target.suffix
    if kind.many_photos:
        yield target / f"landmarks{kind.suffix}" if into_folder else target, sheets
        return
    if len(sheets) > 1 and not into_folder:
        raise InputError(
            f"{target}: holds one photo, but there are {len(sheets)}; write to a folder, or pick one"
        )
    taken: set[str] = set()
    for sheet in sheets:
        name = photo_stem(sheet.photo or Path("landmarks")) + kind.suffix
        path = target / name if into_folder else target
        if not into_folder and len(sheet.faces) == 1:
            sheet = replace(sheet, numbers=())
        names = {folded(face_file(path, 1 if kind.many_faces else n).name) for n, _ in sheet.numbered()}
        if (names := names | {folded(name)}) & taken:
            raise InputError(f"{path}: two photos would share this file; choose a format for many photos")
        taken |= names
        yield path, [sheet]


def _writable(sheet: Sheet, kind: Format, lost: list[str], refused: list[str]) -> Sheet | None:
    """The sheet with the faces that the format can hold. What it cannot is added to the lists."""
    kept = {}
    for number, face in sheet.numbered():
        try:
            names = set(kind.holds(face, sheet.scheme))
        except ContentError as error:
            whose = f" of {sheet.photo.name}" if sheet.photo else ""
            refused.append(f"Face {number}{whose} is not written: {error}.")
        else:
            kept[number] = face
            if not face.keys() <= names:
                lost += [name for name in face if name not in names]
    if len(kept) < len(sheet.faces):
        sheet = replace(sheet, faces=list(kept.values()), numbers=tuple(kept))
    if not kept:
        return None
    return sheet if kind.is_table else _with_size(sheet)


def _files(path: Path, sheets: list[Sheet], kind: Format) -> Iterator[tuple[Path, list[Sheet]]]:
    if sheets and kind.many_faces:
        yield path, sheets
        return
    for sheet in sheets:
        for number, face in sheet.numbered():
            file, alone = face_file(path, number), replace(sheet, faces=[face], numbers=())
            yield file, [_with_lines(alone, file) if kind.suffix == ".tem" else alone]


def _is_part(sheet: Sheet, folders: Folders) -> bool:
    """Whether it was read from only one of the files of a photo's faces."""
    if len(sheet.sources) != 1:
        return False
    source = sheet.sources[0]
    siblings = folders(source.parent).files_of(stem_and_face(source.stem)[0])
    numbers = {number for number, file in siblings if file.suffix.lower() == source.suffix.lower()}
    return bool(numbers - {1})


def _stale(path: Path, sheet: Sheet, folders: Folders) -> list[Path]:
    """Also a face's file under another spelling, such as `.PTS`, where that is a second file."""
    present = dict(sheet.numbered())
    return [
        file
        for number, file in folders(path.parent).files_of(path.stem)
        if file.suffix.lower() == path.suffix.lower()
        and (number not in present or not (isfile(own := face_file(path, number)) and own.samefile(file)))
    ]


def _with_size(sheet: Sheet) -> Sheet:
    if sheet.photo and isfile(sheet.photo):
        size, orientation = read_size_and_orientation(sheet.photo)
        return replace(sheet, size=sheet.size or size, orientation=orientation)
    return sheet


def _with_lines(sheet: Sheet, path: Path) -> Sheet:
    """Keep a lab's own lines: their scheme's, those of the file being replaced, or those beside the photo."""
    scheme = scheme_to_write(sheet.faces[0], sheet.scheme)
    if is_own(scheme) and scheme.all_lines:
        return replace(sheet, lines=None)
    if sheet.lines is None:
        for source in (path, (sheet.photo or path).with_suffix(".tem")):
            with suppress(InputError), error_context(source):
                earlier = parse(source, Layouts(scheme))[0]
                if earlier.lines and tuple(earlier.faces[0]) == scheme.names:
                    return replace(sheet, lines=earlier.lines)
    return sheet


def _with_short_names(sheets: list[Sheet], path: Path, kind: Format) -> list[Sheet]:
    """A folder's name may be a patient's, so it is written only to tell two photos of one name apart."""
    photos = {str(sheet.photo): tuple(abspath(sheet.photo).split(sep)) for sheet in sheets if sheet.photo}
    folder = tuple(abspath(path.parent).split(sep))

    @cache
    def endings(count: int) -> Counter[str]:
        return Counter(folded(sep.join(parts[-count:])) for parts in set(photos.values()))

    def shortened(parts: tuple[str, ...]) -> Path:
        if kind.opens_photo and len(parts) <= len(folder) and parts[:-1] == folder[: len(parts) - 1]:
            return Path(*[".."] * (len(folder) + 1 - len(parts)), parts[-1])
        tails = (parts[-count:] for count in range(1, len(parts)))
        return Path(
            *next((tail for tail in tails if endings(len(tail))[folded(sep.join(tail))] == 1), parts[-2:])
        )

    return [replace(sheet, photo=sheet.photo and shortened(photos[str(sheet.photo)])) for sheet in sheets]


def _out_of_reach(sheets: list[Sheet], named: list[Sheet], path: Path) -> bool:
    return any(
        sheet.photo
        and short.photo
        and isfile(sheet.photo)
        and abspath(path.parent / short.photo) != abspath(sheet.photo)
        for sheet, short in zip(sheets, named, strict=True)
    )
