"""COCO keypoints: x, y and visibility for many faces on many photos. The first pixel is 0."""

import msgspec

from symgui.io.landmarks.layouts import (
    Layouts,
    counted_face,
    is_numbered,
    joined_points,
    labelled_face,
    scheme_to_write,
)
from symgui.io.landmarks.sheet import Sheet, bounds, named_photo, photo_name, read_point, written_point
from symgui.io.text_file import ContentError
from symgui.landmarks.anchors import Anchors
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.schemes import ALL_NAMES, Names

_OFFSET = 0.5
_ABSENT, _COVERED, _VISIBLE = 0, 1, 2
# COCO-WholeBody as one list: 17 joints, 6 points of the feet, the face's 68, and the hands.
_WHOLE_BODY, _ITS_FACE = 3 * 133, slice(3 * 23, 3 * 91)


class _Image(msgspec.Struct, omit_defaults=True):
    id: int | str
    file_name: str
    width: int | None = None
    height: int | None = None


class _Annotation(msgspec.Struct):
    image_id: int | str
    category_id: int | str | None = None
    keypoints: list[float | None] | None = None
    face_kpts: list[float | None] | None = None
    face_valid: bool = True


class _Category(msgspec.Struct):
    id: int | str
    keypoints: list[str] | None = None


class _Document(msgspec.Struct):
    images: list[_Image]
    annotations: list[_Annotation]
    categories: list[_Category] = []


def read(text: str, layouts: Layouts) -> list[Sheet]:
    document = msgspec.json.decode(text, type=_Document, strict=False)
    labels: dict[object, list[str]] = {
        category.id: category.keypoints or [] for category in document.categories
    }
    faces: dict[int | str, list[Anchors]] = {image.id: [] for image in document.images}
    if len(faces) < len(document.images):
        raise ContentError("two of its images have the same id")
    notes: dict[int | str, dict[str, None]] = {image: {} for image in faces}
    for annotation in document.annotations:
        if annotation.image_id not in faces:
            raise ContentError(f"an annotation belongs to image {annotation.image_id}, which is not listed")
        values, names = annotation.keypoints or [], labels.get(annotation.category_id, [])
        ours = any(is_numbered(name) or name in ALL_NAMES for name in names[:1])
        if annotation.face_kpts is not None or (len(values) == _WHOLE_BODY and not ours):
            note = "only faces are read, and not the points of the body"
            values, names = values[_ITS_FACE] if annotation.face_kpts is None else annotation.face_kpts, []
            if not annotation.face_valid:
                values, note = [], "a person whose face is not marked valid is left out"
            notes[annotation.image_id][note] = None
        if values:
            faces[annotation.image_id].append(_face(values, names, layouts))
    return [
        Sheet(
            named_photo(image.file_name),
            faces[image.id],
            (image.width, image.height) if image.width and image.height else None,
            notes=tuple(notes[image.id]),
        )
        for image in document.images
    ]


def write(sheets: list[Sheet]) -> str:
    images = []
    annotations: list[dict[str, object]] = []
    categories: dict[Names, tuple[int, Scheme]] = {}
    for image_id, sheet in enumerate(sheets, 1):
        images.append(_Image(image_id, photo_name(sheet), *(sheet.size or ())))
        for face in sheet.faces:
            scheme = scheme_to_write(face, sheet.scheme)
            names = scheme.names if face.keys() <= set(scheme.names) else tuple(face)
            category, _ = categories.setdefault(names, (len(categories) + 1, scheme))
            ids = {"image_id": image_id, "category_id": category}
            annotations.append({"id": len(annotations) + 1, **ids, **_annotation(face, names)})
    document = {
        "info": {"description": "Face landmarks"},
        "images": images,
        "annotations": annotations,
        "categories": [_category(names, *category) for names, category in categories.items()],
    }
    return msgspec.json.encode(document).decode() + "\n"


def _face(values: list[float | None], labels: list[str], layouts: Layouts) -> Anchors:
    if len(values) % 3:
        raise ContentError(
            f"a face has {len(values)} keypoint values, which are not threes of x, y, visibility"
        )
    flags = values[2::3]
    # Many face sets mark every point 1, so 1 means covered only beside points that are marked 2.
    tells_covered = _VISIBLE in flags
    points = [
        None if not flag else read_point(x, y, _OFFSET, tells_covered and flag == _COVERED)
        for x, y, flag in zip(values[::3], values[1::3], flags, strict=True)
    ]
    if len(labels) == len(points):
        face = labelled_face(list(zip(labels, points, strict=True)), layouts)
        ours = (*ALL_NAMES, *(layouts.scheme.names if layouts.scheme else ()))
        if not face.keys().isdisjoint(ours) or any(map(is_numbered, face)) or not layouts.names_of(points):
            return face
    return counted_face(points, layouts)


def _annotation(face: Anchors, names: Names) -> dict[str, object]:
    points = {name: written_point(anchor, _OFFSET) for name, anchor in face.items()}
    box = bounds(points.values())
    keypoints = [
        (*points[name], _COVERED if face[name].hidden else _VISIBLE) if name in face else (0, 0, _ABSENT)
        for name in names
    ]
    return {
        "keypoints": [value for keypoint in keypoints for value in keypoint],
        "num_keypoints": len(face),
        "bbox": box,
        "area": round(box[2] * box[3], 2),
        "iscrowd": 0,
    }


def _category(names: Names, number: int, scheme: Scheme) -> dict[str, object]:
    skeleton = [(start + 1, end + 1) for start, end in joined_points(scheme, names)]
    return {"id": number, "name": "face", "supercategory": "person", "keypoints": names, "skeleton": skeleton}
