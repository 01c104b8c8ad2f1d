"""Blurring per-vertex values over the head, by distances on the mean face."""

import numpy as np
from scipy import sparse

from symgui.arrays import Array
from symgui.mesh.smoothing import PictureBlur, diffusion_step
from symgui.mesh.topology import half_edges
from symgui.mesh.vectors import cross, lengths
from symgui.model.morphable import MorphableModel, Part, once_per_model

_HEAD_RADIUS, _CELL = 70, 3
"""Millimetres."""


@once_per_model
def vertex_areas(model: MorphableModel) -> Array:
    """(V,) square millimetres. Never quite zero, though a model may have a vertex that no triangle uses."""
    a, b, c = model.shape.mean[model.triangles.T]
    thirds = np.repeat(lengths(cross(b - a, c - a)) / 6, 3)
    return np.bincount(model.triangles.ravel(), thirds, model.vertex_count).clip(1e-6).astype(np.float32)


@once_per_model
def _diffusion(model: MorphableModel) -> tuple[sparse.csr_array, float]:
    """One step of diffusion, and the face's usual edge length."""
    start, end = half_edges(model.triangles)
    edges = lengths(model.shape.mean[start] - model.shape.mean[end])
    on_face = model.face_mask[start] & (model.parts[start] == Part.SKIN)
    usual = np.average(edges[on_face], weights=vertex_areas(model)[start[on_face]])
    return diffusion_step(model.triangles, model.vertex_count), float(usual)


def blur(model: MorphableModel, values: Array, sigma: float) -> Array:
    """`values` (V, ...) diffused by about `sigma` millimetres: less where the mesh is dense, as on lips."""
    average, edge = _diffusion(model)
    values = values.astype(np.float32)
    for _ in range(max(1, round(2.3 * (sigma / edge) ** 2))):
        values = average @ values
    return values


@once_per_model
def neighbours(model: MorphableModel) -> sparse.csr_array:
    """(V, V) symmetric, with an entry for each edge that lies within one `Part`."""
    start, end = half_edges(model.triangles)
    edges = sparse.csr_array(
        (model.parts[start] == model.parts[end], (start, end)), (model.vertex_count,) * 2
    )
    edges.eliminate_zeros()
    return sparse.csr_array(edges + edges.T)


@once_per_model
def unrolled(model: MorphableModel) -> PictureBlur:
    """The mean face in cylindrical projection, which is symmetric and gives the cheeks their true width.

    What lies above the face is put on its upper edge.
    """
    points = model.shape.mean - model.shape.mean[model.face_mask].mean(axis=0)
    x, y, z = points.T
    height = np.minimum(y, y[model.face_mask].max() - _CELL)
    return PictureBlur(np.column_stack([_HEAD_RADIUS * np.arctan2(x, z + _HEAD_RADIUS), height]), _CELL, 96)
