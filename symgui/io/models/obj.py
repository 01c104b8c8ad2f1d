"""Wavefront OBJ, read with its vertices in the file's order, which general mesh libraries do not keep."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.io.models.raw import BadModel, indices, numbers, triangle_list


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Array
    """(V, 3)"""
    triangles: Array
    """(T, 3)"""
    uvs: Array | None = None
    """(T, 3, 2)"""
    colours: Array | None = None
    """(V, 3) from 0 to 1."""


def read_text(path: Path) -> str:
    """OBJ has no one encoding, and exporters write comments in their own. Such bytes are kept as they are."""
    text = path.read_text(encoding="utf-8-sig", errors="surrogateescape")
    if "\0" in text.rstrip("\0"):
        raise BadModel(f"{path.name} is not UTF-8 text; save it as UTF-8")
    return text


def named_files(path: Path, text: str, keyword: str) -> list[Path]:
    """The files that the statements of `path` name. A name in an unknown encoding could not be found."""
    names = [name.strip().replace("\\", "/") for name in statements(text, keyword)]
    if re.search("[\udc80-\udcff]", "".join(names)):
        raise BadModel(f"{path.name} has a {keyword} name that is not UTF-8 text; save it as UTF-8")
    return [path.parent / name for name in names]


def statements(text: str, keyword: str) -> list[str]:
    """What follows `keyword` on each line that starts with it."""
    return re.findall(rf"\n[ \t]*{keyword}[ \t]+([^\n#]*)", f"\n{text}")


def parse_vertices(text: str) -> Array:
    """(V, 3), or more columns where the file has weights or colours."""
    return _table("the list of vertices", statements(text, "v"), 3)


def parse_obj(text: str) -> Mesh:
    """Polygons become fans of triangles."""
    values = parse_vertices(text)
    polygons = [[corner.split("/") for corner in line.split()] for line in statements(text, "f")]
    corners = [
        polygon[corner]
        for polygon in polygons
        for i in range(1, len(polygon) - 1)
        for corner in (0, i, i + 1)
    ]
    if not corners:
        raise BadModel("it has no faces")
    triangles = triangle_list(_references(corners, 0, len(values)), len(values), first=1)
    uvs = None
    if all(len(corner) > 1 and corner[1] for corner in corners):
        points = _table("the list of UVs", statements(text, "vt"), 2)[:, :2]
        uvs = points[indices("the faces' list of UVs", _references(corners, 1, len(points)), len(points), 1)]
    colours = values[:, 3:6] if values.shape[1] >= 6 else None
    if colours is not None and colours.max() > 2:
        colours = colours / 255
    return Mesh(values[:, :3], triangles, uvs, colours)


def _table(what: str, lines: list[str], least_columns: int) -> Array:
    if not any(map(str.strip, lines)):
        raise BadModel(f"{what} is empty")
    try:
        values = np.loadtxt(lines, ndmin=2)
    except ValueError as error:
        raise BadModel(f"{what} cannot be read: {str(error).partition(';')[0]}") from error
    if values.shape[1] < least_columns:
        raise BadModel(f"{what} has {values.shape[1]} numbers a line, not {least_columns}")
    return numbers(what, values)


def _references(corners: list[list[str]], column: int, count: int) -> Array:
    """(T, 3) indices that count from 1. The file's negative ones count back from the end."""
    try:
        values = np.array([int(corner[column]) for corner in corners], dtype=float)
    except ValueError as error:
        raise BadModel(f"a face has a corner that is no index: {error}") from error
    return np.where(values < 0, values + count + 1, values).reshape(-1, 3)
