"""Non-rigid ICP, mostly point to plane, over any linear family of displacements."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from symgui.arrays import Array
from symgui.mesh.vectors import cross, dot, lengths
from symgui.model.pca import combine

_PIN_WEIGHT = 25.0
_SLIDING = 0.15
"""What an offset along the surface costs, against one through it."""


@dataclass(frozen=True, eq=False)
class Cloud:
    """Points (n, 3) in millimetres on a surface, with their unit `normals`."""

    points: Array
    normals: Array
    features: Array
    """(n, m) what else should agree in a match, in millimetres' worth."""
    interior: Array
    """(n,) false at the border, where a match only means that the surface has ended."""

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(np.hstack([self.points, self.features]))

    def match(self, points: Array, features: Array) -> Array:
        return self._tree.query(np.hstack([points, features]), eps=0.2)[1]


def rigid_motions(points: Array, middle: Array) -> Array:
    """(n, 3, 7): shifts, small turns and a change of size about `middle`, each of a generous amount."""
    arms = points - middle
    shifts = np.broadcast_to(20 * np.eye(3), (len(points), 3, 3))
    rotations = np.stack([cross(0.2 * axis, arms) for axis in np.eye(3)], axis=2)
    return np.concatenate([shifts, rotations, 0.1 * arms[..., None]], axis=2).astype(np.float32)


def bump_heights(points: Array, centres: Array, width: float, height: float) -> Array:
    """(n, C) Gaussian bumps, cut off where they would slow float32 arithmetic down."""
    spread = cdist(points, centres, "sqeuclidean") / (2 * width**2)
    return (height * np.exp(-spread) * (spread < 12)).astype(np.float32)


def bump_motions(heights: Array) -> Array:
    """(n, 3, 3 C): each bump along each axis. Coefficients reshaped to (3, C) give `heights @ them.T`."""
    return np.einsum("ab,nc->nabc", np.eye(3, dtype=np.float32), heights).reshape(len(heights), 3, -1)


def bend(
    points: Array, features: Array, motions: Array, target: Cloud, rounds: int, pins: Array | None = None
) -> Array:
    """Coefficients of `motions` (n, 3, K), each with a unit prior, that bring `points` onto `target`.

    The last of the points belong at the known places `pins` (m, 3).
    Correspondences are weighted by IRLS with a Geman-McClure loss, whose scale shrinks each round.
    """
    flat = motions.reshape(-1, motions.shape[2])
    hessian = _SLIDING * (flat.T @ flat).astype(float) + np.eye(flat.shape[1])
    if pins is not None:
        pinned = motions[-len(pins) :].reshape(-1, flat.shape[1])
        hessian += _PIN_WEIGHT * pinned.T @ pinned
    coefficients = np.zeros(flat.shape[1])
    for tolerance in np.geomspace(8, 2, rounds):
        moved = points + combine(motions, coefficients)
        matches = target.match(moved, features)
        offsets, normals = target.points[matches] - moved, target.normals[matches]
        weights = target.interior[matches] / (1 + (lengths(offsets) / tolerance) ** 2) ** 2
        across = np.einsum("nc,nck->nk", (normals * np.sqrt(weights)[:, None]).astype(np.float32), motions)
        pull = weights[:, None] * (_SLIDING * offsets + normals * dot(offsets, normals)[:, None])
        if pins is not None:
            pull[-len(pins) :] += _PIN_WEIGHT * (pins - moved[-len(pins) :])
        gradient = flat.T @ pull.ravel().astype(np.float32) - coefficients
        coefficients += np.linalg.solve(hessian + across.T @ across, gradient)
    return coefficients
