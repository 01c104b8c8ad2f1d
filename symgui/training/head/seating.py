"""Keeping a changed head whole: its lips stay shut, and its eyeballs and teeth stay inside."""

import numpy as np
from scipy.spatial import KDTree

from symgui.arrays import Array, smoothstep
from symgui.mesh.vectors import unit
from symgui.model.morphable import Part
from symgui.training.head import loops
from symgui.training.head.mesh import PIECE_STEP, HeadMesh
from symgui.training.head.quads import steps_from

_LIP_STATIONS = 13
"""Where the lips are held together. They crowd towards the corners, where the gap changes fastest."""
_PAST_LIPS = 4
"""Rings from where the lips meet."""
_CHEEK_SIDES = (12.0, 20.0)
"""Millimetres from the midline."""


def seated(mesh: HeadMesh, offsets: Array) -> Array:
    """`offsets` (C, 3, K), with the lips moving as one and the pieces following the skin. This is linear."""
    offsets, vertices = with_lips_together(mesh, offsets), mesh.vertices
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


def with_lips_together(mesh: HeadMesh, controls: Array, overlap: float = 0.0) -> Array:
    """Places or offsets (C, 3, K), changed so that the lips meet, and by `overlap` millimetres more."""
    upper, lower = loops.lips(mesh, loops.LIP_CONTACT_RING)
    x, count = mesh.vertices[:, 0], len(mesh.kept)
    stations = x[upper[-1]] * np.sin(np.linspace(-1.4, 1.4, _LIP_STATIONS + 2)) / np.sin(1.4)
    apart = (loops.points_along(upper, x, stations[1:-1]), loops.points_along(lower, x, stations[1:-1]))

    def gaps(values: Array) -> Array:
        return mesh.refine(values, apart[0]) - mesh.refine(values, apart[1])

    to_upper, to_lower = (steps_from(mesh.triangles, run[1:-1])[:count] for run in (upper, lower))
    sides = np.clip((to_lower - to_upper) / 4, -1, 1) * smoothstep(abs(mesh.lip_rings[:count]), 16, 4)
    pulls = np.zeros((len(controls), _LIP_STATIONS))
    for pull, peak in zip(pulls.T, np.eye(len(stations))[1:-1], strict=True):
        pull[:count] = sides * np.interp(x[:count], stations, peak)
    together = controls.copy()
    together[:, 1] -= pulls @ np.linalg.solve(gaps(pulls), gaps(controls[:, 1]) + overlap)
    return together


def within_cheeks(mesh: HeadMesh, offsets: Array) -> Array:
    """`offsets` (V, 3, K), with the sides of the mouth's inside following the skin that covers them.

    Otherwise a gaunt head's cheeks would sink through them.
    """
    inside = np.flatnonzero(mesh.parts == Part.MOUTH_INSIDE)
    skin = np.flatnonzero((mesh.parts == Part.SKIN) & (mesh.lip_rings > _PAST_LIPS))
    covering = skin[KDTree(mesh.vertices[skin]).query(mesh.vertices[inside], 8)[1]]
    shares = smoothstep(abs(mesh.vertices[inside, 0]), *_CHEEK_SIDES)
    moved = offsets.copy()
    moved[inside] += shares[:, None, None] * (offsets[covering].mean(axis=1) - offsets[inside])
    return moved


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
