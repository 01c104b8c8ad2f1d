"""The Basel Face Model of 2009, `01_MorphableModel.mat`."""

from collections.abc import Collection
from pathlib import Path

import h5py
import numpy as np
from scipy.io import loadmat, whosmat

from symgui.arrays import Array
from symgui.io.models.hdf5 import read_dataset
from symgui.io.models.raw import BadModel, RawModel, check_size, linear_model, triangle_list
from symgui.landmarks.schemes import IBUG68
from symgui.runtime.workers import isolated_process

LICENCE = "University of Basel's licence: non-commercial research, no redistribution"
_SHAPE = ("shapeMU", "shapePC", "shapeEV")
_COLOUR = ("texMU", "texPC", "texEV")
_VERTEX_COUNT = 53_490
_IBUG_VERTICES = {
    31: 8319, 34: 8334, 37: 2088, 40: 5959, 43: 10603, 46: 14472,
    49: 5006, 52: 8344, 55: 11714, 58: 8374,
}  # fmt: skip


def read_basel_mat(path: Path) -> RawModel:
    found = _read_variables(path, (*_SHAPE, *_COLOUR, "tl"))
    coloured = any(name in found for name in _COLOUR)
    for name in (*_SHAPE, "tl", *(_COLOUR if coloured else ())):
        if name not in found:
            raise BadModel(f"it is cut short, or is no Basel 2009 model: it has no variable {name}")
    shape = linear_model("shape", found["shapeMU"], found["shapePC"], found["shapeEV"], 1e-3)
    albedo = (
        linear_model("colour", found["texMU"], found["texPC"], found["texEV"], 1 / 255) if coloured else None
    )
    triangles = np.ascontiguousarray(triangle_list(found["tl"], len(shape.mean), first=1)[:, ::-1])
    table = _IBUG_VERTICES if len(shape.mean) == _VERTEX_COUNT else {}
    anchors = {IBUG68[number - 1]: vertex for number, vertex in table.items()}
    return RawModel("Basel Face Model 2009 file", LICENCE, shape, triangles, albedo, anchors=anchors)


def _read_variables(path: Path, names: Collection[str]) -> dict[str, Array]:
    """Those of `names` that the file holds."""
    if h5py.is_hdf5(path):  # What MATLAB writes with -v7.3: HDF5, with every array transposed.
        with h5py.File(path, "r") as file:
            return {name: values.T for name in names if (values := read_dataset(file, name)) is not None}
    with isolated_process() as process:  # One wrong byte can crash scipy's reader.
        for name, shape, _ in process.submit(whosmat, str(path)).result():
            check_size(name, shape)
        found = process.submit(loadmat, str(path)).result()
    return {name: found[name] for name in names if name in found}
