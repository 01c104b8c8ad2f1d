"""tpsDig `.tps`: specimens of `LM=` rows, then `IMAGE=` and `ID=`, with y counting up from the bottom."""

import re
from dataclasses import dataclass, field

from msgspec.structs import replace

from symgui.io.landmarks.layouts import closest_layout, counted_face
from symgui.io.landmarks.sheet import Sheet, named_photo, photo_name, row_anchors
from symgui.io.text_file import ContentError, Row, loose_rows, whole_number
from symgui.photo.anchors import Anchor, Anchors

_MISSING = Anchor(-1, -1)
_OUR_COMMENT = "y counts up in a photo of {} x {} pixels"
_SIZE_IN_COMMENT = re.compile(_OUR_COMMENT.format("([0-9]{1,6})", "([0-9]{1,6})"), re.IGNORECASE)


@dataclass
class _Specimen:
    line: int
    count: int
    rows: list[Row] = field(default_factory=list)
    keys: dict[str, str] = field(default_factory=dict)


def read(text: str) -> list[Sheet]:
    lines = text.split("\n")
    specimens: list[_Specimen] = []
    for row in loose_rows(text):
        key, equals, value = (part.strip(' \t;,"') for part in lines[row.line - 1].partition("="))
        if equals and key.upper() == "LM3":
            raise ContentError("holds 3D landmarks (LM3=), not points on a photo")
        if equals and key.upper() == "LM":
            specimens.append(_Specimen(row.line, whole_number(value, row.line)))
        elif specimens and equals:
            specimens[-1].keys[key.upper()] = value
        elif specimens and not specimens[-1].keys.keys() & {"CURVES", "OUTLINES", "POINTS"}:
            specimens[-1].rows.append(row)
    return [_sheet(specimen) for specimen in specimens if specimen.count or specimen.rows]


def write(sheets: list[Sheet]) -> str:
    rows = []
    specimens = [(sheet, face) for sheet in sheets for face in sheet.faces]
    for number, (sheet, face) in enumerate(specimens):
        if sheet.size is None:
            raise ContentError(f".tps counts y up from the bottom, so it needs the photo {photo_name(sheet)}")
        names = closest_layout(face)
        rows.append(f"LM={len(names)}")
        for anchor in map(face.get, names):
            rows.append(f"{anchor.x:.5f} {sheet.size[1] - anchor.y:.5f}" if anchor else "-1.00000 -1.00000")
        rows += [f"IMAGE={photo_name(sheet)}", f"ID={number}", f"COMMENT={_OUR_COMMENT.format(*sheet.size)}"]
    return "\n".join(rows) + "\n"


def _sheet(specimen: _Specimen) -> Sheet:
    if len(specimen.rows) != specimen.count:
        raise ContentError(
            f"line {specimen.line}: LM={specimen.count}, but {len(specimen.rows)} points follow"
        )
    face = counted_face([None if point == _MISSING else point for point in row_anchors(specimen.rows, 0)])
    photo = named_photo(specimen.keys.get("IMAGE") or specimen.keys.get("ID"))
    by_id = not specimen.keys.get("IMAGE")
    if size := _SIZE_IN_COMMENT.fullmatch(specimen.keys.get("COMMENT", "")):
        return Sheet(photo, [face], (int(size[1]), int(size[2])), from_bottom=True, by_id=by_id)
    if 2 * sum(anchor.y < 0 for anchor in face.values()) > len(face):
        return Sheet(
            photo, [{name: replace(anchor, y=-anchor.y) for name, anchor in face.items()}], by_id=by_id
        )
    return Sheet(photo, [face], from_bottom=not _counts_down(face), by_id=by_id)


def _counts_down(face: Anchors) -> bool:
    """Some programs leave y as the screen has it. Then the face is already upright and not mirrored."""

    def centre(*words: str) -> complex:
        points = [
            complex(point.x, point.y) for name, point in face.items() if any(word in name for word in words)
        ]
        return sum(points) / max(len(points), 1)

    down = centre("mouth_corner") - centre("_eye_", "pupil")
    across = centre("left_") - centre("right_")
    return down.imag > 0 and (across.conjugate() * down).imag > 0
