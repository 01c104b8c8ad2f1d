"""labelme JSON: labelled points among other shapes, from the photo's corner. `group_id` tells faces apart."""

import msgspec

from symgui.io.landmarks.layouts import Layouts
from symgui.io.landmarks.shapes import Shape, faces_of_shapes, unread_notes
from symgui.io.landmarks.sheet import Sheet, named_photo, photo_name, read_anchor, written_point
from symgui.landmarks.anchors import Anchor, Origin

_POINT_SHAPES = ("point", "points")
_PROPOSED: tuple[Origin, ...] = ("detected", "followed")


class _Shape(msgspec.Struct):
    label: str
    points: list[tuple[float, float]]
    group_id: int | str | None = None
    shape_type: str | None = None
    flags: dict[str, object] | None = None


class _Document(msgspec.Struct, rename="camel", kw_only=True):
    version: str | None = "5.0.1"
    flags: dict[str, object] | None = {}
    shapes: list[_Shape]
    image_path: str | None = None
    image_data: msgspec.Raw = msgspec.Raw(b"null")
    image_height: int | None = None
    image_width: int | None = None


def read(text: str, layouts: Layouts) -> list[Sheet]:
    document = msgspec.json.decode(text, type=_Document, strict=False)
    kinds = [(shape.shape_type or "polygon").strip().casefold() for shape in document.shapes]
    shapes = (
        Shape(shape.group_id, shape.label, _anchors(shape))
        for shape, kind in zip(document.shapes, kinds, strict=True)
        if kind in _POINT_SHAPES
    )
    faces = faces_of_shapes(shapes, layouts)
    notes = unread_notes((kind for kind in kinds if kind not in _POINT_SHAPES), bool(faces))
    width, height = document.image_width, document.image_height
    size = (width, height) if width and height else None
    return [Sheet(named_photo(document.image_path), faces, size, notes=notes)]


def write(sheets: list[Sheet]) -> str:
    sheet = sheets[0]
    shapes = [
        _Shape(name, [written_point(anchor, 0)], number - 1, "point", _flags(anchor))
        for number, face in sheet.numbered()
        for name, anchor in face.items()
    ]
    width, height = sheet.size or (None, None)
    document = _Document(shapes=shapes, image_path=photo_name(sheet), image_height=height, image_width=width)
    return msgspec.json.format(msgspec.json.encode(document)).decode() + "\n"


def _anchors(shape: _Shape) -> list[Anchor]:
    flags = shape.flags or {}
    origin: Origin = next((origin for origin in _PROPOSED if flags.get(origin)), "placed")
    return [read_anchor(x, y, 0, bool(flags.get("hidden")), origin) for x, y in shape.points]


def _flags(anchor: Anchor) -> dict[str, object]:
    flags = {"hidden": anchor.hidden, anchor.origin: anchor.origin in _PROPOSED}
    return {flag: True for flag, raised in flags.items() if raised}
