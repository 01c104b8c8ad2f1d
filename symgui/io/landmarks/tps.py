"""tpsDig `.tps`: specimens of `LM=` rows, curves, `IMAGE=`, `ID=` and `SCALE=`, with y counting up."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain

from msgspec.structs import replace

from symgui.io.landmarks.layouts import (
    NUMBERED_NOTE,
    Layouts,
    curve_name,
    curve_place,
    is_own,
    named,
    numbered_names,
    point_number,
    scheme_to_write,
)
from symgui.io.landmarks.orientation import face_pose, sides_agree
from symgui.io.landmarks.sheet import Sheet, named_photo, photo_name, row_anchors
from symgui.io.photo.file import PHOTO_SUFFIXES
from symgui.io.text_file import ContentError, Row, is_coordinate, is_gap, loose_rows, number, whole_number
from symgui.landmarks.anchors import Anchor, Anchors
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.schemes import FIVE_POINT, Names
from symgui.landmarks.specimen import Specimen

_OUR_COMMENT = "y counts up in a photo of {} x {} pixels"
_NO_SCHEME = "; the points follow no scheme"
_OWN_SCHEME = "; the points follow the scheme "
_UNIT = "; the scale is in {} for each pixel"
_SIZE_IN_COMMENT = re.compile(_OUR_COMMENT.format("([0-9]{1,6})", "([0-9]{1,6})"), re.IGNORECASE)
_UNIT_IN_COMMENT = re.compile(_UNIT.format("(.{1,100}?)"), re.IGNORECASE)
_KEYS = ("IMAGE", "ID", "SCALE")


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
class _Record:
    blocks: list[_Block] = field(default_factory=list)
    """The landmarks, then each curve or outline."""
    keys: dict[str, str] = field(default_factory=dict)
    scale: float | None = None
    comments: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


def read(text: str, layouts: Layouts) -> list[Sheet]:
    lines = text.split("\n")
    specimens: list[_Record] = []
    last_key = ""
    for row in loose_rows(text):
        key, equals, value = (part.strip(' \t;,"') for part in lines[row.line - 1].partition("="))
        last_key = key.upper() if equals else last_key
        if last_key == "LM3":
            raise ContentError("holds 3D landmarks (LM3=), not points on a photo")
        if equals and last_key == "LM":
            specimens.append(_Record())
        if not specimens:
            continue
        specimen, block = specimens[-1], specimens[-1].blocks[-1:]
        if equals and last_key in ("LM", "POINTS"):
            specimen.blocks.append(_Block(last_key, row.line, whole_number(value, row.line)))
        elif equals and last_key == "COMMENT":
            specimen.comments.append(lines[row.line - 1].partition("=")[2].strip())
        elif equals and last_key == "SCALE":
            specimen.scale = _scale(value, row.line)
        elif equals and last_key == "VARIABLES":
            specimen.unread.append("VARIABLES= is not read")
        elif equals:
            specimen.keys[last_key] = value
        elif last_key in ("LM", "POINTS") or len(block[0].rows) < block[0].count:
            block[0].rows.append(row)
        elif is_coordinate(row.cells[0]):
            specimen.unread.append(f"the numbers under {last_key}= are not read")
    return [_sheet(specimen, layouts).noting(*specimen.unread) for specimen in specimens]


def held_names(face: Anchors, scheme: Scheme | None) -> Names:
    if not (names := tuple(chain(*_blocks(face, scheme, face)[0]))):
        raise ContentError(
            ".tps has no names for points; give their scheme, or choose CSV, labelme, COCO or .tlms"
        )
    return names


def write(sheets: list[Sheet]) -> str:
    rows: list[str] = []
    # A gap at the end must not give one specimen fewer points than the rest.
    numbered = {name for sheet in sheets for face in sheet.faces for name in face if point_number(name)}
    for sheet in sheets:
        if sheet.size is None:
            raise ContentError(f".tps counts y up from the bottom, so it needs the photo {photo_name(sheet)}")
        specimen = sheet.specimen
        ours = _OUR_COMMENT.format(*sheet.size) + _UNIT.format(specimen.unit) * bool(specimen.unit)
        for face_number, face in sheet.numbered():
            (landmarks, *curves), remark = _blocks(face, sheet.scheme, numbered)
            rows += _block("LM", landmarks, face, sheet.size[1])
            rows += [f"CURVES={len(curves)}"] if curves else []
            for curve in curves:
                rows += _block("POINTS", curve, face, sheet.size[1])
            rows += _keys(sheet, face_number)
            rows += [f"COMMENT={_one_line(comment)}" for comment in (ours + remark, *specimen.comments)]
    return "\n".join(rows) + "\n"


def _keys(sheet: Sheet, face: int) -> list[str]:
    image, scale = photo_name(sheet), sheet.specimen.scale
    stem, dot, ending = image.rpartition(".")
    usual = (stem if dot + ending.lower() in PHOTO_SUFFIXES else image) + f".face{face}" * (face > 1)
    values = dict(
        zip(_KEYS, (image, sheet.specimen.id_of(face) or usual, repr(scale) if scale else ""), strict=True)
    )
    present = {key: _one_line(value) for key, value in values.items() if value}
    # geomorph takes the first line that has a key's letters anywhere, so IMAGE=DAVID.jpg must follow ID=.
    clashes = {key: sum(other in present[key] for other in present if other != key) for key in present}
    order = sorted(present, key=lambda key: (clashes[key], clashes[key] and key != "ID"))
    return [f"{key}={present[key]}" for key in order]


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())


def _blocks(face: Anchors, given: Scheme | None, numbered: Iterable[str]) -> tuple[Sequence[Names], str]:
    """The names of the landmarks, then those of each curve; and what our comment says of them."""
    scheme = scheme_to_write(face, given)
    if is_own(scheme) and not face.keys().isdisjoint(scheme.names):
        return scheme.blocks, _OWN_SCHEME + scheme.title
    # Other tools expect a built-in scheme's points as landmarks, also those that lie on its curves.
    if sum(name in face for name in scheme.names) > sum(bool(point_number(name)) for name in face):
        return [scheme.names, *_curve_names(face)], ""
    last = max((point_number(name) or 0 for name in numbered), default=0)
    return [numbered_names(last), *_curve_names(face)], _NO_SCHEME * bool(last)


def _block(key: str, names: Names, face: Anchors, height: int) -> Iterator[str]:
    yield f"{key}={len(names)}"
    for anchor in map(face.get, names):
        yield f"{anchor.x:.5f} {height - anchor.y:.5f}" if anchor else "-1.00000 -1.00000"


def _curve_names(face: Anchors) -> list[Names]:
    lengths: dict[int, int] = {}
    for curve, last in filter(None, map(curve_place, face)):
        lengths[curve] = max(lengths.get(curve, 0), last)
    return [
        tuple(curve_name(curve, number) for number in range(1, lengths.get(curve, 0) + 1))
        for curve in range(1, max(lengths, default=0) + 1)
    ]


def _scale(cell: str, line: int) -> float | None:
    if (scale := 0.0 if is_gap(cell) else number(cell, line)) < 0:
        raise ContentError(f"line {line}: SCALE={cell[:40]} is below zero")
    return scale or None


def _sheet(record: _Record, layouts: Layouts) -> Sheet:
    ours = next(filter(_SIZE_IN_COMMENT.match, record.comments), "")
    size, unit = _SIZE_IN_COMMENT.match(ours), _UNIT_IN_COMMENT.search(ours)
    face, notes = _face([block.points() for block in record.blocks], layouts, ours.casefold())
    negated = not size and 2 * sum(anchor.y < 0 for anchor in face.values()) > len(face)
    if negated:
        face = {name: replace(anchor, y=-anchor.y) for name, anchor in face.items()}
    comments = tuple(comment for comment in record.comments if comment not in ("", ours))
    return Sheet(
        named_photo(record.keys.get("IMAGE") or record.keys.get("ID")),
        [face],
        (int(size[1]), int(size[2])) if size else None,
        from_bottom=bool(size) or not (negated or _counts_down(face)),
        by_id=not record.keys.get("IMAGE"),
        notes=notes,
        specimen=Specimen(record.keys.get("ID", ""), comments, record.scale, unit[1] if unit else ""),
    )


def _face(
    blocks: list[list[Anchor | None]], layouts: Layouts, our_comment: str
) -> tuple[dict[str, Anchor], tuple[str, ...]]:
    landmarks, *curves = blocks
    if layouts.own and list(map(len, layouts.own.blocks)) == list(map(len, blocks)):
        return named(list(chain(*layouts.own.blocks)), list(chain(*blocks))), ()
    unknown = _NO_SCHEME in our_comment or _OWN_SCHEME in our_comment
    chosen = layouts.own is not None and len(layouts.own.names) == len(landmarks)
    names = _landmark_names(landmarks, layouts, bool(our_comment)) if chosen or not unknown else None
    face = named(names or numbered_names(len(landmarks)), landmarks)
    for curve, points in enumerate(curves, 1):
        face |= named([curve_name(curve, number + 1) for number in range(len(points))], points)
    return face, (NUMBERED_NOTE,) if landmarks and not names and _NO_SCHEME not in our_comment else ()


def _landmark_names(points: list[Anchor | None], layouts: Layouts, ours: bool) -> Names | None:
    """A lab's own set may by chance have as many points as a scheme."""
    names = layouts.names_of([point and replace(point, y=-point.y) for point in points])
    return None if names == FIVE_POINT and not (ours or sides_agree(named(FIVE_POINT, points))) else names


def _counts_down(face: Anchors) -> bool:
    """Some programs leave y as the screen has it. Then the face is already upright and not mirrored."""
    pose = face_pose(face)
    return pose is not None and not pose.mirrored and abs(pose.roll) < 90
