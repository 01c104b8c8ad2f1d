"""Reading one array from an HDF5 file whose headers may be wrong."""

import h5py
import numpy as np

from symgui.arrays import Array
from symgui.io.models.raw import BadModel, check_size

_BEST_COMPRESSION = 1100
"""Deflate cannot shrink anything by more."""


def read_dataset(file: h5py.File, name: str) -> Array | None:
    """The array at `name`, or None. Nothing is followed out of the file."""
    item = file
    for step in name.split("/"):
        if not isinstance(item, h5py.Group) or (link := item.get(step, getlink=True)) is None:
            return None
        if isinstance(link, h5py.ExternalLink):
            raise BadModel(f"{name} is kept in another file")
        item = item[step]
    if not isinstance(item, h5py.Dataset) or item.shape is None:
        return None
    if item.external or item.is_virtual or item.file != file:
        raise BadModel(f"{name} is kept in another file")
    check_size(name, item.shape)
    stored = min(item.id.get_storage_size(), file.id.get_filesize())
    if item.nbytes > stored * (_BEST_COMPRESSION if item.compression else 1):
        raise BadModel(f"its header claims {item.nbytes:,} bytes for {name}, but the file holds {stored:,}")
    return np.asarray(item[()])
