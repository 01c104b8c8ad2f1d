"""Points that are fixed on a mesh's surface, whatever shape it takes."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from symgui.arrays import Array


@dataclass(frozen=True, eq=False)
class SurfacePoints:
    """Each point is a blend of three vertices: `corners` (n, 3) int, with `weights` (n, 3) summing to one."""

    corners: Array
    weights: Array

    @classmethod
    def at_vertices(cls, vertices: Array) -> "SurfacePoints":
        corners = np.repeat(np.asarray(vertices, dtype=np.int32)[:, None], 3, axis=1)
        return cls(corners, np.tile(np.array([1, 0, 0], dtype=np.float32), (len(corners), 1)))

    def __len__(self) -> int:
        return len(self.corners)

    def __getitem__(self, chosen: Array | slice | list[int]) -> "SurfacePoints":
        return SurfacePoints(self.corners[chosen], self.weights[chosen])

    def of(self, values: Array) -> Array:
        """Per-vertex `values` (V, ...) at these points: (n, ...)."""
        return np.einsum("nc,nc...->n...", self.weights, values[self.corners])

    def nearest_vertices(self) -> Array:
        return self.corners[np.arange(len(self)), self.weights.argmax(axis=1)]

    def as_matrix(self, vertex_count: int) -> sparse.csr_array:
        """The (n, V) matrix that does what `of` does."""
        rows = np.repeat(np.arange(len(self)), 3)
        entries = (self.weights.ravel().astype(np.float32), (rows, self.corners.ravel()))
        return sparse.csr_array(entries, shape=(len(self), vertex_count))
