"""Numeric variables from a MATLAB file."""

from collections.abc import Collection
from pathlib import Path

import h5py
from scipy.io import loadmat, whosmat

from symgui.arrays import Array
from symgui.io.models.hdf5 import read_dataset
from symgui.io.models.raw import check_size
from symgui.runtime.workers import isolated_process


def read_variables(path: Path, names: Collection[str]) -> dict[str, Array]:
    """Those of `names` that the file holds."""
    if h5py.is_hdf5(path):  # What MATLAB writes with -v7.3: HDF5, with every array transposed.
        with h5py.File(path, "r") as file:
            return {name: values.T for name in names if (values := read_dataset(file, name)) is not None}
    with isolated_process() as process:  # One wrong byte can crash scipy's reader.
        for name, shape, _ in process.submit(whosmat, str(path)).result():
            check_size(name, shape)
        found = process.submit(loadmat, str(path)).result()
    return {name: found[name] for name in names if name in found}
