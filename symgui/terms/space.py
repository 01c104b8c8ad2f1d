"""The unknowns of one solve, and how they move points on the face."""

from collections.abc import Callable, Mapping
from dataclasses import replace

import numpy as np
from scipy import sparse

from symgui.arrays import Array
from symgui.mesh.surface import SurfacePoints
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.model.pca import combine
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.runtime.kernels import kernel

GEOMETRY = ("shape", "expression")
ALBEDO = ("albedo",)
_REGIONAL = {"shape": "region_shape", "albedo": "region_albedo"}

Operator = Callable[[MorphableModel, int | None], sparse.csr_array]
"""Gives, for a model and a region, a matrix that takes per-vertex values to the values that a term needs."""


class ParameterLayout:
    """The first `free[block]` values of each free block, starting from `scene`.

    With a `region`, "shape" and "albedo" stand for that region's offsets. They move each vertex by the
    region's weight there, so a region is fitted as it will be blended, and no seam can appear afterwards.
    """

    def __init__(self, scene: Scene, free: Mapping[str, int], region: int | None = None) -> None:
        self.scene, self.model, self.region = scene, scene.model, region
        self.free = {block: count for block, count in free.items() if count}
        ends = np.cumsum([0, *self.free.values()]).tolist()
        self.columns = {block: slice(*ends[i : i + 2]) for i, block in enumerate(self.free)}
        self.size: int = ends[-1]

    def frees(self, *blocks: str) -> bool:
        return any(block in self.free for block in blocks)

    def values(self, parameters: Parameters, block: str) -> Array:
        """All of a block's values, free or not."""
        if self.region is not None and block in _REGIONAL:
            return getattr(parameters.identity, _REGIONAL[block])[self.region]
        return parameters.block(block)

    def pack(self, parameters: Parameters) -> Array:
        return np.concatenate(
            [[], *(self.values(parameters, block)[:count] for block, count in self.free.items())]
        )

    def unpack(self, x: Array) -> Parameters:
        start = self.scene.parameters
        blocks = {
            block: np.concatenate([x[self.columns[block]], self.values(start, block)[count:]])
            for block, count in self.free.items()
        }
        if self.region is not None:
            offsets = {name: getattr(start.identity, name).copy() for name in _REGIONAL.values()}
            for block in _REGIONAL.keys() & blocks.keys():
                offsets[_REGIONAL[block]][self.region] = blocks.pop(block)
            start = replace(start, identity=replace(start.identity, **offsets))
        return start.with_blocks(blocks)

    def track(self, points: SurfacePoints, blocks: tuple[str, ...] = GEOMETRY) -> "LinearPoints":
        """Follow the positions, or with `ALBEDO` the albedo, of a few points."""
        bases = {}
        for block in filter(self.frees, blocks):
            weights = points.weights
            if (blend := _region_weights(self.model, block, self.region)) is not None:
                weights = weights * blend[points.corners]
            bases[block] = SurfacePoints(points.corners, weights).of(_basis(self.model, block))
        return LinearPoints(self, points.of(self._start(blocks)), bases)

    def track_fixed(self, operator: Operator, blocks: tuple[str, ...] = GEOMETRY) -> "LinearPoints":
        """The same for many rows that are the same in every fit, so that their bases are worth keeping."""
        bases = {
            block: _fixed_basis(self.model, operator, block, self.region)
            for block in filter(self.frees, blocks)
        }
        return LinearPoints(self, operator(self.model, self.region) @ self._start(blocks), bases)

    def _start(self, blocks: tuple[str, ...]) -> Array:
        return self.scene.albedo if blocks == ALBEDO else self.scene.vertices


class LinearPoints:
    """Triples (n, 3) that are linear in the free coefficients."""

    def __init__(self, space: ParameterLayout, start: Array, bases: dict[str, Array]) -> None:
        self._space, self._start = space, start
        self.bases = {
            block: np.ascontiguousarray(basis[..., : space.free[block]]) for block, basis in bases.items()
        }
        self._latest: tuple[Parameters, Array] = (space.scene.parameters, start)

    def at(self, parameters: Parameters) -> Array:
        if parameters is not self._latest[0]:
            space, values = self._space, self._start
            for block, basis in self.bases.items():
                change = space.values(parameters, block) - space.values(space.scene.parameters, block)
                values = values + combine(basis, change[: basis.shape[2]])
            self._latest = parameters, values
        return self._latest[1]

    def jacobians(self, by_values: Array, rows: Array | None = None) -> dict[str, Array]:
        """From derivatives (n, m, d) by the tracked values, the Jacobians (m n, k) of each free block.

        With d = 9, each of `rows` stands for three triples in a row.
        """
        depth = by_values.shape[2]
        return {
            block: chain(by_values, basis.reshape(-1, depth, basis.shape[2]), rows)
            for block, basis in self.bases.items()
        }

    def gradients(self, by_values: Array, rows: Array) -> dict[str, Array]:
        """The sums of the `jacobians`' rows, for derivatives (n, 1, d) at distinct `rows`."""
        spread = np.zeros(self._start.size, np.float32)
        spread.reshape(-1, by_values.shape[2])[rows] = by_values[:, 0]
        return {block: spread @ basis.reshape(len(spread), -1) for block, basis in self.bases.items()}


def chain(by_values: Array, bases: Array, rows: Array | None = None) -> Array:
    """Each point's `by_values` (n, m, d) times its own of `bases` (N, d, k), as (m n, k). Three divides d."""
    count, outputs, _ = by_values.shape
    product = np.empty((count * outputs, bases.shape[2]), np.float32)
    _chain(
        np.ascontiguousarray(by_values, dtype=np.float32),
        np.ascontiguousarray(bases, dtype=np.float32),
        np.arange(count) if rows is None else np.ascontiguousarray(rows, dtype=np.int64),
        product,
    )
    return product


@kernel("f4[:, :, ::1], f4[:, :, ::1], i8[::1], f4[:, ::1]", fastmath=True)
def _chain(by_values: Array, bases: Array, rows: Array, product: Array) -> None:
    count, outputs, depth = by_values.shape
    width = bases.shape[2]
    for i in range(count):
        basis = bases[rows[i]]
        for m in range(outputs):
            row = product[m * count + i]
            for d in range(0, depth, 3):
                a, b, c = by_values[i, m, d], by_values[i, m, d + 1], by_values[i, m, d + 2]
                x, y, z = basis[d], basis[d + 1], basis[d + 2]
                for k in range(width):
                    row[k] = (row[k] if d else np.float32(0)) + a * x[k] + b * y[k] + c * z[k]


def _basis(model: MorphableModel, block: str) -> Array:
    return {"shape": model.shape.basis, "albedo": model.albedo.basis, "expression": model.expressions.basis}[
        block
    ]


def _region_weights(model: MorphableModel, block: str, region: int | None) -> Array | None:
    return model.regions[:, region] if region is not None and block in _REGIONAL else None


@once_per_model
def _fixed_basis(model: MorphableModel, operator: Operator, block: str, region: int | None) -> Array:
    matrix, basis = operator(model, region), _basis(model, block)
    if (blend := _region_weights(model, block, region)) is not None:
        matrix = matrix.copy()
        matrix.data *= blend[matrix.indices]
    return (matrix @ basis.reshape(len(basis), -1)).reshape(-1, 3, basis.shape[2])
