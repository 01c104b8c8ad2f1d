"""From the networks' dense points to named landmarks, as people place them."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.schemes import OUTLINE, mirror_name
from symgui.resources import resource_path

CALIBRATION_FILE = "detector.npz"

_BELOW_NOSE = 2
RIM = [127, 234, 93, 132, 58, 172, 136, 150, 149, 176, 148, 152]
RIM += [377, 400, 378, 379, 365, 397, 288, 361, 323, 454, 356]
_MIDDLE_OF_LIDS = {"right": (472, 480), "left": (493, 501)}
_LIDS = (
    ("eye_top_outer", "eye_top_inner", "upper_lid_1", "upper_lid_2", "upper_lid_3"),
    ("eye_bottom_outer", "eye_bottom_inner", "lower_lid_1", "lower_lid_2", "lower_lid_3"),
)
_SHUT_TO_OPEN = (0.024, 0.037)
"""Face widths between the eye network's lids. Blends learnt on open eyes would leave shut ones half open."""
_UPPER_LID_SHARE = 0.7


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
    turn_bias: Array
    """(n, 2) face widths right and down that each landmark lacks, over the sine of a yaw to the right."""

    def unbiasing(self, mesh: Array) -> Array:
        """(n, 2) pixels to add to a turned face's landmarks. The networks draw it too flat and too wide."""
        sine, axes = turn_frame(mesh)
        partners = [self.names.index(mirror_name(name)) for name in self.names]
        return abs(sine) * (self.turn_bias if sine > 0 else self.turn_bias[partners] * (-1, 1)) @ axes

    def locate(self, dense: Array) -> Array:
        """(n, 2) photo positions of the landmarks, from `dense` (510, 3)."""
        axes = head_axes(dense)
        points = np.einsum("nk,nkc->nc", self.weights, dense[self.neighbours]) + self.offsets @ axes
        outline = [name in OUTLINE for name in self.names]
        points[outline, :2] += _slides_to_silhouette(points[outline], dense, axes)
        for side, (lower_lid, upper_lid) in _MIDDLE_OF_LIDS.items():
            opening = (dense[lower_lid] - dense[upper_lid]) @ np.linalg.inv(axes)[:, 1]
            upper, lower = ([self.names.index(f"{side}_{name}") for name in lid] for lid in _LIDS)
            closing = np.interp(opening, _SHUT_TO_OPEN, (0.9, 0)) * (points[lower] - points[upper])
            points[upper] += _UPPER_LID_SHARE * closing
            points[lower] -= (1 - _UPPER_LID_SHARE) * closing
        return points[:, :2]


def _slides_to_silhouette(points: Array, mesh: Array, axes: Array) -> Array:
    """(n, 2) moves. As the head turns, the mesh's rim goes behind the far cheek, the new outline."""
    to_head = np.linalg.inv(axes)
    x, y, _ = ((mesh - mesh[_BELOW_NOSE]) @ to_head).T
    cheeks = mesh[((np.abs(x) > 0.22) | (y > 0.38)) & (y > -0.4), :2]
    x, y, _ = ((points - mesh[_BELOW_NOSE]) @ to_head).T
    outward = np.column_stack([x, 0.8 * np.maximum(y, 0)]) @ _unit(axes[:2, :2])
    outward = _unit(outward)
    bulge = (cheeks @ outward.T).max(axis=0) - (mesh[RIM, :2] @ outward.T).max(axis=0)
    # The network's cheeks are a little full, so a slight bulge is not believed.
    return outward * np.maximum(0.9 * bulge - 0.02 * np.linalg.norm(axes[0]), 0)[:, None]


def _unit(rows: Array) -> Array:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)


def head_axes(mesh: Array) -> Array:
    """(3, 3) rows to the subject's left, down and into the head, each as long as the face is wide."""
    across = mesh[[263, 454, 356]].mean(axis=0) - mesh[[33, 234, 127]].mean(axis=0)
    down = mesh[[2, 205, 425]].mean(axis=0) - mesh[[10, 67, 297]].mean(axis=0)
    down -= across * (down @ across) / (across @ across)
    down /= np.linalg.norm(down)
    return np.array([across, down * np.linalg.norm(across), np.cross(across, down)])


def turn_frame(mesh: Array) -> tuple[float, Array]:
    """The sine of the mesh's yaw, and (2, 2) rows right and down in the photo, rolled and sized like it."""
    across, down, _ = head_axes(mesh)
    width, (x, y) = np.linalg.norm(across), _unit(down[None, :2])[0]
    return float(across[2] / width), width * np.array([[y, -x], [x, y]])


@cache
def shipped_calibration() -> Calibration:
    with np.load(resource_path(CALIBRATION_FILE)) as arrays:
        return Calibration(**{**arrays, "names": tuple(arrays["names"].tolist())})
