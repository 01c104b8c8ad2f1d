"""Blurring per-vertex values over the head, by distances on the mean face."""

import numpy as np
from scipy import sparse

from symgui.arrays import Array
from symgui.mesh.sampling import farthest_point_sampling
from symgui.mesh.topology import half_edges
from symgui.mesh.vectors import cross, lengths
from symgui.model.morphable import MorphableModel, Part, once_per_model

_CENTRES = 220
_CENTRE_REACH = 11.0
"""Millimetres: the deviation of the Gaussian around each centre of `blur_widely`."""
_TAIL = 0.01
"""Each Gaussian is lowered by this much, so that it ends without a step and most of their matrix is empty."""


def smoothstep(values: Array, zero: float | Array, one: float | Array) -> Array:
    """A smooth step, from 0 where `values` is `zero` to 1 where it is `one`."""
    share = np.clip((values - zero) / (one - zero), 0, 1).astype(np.float32)
    return share * share * (3 - 2 * share)


@once_per_model
def vertex_areas(model: MorphableModel) -> Array:
    """(V,) square millimetres."""
    a, b, c = model.shape.mean[model.triangles.T]
    thirds = np.repeat(lengths(cross(b - a, c - a)) / 6, 3)
    return np.bincount(model.triangles.ravel(), thirds, model.vertex_count).astype(np.float32)


@once_per_model
def _diffusion(model: MorphableModel) -> tuple[sparse.csr_array, float]:
    """The matrix that averages each vertex with its neighbours, and the face's usual edge length."""
    start, end = half_edges(model.triangles)
    own = np.arange(model.vertex_count)
    rows, columns = np.array([np.r_[start, own], np.r_[end, own]], np.int32)
    shares = (1 / np.bincount(rows)[rows]).astype(np.float32)
    edges = lengths(model.shape.mean[start] - model.shape.mean[end])
    on_face = model.face_mask[start] & (model.parts[start] == Part.SKIN)
    usual = np.average(edges[on_face], weights=vertex_areas(model)[start[on_face]])
    return sparse.csr_array((shares, (rows, columns)), shape=(len(own), len(own))), float(usual)


def blur(model: MorphableModel, values: Array, millimetres: float) -> Array:
    """`values` (V, ...) spread along the mesh's edges: less far where it is dense, as on lids and lips."""
    average, edge = _diffusion(model)
    values = values.astype(np.float32)
    for _ in range(max(1, round(2.3 * (millimetres / edge) ** 2))):
        values = average @ values
    return values


@once_per_model
def _bumps(model: MorphableModel) -> sparse.csr_array:
    """(C, V) Gaussians around centres that cover the face and its mirror image alike."""
    mean = model.shape.mean
    face = np.flatnonzero(
        model.face_mask & (model.parts == Part.SKIN) & (mean[:, 0] >= mean[model.mirror, 0])
    )
    half = face[farthest_point_sampling(mean[face], _CENTRES // 2)]
    squares, rows = (mean**2).sum(axis=1), []
    for centres in np.array_split(np.r_[half, model.mirror[half]], 10):
        squared = squares[centres, None] - 2 * mean[centres] @ mean.T + squares
        # The floor keeps far tails from becoming denormal numbers, which are very slow to work with.
        gaussians = np.exp(np.maximum(-squared / (2 * _CENTRE_REACH**2), -25))
        rows.append(sparse.csr_array(np.maximum(gaussians - _TAIL, 0)))
    bumps = sparse.vstack(rows, format="csr")
    bumps.data /= (bumps.sum(axis=0) + 0.05)[bumps.indices]
    return bumps


def blur_widely(model: MorphableModel, values: Array, weights: Array) -> Array:
    """The weighted mean of `values` (V, c) within some 15 mm. Far from any weight it is the overall mean."""
    bumps, weights = _bumps(model), (weights * vertex_areas(model)).astype(np.float32)
    overall = weights @ values / (weights.sum() + 1e-6)
    sums = bumps @ (np.column_stack([values - overall, np.ones_like(weights)]) * weights[:, None])
    return overall + bumps.T @ (sums[:, :-1] / (sums[:, -1:] + 8))
