"""Taking arrays out of a pickle without running anything that it names.

Each allowed name stands for an inert record of its arguments, numpy's too, so the file chooses no code.
"""

import io
import pickle
from collections.abc import Iterable
from math import prod
from pathlib import Path
from typing import Any

import numpy as np

from symgui.arrays import Array
from symgui.io.models.raw import BadModel

_ALLOWED = {
    "numpy": {"ndarray", "dtype", "_reconstruct", "_frombuffer", "scalar"},
    "chumpy": {"Ch"},
    "scipy": {"csc_matrix", "csr_matrix", "coo_matrix", "csc_array", "csr_array", "coo_array"},
    "copy_reg": {"_reconstructor"},
    "copyreg": {"_reconstructor"},
    "__builtin__": {"object", "set"},
    "builtins": {"object", "set"},
    "_codecs": {"encode"},
}


class _Record:
    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Unpickler(pickle._Unpickler):
    """Not the C one, and with no bytearrays: both take whatever memory a damaged file claims."""

    dispatch = pickle._Unpickler.dispatch | {
        pickle.BYTEARRAY8[0]: pickle._Unpickler.dispatch[pickle.BINBYTES8[0]]
    }

    def find_class(self, module: str, name: str) -> Any:
        if name not in _ALLOWED.get(module.partition(".")[0], ()):
            raise BadModel(f"it asks to run {module}.{name}, which has no place in a model; nothing was run")
        return type("Record", (_Record,), {})  # A class of its own, since a pickle can set attributes on it.


def read_pickled_arrays(path: Path, names: Iterable[str]) -> dict[str, Array]:
    """Those of `names` that the pickled dictionary holds, as numpy or chumpy arrays."""
    content = _Unpickler(io.BytesIO(path.read_bytes()), encoding="latin1").load()
    if not isinstance(content, dict):
        raise BadModel("it is a pickle, but of no dictionary of arrays")
    return {name: _array(name, content[name]) for name in names if name in content}


def _array(name: str, record: Any) -> Array:
    if isinstance(record, _Record) and isinstance(record.state, dict):
        record = record.state.get("x")  # Where chumpy keeps its values.
    match record:
        case _Record(state=(_, shape, _Record() as kind, by_columns, content)):
            order = "F" if by_columns else "C"
        case _Record(arguments=(content, _Record() as kind, shape, order)):
            pass
        case _:
            raise BadModel(f"{name} is not an array of numbers")
    dtype = np.dtype(kind.arguments[0]).newbyteorder(kind.state[1])
    if dtype.kind not in "fiu":
        raise BadModel(f"{name} is not an array of numbers")
    content = content.arguments[0] if isinstance(content, _Record) else content
    content = content.encode("latin1") if isinstance(content, str) else content
    if (claimed := prod(map(int, shape)) * dtype.itemsize) != len(content):
        raise BadModel(f"its header claims {claimed:,} bytes for {name}, but the file holds {len(content):,}")
    return np.frombuffer(content, dtype).reshape(shape, order="F" if order == "F" else "C")
