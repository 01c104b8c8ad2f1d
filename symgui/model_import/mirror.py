"""Each vertex's partner across the midline: from topology where that is symmetric, else from geometry."""

import numpy as np
from scipy.spatial import KDTree

from symgui.arrays import Array
from symgui.mesh.sampling import farthest_point_sampling
from symgui.mesh.topology import half_edges, twin_edges
from symgui.mesh.triangle_mesh import TriangleMesh
from symgui.mesh.vectors import lengths
from symgui.model.pca import combine
from symgui.model_import.warp import Cloud, bend, bump_heights, bump_motions, rigid_motions

_FLIP = np.array([-1, 1, 1], np.float32)
_EXACT = 0.01
_FARTHEST = 8.0
"""Millimetres from a vertex's reflection beyond which topology is not believed."""
_SEEDS = 24


def mirror_map(mesh: TriangleMesh) -> Array:
    """(V,) int32, for a mesh in millimetres whose midline is near x = 0."""
    reflections = _reflections(mesh)
    # Normals tell apart the lips, and lids from eyeballs, where they touch.
    tree = KDTree(np.hstack([mesh.vertices, mesh.normals / 2]))
    mirror = tree.query(np.hstack([reflections, mesh.normals * _FLIP / 2]))[1]
    gaps, closest = KDTree(mesh.vertices).query(reflections)
    exact = gaps < _EXACT
    mirror = np.where(exact & (lengths(mesh.vertices[mirror] - reflections) >= _EXACT), closest, mirror)
    walker = _Walker(mesh, reflections)
    sizes = np.bincount(mesh.pieces)
    for piece in np.flatnonzero((sizes >= 50) & (np.bincount(mesh.pieces, exact) < sizes)):
        walked = walker.best_walk(np.flatnonzero(mesh.pieces == piece))
        mirror = np.where((walked >= 0) & (mesh.pieces == piece), walked, mirror)
    return mirror.astype(np.int32)


def _reflections(mesh: TriangleMesh) -> Array:
    """Each vertex reflected, and bent back onto the surface, since no real face is quite symmetric."""
    flipped = mesh.vertices * _FLIP
    chosen = farthest_point_sampling(flipped, 2000)
    cloud = Cloud(mesh.vertices, mesh.normals, 3 * mesh.normals, np.ones(len(flipped), bool))
    rigid = rigid_motions(flipped, flipped.mean(axis=0))[..., :6]
    heights = bump_heights(flipped, flipped[chosen[:60]], 25, 0.3)
    motions = np.concatenate([rigid[chosen], bump_motions(heights[chosen])], axis=2)
    found = bend(flipped[chosen], 3 * (mesh.normals * _FLIP)[chosen], motions, cloud, 16).astype(np.float32)
    return flipped + combine(rigid, found[:6]) + heights @ found[6:].reshape(3, -1).T


class _Walker:
    """A breadth-first walk from a half edge and its mirror image, for as long as the two sides agree."""

    def __init__(self, mesh: TriangleMesh, reflections: Array) -> None:
        self.mesh, self.reflections = mesh, reflections
        self.start, self.end = half_edges(mesh.triangles)
        self.twins = twin_edges(mesh.triangles)
        self.valence = np.bincount(self.start, minlength=len(reflections))

    def best_walk(self, piece: Array) -> Array:
        """(V,) partners from a walk that covers most of the vertices `piece` (n,), or all -1."""
        valences = self.valence[piece]
        best, most = np.full(len(self.valence), -1), 0.6
        # A vertex with an unusual number of neighbours has few possible partners.
        for vertex in piece[np.argsort(np.bincount(valences)[valences], kind="stable")[:_SEEDS]]:
            walked = self._walk(*self._seed(vertex))
            if (covered := float(np.mean(walked[piece] >= 0))) > most:
                best, most = walked, covered
            if most > 0.99:
                break
        return best

    def _seed(self, vertex: int) -> tuple[Array, Array]:
        """A half edge from `vertex`, and its likeliest image: one that ends at a vertex of the same kind."""
        vertices, reflections = self.mesh.vertices, self.reflections
        alike = np.flatnonzero(self.valence == self.valence[vertex])
        partner = alike[lengths(vertices[alike] - reflections[vertex]).argmin()]
        edge, images = np.flatnonzero(self.start == vertex)[:1], np.flatnonzero(self.end == partner)
        wanted = reflections[self.end[edge]] - reflections[vertex]
        misses = vertices[self.start[images]] - vertices[partner] - wanted
        return edge, images[[lengths(misses).argmin()]]

    def _walk(self, edges: Array, images: Array) -> Array:
        partner = np.full(len(self.valence), -1)
        partner[self.start[edges]], partner[self.end[edges]] = self.end[images], self.start[images]
        visited = np.zeros(len(self.mesh.triangles), bool)
        while len(edges):
            tips, tip_images = self.end[_rotated(edges, 1)], self.end[_rotated(images, 1)]
            plausible = (self.valence[tips] == self.valence[tip_images]) & (
                lengths(self.mesh.vertices[tip_images] - self.reflections[tips]) < _FARTHEST
            )
            new = plausible & (partner[tips] < 0)
            partner[tips[new]] = tip_images[new]
            agreed = partner[tips] == tip_images
            edges, images = edges[agreed], images[agreed]
            visited[edges // 3] = True
            # Going round a triangle one way is going round its image the other way.
            edges = self.twins[np.r_[_rotated(edges, 1), _rotated(edges, 2)]]
            images = self.twins[np.r_[_rotated(images, 2), _rotated(images, 1)]]
            onward = np.flatnonzero((edges >= 0) & (images >= 0) & ~visited[edges // 3])
            onward = onward[np.unique(edges[onward] // 3, return_index=True)[1]]
            edges, images = edges[onward], images[onward]
        one_way = (partner[partner] >= 0) & (partner[partner] != np.arange(len(partner)))
        return np.where(one_way, -1, partner)


def _rotated(edges: Array, steps: int) -> Array:
    """The half edges `steps` farther round the same triangles."""
    return edges - edges % 3 + (edges + steps) % 3
