"""FLAME, as a pickle or as an `.npz` with the same keys."""

from pathlib import Path

import numpy as np

from symgui.io.models.npz import read_arrays
from symgui.io.models.pickles import read_pickled_arrays
from symgui.io.models.raw import BadModel, RawModel, expression_modes, linear_model, triangle_list
from symgui.model.pca import Pca

TEMPLATE = "v_template"
_KEYS = (TEMPLATE, "shapedirs", "f")
_IDENTITY_COUNT = 300
_MILLIMETRES = 1000


def read_flame(path: Path) -> RawModel:
    found = (read_arrays if path.suffix.lower() == ".npz" else read_pickled_arrays)(path, _KEYS)
    for name in _KEYS:
        if name not in found:
            raise BadModel(f"it is no whole FLAME model: it has no array {name}")
    both = linear_model("shape", found[TEMPLATE], found["shapedirs"], unit=_MILLIMETRES)
    identity, expression = map(np.ascontiguousarray, np.split(both.basis, [_IDENTITY_COUNT], axis=2))
    return RawModel(
        "FLAME, by the Max Planck Institute for Intelligent Systems",
        "The terms that came with it; most versions are for non-commercial research",
        Pca(both.mean, identity),
        triangle_list(found["f"], len(both.mean)),
        expressions=expression_modes(expression),
    )
