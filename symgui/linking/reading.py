"""Reads landmark files of any format, into photo pixels and our names."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from symgui.errors import InputError
from symgui.io.landmarks.formats import LANDMARK_SUFFIXES, ONE_FACE_SUFFIXES
from symgui.io.landmarks.layouts import USUAL, Layouts, listed
from symgui.io.landmarks.scheme_file import load_scheme
from symgui.io.landmarks.sheet import Sheet, joined
from symgui.io.photo.file import list_photos
from symgui.io.text_file import ContentError, error_context
from symgui.landmarks.anchors import Anchors, anchor_points
from symgui.landmarks.scheme import Scheme
from symgui.linking.laying import laid_on
from symgui.linking.matching import check_one_photo, entry_for, likeness, located, named_after
from symgui.linking.neighbours import Folder, Folders, folded, folder_at, stem_and_face
from symgui.linking.recognition import contents_of, verdict_on


def read_faces(
    path: str | Path, photo: str | Path | None = None, scheme: str | Path | Scheme | None = None
) -> list[Anchors]:
    """The faces, at least one, that the file has for `photo`, checked against its size.

    `scheme` names points that the file does not.
    """
    layouts = Layouts(load_scheme(scheme) if scheme else None)
    return [
        dict(face) for face in read_sheet(Path(path), Path(photo) if photo else None, None, layouts).faces
    ]


def largest_face(sheet: Sheet) -> Anchors:
    return dict(max(sheet.faces, key=lambda face: anchor_points(face).var(axis=0).sum()))


def read_sheet(
    path: Path, photo: Path | None = None, folders: Folders | None = None, layouts: Layouts = USUAL
) -> Sheet:
    """The file's entry for `photo`. Without a photo, the file must cover just one."""
    if photo is None:
        first, *others = read_all(path, layouts)
        if others:
            raise InputError(f"{path}: covers {len(others) + 1} photos; say which is meant")
        return first
    folders = folders or cache(folder_at)
    with error_context(path):
        index = contents_of(path, layouts).index_for(folders(photo.parent))
        sheet = entry_for(index, path, photo, folders)
        if sheet is None:
            example = next((sheet.photo.as_posix() for sheet in index.sheets if sheet.photo), "")
            raise ContentError(f"has no points for {photo.name}; it names photos such as {example}")
        if not sheet.faces:
            raise ContentError(f"has no points for {photo.name}: {sheet.notes[0]}")
        check_one_photo(sheet, path, photo)
        return _sourced(laid_on(sheet, photo), path)


def read_all(path: Path, layouts: Layouts = USUAL) -> list[Sheet]:
    """A sheet for each photo that the file covers. `Sheet.photo` is the photo, where it was found nearby."""
    folders = cache(folder_at)
    with error_context(path):
        index = contents_of(path, layouts).index_for(folders(path.parent))
        first, *others = index.sheets
        if skipped := [sheet.photo.name for sheet in index.empty if sheet.photo]:
            first = first.noting(f"it has no points to use for {listed(skipped)}")
        return [_sourced(located(sheet, path, folders, not others), path) for sheet in (first, *others)]


def read_folder(path: Path, layouts: Layouts = USUAL) -> tuple[list[Sheet], list[InputError]]:
    """A sheet for each photo in the folder that has landmark files beside it, and the faults of the rest."""
    folders, sheets, errors = cache(folder_at), [], []
    for photo in list_photos(path):
        try:
            if sheet := read_beside(photo, folders, layouts):
                sheets.append(sheet)
        except InputError as error:
            errors.append(error)
    return sheets, errors


def assign_photos(
    path: Path, photos: Iterable[Path], layouts: Layouts = USUAL
) -> tuple[list[Path], list[InputError]]:
    """Those of `photos` that the file has points for, and an error for each entry that could be for two.

    A file that names no photo goes with the photos of its own stem.
    """
    folders, photos = cache(folder_at), list(photos)
    claims: dict[object, list[tuple[tuple[object, ...], Path]]] = defaultdict(list)
    errors = []
    with error_context(path):
        contents = contents_of(path, layouts)
    for photo in photos:
        try:
            with error_context(path):
                sheet = entry_for(contents.index_for(folders(photo.parent)), path, photo, folders)
        except InputError as error:
            errors.append(error)
            continue
        if sheet and (sheet.photo or named_after(path, photo)):
            beside = photo.absolute().parent == path.absolute().parent
            claims[sheet.photo].append(((likeness(sheet, photo) if sheet.photo else (), beside), photo))
    matched = set()
    for rivals in claims.values():
        best = max(rank for rank, _ in rivals)
        first, *equals = (photo for rank, photo in rivals if rank == best)
        if equals:
            errors.append(
                InputError(f"{path}: could be for {first} or for {equals[0]}; load it for one photo")
            )
        else:
            matched.add(first)
    return [photo for photo in photos if photo in matched], errors


