"""Decides which entry of a landmark file is a photo's, and which photo is an entry's."""

import filecmp
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from os.path import isfile
from pathlib import Path

from symgui.io.landmarks.sheet import NoPoints, Sheet, joined, named_photo
from symgui.io.text_file import ContentError
from symgui.landmarks.specimen import Specimen
from symgui.linking.laying import laid_on, upright
from symgui.linking.neighbours import (
    Folder,
    Folders,
    folded,
    person_of,
    photo_stem,
    plain_id,
    stem_and_face,
)


class SheetIndex:
    """A file's sheets, one for each photo that has faces, to be looked up by photo."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        by_photo: dict[Path | None, list[Sheet]] = defaultdict(list)
        for sheet in sheets:
            by_photo[sheet.photo].append(sheet)
        merged = [_merged(parts) for parts in by_photo.values()]
        self.sheets = [sheet for sheet in merged if sheet.faces]
        self.empty = [sheet for sheet in merged if not sheet.faces]
        if not self.sheets:
            notes = [note for sheet in self.empty for note in sheet.notes]
            if notes:
                raise ContentError(f"holds no points to use: {notes[0]}")
            raise NoPoints("holds no points")
        self._by_stem: dict[str, list[Sheet]] = defaultdict(list)
        self._by_id: dict[str, list[Sheet]] = defaultdict(list)
        for sheet in merged:
            if sheet.photo and (sheet.faces or sheet.notes):
                self._by_stem[folded(stem := photo_stem(sheet.photo))].append(sheet)
                if stem == sheet.photo.name:
                    self._by_id[plain_id(stem)].append(sheet)

    def find(self, photo: Path, folder: Folder) -> Sheet | None:
        """The sheet whose path ends most like `photo`'s, among those with its stem. It may have no faces."""
        ranked = sorted(
            self.candidates(photo, folder), key=lambda sheet: likeness(sheet, photo), reverse=True
        )
        if len(ranked) > 1 and likeness(ranked[0], photo) == likeness(ranked[1], photo):
            raise ContentError(f"{photo.name} could be its {ranked[0].photo} or its {ranked[1].photo}")
        return ranked[0] if ranked else None

    def candidates(self, photo: Path, folder: Folder) -> list[Sheet]:
        """An ID such as 001 stands for 001_03.jpg, unless that person has other photos in the folder."""
        stem = folded(photo_stem(photo))
        if exact := self._by_stem.get(stem):
            return exact
        person = person_of(stem)
        if len(folder.people.get(person, ())) > 1:
            return []
        return [sheet for sheet in self._by_id.get(person, []) if sheet.by_id or plain_id(stem) == person]


class Contents:
    """A file's sheets. Where several columns may name the photos, a folder's photos show which one does."""

    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._usual = SheetIndex(sheets)
        columns = len(sheets[0].ids)
        self._by_column = [
            SheetIndex([replace(sheet, photo=named_photo(sheet.ids[column])) for sheet in sheets])
            for column in range(0 if columns == 1 and sheets[0].photo else columns)
        ]
        self._last: tuple[Folder | None, SheetIndex] = (None, self._usual)

    def index_for(self, folder: Folder) -> SheetIndex:
        last = self._last
        if self._by_column and last[0] is not folder:
            last = self._last = folder, self._choose(folder)
        return last[1]

    def _choose(self, folder: Folder) -> SheetIndex:
        photos = [Path(f"{stem}.jpg") for stems in folder.people.values() for stem in stems]
        matches = []
        for index in self._by_column:
            found = {photo: sheets[0].ids for photo in photos if (sheets := index.candidates(photo, folder))}
            if found:
                matches.append((index, found))
        if any(not found.items() <= matches[0][1].items() for _, found in matches[1:]):
            raise ContentError("two of its columns could name these photos; head the right one `photo`")
        return matches[0][0] if matches else self._usual


def _merged(parts: list[Sheet]) -> Sheet:
    """Faces keep the numbers that their file gives them, if it gives each its own."""
    if len(parts) == 1 and all(parts[0].faces):
        return parts[0]
    filled = [part for part in parts if any(part.faces)]
    if len({part.from_bottom for part in filled}) > 1:
        raise ContentError(f"y counts up for one face of {parts[0].photo} and down for another")
    faces = [face for part in filled for face in part.faces if face]
    numbers = tuple(number for part in filled for number in part.numbers)
    first = (filled or parts)[0]
    specimen = reduce(lambda later, part: later.overlaid(part.specimen), filled[::-1], Specimen())
    if len(filled) == len(faces) and len({part.specimen.id for part in filled}) > 1:
        specimen = replace(specimen, later_ids=tuple(part.specimen.id for part in filled[1:]))
    if len({part.specimen.scale for part in filled} - {None}) > 1:
        parts = [
            *parts,
            first.noting(f"the faces of {first.photo} have different scales, and the first is kept"),
        ]
    return replace(
        first,
        specimen=specimen,
        faces=faces,
        numbers=numbers if len(set(numbers)) == len(faces) else (),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
    )


def likeness(sheet: Sheet, photo: Path) -> tuple[int, ...]:
    """A score for each part of the path, from the name backwards. A missing part beats a different one."""
    assert sheet.photo is not None
    pairs = zip(sheet.photo.parts[::-1], photo.absolute().parts[::-1], strict=False)
    scores = [2 if ours == theirs else 1 if folded(ours) == folded(theirs) else -1 for ours, theirs in pairs]
    return (*scores, 0)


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
        _photo_named(only, path, folders) or folders(photo.parent).photo(only.photo.name)
    ):
        return _renamed(only, photo)
    return None


def located(sheet: Sheet, path: Path, folders: Folders, alone: bool) -> Sheet:
    photo = _photo_named(sheet, path, folders)
    if alone or sheet.photo is None:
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
    unattributed = sheet.by_id and len(sheet.faces) > 1 and not sheet.numbers
    if unattributed and not (photo and named_after(path, photo)):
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
    named = next(filter(isfile, places), None)
    return named is not None and isfile(photo) and not filecmp.cmp(named, photo, shallow=False)


def _photo_named(sheet: Sheet, path: Path, folders: Folders) -> Path | None:
    """Look for the photo where the file says, then beside the file."""
    if sheet.photo is None:
        return None
    beside, name = folders(path.parent), sheet.photo.name
    found = None
    if len(sheet.photo.parts) > 1:
        named = beside.path / sheet.photo
        found = named if photo_stem(named) != name and isfile(named) else folders(named.parent).photo(name)
    return found or beside.photo(name) or (beside.only_photo_of(name) if sheet.by_id else None)
