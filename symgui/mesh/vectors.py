"""Arithmetic on many short vectors, whose components run along the last axis.

Results are laid out with each component's values next to each other in memory. numpy's inner loop then runs
over the points and not over two or three components, which is several times quicker.
"""

import numpy as np

from symgui.arrays import Array


def from_components(*components: Array) -> Array:
    return np.array([component.T for component in components]).T


def dot(a: Array, b: Array) -> Array:
    return np.einsum("...i,...i->...", a, b)


def cross(a: Array, b: Array) -> Array:
    ax, ay, az, bx, by, bz = a[..., 0], a[..., 1], a[..., 2], b[..., 0], b[..., 1], b[..., 2]
    return from_components(ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx)


def lengths(vectors: Array) -> Array:
    """Never quite zero."""
    return np.sqrt(dot(vectors, vectors) + 1e-20)


def unit(vectors: Array) -> Array:
    return vectors / lengths(vectors)[..., None]


def outer(values: Array, vector: Array) -> Array:
    """Each of `values` times one `vector`."""
    return np.multiply.outer(vector, values.T).T


def times(vectors: Array, matrix: Array) -> Array:
    """`vectors @ matrix`, in the vectors' precision. `matrix` may be one vector."""
    precision = np.promote_types(vectors.dtype, np.float32)
    product = matrix.T.astype(precision) @ vectors.T.reshape(vectors.shape[-1], -1)
    return product.reshape(*matrix.shape[1:], *vectors.shape[-2::-1]).T


def picked(vectors: Array, rows: Array) -> Array:
    """`vectors[rows]`."""
    return vectors.T.take(rows, axis=-1).T


def degrees_between(first: Array, second: Array) -> float:
    """The angle between two unit vectors."""
    return float(np.degrees(np.arccos(np.clip(np.dot(first, second), -1, 1))))
