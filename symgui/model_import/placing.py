"""Finding the face on a mesh of unknown axes and units."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from symgui.arrays import Array
from symgui.io.models.raw import BadModel, RawModel
from symgui.mesh.alignment import Similarity, align
from symgui.mesh.raster import Raster
from symgui.mesh.triangle_mesh import TriangleMesh
from symgui.mesh.vectors import lengths, unit
from symgui.model.morphable import MorphableModel
from symgui.model.pca import Pca, combine
from symgui.model_import.warp import Cloud, bend, rigid_motions

_AXIS_ROTATIONS = np.rint(Rotation.create_group("O").as_matrix())
_UNITS = np.array([1e-6, 1e-3, 1, 10, 25.4, 100, 1000])
_SIDE = 128
_CORE_RADIUS = 52.0
"""Half the side of the square from brows to lips, which every face model has."""
_SURE_GAP, _WORST_GAP = 1.9, 2.8
"""Mean distances in millimetres after alignment. Faces leave 1 to 2.5, and other shapes over 3."""
_FARTHEST_ORIGIN = 150


def place(raw: RawModel, template: MorphableModel) -> tuple[RawModel, Similarity]:
    """`raw` in millimetres, our axes and our winding, and the similarity from there onto `template`'s face.

    A model that is already so keeps every number, so that results in its own frame stay comparable.
    """
    mesh = TriangleMesh(raw.shape.mean, raw.triangles)
    onto = _find_face(mesh, template)
    rotation = max(_AXIS_ROTATIONS, key=lambda rotation: np.sum(rotation * onto.rotation))
    if Rotation.from_matrix(onto.rotation @ rotation.T).magnitude() >= np.radians(20):
        rotation = onto.rotation
    scale = _UNITS[np.abs(np.log(_UNITS / onto.scale)).argmin()]
    change = Similarity(
        float(scale if 0.8 < scale / onto.scale < 1.25 else onto.scale), rotation, np.zeros(3)
    )
    if lengths(onto.shift) > _FARTHEST_ORIGIN:
        change = replace(change, shift=-change.apply(onto.inverse().shift))

    front = TriangleMesh(onto.apply(mesh.vertices), mesh.triangles)
    raster = front.view(np.eye(3), _core_middle(template), _CORE_RADIUS, _SIDE)
    if front.facings[raster.triangle[raster.mask], 2].sum() < 0:
        uvs = None if raw.uvs is None else raw.uvs[:, ::-1]
        raw = replace(raw, triangles=np.ascontiguousarray(raw.triangles[:, ::-1]), uvs=uvs)
    return _changed(raw, change), change.inverse().then(onto)


def _changed(raw: RawModel, change: Similarity) -> RawModel:
    matrix = (change.scale * change.rotation).astype(np.float32)

    def rotated(basis: Array) -> Array:
        return basis if np.array_equal(matrix, np.eye(3)) else matrix @ basis

    expressions = raw.expressions and replace(raw.expressions, basis=rotated(raw.expressions.basis))
    return replace(
        raw, shape=Pca(change.apply(raw.shape.mean), rotated(raw.shape.basis)), expressions=expressions
    )


def _core_middle(template: MorphableModel) -> Array:
    corners = template.anchor_points(["right_eye_inner", "left_eye_inner", "upper_lip_top"])
    return corners.of(template.shape.mean).mean(axis=0) - (0, 10, 0)


def _find_face(mesh: TriangleMesh, template: MorphableModel) -> Similarity:
    if np.array_equal(mesh.triangles, template.triangles):  # Its vertices are the template's, one for one.
        face = np.flatnonzero(template.face_mask)
        return align(mesh.vertices[face], template.shape.mean[face])
    head, middle = TriangleMesh(template.shape.mean, template.triangles), _core_middle(template)
    raster = head.view(np.eye(3), middle, _CORE_RADIUS, _SIDE)
    pattern, core = _normal_map(head, raster, np.eye(3)), raster.surface.of(head.vertices)[::23]
    used = mesh.vertices[np.unique(mesh.triangles)]
    principal = np.linalg.eigh(np.cov(used.T))[1].T
    gap, best = np.inf, None
    for frame in (np.eye(3), principal * np.sign(np.linalg.det(principal))):
        guesses = [
            _guess(mesh, used, rotation @ frame, pattern, middle, core) for rotation in _AXIS_ROTATIONS
        ]
        for _, onto in sorted(filter(None, guesses), key=lambda guess: -guess[0])[:8]:
            gap, best = min((gap, best), _refine(mesh, onto, middle, core), key=lambda pair: pair[0])
            if best and gap < _SURE_GAP:
                return best
    if best is None or gap > _WORST_GAP:
        raise BadModel("its mean shape does not look like a face from any side")
    return best


def _normal_map(mesh: TriangleMesh, raster: Raster, rotation: Array) -> Array:
    """A picture of the normals' x and y, whichever way the triangles are wound."""
    normals = unit(raster.surface.of(mesh.normals)) @ rotation.T
    return raster.spread((normals[:, :2] * np.sign(normals[:, 2:])).astype(np.float32))


