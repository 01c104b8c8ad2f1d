"""Wavefront OBJ, in millimetres, with the model's vertices in the model's order."""

from itertools import chain

import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel, once_per_model

MATERIAL = "skin"


def obj_text(model: MorphableModel, vertices: Array, material_file: str | None = None) -> str:
    """`vertices` is (V, 3). `material_file` names the `mtl_text` beside it, if there is one."""
    material = f"mtllib {material_file}\nusemtl {MATERIAL}\n" if material_file else ""
    heading = "# Millimetres; x to the subject's left, y up, z out of the face.\n"
    return f"{heading}{material}{_rows('v {} {} {}', vertices, 4)}{obj_faces(model)}"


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
    return _rows("vt {} {}", uvs, 6) + "s 1\n" + _rows("f {}/{} {}/{} {}/{}", indices)


def _rows(template: str, values: Array, decimals: int = 0) -> str:
    """A line for each row of finite `values`, as `format` would write it, but all digits are made at once."""
    columns = values.reshape(len(values), -1).T
    whole = np.rint(np.abs(columns, dtype=float) * 10**decimals).astype(np.uint64)
    digits: list[Array] = []
    while len(digits) <= decimals or whole.any():
        ahead = whole // 10
        digit = (whole - 10 * ahead).astype(np.uint8) + ord("0")
        digits.append(digit if len(digits) <= decimals else digit * (whole > 0))
        whole = ahead
    if decimals:
        digits.insert(decimals, np.full_like(digit, ord(".")))
    # A zero byte stands where a number has no sign, or fewer digits than the longest.
    numbers = np.stack([np.signbit(columns) * np.uint8(ord("-")), *digits[::-1]], axis=1)
    words = [np.frombuffer(word, np.uint8) for word in f"{template}\n".encode().split(b"{}")]
    first, *others = (np.broadcast_to(word[:, None], (len(word), len(values))) for word in words)
    table = np.vstack([first, *chain(*zip(numbers, others, strict=True))])
    return table.T.tobytes().replace(b"\0", b"").decode()
