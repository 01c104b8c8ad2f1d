"""From the networks' dense points to named landmarks, as people place them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from symgui.arrays import Array
from symgui.resources import resource_path

CALIBRATION_FILE = "detector.npz"


@dataclass(frozen=True, eq=False)
class Calibration:
    """Each landmark is a blend of a few dense points near it, plus an offset that turns with the head.

    It is learnt on frontal, neutral faces. Being local and in 3D keeps it true on turned and smiling ones.
    """

    names: tuple[str, ...]
    neighbours: Array
    """(n, k) dense point numbers."""
    weights: Array
    """(n, k), summing to one."""
    offsets: Array
    """(n, 3) in `head_axes`."""
    mirror: Array
    """(468,) each mesh point's partner."""

    def locate(self, dense: Array) -> Array:
        """(n, 3) landmarks in the frame of `dense` (510, 3)."""
        return np.einsum("nk,nkc->nc", self.weights, dense[self.neighbours]) + self.offsets @ head_axes(dense)


def head_axes(mesh: Array) -> Array:
    """(3, 3) rows to the subject's left, down and into the head, each as long as the face is wide."""
    across = mesh[[263, 454, 356]].mean(axis=0) - mesh[[33, 234, 127]].mean(axis=0)
    down = mesh[[2, 205, 425]].mean(axis=0) - mesh[[10, 67, 297]].mean(axis=0)
    down -= across * (down @ across) / (across @ across)
    down /= np.linalg.norm(down)
    return np.array([across, down * np.linalg.norm(across), np.cross(across, down)])


@cache
def shipped_calibration() -> Calibration:
    with np.load(resource_path(CALIBRATION_FILE)) as arrays:
        return Calibration(**{**arrays, "names": tuple(arrays["names"].tolist())})
