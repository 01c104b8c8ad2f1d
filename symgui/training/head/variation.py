"""Every way in which we allow a head to differ from the average, before photos say how much it does.

A factor is an offset of the control points that stands for one independent standard deviation. Factors come
in named groups, (C, 3, K) each, whose strengths the calibration sets.
"""

import numpy as np
from scipy.spatial.distance import cdist

from symgui.arrays import Array
from symgui.mesh.sampling import farthest_point_sampling
from symgui.mesh.vectors import cross, unit
from symgui.model.morphable import Part
from symgui.training.head.makehuman import MakeHuman
from symgui.training.head.mesh import HeadMesh
from symgui.training.head.seating import seated

_SLIDER_DEVIATION = 0.15
_SLIDERS = {
    "skull": ("head/*", "forehead/*", "neck/*"),
    "jaw": ("chin/*", "cheek/*"),
    "eyes": ("eyes/*", "eyebrows/*"),
    "nose": ("nose/*",),
    "mouth": ("mouth/*",),
    "ears": ("ears/*",),
}
_POSTURE = ("head-trans", "neck-trans", "measure-neck-height")

_BUMPS = {
    "broad": (45.0, 60, {"flat": 1.2, "deep": 0.4}),
    "medium": (20.0, 90, {"sliding": 0.7, "relief": 0.3}),
    "fine": (9.0, 130, {"sliding": 0.4, "relief": 0.15}),
}
"""Smooth random fields: their reach in millimetres, their centres on each side, and their size each way.

Skin that slides over the skull, as brows do, changes a photo but not the shape, so it has fields of its own.
"""
_LOPSIDED = 0.3
"""The size of a field's asymmetric part, against its symmetric one."""


def face_closeness(points: Array) -> Array:
    """(n,) near 1 over the face, and falling to 0 at the ears, the scalp and the neck."""
    return 1 / (1 + np.sum(((points - (0, -5, 30)) / (85, 95, 75)) ** 2, axis=1) ** 6)


def on_skin(mesh: HeadMesh, offsets: Array) -> Array:
    """Offsets of the skin's control points, as (C, 3, K) of all."""
    controls = np.zeros((*mesh.controls.shape, offsets.shape[2]), np.float32)
    controls[: len(mesh.kept)] = offsets
    return controls


def aged(mesh: HeadMesh, offsets: Array) -> Array:
    """(V, 3, K) from offsets of the whole body. The neck's end moves as one, or it would be left ragged."""
    skin = offsets[mesh.kept]
    skin += mesh.near_end[:, None, None] * (skin[mesh.near_end == 1].mean(axis=0) - skin)
    return mesh.refine(made_whole(mesh, on_skin(mesh, skin)))


def build_factors(human: MakeHuman, mesh: HeadMesh, body_offsets: Array, scans: Array) -> dict[str, Array]:
    def sliders(*patterns: str) -> Array:
        merged: dict[str, Array] = {}
        for name, target in human.targets(*patterns).items():
            if not name.startswith(_POSTURE):
                both_sides = name.removeprefix("l-").removeprefix("r-")
                merged[both_sides] = merged.get(both_sides, 0) + target[mesh.kept]
        return on_skin(mesh, _SLIDER_DEVIATION * np.stack(list(merged.values()), axis=-1))

    def split(factors: Array, lopsided: float) -> Array:
        """The symmetric part of each factor and, as a factor of its own, the rest."""
        image = mesh.mirrored(factors)
        halves = [factors + image, lopsided * (factors - image)] if lopsided else [factors + image]
        return np.concatenate(halves, axis=2) / 2

    groups = {name: split(sliders(*patterns), 0) for name, patterns in _SLIDERS.items()}
    groups["scans"] = split(scans, 1)
    groups["body"] = split(on_skin(mesh, body_offsets[mesh.kept]), 0)
    lopsided = sliders("asym/asym-*-l")
    groups["lopsided"] = (lopsided - mesh.mirrored(lopsided)) / 2
    groups["eyeballs"] = split(_eyeball_factors(mesh), 0.7)
    skin = mesh.controls[: len(mesh.kept)]
    normals = _broad_normals(mesh)
    across = unit(cross(np.array([0, 1.0, 0]), normals))
    directions = {
        "flat": np.eye(3)[:2, None],
        "deep": np.eye(3)[2:, None],
        "relief": normals[None],
        "sliding": np.array([across, cross(normals, across)]),
    }
    for name, (reach, count, sizes) in _BUMPS.items():
        fields = _bumps(skin, reach, count)[:, None, :]
        for way, size in sizes.items():
            along = np.concatenate([size * fields * axis[..., None] for axis in directions[way]], axis=2)
            groups[f"{name}_{way}"] = split(on_skin(mesh, along), _LOPSIDED)
    return groups


