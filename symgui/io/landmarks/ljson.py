"""menpo and landmarker.io `.ljson`, versions 2 and 3: y before x, the first pixel at 0, null if missing."""

import msgspec

from symgui.io.landmarks.layouts import (
    Layouts,
    counted_face,
    joined_points,
    labelled_face,
    listed,
    scheme_to_write,
)
from symgui.io.landmarks.sheet import Sheet, read_point, written_point
from symgui.io.landmarks.stored_pixels import as_stored, from_marked
from symgui.io.text_file import ContentError
from symgui.landmarks.anchors import Anchors
from symgui.landmarks.schemes import IBUG68

_OFFSET = 0.5
# menpo sorts its keys and indents by four.
_OUR_START = '{\n  "version": 2,\n  "labels": [\n'

# menpo's own parts of the 68 points. Its left is the photo's.
_IBUG_PARTS = {
    "jaw": range(17),
    "left_eyebrow": range(17, 22),
    "right_eyebrow": range(22, 27),
    "nose": range(27, 36),
    "left_eye": range(36, 42),
    "right_eye": range(42, 48),
    "mouth": range(48, 68),
}


class _Label(msgspec.Struct):
    label: str
    mask: list[int]


class _Landmarks(msgspec.Struct):
    points: list[list[float | None] | None] = []
    connectivity: list[list[int]] | None = None


class _Group(msgspec.Struct, omit_defaults=True):
    """In version 2 the whole file is one group; in version 3 it holds several."""

    version: float = 0
    labels: list[_Label] = []
    landmarks: _Landmarks = msgspec.field(default_factory=_Landmarks)
    groups: "dict[str, _Group]" = {}
    comment: str | None = None


class _Version(msgspec.Struct):
    version: float


def read(text: str, layouts: Layouts) -> list[Sheet]:
    version = msgspec.json.decode(text, type=_Version, strict=False).version
    if version not in (2, 3):
        raise ContentError(f"is LJSON version {version:g}; versions 2 and 3 can be read")
    document = msgspec.json.decode(text, type=_Group, strict=False)
    groups = document.groups or {"": document}
    # Beside a whole face, a smaller group is some extra, such as the pupils, and not another face.
    chosen = {
        name: group for name, group in groups.items() if len(group.landmarks.points) in layouts
    } or groups
    faces = [_face(group, layouts) for group in chosen.values()]
    sheet = Sheet(None, faces, frame="likely upright" if text.startswith(_OUR_START) else "likely stored")
    if others := [name for name in groups if name not in chosen]:
        sheet = sheet.noting(f"these groups are not a whole face, and are left out: {listed(others)}")
    return [from_marked(sheet, document.comment or "")]


def write(sheets: list[Sheet]) -> str:
    sheet, mark = as_stored(sheets[0])
    face = sheet.faces[0]
    scheme = scheme_to_write(face, sheet.scheme)
    if scheme.names == IBUG68 and face.keys() <= set(IBUG68):
        names, labels = IBUG68, [_Label(part, list(mask)) for part, mask in _IBUG_PARTS.items()]
    else:
        names = scheme.names if scheme is sheet.scheme and face.keys() <= set(scheme.names) else tuple(face)
        labels = [_Label(name, [index]) for index, name in enumerate(names)]
    landmarks = _Landmarks(
        [list(written_point(face[name], _OFFSET)[::-1]) if name in face else [None, None] for name in names],
        [list(pair) for pair in joined_points(scheme, names)],
    )
    return (
        msgspec.json.format(msgspec.json.encode(_Group(2, labels, landmarks, comment=mark))).decode() + "\n"
    )


def _face(group: _Group, layouts: Layouts) -> Anchors:
    points = []
    for point in group.landmarks.points:
        if point is not None and len(point) != 2:
            raise ContentError(f"its points have {len(point)} coordinates; points on a photo have 2")
        y, x = point or (None, None)
        points.append(read_point(x, y, _OFFSET))
    labels = {label.mask[0]: label.label for label in group.labels if len(label.mask) == 1}
    if labels.keys() == set(range(len(points))):
        return labelled_face([(labels[index], point) for index, point in enumerate(points)], layouts)
    return counted_face(points, layouts)
