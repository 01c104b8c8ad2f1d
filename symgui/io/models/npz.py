"""Reading named arrays from an `.npz` file whose headers may be wrong."""

import zipfile
from collections.abc import Iterable
from math import prod
from pathlib import Path

import numpy as np
from numpy.lib import format as npy

from symgui.arrays import Array
from symgui.io.models.raw import BadModel, check_size


def array_names(path: Path) -> set[str]:
    with zipfile.ZipFile(path) as archive:
        return {name.removesuffix(".npy") for name in archive.namelist()}


def read_arrays(path: Path, names: Iterable[str]) -> dict[str, Array]:
    """Those of `names` that the file holds. Pickled objects are refused."""
    held = array_names(path)
    with zipfile.ZipFile(path) as archive:
        return {name: _read_array(archive, name) for name in names if name in held}


def array_header(archive: zipfile.ZipFile, name: str) -> tuple[tuple[int, ...], np.dtype]:
    with archive.open(f"{name}.npy") as stream:
        read_header = (
            npy.read_array_header_1_0 if npy.read_magic(stream) == (1, 0) else npy.read_array_header_2_0
        )
        shape, _, dtype = read_header(stream)
    return shape, dtype


def _read_array(archive: zipfile.ZipFile, name: str) -> Array:
    shape, dtype = array_header(archive, name)
    if dtype.kind not in "fiub":
        raise BadModel(f"{name} is not an array of numbers")
    check_size(name, shape)
    claimed, held = prod(shape) * dtype.itemsize, archive.getinfo(f"{name}.npy").file_size
    if claimed > held:
        raise BadModel(f"its header claims {claimed:,} bytes for {name}, but the file holds {held:,}")
    with archive.open(f"{name}.npy") as stream:
        return npy.read_array(stream, allow_pickle=False)
