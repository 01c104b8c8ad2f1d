"""Making the eyeballs and teeth follow the skin, so that they never show through it."""

import numpy as np
from scipy.spatial import KDTree

from symgui.arrays import Array
from symgui.model.normals import unit
from symgui.training.head.mesh import PIECE_STEP, HeadMesh


def seated(mesh: HeadMesh, offsets: Array) -> Array:
    """`offsets` (C, 3, K), with the pieces also moving as the skin round them does. This is linear."""
    offsets, vertices = offsets.copy(), mesh.refine(mesh.controls)
    for side, sign in (("right", -1), ("left", 1)):
        rim = np.flatnonzero((mesh.eye_rings == 1) & (sign * vertices[:, 0] > 0))
        _seat_eyeball(mesh, offsets, mesh.piece_controls(f"{side}_eyeball"), rim, vertices[rim])
    lining = np.flatnonzero(mesh.lip_rings <= 0)
    for name in ("upper_teeth", "lower_teeth"):
        nearby = KDTree(vertices[mesh.piece_vertices[name]]).query(vertices[lining])[0] < 6
        controls = mesh.piece_controls(name)
        places = (vertices[lining[nearby]] - mesh.controls[controls][0]) / PIECE_STEP
        fit = _affine_fit(np.column_stack([np.ones(len(places)), places]), stiffness=0.1)
        offsets[controls] += _at_controls(np.tensordot(fit, mesh.refine(offsets, lining[nearby]), 1))
    return offsets


def _seat_eyeball(mesh: HeadMesh, offsets: Array, controls: slice, rim: Array, points: Array) -> None:
    """Move the ball across with the lids, then in and out until it meets them as it did before."""
    lids = mesh.refine(offsets, rim)
    offsets[controls, :2] += lids[:, :2].mean(axis=0)
    places = (points - mesh.controls[controls][0]) / PIECE_STEP
    ball = np.tensordot(np.column_stack([1 - places.sum(axis=1), places]), offsets[controls], 1)
    outward = unit(places)
    gaps = np.einsum("nc,nck->nk", outward, lids - ball)
    design = outward[:, 2:] * np.column_stack([np.ones(len(places)), places * (1, 1, 0)])
    offsets[controls, 2] += _at_controls(_affine_fit(design, stiffness=0.01) @ gaps)


def _affine_fit(design: Array, stiffness: float) -> Array:
    """(4, n): from n values to a shift and three slopes, of which the slopes are held back."""
    return np.linalg.solve(design.T @ design + stiffness * len(design) * np.diag([0, 1, 1, 1]), design.T)


def _at_controls(shift_and_slopes: Array) -> Array:
    return np.concatenate([shift_and_slopes[:1], shift_and_slopes[:1] + shift_and_slopes[1:]])
