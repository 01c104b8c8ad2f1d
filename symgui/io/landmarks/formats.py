"""The table of landmark formats, and which of them a file is."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import msgspec

from symgui.errors import InputError
from symgui.io.landmarks import coco, cvat, dlib, five_point, labelme, ljson, table, tps
from symgui.io.landmarks.layouts import USUAL, Layouts, complete_layout
from symgui.io.landmarks.sheet import NoPoints, NotLandmarks, Sheet
from symgui.io.landmarks.table_cells import read_table
from symgui.io.text_file import MAX_TEXT_BYTES, ContentError, check_size, read_text
from symgui.landmarks.anchors import Anchors
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.schemes import Names


def any_names(face: Anchors, _: Scheme | None) -> Names:
    return tuple(face)


@dataclass(frozen=True)
class Format:
    """A format that can be written. Its `module` in this package has `read` and `write`."""

    module: str
    title: str
    suffix: str
    many_photos: bool = False
    many_faces: bool = False
    holds: Callable[[Anchors, Scheme | None], Names] = any_names
    """The names that it would write for a face. Raises `ContentError` if it cannot hold that face at all."""
    opens_photo: bool = False
    """Its own tool opens the photo by the path in the file, which must then lead there from the file."""
    marks_hidden: bool = False
    is_table: bool = False
    """It has room for remarks, fitted points and other units."""

    def read(self, text: str, layouts: Layouts) -> list[Sheet]:
        return import_module(f"{__package__}.{self.module}").read(text, layouts)

    def write(self, sheets: list[Sheet]) -> str | bytes:
        return import_module(f"{__package__}.{self.module}").write(sheets)


_TABLE: dict[str, Any] = {"many_photos": True, "many_faces": True, "marks_hidden": True, "is_table": True}
# Of formats with one suffix, the first is what the suffix means.
FORMATS = {
    "pts": Format("pts", "iBUG points", ".pts", holds=complete_layout),
    "tem": Format("tem", "WebMorph template", ".tem", holds=complete_layout),
    "ljson": Format("ljson", "landmarker.io and menpo", ".ljson"),
    "tlms": Format("tlms", "Basel and scalismo", ".tlms", marks_hidden=True),
    "tps": Format("tps", "tpsDig", ".tps", many_photos=True, many_faces=True, holds=tps.held_names),
    "dlib": Format("dlib", "dlib XML", ".xml", many_photos=True, many_faces=True, opens_photo=True),
    "labelme": Format(
        "labelme", "labelme JSON", ".json", many_faces=True, opens_photo=True, marks_hidden=True
    ),
    "coco": Format("coco", "COCO keypoints", ".json", many_photos=True, many_faces=True, marks_hidden=True),
    "csv": Format("table", "CSV, a row for each point", ".csv", **_TABLE),
    "csv-wide": Format("wide_table", "CSV, a row for each face", ".csv", **_TABLE),
}


def _read_txt(text: str, layouts: Layouts) -> list[Sheet]:
    try:
        return five_point.read(text, layouts)
    except NotLandmarks:
        return table.read(text, layouts)


def _nan_as_null(text: str) -> str:
    """Python writes a missing number as NaN, which JSON does not have."""
    if "NaN" not in text:
        return text
    return re.sub(r'"(?:[^"\\]|\\.)*+"?|NaN', lambda found: "null" if found[0] == "NaN" else found[0], text)


def _read_json(text: str, layouts: Layouts) -> list[Sheet]:
    if not text.lstrip().startswith("{"):
        raise NotLandmarks("does not start with {, so it is neither labelme nor COCO JSON")
    keys = msgspec.json.decode(text, type=dict[str, msgspec.Raw]).keys()
    if "shapes" in keys:
        return labelme.read(text, layouts)
    if keys >= {"images", "annotations"}:
        return coco.read(text, layouts)
    if "version" in keys and keys & {"groups", "landmarks"}:
        return ljson.read(text, layouts)
    raise NotLandmarks("is neither labelme nor COCO JSON")


def _read_xml(path: Path, layouts: Layouts) -> list[Sheet]:
    check_size(path)
    try:
        root = ElementTree.fromstring(path.read_bytes().lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ContentError(f"is not well-formed XML: {error}") from error
    if root.tag == "dataset":
        return dlib.read(root, layouts)
    if root.tag == "annotations":
        return cvat.read(root, layouts)
    raise NotLandmarks("is neither dlib nor CVAT XML")


GENERAL_SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".xml")
"""Files that end so are often not landmarks at all, and their contents tell the format."""
_OWN_READERS = {kind.suffix: kind.read for kind in FORMATS.values() if kind.suffix not in GENERAL_SUFFIXES}
_TEXT_READERS = {
    **_OWN_READERS,
    ".json": _read_json,
    ".txt": _read_txt,
}
ONE_FACE_SUFFIXES = (*(kind.suffix for kind in FORMATS.values() if not kind.many_faces), ".txt")
LANDMARK_SUFFIXES = (*_OWN_READERS, *GENERAL_SUFFIXES)
_MAX_ONE_PHOTO_BYTES = 2_000_000


def parse(path: Path, layouts: Layouts = USUAL) -> list[Sheet]:
    """The file's sheets just as it has them. Raises what `text_file.error_context` explains."""
    suffix = path.suffix.lower()
    if suffix not in LANDMARK_SUFFIXES:
        raise NotLandmarks(f"is not a landmark file; those end in {', '.join(LANDMARK_SUFFIXES)}")
    if not path.stat().st_size:
        raise NoPoints("is empty, so it holds no points")
    if suffix == ".xml":
        return _read_xml(path, layouts)
    if suffix in (".csv", ".tsv"):  # In two steps, so that a large text is freed before its points are made.
        return table.sheets_of(read_table(read_text(path), layouts), layouts)
    small = suffix in ONE_FACE_SUFFIXES and suffix not in GENERAL_SUFFIXES
    text = read_text(path, _MAX_ONE_PHOTO_BYTES if small else MAX_TEXT_BYTES)
    return _TEXT_READERS[suffix](_nan_as_null(text) if suffix.endswith("json") else text, layouts)


def format_for(path: Path, name: str | None = None) -> Format:
    """The format called `name`, or else the one that `path`'s suffix means."""
    choices = ", ".join(FORMATS)
    if name is not None:
        if (key := name.lower().lstrip(".")) not in FORMATS:
            raise InputError(f"{path}: cannot be written as {name!r}; the formats are {choices}")
        return FORMATS[key]
    for candidate in FORMATS.values():
        if candidate.suffix == path.suffix.lower():
            return candidate
    raise InputError(f"{path}: its ending does not say which format to write; choose one of {choices}")
