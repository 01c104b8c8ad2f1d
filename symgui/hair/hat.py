"""Where a hat ends, and the hair under it begins."""

from collections.abc import Sequence

import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.hair.grid import DEGREES
from symgui.hair.matte import Matte, at
from symgui.hair.scalp import Scalp

_EDGE, _DIP = (-17, 18), 18
"""Millimetres: the lowest and highest that it ends at the temples, and how much lower it ends behind."""


def under_hat(scalp: Scalp, normals: Array, mattes: Sequence[Matte]) -> Array | None:
    """(ROWS, COLUMNS) from 0 on it to 1 below it, or None for a bare head or a scarf.

    Where no photo shows its edge, that goes on from where it is last seen.
    """
    if not any(matte.hatted for matte in mattes) or any(matte.scarf for matte in mattes):
        return None
    seen = [
        (at(matte.headwear, matte.cells(scalp.points)) > 0.5)
        & (normals @ matte.towards(scalp.grid.middle) > 0)
        for matte in mattes
    ]
    beside = np.any(seen, axis=0) & (DEGREES > 45)
    edge = float(np.clip(np.quantile(scalp.heights[beside], 0.05) if beside.any() else 0, *_EDGE))
    return smoothstep(scalp.heights - edge + _DIP * smoothstep(DEGREES, 70, 150), 2, -8)
