"""Numeric variables from a MATLAB file. In scipy's `loadmat`, one wrong byte can crash the process."""

import struct
import zlib
from collections.abc import Collection
from math import prod
from pathlib import Path

import h5py
import numpy as np

from symgui.arrays import Array
from symgui.io.models.hdf5 import read_dataset
from symgui.io.models.raw import MOST_VALUES, BadModel

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_STORED_AS = {
    1: "i1",
    2: "u1",
    3: "<i2",
    4: "<u2",
    5: "<i4",
    6: "<u4",
    7: "<f4",
    9: "<f8",
    12: "<i8",
    13: "<u8",
}
_NUMERIC_CLASSES = range(6, 16)


def read_variables(path: Path, names: Collection[str]) -> dict[str, Array]:
    """Those of `names` that the file holds."""
    if h5py.is_hdf5(path):  # What MATLAB writes with -v7.3: HDF5, with every array transposed.
        with h5py.File(path, "r") as file:
            return {name: values.T for name in names if (values := read_dataset(file, name)) is not None}
    content = memoryview(path.read_bytes())
    if content[_HEADER_BYTES - 2 : _HEADER_BYTES] != b"IM":
        raise BadModel("it is cut short, or is no little-endian MATLAB file of version 5 or later")
    found: dict[str, Array] = {}
    rest = content[_HEADER_BYTES:]
    while rest:
        kind, body, rest = _split(rest)
        if kind == _COMPRESSED:
            kind, body, _ = _split(memoryview(zlib.decompressobj().decompress(body, 8 * MOST_VALUES)))
        if kind == _MATRIX:
            found |= _variable(body, names)
    return found


def _split(content: memoryview) -> tuple[int, memoryview, memoryview]:
    """The first element's type and body, and what follows it."""
    kind, size = struct.unpack_from("<II", content)
    if kind >> 16:  # A body of up to four bytes shares the tag.
        return kind & 0xFFFF, content[4:8][: kind >> 16], content[8:]
    if size > len(content) - 8:
        raise BadModel(f"it is cut short: a header claims {size:,} bytes, but {len(content) - 8:,} are left")
    padding = 0 if kind == _COMPRESSED else -size % 8
    return kind, content[8 : 8 + size], content[8 + size + padding :]


def _variable(body: memoryview, names: Collection[str]) -> dict[str, Array]:
    _, flags, body = _split(body)
    _, sizes, body = _split(body)
    _, letters, body = _split(body)
    if (name := str(letters, "latin1")) not in names:
        return {}
    kind, values, _ = _split(body)
    if flags[0] not in _NUMERIC_CLASSES or kind not in _STORED_AS:
        raise BadModel(f"{name} is not an array of numbers")
    shape, dtype = np.frombuffer(sizes, "<u4").tolist(), np.dtype(_STORED_AS[kind])
    if (claimed := prod(shape) * dtype.itemsize) != len(values):
        raise BadModel(f"its header claims {claimed:,} bytes for {name}, but the file holds {len(values):,}")
    return {name: np.frombuffer(values, dtype).reshape(shape, order="F")}
