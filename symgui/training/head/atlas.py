"""Where each island of the head lies in the texture."""

import numpy as np

from symgui.arrays import Array

_BOXES = {
    "head": (0.0, 0.15, 1.0, 1.0),
    "right_eyeball": (0.0, 0.0, 0.15, 0.15),
    "left_eyeball": (0.15, 0.0, 0.3, 0.15),
    "mouth": (0.3, 0.0, 0.42, 0.15),
    "right_socket": (0.42, 0.0, 0.49, 0.075),
    "left_socket": (0.42, 0.075, 0.49, 0.15),
    "upper_teeth": (0.49, 0.075, 0.75, 0.15),
    "lower_teeth": (0.49, 0.0, 0.75, 0.075),
    "neck": (0.75, 0.0, 1.0, 0.15),
}
_GUTTER = 0.006


def place_island(name: str, corners: Array) -> Array:
    """An island's flat coordinates (..., 2), stretched to fill its box."""
    flat = corners.reshape(-1, 2)
    unit = (corners - flat.min(axis=0)) / np.ptp(flat, axis=0)
    low, high = np.reshape(_BOXES[name], (2, 2))
    return low + _GUTTER + (high - low - 2 * _GUTTER) * (_face_enlarged(unit) if name == "head" else unit)


def _face_enlarged(unit: Array) -> Array:
    """MakeHuman's head island lies on its side, and gives the scalp most of the room."""
    across, up = 2 * unit[..., 1] - 1, 1 - unit[..., 0]
    return np.stack([np.arctan(4.5 * across) / np.arctan(4.5) / 2 + 0.5, _stretched(up)], axis=-1)


def _stretched(up: Array) -> Array:
    low, high, values = (np.arctan(4.5 * (height - 0.27)) for height in (0, 1, up))
    return (values - low) / (high - low)
