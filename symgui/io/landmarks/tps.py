"""tpsDig `.tps`: specimens of `LM=` rows, curves, `IMAGE=` and `ID=`, with y counting up from the bottom."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from symgui.io.landmarks.layouts import (
    NUMBERED_NOTE,
    closest_layout,
    counted_face,
    curve_name,
    curve_place,
    face_pose,
    point_name,
    point_number,
    sides_agree,
)
from symgui.io.landmarks.sheet import Sheet, named_photo, photo_name, row_anchors
from symgui.io.text_file import ContentError, Row, is_coordinate, loose_rows, whole_number
from symgui.landmarks.anchors import Anchor, Anchors
from symgui.landmarks.schemes import FIVE_POINT, Names

_OUR_COMMENT = "y counts up in a photo of {} x {} pixels"
_NO_SCHEME = "; the points follow no scheme"
_SIZE_IN_COMMENT = re.compile(_OUR_COMMENT.format("([0-9]{1,6})", "([0-9]{1,6})"), re.IGNORECASE)


@dataclass
class _Block:
    """A key that gives a count, and the rows below it."""

    key: str
    line: int
    count: int
    rows: list[Row] = field(default_factory=list)

    def points(self) -> list[Anchor | None]:
        if len(self.rows) != self.count:
            raise ContentError(
                f"line {self.line}: {self.key}={self.count}, but {len(self.rows)} points follow"
            )
        return row_anchors(self.rows, 0)


@dataclass
class _Specimen:
    blocks: list[_Block] = field(default_factory=list)
    """The landmarks, then each curve or outline."""
    keys: dict[str, str] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)


def read(text: str) -> list[Sheet]:
    lines = text.split("\n")
    specimens: list[_Specimen] = []
    last_key = ""
    for row in loose_rows(text):
        key, equals, value = (part.strip(' \t;,"') for part in lines[row.line - 1].partition("="))
        last_key = key.upper() if equals else last_key
        if last_key == "LM3":
            raise ContentError("holds 3D landmarks (LM3=), not points on a photo")
        if equals and last_key == "LM":
            specimens.append(_Specimen())
        if not specimens:
            continue
        specimen, block = specimens[-1], specimens[-1].blocks[-1:]
        if equals and last_key in ("LM", "POINTS"):
            specimen.blocks.append(_Block(last_key, row.line, whole_number(value, row.line)))
        elif equals:
            specimen.keys[last_key] = value
        elif last_key in ("LM", "POINTS") or len(block[0].rows) < block[0].count:
            block[0].rows.append(row)
        elif is_coordinate(row.cells[0]):
            specimen.unread.append(f"the numbers under {last_key}= are not read")
    return [_sheet(specimen).noting(*specimen.unread) for specimen in specimens]


def held_names(face: Anchors) -> Names:
    landmarks, curves = _landmark_names(face), _curve_names(face)
    if not landmarks and not curves:
        raise ContentError(".tps has no names for points; choose CSV, labelme, COCO or .tlms, which do")
    return (*landmarks, *(name for curve in curves for name in curve))


def write(sheets: list[Sheet]) -> str:
    rows: list[str] = []
    specimens = [(sheet, face) for sheet in sheets for face in sheet.faces]
    # A gap at the end must not give one specimen fewer points than the rest.
    numbered = {name: None for _, face in specimens for name in face if point_number(name)}
    for number, (sheet, face) in enumerate(specimens):
        if sheet.size is None:
            raise ContentError(f".tps counts y up from the bottom, so it needs the photo {photo_name(sheet)}")
        names, curves, comment = _landmark_names(face), _curve_names(face), _OUR_COMMENT.format(*sheet.size)
        if names and point_number(names[0]):
            names, comment = _numbered_names(numbered), comment + _NO_SCHEME
        rows += _block("LM", names, face, sheet.size[1])
        rows += [f"CURVES={len(curves)}"] if curves else []
        for curve in curves:
            rows += _block("POINTS", curve, face, sheet.size[1])
        rows += [f"IMAGE={photo_name(sheet)}", f"ID={number}", f"COMMENT={comment}"]
    return "\n".join(rows) + "\n"


def _block(key: str, names: Names, face: Anchors, height: int) -> Iterator[str]:
    yield f"{key}={len(names)}"
    for anchor in map(face.get, names):
        yield f"{anchor.x:.5f} {height - anchor.y:.5f}" if anchor else "-1.00000 -1.00000"


def _landmark_names(face: Anchors) -> Names:
    scheme, numbered = closest_layout(face), _numbered_names(face)
    return max(numbered, scheme, key=lambda names: sum(name in face for name in names))


def _numbered_names(names: Iterable[str]) -> Names:
    last = max((point_number(name) or 0 for name in names), default=0)
    return tuple(point_name(number) for number in range(1, last + 1))


def _curve_names(face: Anchors) -> list[Names]:
    lengths: dict[int, int] = {}
    for curve, number in filter(None, map(curve_place, face)):
        lengths[curve] = max(lengths.get(curve, 0), number)
    return [
        tuple(curve_name(curve, number) for number in range(1, lengths.get(curve, 0) + 1))
        for curve in range(1, max(lengths, default=0) + 1)
    ]


def _sheet(specimen: _Specimen) -> Sheet:
    comment = specimen.keys.get("COMMENT", "")
    size = _SIZE_IN_COMMENT.match(comment)
    landmarks, *curves = (block.points() for block in specimen.blocks)
    face = None if _NO_SCHEME in comment.casefold() else _scheme_face(landmarks, ours=bool(size))
    notes = (NUMBERED_NOTE,) if face is None and landmarks and not size else ()
    if face is None:
        face = {point_name(number): point for number, point in enumerate(landmarks, 1) if point}
    for curve, points in enumerate(curves, 1):
        face |= {curve_name(curve, number): point for number, point in enumerate(points, 1) if point}
    negated = not size and 2 * sum(anchor.y < 0 for anchor in face.values()) > len(face)
    if negated:
        face = {name: replace(anchor, y=-anchor.y) for name, anchor in face.items()}
    return Sheet(
        named_photo(specimen.keys.get("IMAGE") or specimen.keys.get("ID")),
        [face],
        (int(size[1]), int(size[2])) if size else None,
        from_bottom=bool(size) or not (negated or _counts_down(face)),
        by_id=not specimen.keys.get("IMAGE"),
        notes=notes,
    )


def _scheme_face(points: list[Anchor | None], ours: bool) -> dict[str, Anchor] | None:
    """A lab's own set may by chance have as many points as a scheme."""
    with suppress(ContentError):
        face = counted_face(points)
        if ours or len(points) != len(FIVE_POINT) or sides_agree(face):
            return face
    return None


def _counts_down(face: Anchors) -> bool:
    """Some programs leave y as the screen has it. Then the face is already upright and not mirrored."""
    pose = face_pose(face)
    return pose is not None and not pose.mirrored and abs(pose.roll) < 90
