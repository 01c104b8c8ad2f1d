"""scalismo `.tlms`: rows of name, visible, x and y, from the photo's corner. Sides are the subject's own."""

from itertools import dropwhile
from urllib.parse import unquote

from symgui.io.landmarks.layouts import Layouts, labelled_face
from symgui.io.landmarks.sheet import Sheet, cell_anchor, written_point
from symgui.io.text_file import ContentError, Row, check_commas, is_coordinate, loose_rows

_SIDED = {
    "eye.corner_outer": "eye_outer",
    "eye.corner_inner": "eye_inner",
    "eye.pupil.center": "pupil",
    "eye.top": "upper_lid_2",
    "eye.bottom": "lower_lid_2",
    "eyebrow.inner_lower": "brow_inner",
    "nose.wing.tip": "nose_base_1",
    "nose.wing.outer": "nose_wing",
    "lips.corner": "mouth_corner",
    "lips.philtrum_ridge": "upper_lip_peak",
}
BASEL_NAMES = {
    "center.nose.tip": "nose_tip",
    "center.nose.attachement_to_philtrum": "nose_base",
    "center.lips.upper.outer": "upper_lip_top",
    "center.lips.upper.inner": "upper_lip_bottom",
    "center.lips.lower.inner": "lower_lip_top",
    "center.lips.lower.outer": "lower_lip_bottom",
    "center.chin.tip": "chin",
    **{f"{side}.{theirs}": f"{side}_{ours}" for side in ("left", "right") for theirs, ours in _SIDED.items()},
}
"""Basel's name for a point, and ours."""

_THEIR_NAMES = {ours: theirs for theirs, ours in BASEL_NAMES.items()}
_VISIBLE = {"1": True, "true": True, "0": False, "false": False}


def read(text: str, layouts: Layouts) -> list[Sheet]:
    rows = list(dropwhile(_is_title, loose_rows(text)))
    for row in rows:
        if len(row.cells) != 4 or row.cells[1].casefold() not in _VISIBLE:
            raise ContentError(f"line {row.line}: expected a name, 1 or 0 for visible, x and y")
    check_commas((row.line, cell) for row in rows for cell in row.cells[2:])
    points = []
    for line, (label, visible, x, y) in rows:
        hidden = not _VISIBLE[visible.casefold()]
        points.append((BASEL_NAMES.get(label.casefold(), unquote(label)), cell_anchor(x, y, line, 0, hidden)))
    return [Sheet(None, [labelled_face(points, layouts)])]


def write(sheets: list[Sheet]) -> str:
    return "".join(
        "{} {:d} {} {}\n".format(
            _THEIR_NAMES.get(name, _one_word(name)), not anchor.hidden, *written_point(anchor, 0)
        )
        for name, anchor in sheets[0].faces[0].items()
    )


def _is_title(row: Row) -> bool:
    return sum(map(is_coordinate, row.cells[-3:])) < 2


def _one_word(name: str) -> str:
    """Percent-encode what would split or hide the row."""
    return "".join(
        "".join(f"%{byte:02X}" for byte in letter.encode())
        if letter.isspace() or letter in '%#;,"'
        else letter
        for letter in name
    )
