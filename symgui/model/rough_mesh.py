"""A quick stand-in for the mesh, where only its broad form matters."""

import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.model.normals import mean_normals

_CELL = 4.0
"""Millimetres."""


@once_per_model
def rough_mesh(model: MorphableModel) -> tuple[Array, Array]:
    """Vertex clustering: one vertex for each cell of a grid, and triangles that index those."""
    mean = model.shape.mean
    upward = mean_normals(model)[:, 1] > 0.5
    # The two lips, and a lid and its eyeball, share cells but must be free to part.
    cells = np.column_stack([(mean - mean.min(axis=0)) / _CELL, upward, model.parts]).astype(int)
    keys = np.ravel_multi_index(tuple(cells.T), tuple(cells.max(axis=0) + 1))
    _, kept, merged = np.unique(keys, return_index=True, return_inverse=True)
    corners = merged[model.triangles].astype(np.int32)
    return kept, corners[(corners != corners[:, [1, 2, 0]]).all(axis=1)]
