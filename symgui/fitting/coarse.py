"""Fitting a very fine mesh through some of its vertices.

The terms look at a few thousand points whatever the mesh, but visibility and shadows take all of it. The
coarse mesh has the same components, so the parameters found are the fine model's own.
"""

from dataclasses import replace

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

from symgui.arrays import Array
from symgui.fitting.request import FitRequest
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.topology import half_edges
from symgui.mesh.vectors import cross, lengths
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.model.pairs import Pairs
from symgui.model.pca import Pca

MOST_VERTICES = 30_000
_FACE_CELLS = 6_000


def on_workable_mesh(request: FitRequest) -> FitRequest:
    """The same request, on a coarser mesh if its model has more than `MOST_VERTICES`."""
    model = request.model
    if model.vertex_count <= MOST_VERTICES:
        return request
    pairs, own_points = request.inputs.pairs, request.inputs.own_points
    named = np.array([*pairs.left, *pairs.right, *own_points.values()], dtype=int)
    if ((named < 0) | (named >= model.vertex_count)).any():
        return request  # The fit will refuse it.
    kept = np.union1d(_spread_vertices(model), named)
    # Only the latest is remembered, since each edit of the pairs may need another.
    if not np.array_equal(model.derived.get(coarsened, [None])[0], kept):
        model.derived[coarsened] = kept, coarsened(model, kept)
    left, right = (tuple(np.searchsorted(kept, side).tolist()) for side in (pairs.left, pairs.right))
    return replace(request, model=model.derived[coarsened][1]).with_inputs(
        pairs=Pairs(left, right, pairs.weights),
        own_points={name: int(np.searchsorted(kept, vertex)) for name, vertex in own_points.items()},
    )


def coarsened(model: MorphableModel, kept: Array) -> MorphableModel:
    """Each vertex merges into the nearest of `kept` (sorted) along the mesh, which keeps lips apart."""
    mean, (start, end) = model.shape.mean, half_edges(model.triangles)
    sides = sparse.csr_array((lengths(mean[end] - mean[start]), (start, end)), shape=(len(mean), len(mean)))
    nearest = dijkstra(sides, False, kept, return_predecessors=True, min_only=True)[2]
    merged = np.searchsorted(kept, nearest).astype(np.int32)
    corners = merged[model.triangles]
    whole = np.flatnonzero((corners != corners[:, [1, 2, 0]]).all(axis=1))

    def moved(points: SurfacePoints) -> SurfacePoints:
        return SurfacePoints(merged[points.corners], points.weights)

    return replace(
        model,
        shape=Pca(mean[kept], model.shape.basis[kept]),
        albedo=Pca(model.albedo.mean[kept], model.albedo.basis[kept]),
        expressions=replace(model.expressions, basis=model.expressions.basis[kept]),
        triangles=corners[whole],
        uvs=model.uvs[whole],
        mirror=merged[model.mirror[kept]],
        parts=model.parts[kept],
        face_mask=model.face_mask[kept],
        regions=model.regions[kept],
        anchors=moved(model.anchors),
        edge_curves=tuple(map(moved, model.edge_curves)),
    )


@once_per_model
def _spread_vertices(model: MorphableModel) -> Array:
    """One for each cell of a grid that is finest over the features, and the corners of anchors and edges."""
    mean = model.shape.mean
    a, b, c = mean[model.triangles[model.face_mask[model.triangles].all(axis=1)].T]
    cell = np.sqrt(lengths(cross(b - a, c - a)).sum() / 2 / _FACE_CELLS)
    zones = np.where(model.face_mask, model.regions[:, -1] > 0.5, 2)
    places = mean / (cell * np.array([0.8, 1.4, 2.0]))[zones, None]
    central_first = np.argsort(lengths(places % 1 - 0.5), kind="stable")
    cells = np.column_stack([np.floor(places - np.floor(places.min())), zones, model.parts]).astype(int)
    keys = np.ravel_multi_index(tuple(cells[central_first].T), tuple(cells.max(axis=0) + 1))
    marked = SurfacePoints.joined([model.anchors, *model.edge_curves]).corners
    return np.union1d(central_first[np.unique(keys, return_index=True)[1]], marked)