def _guess(
    mesh: TriangleMesh, used: Array, rotation: Array, pattern: Array, middle: Array, core: Array
) -> tuple[float, Similarity] | None:
    """How well the face's `pattern` matches the view after `rotation`, at its best place and size."""
    rotated = used @ rotation.T
    low, high = rotated.min(axis=0), rotated.max(axis=0)
    centre, radius = (low + high) / 2, float((high - low)[:2].max()) / 2
    if radius <= 0:
        return None
    raster = mesh.view(rotation, centre @ rotation, radius, _SIDE)
    picture = _normal_map(mesh, raster, rotation)
    matches = []
    for side in np.geomspace(20, 0.95 * _SIDE, 15).astype(int).tolist():
        small = cv2.resize(pattern, (side, side), interpolation=cv2.INTER_AREA)
        _, score, _, corner = cv2.minMaxLoc(cv2.matchTemplate(picture, small, cv2.TM_CCOEFF_NORMED))
        matches.append((score * side**0.2, side, corner))  # Small patches often match by chance.
    score, side, (left, top) = max(matches)
    patch = raster.depth[top : top + side, left : left + side]
    if not np.isfinite(patch).any():
        return None
    x, y = (np.array([left, top]) + side / 2 - _SIDE / 2) * (2 * radius / _SIDE)
    scale = _CORE_RADIUS * _SIDE / (side * radius)
    found = centre + np.array([x, -y, -np.median(patch[np.isfinite(patch)])])
    return score, Similarity(scale, rotation, np.array([*middle[:2], np.median(core[:, 2])]) - scale * found)


def _refine(mesh: TriangleMesh, onto: Similarity, middle: Array, core: Array) -> tuple[float, Similarity]:
    """The mean gap that ICP leaves, and the similarity that it reaches."""
    motions, plain = rigid_motions(core, middle), np.zeros((len(core), 0))
    gap = np.inf
    for _ in range(3):
        near = TriangleMesh(onto.apply(mesh.vertices), mesh.triangles)
        raster = near.view(np.eye(3), middle, 1.5 * _CORE_RADIUS, _SIDE)
        if raster.mask.mean() < 0.2:
            return np.inf, onto
        points, normals = raster.surface.of(near.vertices), unit(raster.surface.of(near.normals))
        cloud = Cloud(points, normals, np.zeros((len(points), 0)), np.ones(len(points), bool))
        moved = core + combine(motions, bend(core, plain, motions, cloud, 8))
        step = align(moved, core)
        offsets = points[cloud.match(moved, plain)] - moved
        gap, onto = float(lengths(offsets).mean()) * step.scale, onto.then(step)
    return gap, onto
