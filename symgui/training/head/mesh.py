"""The head's mesh: MakeHuman's skin, subdivided once, with our own eyeballs and teeth.

Shapes are held at control points: the skin's unsubdivided vertices, then four for each rigid piece (its
origin, and a step along x, y and z). `refinement` turns them into vertices.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from symgui.arrays import Array, smoothstep
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.topology import border_loops
from symgui.mesh.vectors import cross, lengths, unit
from symgui.model.morphable import Part
from symgui.model.normals import tangent_operators
from symgui.training.head import pieces, quads
from symgui.training.head.atlas import place_island
from symgui.training.head.makehuman import MakeHuman

PIECES = ("right_eyeball", "left_eyeball", "upper_teeth", "lower_teeth")
PIECE_STEP = 10.0
NECK_TILT = 0.25
"""How far the neck's end falls for each millimetre forward."""

_ISLANDS = {"head": 0, "neck": 749, "mouth": 552, "right_socket": 1126, "left_socket": 7818}
"""A vertex of each of MakeHuman's UV islands that reach the head."""
_THROAT = 809
"""The vertex on the midline whose edge loop ends the neck."""
_SOCKET_RINGS = 2


@dataclass(frozen=True, eq=False)
class HeadMesh:
    kept: Array
    """The MakeHuman vertex behind each of the skin's control points."""
    controls: Array
    """(C, 3) for the average adult."""
    refinement: sparse.csr_array
    skin_quads: Array
    triangles: Array
    uvs: Array
    mirror: Array
    control_mirror: Array
    parts: Array
    piece_vertices: dict[str, Array]
    piece_colours: Array
    """(V, 3), zero on the skin."""
    eye_rings: Array
    lip_rings: Array
    """(V,) edges from the rim of an eye or the mouth: negative inside, infinite on pieces."""

    def refine(self, controls: Array, where: Array | SurfacePoints | None = None) -> Array:
        """From values (C, ...) at the control points, those at all vertices, some, or surface points."""
        if isinstance(where, SurfacePoints):
            matrix = where.as_matrix(len(self.parts)) @ self.refinement
        else:
            matrix = self.refinement if where is None else self.refinement[where]
        flat = matrix.astype(controls.dtype) @ controls.reshape(len(controls), -1)
        return flat.reshape(-1, *controls.shape[1:])

    @cached_property
    def vertices(self) -> Array:
        """(V, 3) for the average adult."""
        return self.refine(self.controls)

    @cached_property
    def _tangents(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        return tangent_operators(self.vertices, self.triangles)

    def normals(self, vertices: Array) -> Array:
        across, along = self._tangents
        return unit(cross(across @ vertices, along @ vertices))

    @cached_property
    def areas(self) -> Array:
        """(V,) square millimetres of the average adult's surface that each vertex stands for."""
        a, b, c = self.vertices[self.triangles.T]
        return np.bincount(self.triangles.ravel(), np.repeat(lengths(cross(b - a, c - a)) / 6, 3))

    @cached_property
    def near_end(self) -> Array:
        """For the skin's control points: 1 at the neck's cut end, falling to 0 below the jaw."""
        neck = min(border_loops(self.triangles), key=lambda loop: self.vertices[loop, 1].mean())
        return smoothstep(quads.steps_from(self.triangles, neck)[: len(self.kept)], 10, 0)

    def piece_controls(self, name: str) -> slice:
        start = len(self.kept) + 4 * PIECES.index(name)
        return slice(start, start + 4)

    def mirrored(self, controls: Array) -> Array:
        """The mirror image of offsets (C, 3, K)."""
        image = controls[self.control_mirror] * np.array([-1, 1, 1], controls.dtype)[:, None]
        for name in PIECES:
            # A step along +x mirrors to one along -x, which is not a control point.
            origin = self.piece_controls(name).start
            image[origin + 1] = 2 * image[origin] - image[origin + 1]
        return image


def build_mesh(human: MakeHuman, body: Array) -> HeadMesh:
    """`body` (n, 3) is a symmetric shape of the whole of MakeHuman's mesh."""
    neck = quads.row_from_midline(human.quads, human.vertices, _THROAT)
    chosen, body = _head_quads(human, neck), _with_flat_end(human, body, neck)
    kept, coarse = np.unique(human.quads[np.concatenate(list(chosen.values()))], return_inverse=True)
    subdivision, fine = quads.subdivide(coarse.reshape(-1, 4))
    island = np.repeat(list(chosen), [4 * len(members) for members in chosen.values()])
    uvs = [
        quads.triangulate(place_island(name, quads.subdivide_corners(human.uvs[human.uv_quads[members]])))
        for name, members in chosen.items()
    ]

    def rings(inside: Array) -> Array:
        steps = quads.steps_from(fine, np.intersect1d(fine[inside], fine[island == "head"]))
        return np.where(np.isin(np.arange(len(steps)), fine[inside]), -steps, steps)

    eye_rings, lip_rings = rings(np.char.endswith(island, "socket")), rings(island == "mouth")
    cage = _with_smaller_mouth(body[kept], lip_rings[: len(kept)])
    skin = subdivision @ cage
    origins = _piece_origins(skin, eye_rings, lip_rings)
    shapes = (pieces.eyeball(), pieces.eyeball(), pieces.teeth(upper=True), pieces.teeth(upper=False))
    sizes = [len(piece.vertices) for piece in shapes]
    starts = len(skin) + np.cumsum(sizes) - sizes
    blends = [np.column_stack([PIECE_STEP - p.vertices.sum(axis=1), p.vertices]) / PIECE_STEP for p in shapes]
    refinement = sparse.csr_array(sparse.block_diag([subdivision, *blends]))
    controls = np.vstack([cage, *(origin + PIECE_STEP * np.eye(4, 3, -1) for origin in origins)])
    piece_parts = np.repeat([Part.EYEBALL, Part.EYEBALL, Part.MOUTH_INSIDE, Part.MOUTH_INSIDE], sizes)
    piece_mirror = len(kept) + np.arange(16).reshape(4, 4)[[1, 0, 2, 3]].ravel()
    beyond = np.full(sum(sizes), np.inf)
    return HeadMesh(
        kept=kept,
        controls=controls,
        refinement=refinement,
        skin_quads=fine,
        triangles=np.vstack(
            [quads.triangulate(fine), *(start + p.triangles for start, p in zip(starts, shapes, strict=True))]
        ).astype(np.int32),
        uvs=np.vstack(
            uvs + [place_island(name, p.places[p.triangles]) for name, p in zip(PIECES, shapes, strict=True)]
        ).astype(np.float32),
        mirror=_partners(refinement @ controls),
        control_mirror=np.r_[_partners(cage), piece_mirror],
        parts=np.r_[np.where(lip_rings < 0, Part.MOUTH_INSIDE, Part.SKIN), piece_parts].astype(np.uint8),
        piece_vertices={name: s + np.arange(n) for name, s, n in zip(PIECES, starts, sizes, strict=True)},
        piece_colours=np.vstack([np.zeros_like(skin), *(piece.colours for piece in shapes)]),
        eye_rings=np.r_[eye_rings, beyond],
        lip_rings=np.r_[lip_rings, beyond],
    )


def _head_quads(human: MakeHuman, neck: Array) -> dict[str, Array]:
    """The quads that we keep, by UV island."""
    labels = quads.islands(human.uv_quads)
    whole = {name: labels == labels[(human.quads == v).any(axis=1)][0] for name, v in _ISLANDS.items()}
    off_loop = np.flatnonzero(~np.isin(human.quads, neck).any(axis=1))
    sides = quads.islands(human.quads[off_loop])
    above = np.isin(np.arange(len(labels)), off_loop[sides == sides[0]])
    whole["neck"] &= quads.grown(human.quads, above, 1)
    for socket in ("right_socket", "left_socket"):
        whole[socket] &= quads.grown(human.quads, whole["head"], _SOCKET_RINGS)
    return {name: np.flatnonzero(members) for name, members in whole.items()}


def _with_flat_end(human: MakeHuman, body: Array, neck: Array) -> Array:
    """`body` with the neck's last loops slid up or down, so that it ends in a gently tilted plane."""
    _, y, z = body[neck].T
    slides = y.mean() + NECK_TILT * (z.mean() - z) - y
    skin = np.unique(human.quads)
    shares = np.maximum(1 - quads.steps_from(human.quads, neck) / 4, 0)
    flat = body.copy()
    flat[skin, 1] += shares * slides[KDTree(body[neck]).query(body[skin])[1]]
    return flat


def _with_smaller_mouth(cage: Array, lip_rings: Array) -> Array:
    """MakeHuman's mouth lines the chin so closely that it would break through on many faces."""
    middle = cage[lip_rings < 0].mean(axis=0) * (0, 1, 1)
    return cage + 0.22 * smoothstep(lip_rings, -3, -9)[:, None] * (middle - cage) * (0.4, 1, 1)


def _piece_origins(skin: Array, eye_rings: Array, lip_rings: Array) -> Array:
    """(4, 3): eyeballs that just touch the lids, and teeth that lie close behind the lips.

    The bite is deeper than life, so that a jaw fitted a little too open puts no black gap in a smile.
    """
    rim = skin[(eye_rings == 1) & (skin[:, 0] > 0)]
    middle = (rim.min(axis=0) + rim.max(axis=0))[:2] / 2 + (-0.8, 0.7)
    off_axis = np.linalg.norm(rim[:, :2] - middle, axis=1)
    near = off_axis < 0.6 * pieces.EYEBALL_RADIUS
    eye = np.r_[middle, np.mean(rim[near, 2] - np.sqrt(pieces.EYEBALL_RADIUS**2 - off_axis[near] ** 2))]
    lips = skin[(lip_rings == 0) & (abs(skin[:, 0]) < 1e-3)].mean(axis=0) * (0, 1, 1)
    return np.array([eye * (-1, 1, 1), eye, lips - (0, 3.0, 3.0), lips - (0, -3.0, 5.0)])


def _partners(points: Array) -> Array:
    return KDTree(points).query(points * (-1, 1, 1))[1].astype(np.int32)
