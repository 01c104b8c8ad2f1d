"""Pairs the entries of a landmark file with photos, and checks that they belong together."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import msgspec

from symgui.io.landmarks.neighbours import folded, photo_stem
from symgui.io.landmarks.sheet import NotLandmarks, Sheet
from symgui.io.photo_file import read_photo_size
from symgui.io.text_file import ContentError


class SheetIndex:
    """A file's sheets, one for each photo that has faces, to be looked up by photo."""

    def __init__(self, sheets: Iterable[Sheet]) -> None:
        merged: dict[Path | None, Sheet] = {}
        for sheet in sheets:
            first = merged.setdefault(sheet.photo, replace(sheet, faces=[]))
            if first.from_bottom != sheet.from_bottom:
                raise ContentError(f"y counts up for one face of {sheet.photo} and down for another")
            assert isinstance(first.faces, list)
            first.faces.extend(face for face in sheet.faces if face)
        self.sheets = [sheet for sheet in merged.values() if sheet.faces]
        if not self.sheets:
            raise NotLandmarks("holds no points")
        self._by_stem: dict[str, list[Sheet]] = {}
        for sheet in self.sheets:
            if sheet.photo:
                self._by_stem.setdefault(folded(photo_stem(sheet.photo)), []).append(sheet)

    def find(self, photo: Path) -> Sheet | None:
        """The sheet whose path ends most like `photo`'s, among those with its stem."""
        stem = folded(photo_stem(photo))
        candidates = self._by_stem.get(stem) or self._of_person(stem)
        ranked = sorted(candidates, key=lambda sheet: _likeness(sheet, photo), reverse=True)
        if len(ranked) > 1 and _likeness(ranked[0], photo) == _likeness(ranked[1], photo):
            raise ContentError(f"{photo.name} could be its {ranked[0].photo} or its {ranked[1].photo}")
        return ranked[0] if ranked else None

    def _of_person(self, stem: str) -> list[Sheet]:
        """A `.tps` without `IMAGE=` has only IDs, such as 001 for the photo 001_03.jpg."""
        person = re.split(r"[_\- ]", stem)[0]
        return [sheet for sheet in self._by_stem.get(person, []) if sheet.by_id]


def _likeness(sheet: Sheet, photo: Path) -> tuple[int, ...]:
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
    width, height = size = read_photo_size(photo)
    actual = f"{photo.name} is {width} x {height}"
    if sheet.size and sheet.size != size:
        cause = "turned" if sheet.size == (height, width) else "resized or cropped"
        raise ContentError(
            f"is for a photo of {sheet.size[0]} x {sheet.size[1]}, but {actual}; was it {cause}?"
        )
    sheet = upright(replace(sheet, photo=photo, size=size))
    for face in sheet.faces:
        points = [(anchor.x, anchor.y) for anchor in face.values() if not anchor.hidden]
        outside = sum(not (0 <= x <= width and 0 <= y <= height) for x, y in points)
        if 2 * outside > len(points):
            raise ContentError(
                f"does not fit the photo: {outside} of {len(points)} points lie outside, as {actual}"
            )
        if len(set(points)) > 2 and all(abs(x) < 2 and abs(y) < 2 for x, y in points):
            raise ContentError("its points seem to be fractions of the photo's size; they must be in pixels")
    return sheet
