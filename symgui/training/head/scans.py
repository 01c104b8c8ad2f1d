"""ICT-FaceKit's mean, modes and expressions, which were learnt from scans, carried onto our mesh.

Our skin is drawn onto their mean by non-rigid ICP with a falling stiffness (Amberg et al. 2007). Each vertex
then moves as the spot beneath it does, and skin with no partner, such as the mouth's lining, follows along.
"""

import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from symgui.arrays import Array, smoothstep
from symgui.errors import InputError
from symgui.io.models.ict import read_ict
from symgui.io.models.raw import BadModel, RawModel
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.triangle_mesh import TriangleMesh
from symgui.mesh.vectors import dot, lengths, unit
from symgui.model.morphable import MorphableModel, Part
from symgui.model_import.placing import place
from symgui.model_import.warp import Cloud
from symgui.runtime.progress import unreported
from symgui.training.head.loops import LID_RING, LIP_CONTACT_RING
from symgui.training.head.mesh import NECK_TILT, HeadMesh
from symgui.training.head.quads import neighbours
from symgui.training.head.seating import seated

_PINNED = [IBUG68[index] for index in (*range(36, 48), 48, 54, 62, 66)]
"""The lids and the line between the lips, which nearness alone would not find."""
_PIN_WEIGHT = 5.0
_STIFFNESSES = np.geomspace(3000, 3, 8)
_ROUNDS = 4
_NORMAL_WORTH = 5.0
"""Millimetres that a match may be farther away for a normal that is one unit closer."""
_FAR = 5.0
"""Millimetres, past which a match is hardly believed."""


@dataclass(frozen=True, eq=False)
class CarriedScans:
    """At the control points. Only the skin moves."""

    mean: Array
    modes: Array
    """(C, 3) and (C, 3, K)."""
    units: dict[str, Array]
    """(C, 3) for each of ARKit's face units, such as "mouthSmileLeft"."""


def read_scans(archive: Path) -> RawModel:
    """From a tar archive of ICT-FaceKit's `FaceXModel` folder."""
    try:
        with tempfile.TemporaryDirectory() as folder, tarfile.open(archive) as tar:
            tar.extractall(folder, filter="data")
            return read_ict(Path(folder, "FaceXModel"), unreported)
    except (OSError, tarfile.TarError, BadModel) as error:
        raise InputError(f"{archive}: should hold ICT-FaceKit's FaceXModel folder: {error}") from error


def carry_over(mesh: HeadMesh, template: MorphableModel, scans: RawModel) -> CarriedScans:
    """`template` is any model on `mesh`. It says where the face and its anchors are."""
    scans, onto = place(scans, template)
    target = TriangleMesh(onto.apply(scans.shape.mean), scans.triangles)
    on_skin = target.pieces[target.triangles[:, 0]] == target.pieces[0]
    outside, seen = target.outside(mesh.vertices.mean(axis=0))
    outside = outside[target.pieces[outside.corners[:, 0]] == target.pieces[0]]
    normals = unit(outside.of(target.normals))
    cloud = Cloud(outside.of(target.vertices), normals, _NORMAL_WORTH * normals, np.ones(len(normals), bool))

    follower = _Follower(mesh, template.anchor_points(_PINNED))
    pinned = [scans.anchors[name] for name in _PINNED]
    to_pins = target.vertices[pinned] - follower.pins.of(mesh.vertices)
    vertices, shown = mesh.vertices, _shown(mesh)
    for stiffness in np.repeat(_STIFFNESSES, _ROUNDS):
        own = mesh.normals(vertices)
        matches = cloud.match(vertices, _NORMAL_WORTH * own)
        across = cloud.normals[matches]
        gaps = cloud.points[matches] - vertices
        weights = shown * smoothstep(dot(own, across), 0.5, 0.9) / (1 + (lengths(gaps) / _FAR) ** 4)
        wanted = vertices + across * dot(gaps, across)[:, None] - mesh.vertices
        offsets = follower.follow(wanted[..., None], to_pins[..., None], weights, stiffness)
        vertices = mesh.refine(mesh.controls + offsets[..., 0])

    assert scans.expressions is not None
    modes = np.dstack([scans.shape.basis, scans.expressions.basis])
    modes = (onto.scale * onto.rotation).astype(np.float32) @ modes
    beneath = target.nearest(vertices, seen & on_skin)
    modes = follower.follow(beneath.of(modes), modes[pinned], weights, _STIFFNESSES[-1])
    offsets = seated(mesh, (offsets + mesh.mirrored(offsets)) / 2)
    modes, units = np.split(modes.astype(np.float32), [scans.shape.count], axis=2)
    named = dict(zip(scans.expressions.names, np.moveaxis(units, 2, 0), strict=True))
    return CarriedScans(mesh.controls + offsets[..., 0], modes, named)


def _shown(mesh: HeadMesh) -> Array:
    """(V,) how far each vertex should seek a partner. The ears' folds would find wrong ones."""
    x, y, z = mesh.vertices.T
    ear = smoothstep(abs(x), 66, 72) * smoothstep(z, -42, -48) * smoothstep(abs(y - 8), 42, 36)
    rims = smoothstep(mesh.eye_rings, LID_RING, LID_RING + 4) * (mesh.lip_rings > LIP_CONTACT_RING + 1)
    return (mesh.parts == Part.SKIN) * rims * (1 - 0.99 * ear)


class _Follower:
    """Finds smooth offsets of the control points that move the vertices and some pins as wanted."""

    def __init__(self, mesh: HeadMesh, pins: SurfacePoints) -> None:
        self.pins, self._mesh, count = pins, mesh, len(mesh.kept)
        self._refinement = mesh.refinement[:, :count]
        self._at_pins = pins.as_matrix(len(mesh.parts)) @ self._refinement
        links = neighbours(mesh.skin_quads, len(mesh.parts))
        laplacian = sparse.diags_array(links.sum(axis=1)) - links
        bending = laplacian @ self._refinement
        self._roughness = bending.T @ bending + 0.02 * self._refinement.T @ bending

    def follow(self, wanted: Array, at_pins: Array, weights: Array, stiffness: float) -> Array:
        """(C, 3, K), for offsets `wanted` (V, 3, K) with their `weights` (V,). The neck's end stays flat."""
        weighted = self._refinement.T @ sparse.diags_array(weights)
        pulls = _PIN_WEIGHT * self._at_pins.T
        system = weighted @ self._refinement + pulls @ self._at_pins + stiffness * self._roughness
        sums = weighted @ wanted.reshape(len(wanted), -1) + pulls @ at_pins.reshape(len(at_pins), -1)
        skin = splu(system.tocsc(), "MMD_AT_PLUS_A", options={"SymmetricMode": True}).solve(sums)
        skin = skin.reshape(len(skin), 3, -1)
        skin[:, 1] -= self._mesh.near_end[:, None] * (skin[:, 1] + NECK_TILT * skin[:, 2])
        return np.pad(skin, ((0, len(self._mesh.controls) - len(skin)), (0, 0), (0, 0)))
