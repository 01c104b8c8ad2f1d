"""Decides which entry of a landmark file is a photo's, and which photo is an entry's."""

import filecmp
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from symgui.io.landmarks.matching import SheetIndex, laid_on, likeness, upright
from symgui.io.landmarks.neighbours import Folder, folded, is_file, photo_stem, stem_and_face
from symgui.io.landmarks.sheet import Sheet, joined
from symgui.io.text_file import ContentError

Folders = Callable[[Path], Folder]


def entry_for(index: SheetIndex, path: Path, photo: Path, folders: Folders) -> Sheet | None:
    if sheet := index.find(photo, folders(photo.parent)):
        return None if _is_anothers(sheet, path, photo) else sheet
    only = index.sheets[0]
    if len(index.sheets) > 1:
        return None
    if only.photo is None:
        return only
    # A file that was renamed along with its photo has the old name inside, and no photo has that name now.
    if named_after(path, photo) and not (
        _photo_named(only, only.photo, path, folders) or folders(photo.parent).photo(only.photo.name)
    ):
        return _renamed(only, photo)
    return None


def located(sheet: Sheet, path: Path, folders: Folders, alone: bool) -> Sheet:
    photo = _photo_named(sheet, sheet.photo, path, folders) if sheet.photo else None
    stem, number = (path.stem, 1) if folders(path.parent).photo(path.stem) else stem_and_face(path.stem)
    if photo is None and alone and (photo := folders(path.parent).photo(stem)):
        sheet = _renamed(sheet, photo)
    if sheet.photo is None:
        check_one_photo(sheet, path, photo)
        sheet = replace(joined({number: sheet}), photo=Path(stem))
    assert sheet.photo is not None
    return laid_on(sheet, photo) if photo else upright(replace(sheet, photo=path.parent / sheet.photo))


def check_one_photo(sheet: Sheet, path: Path, photo: Path | None) -> None:
    """Rows with no photo's name, or with one person's ID, may be from as many photos as there are rows."""
    if (
        sheet.by_id
        and len(sheet.faces) > 1
        and not sheet.numbers
        and not (photo and named_after(path, photo))
    ):
        whose = f" for {sheet.photo.name}" if sheet.photo else ""
        raise ContentError(
            f"has {len(sheet.faces)} sets of points{whose}, and does not say which photo each is for; "
            "add the photos' names"
        )


def named_after(path: Path, photo: Path) -> bool:
    stems = {folded(path.stem), folded(stem_and_face(path.stem)[0])}
    return folded(photo.stem) in stems or folded(photo.name) in stems


def _renamed(sheet: Sheet, photo: Path) -> Sheet:
    if sheet.photo is None or sheet.by_id:
        return sheet
    return sheet.noting(f"it names {sheet.photo.name}, which is not there, and is used for {photo.name}")


def _is_anothers(sheet: Sheet, path: Path, photo: Path) -> bool:
    """Whether the entry is for `anna/front.jpg`, which is there and is no copy of this `ben/front.jpg`."""
    assert sheet.photo is not None
    if min(likeness(sheet, photo)[1:]) >= 0:
        return False
    places = (path.parent / sheet.photo, photo.absolute().parent.parent.joinpath(*sheet.photo.parts[-2:]))
    named = next(filter(is_file, places), None)
    return named is not None and is_file(photo) and not filecmp.cmp(named, photo, shallow=False)


def _photo_named(sheet: Sheet, name: Path, path: Path, folders: Folders) -> Path | None:
    """Look for the photo where the file says, then beside the file."""
    named = path.parent / name
    if photo_stem(named) != named.name and is_file(named):
        return named
    beside = folders(path.parent)
    found = folders(named.parent).photo(named.name) or beside.photo(named.name)
    return found or (beside.only_photo_of(named.name) if sheet.by_id else None)
