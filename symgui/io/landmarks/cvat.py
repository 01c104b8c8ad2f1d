"""CVAT's XML for images: `<points>` and `<skeleton>` among other shapes, from the photo's corner."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from symgui.io.landmarks.layouts import Layouts
from symgui.io.landmarks.shapes import Shape, faces_of_shapes, unread_notes
from symgui.io.landmarks.sheet import Sheet, named_photo, read_anchor
from symgui.io.landmarks.xml_attributes import attribute_number, image_size
from symgui.io.text_file import ContentError
from symgui.landmarks.anchors import Anchor


def read(root: Element, layouts: Layouts) -> list[Sheet]:
    if root.find("track") is not None:
        raise ContentError("holds CVAT's tracks for a video; export it as CVAT for images")
    return [_sheet(image, layouts) for image in root.iter("image")]


def _sheet(image: Element, layouts: Layouts) -> Sheet:
    faces = faces_of_shapes(_shapes(image), layouts)
    notes = unread_notes(
        (shape.tag for shape in image if shape.tag not in ("points", "skeleton")), bool(faces)
    )
    return Sheet(named_photo(image.get("name")), faces, image_size(image), notes=notes)


def _shapes(image: Element) -> Iterator[Shape]:
    for points in image.findall("points"):
        yield Shape(points.get("group_id", "0"), points.get("label", ""), _anchors(points))
    for skeleton in image.findall("skeleton"):
        for points in skeleton.findall("points"):
            yield Shape(skeleton, points.get("label", ""), _anchors(points))


def _anchors(points: Element) -> list[Anchor]:
    hidden = "1" in (points.get("occluded"), points.get("outside"))
    pairs = (pair.partition(",") for pair in points.get("points", "").split(";"))
    return [
        read_anchor(attribute_number(points, "points", x), attribute_number(points, "points", y), 0, hidden)
        for x, _, y in pairs
    ]
