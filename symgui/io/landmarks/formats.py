"""The table of landmark formats, and which of them a file is."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import msgspec

from symgui.errors import InputError
from symgui.io.landmarks import coco, cvat, dlib, five_point, labelme, ljson, pts, table, tem, tlms, tps
from symgui.io.landmarks.layouts import complete_layout
from symgui.io.landmarks.sheet import NoPoints, NotLandmarks, Sheet
from symgui.io.text_file import MAX_TEXT_BYTES, ContentError, check_size, read_text
from symgui.landmarks.anchors import Anchors
from symgui.landmarks.schemes import Names


@dataclass(frozen=True)
class Format:
    """A format that can be written."""

    title: str
    suffix: str
    write: Callable[[list[Sheet]], str]
    many_photos: bool = False
    many_faces: bool = False
    holds: Callable[[Anchors], Names] = tuple
    """The names that it would write for a face. Raises `ContentError` if it cannot hold that face at all."""
    opens_photo: bool = False
    """Its own tool opens the photo by the path in the file, which must then lead there from the file."""


# Of formats with one suffix, the first is what the suffix means.
FORMATS = {
    "pts": Format("iBUG points", ".pts", pts.write, holds=complete_layout),
    "tem": Format("WebMorph template", ".tem", tem.write, holds=complete_layout),
    "ljson": Format("landmarker.io and menpo", ".ljson", ljson.write),
    "tlms": Format("Basel and scalismo", ".tlms", tlms.write),
    "tps": Format("tpsDig", ".tps", tps.write, many_photos=True, many_faces=True, holds=tps.held_names),
    "dlib": Format("dlib XML", ".xml", dlib.write, many_photos=True, many_faces=True, opens_photo=True),
    "labelme": Format("labelme JSON", ".json", labelme.write, many_faces=True, opens_photo=True),
    "coco": Format("COCO keypoints", ".json", coco.write, many_photos=True, many_faces=True),
    "csv": Format("CSV table", ".csv", table.write, many_photos=True, many_faces=True),
}


def _read_txt(text: str) -> list[Sheet]:
    try:
        return five_point.read(text)
    except NotLandmarks:
        return table.read(text)


def _nan_as_null(text: str) -> str:
    """Python writes a missing number as NaN, which JSON does not have."""
    if "NaN" not in text:
        return text
    return re.sub(r'"(?:[^"\\]|\\.)*+"?|NaN', lambda found: "null" if found[0] == "NaN" else found[0], text)


def _read_json(text: str) -> list[Sheet]:
    text = _nan_as_null(text)
    if not text.lstrip().startswith("{"):
        raise NotLandmarks("does not start with {, so it is neither labelme nor COCO JSON")
    keys = msgspec.json.decode(text, type=dict[str, msgspec.Raw]).keys()
    if "shapes" in keys:
        return labelme.read(text)
    if keys >= {"images", "annotations"}:
        return coco.read(text)
    if "version" in keys and keys & {"groups", "landmarks"}:
        return ljson.read(text)
    raise NotLandmarks("is neither labelme nor COCO JSON")


def _read_xml(path: Path) -> list[Sheet]:
    check_size(path)
    try:
        root = ElementTree.fromstring(path.read_bytes().lstrip())
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise ContentError(f"is not well-formed XML: {error}") from error
    if root.tag == "dataset":
        return dlib.read(root)
    if root.tag == "annotations":
        return cvat.read(root)
    raise NotLandmarks("is neither dlib nor CVAT XML")


_TEXT_READERS = {
    ".pts": pts.read,
    ".tem": tem.read,
    ".ljson": lambda text: ljson.read(_nan_as_null(text)),
    ".tlms": tlms.read,
    ".tps": tps.read,
    ".json": _read_json,
    ".csv": table.read,
    ".tsv": table.read,
    ".txt": _read_txt,
}
ONE_FACE_SUFFIXES = (".pts", ".tem", ".ljson", ".tlms", ".txt")
_MAX_ONE_PHOTO_BYTES = 2_000_000
LANDMARK_SUFFIXES = (*_TEXT_READERS, ".xml")
GENERAL_SUFFIXES = (".json", ".csv", ".tsv", ".txt", ".xml")
"""Files that end so are often not landmarks at all."""


def parse(path: Path) -> list[Sheet]:
    """The file's sheets just as it has them. Raises what `text_file.blaming` explains."""
    suffix = path.suffix.lower()
    if suffix not in LANDMARK_SUFFIXES:
        raise NotLandmarks(f"is not a landmark file; those end in {', '.join(LANDMARK_SUFFIXES)}")
    if not path.stat().st_size:
        raise NoPoints("is empty, so it holds no points")
    if suffix == ".xml":
        return _read_xml(path)
    small = suffix in ONE_FACE_SUFFIXES and suffix not in GENERAL_SUFFIXES
    return _TEXT_READERS[suffix](read_text(path, _MAX_ONE_PHOTO_BYTES if small else MAX_TEXT_BYTES))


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
