"""dlib's imglab XML: images hold boxes, and boxes hold numbered parts at whole pixels, the first being 0."""

import math
from dataclasses import replace
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from symgui.io.landmarks.layouts import Layouts, labelled_face
from symgui.io.landmarks.sheet import Sheet, bounds, named_photo, photo_name, read_point
from symgui.io.landmarks.stored_pixels import as_stored, from_marked
from symgui.io.landmarks.xml_attributes import attribute_number, image_size
from symgui.io.text_file import is_gap
from symgui.landmarks.anchors import Anchors
from symgui.landmarks.catalogue import DLIB5
from symgui.landmarks.schemes import IBUG68

_OFFSET = 0.5
_NAME = "Face landmarks"


def read(root: Element, layouts: Layouts) -> list[Sheet]:
    layouts = replace(layouts, five=DLIB5)  # dlib's own five points are not those of other tools.
    # dlib always saves a comment, so a file with our name and none is ours, and upright unless it is marked.
    ours = root.findtext("name") == _NAME and root.find("comment") is None
    return [
        from_marked(
            Sheet(
                named_photo(image.get("file")),
                [_face(box, layouts) for box in image.findall("box")],
                image_size(image),
                frame="upright" if ours else "likely stored",
            ),
            image.get("note", ""),
        )
        for image in root.iter("image")
    ]


def write(sheets: list[Sheet]) -> str:
    root = Element("dataset")
    SubElement(root, "name").text = _NAME
    images = SubElement(root, "images")
    for sheet, mark in map(as_stored, sheets):
        image = SubElement(images, "image", file=photo_name(sheet))
        if sheet.size:
            image.attrib.update(width=str(sheet.size[0]), height=str(sheet.size[1]))
        if mark:
            image.set("note", mark)
        for face in sheet.faces:
            _add_box(image, face)
    ElementTree.indent(root)
    return "<?xml version='1.0' encoding='UTF-8'?>\n" + ElementTree.tostring(root, "unicode") + "\n"


def _face(box: Element, layouts: Layouts) -> Anchors:
    parts = [
        (part.get("name", ""), read_point(_coordinate(part, "x"), _coordinate(part, "y"), _OFFSET))
        for part in box.findall("part")
    ]
    return labelled_face(parts, layouts)


def _coordinate(part: Element, axis: str) -> float | None:
    return None if is_gap(part.get(axis, "0")) else attribute_number(part, axis)


def _add_box(image: Element, face: Anchors) -> None:
    # dlib orders parts by name, so numbers need their leading zero.
    labels = {name: f"{index:02}" for index, name in enumerate(IBUG68)} if face.keys() == set(IBUG68) else {}
    pixels = {name: (math.floor(face[name].x), math.floor(face[name].y)) for name in labels or face}
    left, top, width, height = bounds(pixels.values())
    box = SubElement(image, "box", top=str(top), left=str(left), width=str(width + 1), height=str(height + 1))
    for name, (x, y) in pixels.items():
        SubElement(box, "part", name=labels.get(name, name), x=str(x), y=str(y))
