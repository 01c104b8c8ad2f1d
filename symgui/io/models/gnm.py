"""Google's GNM Head, `gnm_head.npz`."""

from pathlib import Path

import numpy as np

from symgui.io.models.npz import read_arrays
from symgui.io.models.raw import (
    BadModel,
    RawModel,
    expression_modes,
    indices,
    linear_model,
    numbers,
    triangle_list,
)

TEMPLATE = "template_vertex_positions"
_REQUIRED = (TEMPLATE, "vertex_identity_basis", "triangles")
_MILLIMETRES = 1000


def read_gnm(path: Path) -> RawModel:
    found = read_arrays(path, (*_REQUIRED, "expression_basis", "triangle_uvs", "mirror_indices"))
    for name in _REQUIRED:
        if name not in found:
            raise BadModel(f"it is no whole GNM model: it has no array {name}")
    shape, modes = (
        linear_model(what, found[TEMPLATE], np.moveaxis(found.pop(name), 0, -1), unit=_MILLIMETRES)
        if name in found
        else None
        for what, name in (("shape", "vertex_identity_basis"), ("expression", "expression_basis"))
    )
    assert shape is not None
    uvs, mirror = found.get("triangle_uvs"), found.get("mirror_indices")
    return RawModel(
        "GNM Head, by Google",
        "Apache-2.0",
        shape,
        triangle_list(found["triangles"], len(shape.mean)),
        expressions=None if modes is None else expression_modes(modes.basis),
        uvs=None if uvs is None else numbers("triangle_uvs", uvs),
        mirror=None if mirror is None else indices("mirror_indices", mirror, len(shape.mean)),
    )
