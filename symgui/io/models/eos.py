"""eos's `.bin` (Surrey, 4DFace), versions 1 to 4, with the tables that eos keeps beside it."""

import struct
import tomllib
from dataclasses import replace
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.io.models.raw import (
    BadModel,
    RawModel,
    blend_shapes,
    deviations,
    expression_modes,
    indices,
    linear_model,
    numbers,
    triangle_list,
)
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import Expressions
from symgui.model.pca import Pca

_IBUG_NAMES = {str(number): name for number, name in enumerate(IBUG68, start=1)}


class _Cursor:
    """Reads cereal's little-endian values, and never past the end."""

    def __init__(self, path: Path) -> None:
        self._left = memoryview(path.read_bytes())

    def take(self, size: int, what: str) -> memoryview:
        if not 0 <= size <= len(self._left):
            raise BadModel(
                f"it is cut short, or is no eos model: {what} should take {size:,} bytes, "
                f"but {len(self._left):,} are left"
            )
        taken, self._left = self._left[:size], self._left[size:]
        return taken

    def number(self, code: str, what: str) -> int:
        return struct.unpack(f"<{code}", self.take(struct.calcsize(f"<{code}"), what))[0]

    def present(self, what: str) -> bool:
        return not self.number("B", what)

    def matrix(self, what: str) -> Array:
        rows, columns = self.number("I", what), self.number("I", what)
        return np.frombuffer(self.take(rows * columns * 4, what), "<f4").reshape(columns, rows).T

    def rows(self, dtype: str, width: int, what: str) -> Array:
        size = self.number("Q", what) * width * np.dtype(dtype).itemsize
        return np.frombuffer(self.take(size, what), dtype).reshape(-1, width)

    def text(self, what: str) -> str:
        return str(self.take(self.number("Q", what), what), "utf-8", "replace")

    def pca(self, what: str) -> tuple[Pca | None, Array]:
        mean, basis, variances = (
            self.matrix(f"the {what} {item}") for item in ("mean", "basis", "variances")
        )
        triangles = self.rows("<i4", 3, f"the {what} triangles")
        if not mean.size:
            return None, triangles
        basis = basis if basis.size else np.zeros((mean.size, 0))
        return linear_model(what, mean, basis, deviations(what, variances)), triangles

    def blend_shapes(self) -> Expressions | None:
        count = self.number("Q", "the expressions")
        offsets = {self.text("an expression's name"): self.matrix("an expression") for _ in range(count)}
        return blend_shapes(offsets) if offsets else None


def read_eos(path: Path) -> RawModel:
    cursor = _Cursor(path)
    version = cursor.number("I", "the version")
    if not 1 <= version <= 4:
        raise BadModel(f"it is no eos model of versions 1 to 4: its version would be {version}")
    shape, triangles = cursor.pca("shape")
    if shape is None:
        raise BadModel("its shape model is empty")
    triangles = triangle_list(triangles, len(shape.mean))
    albedo, _ = cursor.pca("colour")
    expressions = None
    if version >= 2 and cursor.present("the expressions"):
        shape, expressions = _read_expressions(cursor, shape)
    table = {}
    if version >= 3 and cursor.present("the landmarks"):
        for _ in range(cursor.number("Q", "the landmarks")):
            name = cursor.text("a landmark's name")
            table[name] = cursor.number("i", "a landmark")
    uvs = numbers("the list of UVs", cursor.rows("<f8", 2, "the UVs"))
    uv_triangles = cursor.rows("<i4", 3, "the UV triangles") if version >= 4 else triangles
    corner_uvs = None
    if len(uvs):
        corners = uv_triangles if len(uv_triangles) else triangles
        # eos counts v down from the picture's top.
        corner_uvs = uvs[indices("the list of UV triangles", corners, len(uvs))] * (1, -1) + (0, 1)
    return RawModel(
        "eos model file (Surrey Face Model or 4DFace)",
        "Its maker's terms; the Surrey model is for non-commercial use",
        shape,
        triangles,
        albedo,
        expressions or _blend_shapes_beside(path, len(shape.mean)),
        corner_uvs,
        anchors=_anchors(path, table),
    )


def companions(path: Path) -> list[Path]:
    """The files beside the model that `read_eos` may read."""
    return sorted({*path.parent.glob("ibug_to_*.txt"), *path.parent.glob("*blendshapes*.bin")} - {path})


def _read_expressions(cursor: _Cursor, shape: Pca) -> tuple[Pca, Expressions | None]:
    kind = cursor.number("i", "the kind of expressions")
    if kind == 1:
        return shape, cursor.blend_shapes()
    if kind != 0:
        raise BadModel(f"its expressions are of the unknown kind {kind}")
    modes, _ = cursor.pca("expression")
    if modes is None:
        return shape, None
    if modes.mean.shape == shape.mean.shape:
        shape = replace(shape, mean=shape.mean + modes.mean)
    return shape, expression_modes(modes.basis)


def _blend_shapes_beside(path: Path, vertex_count: int) -> Expressions | None:
    for file in companions(path):
        if file.name.endswith(f"blendshapes_{vertex_count}.bin"):
            try:
                return _Cursor(file).blend_shapes()
            except BadModel as fault:
                raise BadModel(f"{file.name} beside it cannot be used: {fault}") from fault
    return None


def _anchors(path: Path, named: dict[str, int]) -> dict[str, int]:
    """A mapping file gives each iBUG number a vertex, or the name of one of the model's `named` vertices."""
    table: dict[str, int | str] = dict(named)
    tables = [file for file in companions(path) if file.suffix == ".txt"]
    family = path.stem.split("_")[0].lower()
    for file in sorted(tables, key=lambda file: family not in file.stem.lower())[:1]:
        try:
            table |= tomllib.loads(file.read_text(encoding="utf-8-sig"))["landmark_mappings"]
        except (ValueError, KeyError, TypeError) as error:
            raise BadModel(
                f"{file.name} beside it is no TOML table of [landmark_mappings]: {error}"
            ) from error
    vertices = {name: named.get(str(table.get(key)), table.get(key)) for key, name in _IBUG_NAMES.items()}
    return {name: int(str(vertex)) for name, vertex in vertices.items() if str(vertex).isdecimal()}
