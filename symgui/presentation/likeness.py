"""The part of a face's shape that is the person's own, and so may be softened or exaggerated.

A caricature that scales the whole difference from the model's mean scales ancestry, sex and age with it. Here
those are projected out first, as are the proportions that racist cartoons have always distorted.
"""

from functools import cache

import numpy as np
from scipy.linalg import orth

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.resources import resource_path

GROUPS_FILE = "face-groups.npz"

_X, _Y, _Z = range(3)
HELD_PROPORTIONS = {
    "upper lip": ("upper_lip_top", "upper_lip_bottom", _Y),
    "lower lip": ("lower_lip_top", "lower_lip_bottom", _Y),
    "mouth's width": ("left_mouth_corner", "right_mouth_corner", _X),
    "mouth's projection": ("upper_lip_top", "nose_bridge_1", _Z),
    "nose's width": ("left_nose_wing", "right_nose_wing", _X),
    "nose's projection": ("nose_tip", "nose_base", _Z),
    "nose's length": ("nose_bridge_1", "nose_base", _Y),
    "nose's bridge": ("nose_bridge_2", "left_eye_inner", _Z),
    "left eye's opening": ("left_upper_lid_2", "left_lower_lid_2", _Y),
    "right eye's opening": ("right_upper_lid_2", "right_lower_lid_2", _Y),
    "left eye's slant": ("left_eye_outer", "left_eye_inner", _Y),
    "right eye's slant": ("right_eye_outer", "right_eye_inner", _Y),
    "ears' span": ("left_ear_3", "right_ear_3", _X),
    "neck's width": ("left_neck_side", "right_neck_side", _X),
    "neck's length": ("chin", "left_neck_front", _Y),
    "chin's projection": ("chin", "left_neck_front", _Z),
}
"""Each is the distance between two anchors along one axis. A photo hardly shows the last few."""
_ANCHOR_NOISE = 0.5
"""Millimetres to which a group's anchors are matched, when its mean is carried into a model."""


def own_part(model: MorphableModel, shape: Array) -> Array:
    """(K,) what is left of the coefficients `shape` once all that must be held is taken out."""
    held = _held_directions(model)
    return shape - held @ (held.T @ shape)


@once_per_model
def own_axes(model: MorphableModel) -> Array:
    """(K, K) the principal axes of `own_part`, by how far they move the face.

    The model's own first components are mostly age and sex, so next to nothing of them is left.
    """
    moves = model.shape.basis[model.face_mask].reshape(-1, model.shape.count)
    kept = own_part(model, np.eye(model.shape.count))
    return np.linalg.eigh(kept.T @ (moves.T @ moves) @ kept)[1][:, ::-1]


@once_per_model
def _held_directions(model: MorphableModel) -> Array:
    """(K, n) orthonormal. Coefficients are whitened, so what remains is independent of these."""
    bases = dict(zip(model.anchor_names, _anchor_bases(model), strict=True))
    proportions = [
        (bases[first] - bases[second])[axis]
        for first, second, axis in HELD_PROPORTIONS.values()
        if first in bases and second in bases
    ]
    names, offsets = _group_offsets()
    known = [index for index, name in enumerate(names) if name in bases]
    basis = np.concatenate([bases[names[index]] for index in known])
    ridge = basis.T @ basis + _ANCHOR_NOISE**2 * np.eye(model.shape.count)
    groups = np.linalg.solve(ridge, basis.T @ offsets[known].reshape(len(basis), -1))
    return orth(np.column_stack([*proportions, groups]))


def _anchor_bases(model: MorphableModel) -> Array:
    """(n, 3, K) how each anchor moves with each component."""
    corners, weights = model.anchors.corners, model.anchors.weights
    return np.einsum("nc,ncak->nak", weights, model.shape.basis[corners], dtype=float)


@cache
def _group_offsets() -> tuple[list[str], Array]:
    """Anchors' names, and (n, 3, G) millimetres by which each group's mean face moves them."""
    with np.load(resource_path(GROUPS_FILE)) as arrays:
        return arrays["names"].tolist(), arrays["offsets"]