def files_beside(photo: Path) -> list[Path]:
    """The files that `read_beside` reads: `NAME.pts`, `NAME.face2.pts` and so on, in any format."""
    return list(_beside(photo, folder_at(photo.parent), USUAL)[0].values())


def read_beside(photo: Path, folders: Folders | None = None, layouts: Layouts = USUAL) -> Sheet | None:
    """Every face of the landmark files beside the photo. None if there is no such file."""
    folders = folders or cache(folder_at)
    chosen, others = _beside(photo, folders(photo.parent), layouts)
    if not chosen:
        return None
    sheet = joined({number: read_sheet(path, photo, folders, layouts) for number, path in chosen.items()})
    first = sheet.sources[0].name
    return sheet.noting(*(f"{path.name} is passed over, because {first} is read." for path in others))


def _beside(photo: Path, folder: Folder, layouts: Layouts) -> tuple[dict[int, Path], Sequence[Path]]:
    """The file to read for each face's number, and the other landmark files of the photo."""
    files = [
        (number, verdict == "unrecognised", LANDMARK_SUFFIXES.index(path.suffix.lower()), path)
        for stem in (photo.stem, photo.name)
        for number, path in folder.files_of(stem)
        if (verdict := verdict_on(path, layouts))
    ]
    chosen: dict[int, Path] = {}
    for number, *_, path in sorted(files):
        if 1 not in chosen or chosen[1].suffix.lower() in ONE_FACE_SUFFIXES:
            chosen.setdefault(number, path)
    return chosen, [path for number, *_, path in files if chosen.get(number) != path]


def _sourced(sheet: Sheet, path: Path) -> Sheet:
    """Put the file's name before each note, as `error_context` does for errors."""
    return replace(sheet, sources=(path,), notes=tuple(f"{path.name}: {note}." for note in sheet.notes))


def gather_faces(
    files: Sequence[Path],
    photos: Sequence[Path],
    on_progress: Callable[[int, int], object],
    layouts: Layouts = USUAL,
) -> tuple[dict[Path, Sheet], list[InputError]]:
    """The faces of each photo that `files` cover, and the faults of those files that could not be used."""
    by_stem = defaultdict(list)
    for photo in photos:
        by_stem[folded(photo.stem)].append(photo)
        by_stem[folded(photo.name)].append(photo)
    found: dict[Path, dict[int, Sheet]] = defaultdict(dict)
    errors: list[InputError] = []
    folders = cache(folder_at)
    for done, file in enumerate(files):
        stem, number = (file.stem, 1) if folded(file.stem) in by_stem else stem_and_face(file.stem)
        try:
            namesakes = by_stem.get(folded(stem))
            covered, doubts = (
                (_namesakes(file, stem, namesakes), []) if namesakes else assign_photos(file, photos, layouts)
            )
            errors += doubts
            if not covered and not doubts:
                raise InputError(f"{file}: has no points for any of the open photos")
        except InputError as error:
            errors.append(error)
            continue
        for photo in covered:
            on_progress(done, len(files))
            try:
                if number in found[photo]:
                    raise InputError(f"{file}: is left out, because another file has {photo.name}'s points")
                found[photo][number] = read_sheet(file, photo, folders, layouts)
            except InputError as error:
                errors.append(error)
    return {photo: joined(parts) for photo, parts in found.items() if parts}, errors


def _namesakes(file: Path, stem: str, photos: list[Path]) -> list[Path]:
    """Of the photos with the file's stem, the one that it is for."""
    chosen = [photo for photo in photos if photo.parent == file.parent] or photos
    chosen = [photo for photo in chosen if photo.stem == stem] or chosen
    if len(chosen) > 1:
        raise InputError(f"{file}: could be for {chosen[0]} or for {chosen[1]}; load it for one photo")
    return chosen
