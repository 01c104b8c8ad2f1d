"""The array type, whose shapes the docstrings give, and a helper for arrays of any shape."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


def smoothstep(values: Array, zero: float | Array, one: float | Array) -> Array:
    """0 where `values` is `zero` and 1 where it is `one`, with a cubic between."""
    t = np.clip((values - zero) / (one - zero), 0, 1).astype(np.float32)
    return t * t * (3 - 2 * t)
