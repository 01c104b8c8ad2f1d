"""Makes a scheme from a lab's landmark files and their photos."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from symgui.annotation.learning.proposal import refined_anchors
from symgui.annotation.scheme_making import Example, with_places
from symgui.errors import InputError
from symgui.io.landmarks.formats import LANDMARK_SUFFIXES
from symgui.io.landmarks.layouts import USUAL, Layouts, closest_scheme, curve_place, point_number
from symgui.io.landmarks.sheet import Sheet
from symgui.io.landmarks.tem import lines_in
from symgui.io.photo.file import list_photos, read_photo
from symgui.io.text_file import error_context
from symgui.landmarks.anchors import Anchors, anchor_points
from symgui.landmarks.catalogue import PLACES, SCHEMES
from symgui.landmarks.detector.faces import DetectedFace, detect_faces
from symgui.landmarks.scheme import Curve, Scheme
from symgui.landmarks.scheme_checks import check_scheme
from symgui.landmarks.schemes import IBUG68, Names
from symgui.linking.laying import ON_THE_FACE, distance_between
from symgui.linking.reading import gather_faces, largest_face, read_folder, read_sheet
from symgui.linking.recognition import verdict_on
from symgui.model.morphable import MorphableModel

MOST_EXAMPLES = 8
"""More photos hardly move a place."""
_NUMBERED = Layouts(numbered=True)
_Read = tuple[list[Sheet], list[InputError]]


class Convention(NamedTuple):
    scheme: Scheme
    """A built-in one if the files follow it."""
    sheets: list[Sheet]
    """Under its names."""
    errors: list[InputError]


def scheme_from_file(photo: Path, points: Path, model: MorphableModel, title: str = "") -> Scheme:
    """That of the largest face which the file has for the photo. It is built in if the file follows one."""
    return _convention(
        lambda layouts: ([read_sheet(points, photo, None, layouts)], []), model, title or points.stem
    ).scheme


def convention_of(
    folder: Path,
    model: MorphableModel,
    points: Path | None = None,
    title: str = "",
    scheme: Scheme | None = None,
) -> Convention:
    """That of a folder of photos: by `points`, or else the files beside them, or else its tables.

    A `scheme` that is given names the points.
    """

    def read(layouts: Layouts) -> _Read:
        sheets, errors = ([], []) if points else read_folder(folder, layouts)
        if sheets or errors:
            return sheets, errors
        files = [points] if points else [
            file for file in sorted(folder.iterdir())
            if file.suffix.lower() in LANDMARK_SUFFIXES and verdict_on(file, layouts) == "recognised"
        ]  # fmt: skip
        found, errors = gather_faces(files, list_photos(folder), lambda *_: None, layouts)
        return list(found.values()), errors or [InputError(f"{folder}: holds no photo with landmarks")] * (
            not found
        )

    if scheme:
        return Convention(scheme, *read(Layouts(scheme)))
    return _convention(read, model, title or (points.stem if points else folder.resolve().name))


def _convention(read: Callable[[Layouts], _Read], model: MorphableModel, title: str) -> Convention:
    """Unnamed points are a built-in scheme's only if they lie where the detector sees those."""
    try:
        sheets, errors = read(USUAL)
    except InputError:
        sheets, errors = [], []
    examples = _examples(sheets) if len(sheets) > len(errors) else []
    if not examples or any(ON_THE_FACE < distance_between(*example[:2]) < np.inf for example in examples[:1]):
        sheets, errors = read(_NUMBERED)
        examples = _examples(sheets)
    if not sheets:
        raise errors[0]
    if not examples:
        raise InputError(f"{sheets[0].photo}: no face was found under its points, so they cannot be placed")
    scheme = _outline(sheets[0], examples, f"{title} (own)" if title in SCHEMES else title)
    if scheme not in SCHEMES.values():
        scheme = with_places(scheme, examples, model)
        check_scheme(scheme)
    return Convention(scheme, sheets, errors)


def _examples(sheets: Sequence[Sheet]) -> list[Example]:
    """The fullest faces, so that a gap in one file does not cost a point."""
    fullest = sorted(sheets, key=lambda sheet: -len(largest_face(sheet)))
    usual, _ = Counter(len(largest_face(sheet)) for sheet in fullest).most_common(1)[0] if sheets else (0, 0)
    fullest.sort(key=lambda sheet: len(largest_face(sheet)) != usual)
    return list(islice(filter(None, map(_example, fullest[: 2 * MOST_EXAMPLES])), MOST_EXAMPLES))


def _example(sheet: Sheet) -> Example | None:
    assert sheet.photo is not None
    photo, marked = read_photo(sheet.photo), largest_face(sheet)
    face = min(detect_faces(photo), key=lambda face: _gap(marked, face), default=None)
    if face is None or _gap(marked, face) >= 1.5:
        return None
    return Example(marked, refined_anchors(photo, face), photo.size)


def _gap(marked: Anchors, face: DetectedFace) -> float:
    """From the middle of the marks to that of the face, over the spread of the face's points."""
    points = anchor_points(face.anchors(IBUG68))
    gap = np.linalg.norm(np.median(anchor_points(marked), axis=0) - points.mean(axis=0))
    return float(gap / np.sqrt(points.var(axis=0).sum()))


def _outline(sheet: Sheet, examples: Sequence[Example], title: str) -> Scheme:
    """What the file itself says: the points' order, lines and curves."""
    face = examples[0].marked
    usual = closest_scheme(face)
    built_in = usual in SCHEMES.values() and face.keys() <= set(usual.names)
    names: Names = usual.names if built_in else tuple(face)
    _check_no_gaps(names, sheet)
    with error_context(sheet.sources[0]):
        lines = tuple(
            tuple(names[index] for index in line) for line in lines_in(sheet.lines or "", len(names))
        )
    if built_in and lines in ((), usual.lines):
        return usual
    runs = groupby(filter(curve_place, names), key=lambda name: name.rpartition("_")[0])
    curves = (Curve(name, tuple(run)) for name, run in runs)
    places = {name: PLACES[name] for name in names if name in PLACES}
    return Scheme(
        title, names, lines=lines, places=places, curves=tuple(filter(lambda curve: curve.points[1:], curves))
    )


def _check_no_gaps(names: Names, sheet: Sheet) -> None:
    numbers = list(filter(None, map(point_number, names)))
    if len(numbers) == len(names) - len(list(filter(curve_place, names))) and len(numbers) < max(
        numbers, default=0
    ):
        missing = min(set(range(1, max(numbers))) - set(numbers))
        raise InputError(
            f"{sheet.sources[0]}: lacks point {missing}; make the scheme from a face that has them all"
        )
