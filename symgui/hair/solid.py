"""The shell without its gaps, for printing."""

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.hair.grid import COLUMNS, ROWS, grid_of, sheet_triangles
from symgui.model.morphable import MorphableModel
from symgui.render.hair import Hair

_SUNK = 0.6
"""Where there is no hair, the surface lies this much of the way in to the head's axis."""


def printable_hair(model: MorphableModel, hair: Hair, head: Array) -> tuple[Array, Array]:
    """Vertices and triangles of one surface, which is open only at the bottom, above the end of the neck."""
    shape, (height, width) = (ROWS + 1, COLUMNS + 2), hair.texture.shape[:2]
    places = (hair.uvs * (width - 1, height - 1)).astype(np.float32).reshape(*shape, 2)
    opacity = cv2.remap(hair.texture[..., 3].copy(), places, None, cv2.INTER_LINEAR)
    points, starts = hair.on(head).reshape(*shape, 3), grid_of(model).starts
    points += (
        _SUNK * smoothstep(opacity, 140, 60)[..., None] ** 4 * (np.vstack([starts[:1], starts]) - points)
    )
    # The seam's two columns become one, and the crown's row one vertex.
    index = np.arange(opacity.size).reshape(shape)
    index[:, -1], index[0] = index[:, 0], 0
    triangles = index.ravel()[sheet_triangles()]
    rows = int((points[..., 1].min(axis=1) > head[:, 1].min()).cumprod().sum())
    triangles = triangles[: 2 * (COLUMNS + 1) * (rows - 1)]
    return points.reshape(-1, 3), triangles[triangles[:, 0] != triangles[:, 2]]