def made_whole(mesh: HeadMesh, factors: Array) -> Array:
    """`factors` (C, 3, K) with the pieces following the skin, and with none of the camera's work."""
    return _without_pose(mesh, seated(mesh, factors))


def _without_pose(mesh: HeadMesh, offsets: Array) -> Array:
    """`offsets` (C, 3, K) less whatever shifts, turns or scales the face as a whole: that is the camera's."""
    points = mesh.controls
    motions = [np.broadcast_to(axis, points.shape) for axis in np.eye(3)]
    motions += [cross(axis, points) for axis in np.eye(3)] + [points]
    rigid = np.stack(motions, axis=-1).reshape(-1, len(motions))
    vertices = mesh.refine(points)
    weights = mesh.refinement.T @ (mesh.areas * face_closeness(vertices) * (mesh.parts == Part.SKIN))
    weighted = rigid * np.repeat(weights, 3)[:, None]
    flat = offsets.reshape(len(rigid), -1)
    shares = np.linalg.solve(weighted.T @ rigid, weighted.T).astype(flat.dtype) @ flat
    return (flat - rigid.astype(flat.dtype) @ shares).reshape(offsets.shape)


def _eyeball_factors(mesh: HeadMesh) -> Array:
    """The left eyeball moving across and up behind its lids, and its iris growing."""
    factors = np.zeros((*mesh.controls.shape, 3), np.float32)
    ball = factors[mesh.piece_controls("left_eyeball")]
    ball[:, 0, 0] = ball[:, 1, 1] = 1.2
    ball[1, 0, 2] = ball[2, 1, 2] = 0.6
    return factors


def _bumps(skin: Array, reach: float, count: int) -> Array:
    """(n, count) Gaussians on the left half whose mirrored, randomly weighted sum has about unit variance."""
    closeness = face_closeness(skin)
    left = np.flatnonzero(skin[:, 0] >= 0)
    centres = skin[left[farthest_point_sampling(skin[left], count, closeness[left] + (reach / 70) ** 3)]]

    def kernel(points: Array, others: Array) -> Array:
        return np.exp(-cdist(points, others, "sqeuclidean") / (2 * reach**2))

    # Whitening by the centres' own kernel keeps the variance even, however they are spaced.
    values, vectors = np.linalg.eigh(kernel(centres, centres) + kernel(centres * (-1, 1, 1), centres))
    strong = values > 1e-3 * values[-1]
    return 2 * kernel(skin, centres) @ (vectors[:, strong] / np.sqrt(values[strong]))


def _broad_normals(mesh: HeadMesh) -> Array:
    """Normals at the skin's control points, so smooth that lids and lips move with their surroundings."""
    count = len(mesh.kept)
    pulls = mesh.normals(mesh.vertices) * (mesh.areas * (mesh.parts == Part.SKIN))[:, None]
    skin = mesh.controls[:count]
    return unit(np.exp(-cdist(skin, skin, "sqeuclidean") / (2 * 7**2)) @ (mesh.refinement.T @ pulls)[:count])
