"""Meshes of quadrilaterals: islands, rings and Catmull-Clark subdivision."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from symgui.arrays import Array


def neighbours(faces: Array, count: int) -> sparse.csr_array:
    """(count, count) with ones between the ends of each edge of `faces` (n, 3 or 4)."""
    ends = (faces.ravel(), np.roll(faces, 1, axis=1).ravel())
    graph = sparse.csr_array((np.ones(faces.size), ends), shape=(count, count))
    return (graph + graph.T).sign()


def islands(quads: Array) -> Array:
    """(n,) a label that is the same for quads that hang together."""
    return csgraph.connected_components(neighbours(quads, quads.max() + 1))[1][quads[:, 0]]


def grown(quads: Array, chosen: Array, rings: int) -> Array:
    """The mask `chosen` (n,), with so many rings of quads round it."""
    for _ in range(rings):
        chosen = np.asarray(np.isin(quads, quads[chosen]).any(axis=1))
    return chosen


def _straight_on(quads: Array, first: int, second: int) -> Array:
    """The vertices that continue this edge, until it closes or meets a crossing that is not four-way."""
    run = [first, second]
    while run[-1] != first and len(around := quads[(quads == run[-1]).any(axis=1)]) == 4:
        ahead = around[~(around == run[-2]).any(axis=1)]
        run.append(int(np.setdiff1d(np.intersect1d(*ahead), run[-1])[0]))
    return np.array(run[:-1])


def row_from_midline(quads: Array, vertices: Array, start: int) -> Array:
    """The row of vertices that leaves the midline at `start` towards +x."""
    beside = neighbours(quads, len(vertices))[[start]].indices
    return _straight_on(quads, start, beside[vertices[beside, 0].argmax()])


def steps_from(faces: Array, sources: Array) -> Array:
    """How many edges each vertex is from the nearest of `sources`."""
    return csgraph.dijkstra(neighbours(faces, faces.max() + 1), indices=sources, min_only=True)


def subdivide(quads: Array) -> tuple[sparse.csr_array, Array]:
    """The matrix from old vertices to new ones, and the (4n, 4) new quads. Old vertices keep their indices.

    Each new quad starts at its old vertex and has its old quad's centre opposite.
    """
    count, quad_count = quads.max() + 1, len(quads)
    sides = np.sort(np.stack([quads, np.roll(quads, -1, axis=1)], axis=-1).reshape(-1, 2), axis=1)
    edges, edge_of, uses = np.unique(sides, axis=0, return_inverse=True, return_counts=True)
    edge_of = edge_of.reshape(-1, 4)

    def incidence(members: Array, columns: int) -> sparse.csr_array:
        rows = np.repeat(np.arange(len(members)), members.shape[1])
        return sparse.csr_array((np.ones(members.size), (rows, members.ravel())), (len(members), columns))

    def scaled(factors: Array, matrix: sparse.csr_array) -> sparse.csr_array:
        return sparse.diags_array(factors.astype(float)) @ matrix

    corners, ends, border = incidence(quads, count), incidence(edges, count), uses == 1
    centres, middles, same = corners / 4, ends / 2, sparse.eye_array(count)
    inner_edges = middles / 2 + incidence(edge_of, len(edges)).T @ centres / 4
    valence = ends.sum(axis=0)
    inner = scaled(1 / valence**2, corners.T @ centres + 2 * ends.T @ middles) + scaled(1 - 3 / valence, same)
    on_border = ends.T @ border > 0
    along_border = same / 2 + ends.T @ scaled(border, middles) / 4
    matrix = sparse.vstack(
        [
            scaled(~on_border, inner) + scaled(on_border, along_border),
            scaled(~border, inner_edges) + scaled(border, middles),
            centres,
        ]
    )
    centre = np.broadcast_to(count + len(edges) + np.arange(quad_count)[:, None], quads.shape)
    finer = np.stack([quads, count + edge_of, centre, count + np.roll(edge_of, 1, axis=1)], axis=-1)
    return sparse.csr_array(matrix), finer.reshape(-1, 4)


def subdivide_corners(values: Array) -> Array:
    """Values at quads' corners (n, 4, d), interpolated to the corners of `subdivide`'s quads."""
    middles = (values + np.roll(values, -1, axis=1)) / 2
    centre = np.broadcast_to(values.mean(axis=1, keepdims=True), values.shape)
    return np.stack([values, middles, centre, np.roll(middles, 1, axis=1)], axis=2).reshape(
        -1, 4, values.shape[2]
    )


def triangulate(corners: Array) -> Array:
    """Whatever stands at quads' corners (n, 4, ...), at those of triangles (2n, 3, ...)."""
    return corners[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, *corners.shape[2:])
