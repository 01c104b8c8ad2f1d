"""Which pixels belong to the head. A fit misses the cheek by millimetres, and the scalp by centimetres."""

import cv2
import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from symgui.arrays import Array, smoothstep

_FAINT_EDGE = 0.01
"""The step in colour between neighbours that halves their affinity."""
_REGULARISER = 1.5e-4
"""A weak pull towards background, for pockets that edges close off, such as sky between two curls."""


def signed_distance(mask: Array) -> Array:
    """Each pixel's distance from the mask's outline, negative outside. The picture's border is no outline."""
    inside, outside = (cv2.distanceTransform(part.view(np.uint8), cv2.DIST_L2, 5) for part in (mask, ~mask))
    return np.clip(inside - outside, -1e3, 1e3)


def head_matte(colours: Array, head: Array, unknown: Array) -> Array:
    """(H, W) from 0 to 1. `head`, with its `unknown` pixels labelled by a random walker (Grady, 2006).

    So the matte steps on an edge in the photo, and where there is none it fades across the unknown pixels.
    """
    matte, count = (head & ~unknown).astype(np.float32), int(unknown.sum())
    if not count:
        return matte
    index = np.arange(head.size).reshape(head.shape)
    first, second = (
        np.r_[index[:-1].ravel(), index[:, :-1].ravel()],
        np.r_[index[1:].ravel(), index[:, 1:].ravel()],
    )
    free, flat = unknown.ravel(), colours.reshape(-1, 3)
    needed = free[first] | free[second]
    first, second = first[needed], second[needed]
    steps = np.abs(flat[first] - flat[second]).max(axis=1).astype(float)
    affinities = sparse.csr_array(
        (1 / (1 + (steps / _FAINT_EDGE) ** 4), (first, second)), shape=(head.size,) * 2
    )
    affinities = (affinities + affinities.T)[free]
    system = sparse.diags_array(affinities.sum(axis=1) + _REGULARISER) - affinities[:, free]
    solver = splu(system.tocsc(), "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    matte[unknown] = solver.solve(affinities @ matte.ravel())
    # A little leaks through any edge, and would show as a halo.
    return _guided_filter(smoothstep(matte, 0.15, 0.95), colours)


def _guided_filter(matte: Array, guide: Array) -> Array:
    """He, Sun and Tang, 2010. It antialiases: a pixel that mixes two colours is partly in the matte."""

    def mean(values: Array) -> Array:
        return cv2.blur(values.reshape(*matte.shape, -1), (5, 5)).reshape(values.shape)

    colour, level = mean(guide), mean(matte)
    variance = mean(guide[..., None] * guide[..., None, :]) - colour[..., None] * colour[..., None, :]
    covariance = mean(guide * matte[..., None]) - colour * level[..., None]
    slope = np.linalg.solve(variance + 2e-4 * np.eye(3, dtype=np.float32), covariance[..., None])[..., 0]
    return np.clip((mean(slope) * guide).sum(axis=2) + mean(level - (slope * colour).sum(axis=2)), 0, 1)
