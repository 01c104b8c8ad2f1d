"""What a reader finds in a model file, and the checks that every such value passes."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from symgui.arrays import Array
from symgui.errors import ContentError
from symgui.model.morphable import Expressions
from symgui.model.pca import Pca

MOST_VERTICES = 500_000
MOST_COMPONENTS = 2_000
MOST_VALUES = 300_000_000
"""In one array. Basel's bases hold 32 million each."""
_LARGEST_VALUE = 1e12


class BadModel(ContentError):
    """Why a model or mesh cannot be used."""


@dataclass(frozen=True, eq=False)
class RawModel:
    """The fields of `MorphableModel` that a file holds, in the file's vertex order. None if it has none."""

    source: str
    licence: str
    shape: Pca
    triangles: Array
    albedo: Pca | None = None
    expressions: Expressions | None = None
    uvs: Array | None = None
    """(T, 3, 2) with v up. They may overlap, or lie outside the unit square."""
    mirror: Array | None = None
    anchors: Mapping[str, int] = field(default_factory=dict)
    """The vertex of each anchor that the model's own tables name."""


def check_size(what: str, shape: tuple[int, ...]) -> None:
    """Refuse an array by its header, before any memory is taken for it."""
    if np.prod(shape, dtype=float) > MOST_VALUES:
        size = " x ".join(map(str, shape))
        raise BadModel(f"its header claims {size} values for {what}; the limit is {MOST_VALUES:,}")


def numbers(what: str, values: Array) -> Array:
    """`values` as float32, all finite."""
    if values.dtype.kind not in "fiu":
        raise BadModel(f"{what} is not an array of numbers")
    if values.size and not max(abs(float(values.min())), abs(float(values.max()))) < _LARGEST_VALUE:
        raise BadModel(f"{what} holds NaN, infinity or absurdly large numbers")
    return values.astype(np.float32, copy=False)


def indices(what: str, values: Array, count: int, first: int = 0) -> Array:
    """`values`, which count `count` things from `first`, as int32 counting from 0."""
    if (numbers(what, values) % 1).any():
        raise BadModel(f"{what} holds fractions where indices belong")
    outside = values[(values < first) | (values >= count + first)]
    if outside.size:
        raise BadModel(
            f"{what} has the index {int(outside[0])}, out of the range {first} to {count - 1 + first}"
        )
    return np.ascontiguousarray(values, dtype=np.int32) - np.int32(first)


def triangle_list(values: Array, vertex_count: int, first: int = 0) -> Array:
    if values.ndim != 2 or values.shape[1] != 3 or not len(values):
        raise BadModel(f"the triangle list has the size {values.shape}, not three corners for each triangle")
    return indices("the triangle list", values, vertex_count, first)


def linear_model(what: str, mean: Array, basis: Array, scales: Array | float = 1.0, unit: float = 1.0) -> Pca:
    """From `mean` (3V values), `basis` (3V, K) or (V, 3, K), and each column's `scales`, all times `unit`."""
    mean, basis = numbers(f"the {what} mean", mean), numbers(f"the {what} basis", basis)
    if not mean.size or mean.size % 3:
        raise BadModel(f"the {what} mean has {mean.size} values, which is not three for each vertex")
    vertex_count = mean.size // 3
    if basis.shape[:-1] not in ((mean.size,), (vertex_count, 3)):
        raise BadModel(f"the {what} basis has the size {basis.shape}, but its mean has {mean.size} values")
    count = basis.shape[-1]
    if vertex_count > MOST_VERTICES or count > MOST_COMPONENTS:
        raise BadModel(
            f"it has {vertex_count:,} vertices and {count:,} {what} components; "
            f"the limits are {MOST_VERTICES:,} and {MOST_COMPONENTS:,}"
        )
    if isinstance(scales, np.ndarray):
        scales = numbers(f"the list of {what} variances", scales).ravel()
        if len(scales) != count:
            raise BadModel(f"the {what} basis has {count} components, but there are {len(scales)} variances")
    scaled = np.multiply(basis, scales * unit, dtype=np.float32, order="C")
    return Pca(mean.reshape(-1, 3) * np.float32(unit), scaled.reshape(vertex_count, 3, count))


def deviations(what: str, variances: Array) -> Array:
    variances = numbers(f"the list of {what} variances", variances)
    if (variances < 0).any():
        raise BadModel(f"a {what} variance is negative")
    return np.sqrt(variances)


def expression_modes(basis: Array) -> Expressions:
    """Nameless PCA modes (V, 3, E), each scaled by its deviation."""
    count = basis.shape[2]
    return Expressions(tuple(f"expression {i + 1}" for i in range(count)), basis, np.ones(count), False)


def blend_shapes(offsets: Mapping[str, Array]) -> Expressions:
    """Named offsets of 3V values each, which reach their full strength at 1."""
    if len({offset.size for offset in offsets.values()}) > 1:
        raise BadModel("its expressions do not all have the same number of vertices")
    columns = np.stack([offset.ravel() for offset in offsets.values()], axis=1)
    basis = linear_model("expression", np.zeros(len(columns)), columns).basis
    return Expressions(tuple(offsets), basis, np.full(len(offsets), 0.15))


def check_agreement(raw: RawModel) -> None:
    """Each array has passed its own checks; these are the ones between them."""
    vertex_count = len(raw.shape.mean)
    if not raw.shape.basis.any():
        raise BadModel("it has no shape components")
    for what, part in (("colour", raw.albedo), ("expression", raw.expressions)):
        if part is not None and len(part.basis) != vertex_count:
            raise BadModel(
                f"its {what} model has {len(part.basis)} vertices, but its shape has {vertex_count}"
            )
    if raw.uvs is not None and raw.uvs.shape != (*raw.triangles.shape, 2):
        raise BadModel(f"its UVs have the size {raw.uvs.shape}, for {len(raw.triangles)} triangles")
    if raw.mirror is not None and raw.mirror.shape != (vertex_count,):
        raise BadModel(f"its mirror table has the size {raw.mirror.shape}, for {vertex_count} vertices")
