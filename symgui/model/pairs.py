"""The symmetric vertex pairs of Eq. 8."""

import msgspec
import numpy as np

from symgui.arrays import Array
from symgui.mesh.sampling import farthest_point_sampling
from symgui.model.morphable import MorphableModel, Part, once_per_model

DEFAULT_PAIR_COUNT = 400


class Pairs(msgspec.Struct, frozen=True):
    """Vertices on the subject's left, their partners, and each pair's weight; all of one length."""

    left: tuple[int, ...] = ()
    right: tuple[int, ...] = ()
    weights: tuple[float, ...] = ()

    def __repr__(self) -> str:
        return f"<{len(self)} Pairs>"

    def __len__(self) -> int:
        return len(self.left)


def mirror_pairs(model: MorphableModel, vertices: Array) -> Pairs:
    """Pair each vertex, from either side, with its mirror partner. Drops midline vertices and repeats."""
    vertices = np.asarray(vertices, dtype=int)
    vertices = vertices[model.mirror[vertices] != vertices]
    partners = model.mirror[vertices]
    x = model.shape.mean[:, 0]
    left = np.unique(np.where(x[vertices] >= x[partners], vertices, partners))
    return Pairs(tuple(left.tolist()), tuple(model.mirror[left].tolist()), (1.0,) * len(left))


def left_face_vertices(model: MorphableModel) -> Array:
    """The skin of the face's left half."""
    x = model.shape.mean[:, 0]
    return np.flatnonzero(model.face_mask & (model.parts == Part.SKIN) & (x > x[model.mirror]))


@once_per_model
def spread_pairs(model: MorphableModel, count: int) -> Pairs:
    """Up to `count` pairs, evenly spread over the face."""
    left = left_face_vertices(model)
    return mirror_pairs(model, left[farthest_point_sampling(model.shape.mean[left], count)])


def default_pairs(model: MorphableModel) -> Pairs:
    return spread_pairs(model, DEFAULT_PAIR_COUNT)


def albedo_asymmetry(model: MorphableModel, albedo: Array) -> float:
    """The mean absolute left-right difference of per-vertex `albedo` (V, 3), divided by its mean.

    It is always over the default pairs, so that fits with other pairs, or none, can be compared.
    """
    pairs = default_pairs(model)
    left, right = albedo[list(pairs.left)], albedo[list(pairs.right)]
    return float(np.abs(left - right).mean() / max(np.abs(left + right).mean() / 2, 1e-6))
