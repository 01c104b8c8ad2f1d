"""Points that are fixed on a mesh's surface, whatever shape it takes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from scipy import sparse

from symgui.arrays import Array
from symgui.runtime.kernels import kernel


@dataclass(frozen=True, eq=False)
class SurfacePoints:
    """Each point is three vertices, `corners` (n, 3) int, with their barycentric `weights` (n, 3)."""

    corners: Array
    weights: Array

    @classmethod
    def at_vertices(cls, vertices: Array) -> "SurfacePoints":
        corners = np.repeat(np.asarray(vertices, dtype=np.int32)[:, None], 3, axis=1)
        return cls(corners, np.tile(np.array([1, 0, 0], dtype=np.float32), (len(corners), 1)))

    @classmethod
    def joined(cls, parts: Iterable["SurfacePoints"]) -> "SurfacePoints":
        parts = [cls.at_vertices(np.empty(0)), *parts]
        return cls(np.concatenate([p.corners for p in parts]), np.concatenate([p.weights for p in parts]))

    def split(self, counts: Sequence[int]) -> tuple["SurfacePoints", ...]:
        """Undoes `joined`."""
        return tuple(self[start:end] for start, end in pairwise([0, *accumulate(counts)]))

    def __len__(self) -> int:
        return len(self.corners)

    def __getitem__(self, chosen: Array | slice | list[int]) -> "SurfacePoints":
        return SurfacePoints(self.corners[chosen], self.weights[chosen])

    def of(self, values: Array) -> Array:
        """Per-vertex `values` (V, ...) at these points: (n, ...) float32."""
        flat = np.ascontiguousarray(values, dtype=np.float32).reshape(len(values), -1)
        corners = np.ascontiguousarray(self.corners, dtype=np.int32)
        blended = np.empty((len(self), flat.shape[1]), np.float32)
        _blend(corners, np.ascontiguousarray(self.weights, dtype=np.float32), flat, blended)
        return blended.reshape(len(self), *values.shape[1:])

    def nearest_vertices(self) -> Array:
        return self.corners[np.arange(len(self)), self.weights.argmax(axis=1)]

    def as_matrix(self, vertex_count: int) -> sparse.csr_array:
        """The (n, V) matrix that does what `of` does."""
        rows = np.repeat(np.arange(len(self), dtype=np.int32), 3)  # scipy keeps the wider of the index types.
        entries = (self.weights.ravel().astype(np.float32), (rows, self.corners.ravel().astype(np.int32)))
        return sparse.csr_array(entries, shape=(len(self), vertex_count))


@kernel("i4[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, ::1]", fastmath=True)
def _blend(corners: Array, weights: Array, values: Array, blended: Array) -> None:
    for i in range(len(corners)):
        a, b, c = np.uint32(corners[i, 0]), np.uint32(corners[i, 1]), np.uint32(corners[i, 2])
        wa, wb, wc = weights[i, 0], weights[i, 1], weights[i, 2]
        if values.shape[1] == 3:  # The usual case. With a known length, the compiler unrolls the loop.
            for k in range(3):
                blended[i, k] = wa * values[a, k] + wb * values[b, k] + wc * values[c, k]
            continue
        for k in range(values.shape[1]):
            blended[i, k] = wa * values[a, k] + wb * values[b, k] + wc * values[c, k]
