"""Vertex normals, as the cross product of two tangents that are linear in the vertices.

That linearity gives each normal an exact and cheap derivative by the shape coefficients, with no need to
visit its neighbours during a fit.
"""

import numpy as np
from scipy import sparse

from symgui.arrays import Array
from symgui.mesh.topology import half_edges
from symgui.mesh.vectors import cross, dot, from_components, lengths, unit
from symgui.model.morphable import MorphableModel, once_per_model


def tangent_operators(vertices: Array, triangles: Array) -> tuple[sparse.csr_array, sparse.csr_array]:
    """Two (V, V) matrices that give tangents of any mesh that is shaped roughly like `vertices`.

    Each row is the least-squares gradient over a vertex's neighbours, along one axis of its tangent plane.
    """
    count = len(vertices)
    start, end = half_edges(triangles)
    sides = (vertices[end] - vertices[start]).astype(float)

    def summed(values: Array) -> Array:
        return np.bincount(start, values, count)

    facing = np.repeat(cross(sides[0::3], sides[1::3]), 3, axis=0)
    normals = unit(np.column_stack([summed(axis) for axis in facing.T]))
    across = unit(cross(np.eye(3)[np.abs(normals).argmin(axis=1)], normals))
    along = cross(normals, across)

    # Both directions of each side, so that a vertex on the border sees all its neighbours.
    start, end, sides = np.r_[start, end], np.r_[end, start], np.r_[sides, -sides]
    u, v, inverse_length = dot(sides, across[start]), dot(sides, along[start]), 1 / lengths(sides)
    uu, uv, vv = (summed(inverse_length * product) for product in (u * u, u * v, v * v))
    scale = inverse_length / (uu * vv - uv * uv + 1e-12)[start]

    def operator(weights: Array) -> sparse.csr_array:
        own = np.arange(count)
        entries = np.r_[weights, -summed(weights)].astype(np.float32)
        return sparse.csr_array(
            (entries, np.array([np.r_[start, own], np.r_[end, own]], np.int32)), shape=(count, count)
        )

    return operator(scale * (vv[start] * u - uv[start] * v)), operator(
        scale * (uu[start] * v - uv[start] * u)
    )


@once_per_model
def model_tangents(model: MorphableModel) -> tuple[sparse.csr_array, sparse.csr_array]:
    return tangent_operators(model.shape.mean, model.triangles)


def vertex_normals(model: MorphableModel, vertices: Array) -> Array:
    """(V, 3) unit normals of one of the model's shapes."""
    axes = np.ascontiguousarray(vertices.T)  # scipy is quicker with three vectors than with three columns.
    across, along = (from_components(*(rows @ axis for axis in axes)) for rows in model_tangents(model))
    return unit(cross(across, along))


@once_per_model
def mean_normals(model: MorphableModel) -> Array:
    return vertex_normals(model, model.shape.mean)


def normals_vjp(across: Array, along: Array, by_normal: Array) -> tuple[Array, Array]:
    """From derivatives (n, m, 3) by the unit normal, those by the two tangents (n, 3) that make it."""
    product = cross(across, along)
    size = lengths(product)[:, None, None]
    normal = product[:, None] / size
    by_product = (by_normal - dot(by_normal, normal)[..., None] * normal) / size
    return cross(along[:, None], by_product), cross(by_product, across[:, None])
