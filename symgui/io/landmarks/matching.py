"""Pairs the entries of a landmark file with photos, and checks that they belong together."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from symgui.io.landmarks.neighbours import Folder, folded, person_of, photo_stem, plain_id
from symgui.io.landmarks.sheet import NoPoints, Sheet, count_outside, named_photo
from symgui.io.landmarks.stored_pixels import from_unmarked
from symgui.io.photo.file import read_size_and_orientation
from symgui.io.text_file import ContentError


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
            raise (
                ContentError(f"holds no points to use: {notes[0]}") if notes else NoPoints("holds no points")
            )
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
        matches = [
            (index, found)
            for index in self._by_column
            if (
                found := {
                    photo: sheets[0].ids for photo in photos if (sheets := index.candidates(photo, folder))
                }
            )
        ]
        if any(not found.items() <= matches[0][1].items() for _, found in matches[1:]):
            raise ContentError("two of its columns could name these photos; head the right one `photo`")
        return matches[0][0] if matches else self._usual


def _merged(parts: list[Sheet]) -> Sheet:
    """Faces keep the numbers that their file gives them, if it gives each its own."""
    filled = [part for part in parts if any(part.faces)]
    if len({part.from_bottom for part in filled}) > 1:
        raise ContentError(f"y counts up for one face of {parts[0].photo} and down for another")
    faces = [face for part in filled for face in part.faces if face]
    numbers = tuple(number for part in filled for number in part.numbers)
    return replace(
        (filled or parts)[0],
        faces=faces,
        numbers=numbers if len(set(numbers)) == len(faces) else (),
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
    )


def likeness(sheet: Sheet, photo: Path) -> tuple[int, ...]:
    """A score for each part of the path, from the name backwards. Saying no more beats saying otherwise."""
    assert sheet.photo is not None
    pairs = zip(sheet.photo.parts[::-1], photo.absolute().parts[::-1], strict=False)
    return (
        *(2 if ours == theirs else 1 if folded(ours) == folded(theirs) else -1 for ours, theirs in pairs),
        0,
    )


def upright(sheet: Sheet) -> Sheet:
    """The sheet with y counting down."""
    if not sheet.from_bottom:
        return sheet
    if sheet.size is None:
        photo = sheet.photo.name if sheet.photo else "its photo"
        raise ContentError(
            f"its y counts up from the bottom, so the height of {photo} is needed; put it beside"
        )
    height = sheet.size[1]
    faces = [
        {name: msgspec.structs.replace(anchor, y=height - anchor.y) for name, anchor in face.items()}
        for face in sheet.faces
    ]
    return replace(sheet, faces=faces, from_bottom=False)


def laid_on(sheet: Sheet, photo: Path) -> Sheet:
    """The sheet on this photo. Refuses points that cannot have been made on it."""
    size, orientation = read_size_and_orientation(photo)
    sheet, (width, height) = from_unmarked(sheet, photo, size, orientation), size
    actual = f"{photo.name} is {width} x {height}"
    if sheet.size and sheet.size != size:
        cause = "turned" if sheet.size == (height, width) else "resized or cropped"
        raise ContentError(
            f"is for a photo of {sheet.size[0]} x {sheet.size[1]}, but {actual}; was it {cause}?"
        )
    sheet = upright(replace(sheet, photo=photo, size=size, frame="upright", orientation=orientation))
    for face in sheet.faces:
        points = [(anchor.x, anchor.y) for anchor in face.values() if not anchor.hidden]
        outside = count_outside(face, size)
        if 2 * outside > len(points):
            raise ContentError(
                f"does not fit the photo: {outside} of {len(points)} points lie outside, as {actual}"
            )
        if len(set(points)) > 2 and all(abs(x) < 2 and abs(y) < 2 for x, y in points):
            raise ContentError("its points seem to be fractions of the photo's size; they must be in pixels")
    return sheet
