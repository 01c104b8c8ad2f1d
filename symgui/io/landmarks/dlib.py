"""dlib's imglab XML: images hold boxes, and boxes hold numbered parts at whole pixels, the first being 0."""

import math
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from symgui.io.landmarks.layouts import LAYOUTS, labelled_face
from symgui.io.landmarks.sheet import Sheet, bounds, named_photo, photo_name, read_anchor
from symgui.io.landmarks.xml_attributes import attribute_number, image_size
from symgui.photo.anchors import Anchors
from symgui.photo.schemes import IBUG68

_OFFSET = 0.5
# dlib's own five-point model is not the five points of other tools.
_LAYOUTS = {
    **LAYOUTS,
    5: ("left_eye_outer", "left_eye_inner", "right_eye_outer", "right_eye_inner", "nose_base"),
}


def read(root: Element) -> list[Sheet]:
    return [
        Sheet(named_photo(image.get("file")), [_face(box) for box in image.findall("box")], image_size(image))
        for image in root.iter("image")
    ]


def write(sheets: list[Sheet]) -> str:
    root = Element("dataset")
    SubElement(root, "name").text = "Face landmarks"
    images = SubElement(root, "images")
    for sheet in sheets:
        image = SubElement(images, "image", file=photo_name(sheet))
        if sheet.size:
            image.attrib.update(width=str(sheet.size[0]), height=str(sheet.size[1]))
        for face in sheet.faces:
            _add_box(image, face)
    ElementTree.indent(root)
    return "<?xml version='1.0' encoding='UTF-8'?>\n" + ElementTree.tostring(root, "unicode") + "\n"


def _face(box: Element) -> Anchors:
    parts = [
        (part.get("name", ""), read_anchor(attribute_number(part, "x"), attribute_number(part, "y"), _OFFSET))
        for part in box.findall("part")
    ]
    return labelled_face(parts, _LAYOUTS)


def _add_box(image: Element, face: Anchors) -> None:
    # dlib orders parts by name, so numbers need their leading zero.
    labels = {name: f"{index:02}" for index, name in enumerate(IBUG68)} if face.keys() == set(IBUG68) else {}
    pixels = {name: (math.floor(face[name].x), math.floor(face[name].y)) for name in labels or face}
    left, top, width, height = bounds(pixels.values())
    box = SubElement(image, "box", top=str(top), left=str(left), width=str(width + 1), height=str(height + 1))
    for name, (x, y) in pixels.items():
        SubElement(box, "part", name=labels.get(name, name), x=str(x), y=str(y))
