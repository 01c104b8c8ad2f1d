"""Wavefront OBJ, in millimetres, with the model's vertices in the model's order."""

import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel, once_per_model

MATERIAL = "skin"


def obj_text(model: MorphableModel, vertices: Array, material_file: str | None = None) -> str:
    """`vertices` is (V, 3). `material_file` names the `mtl_text` beside it, if there is one."""
    material = f"mtllib {material_file}\nusemtl {MATERIAL}\n" if material_file else ""
    heading = "# Millimetres; x to the subject's left, y up, z out of the face.\n"
    return f"{heading}{material}{_rows('v %.4f %.4f %.4f', vertices)}{obj_faces(model)}"


def mtl_text(texture_file: str) -> str:
    return f"newmtl {MATERIAL}\nKa 0 0 0\nKd 1 1 1\nKs 0.1 0.1 0.1\nNs 120\nillum 2\nmap_Kd {texture_file}\n"


@once_per_model
def shared_uvs(model: MorphableModel) -> tuple[Array, Array]:
    """The distinct texture coordinates (n, 2), and which one each triangle's corners have (T, 3)."""
    # A pair of 32-bit floats sorts far quicker as one 64-bit word than as a row.
    words = np.ascontiguousarray(model.uvs, np.float32).view(np.uint64).ravel()
    distinct, corners = np.unique(words, return_inverse=True)
    return distinct.view(np.float32).reshape(-1, 2), corners.reshape(-1, 3)


@once_per_model
def obj_faces(model: MorphableModel) -> str:
    uvs, corners = shared_uvs(model)
    indices = np.stack([model.triangles, corners], axis=-1) + 1
    return _rows("vt %.6f %.6f", uvs) + "s 1\n" + _rows("f %d/%d %d/%d %d/%d", indices)


def _rows(template: str, values: Array) -> str:
    return (template + "\n") * len(values) % tuple(values.ravel().tolist())
