"""The built-in head bent onto another model's mean, and the matches between the two."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.schemes import IBUG68, OUTLINE
from symgui.mesh.sampling import farthest_point_sampling
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.triangle_mesh import TriangleMesh, bounds_by_label
from symgui.mesh.vectors import lengths, unit
from symgui.model.morphable import MorphableModel, Part
from symgui.model.pca import combine
from symgui.model_import.warp import Cloud, bend, bump_heights, bump_motions, rigid_motions

_POINTS = 3000
_MODES = 80
_NORMAL_WORTH = 6.0
"""Millimetres that a match may be farther away for a normal that is one unit closer."""
_EYEBALL_WORTH = 6.0
_DARKNESS_WORTH = 30.0
_TOOTH = 30.0
_TABLE_TOLERANCE = 7.0
"""A table whose points are typically farther from ours, in millimetres, belongs to another mesh."""
_CONVENTIONAL = OUTLINE | set(IBUG68[17:27])
"""The outline has no fixed vertices, and tables put the brows up to 12 mm from where photos are marked."""
_DEFINITE = {IBUG68[index] for index in (30, 33, 36, 39, 42, 45, 48, 51, 54, 57, 62, 66)}
"""Corners and midline points. Makers space the others differently, so they would smear the albedo."""


@dataclass(frozen=True, eq=False)
class Registration:
    template: MorphableModel
    bent: TriangleMesh
    bent_seen: Array
    """(T,) which of the template's triangles a photo can show."""
    target: TriangleMesh
    target_seen: Array
    loose_parts: Array
    """(V,) the `Part` of the target's separate pieces. Its main piece counts as skin here."""
    table: Mapping[str, int]
    """The target's own anchors that were believed."""

    def on_target(self, points: SurfacePoints) -> SurfacePoints:
        """Where points of the template lie on the target."""
        parts = self.template.parts[points.nearest_vertices()]
        loose, seen = self.loose_parts[self.target.triangles[:, 0]], self.target_seen
        skin, eyeball = seen & (loose == Part.SKIN), seen & (loose == Part.EYEBALL)
        groups = [(parts != Part.EYEBALL, skin), (parts == Part.EYEBALL, _or(eyeball, skin))]
        normals = unit(points.of(self.bent.normals))
        return _nearest_by_group(self.target, points.of(self.bent.vertices), groups, normals)

    def on_template(self) -> SurfacePoints:
        """Where each of the target's vertices lies on the template."""
        parts, loose = self.template.parts[self.bent.triangles].max(axis=1), self.loose_parts
        seen = _corners_of(self.target, self.target_seen)
        painted_eyes = (parts == Part.EYEBALL) & ~(loose == Part.EYEBALL).any()
        # Where each tooth is a piece of its own, that tells teeth from gums better than nearness does.
        teeth = (loose == Part.MOUTH_INSIDE) & (_piece_boxes(self.target)[1] < _TOOTH)[self.target.pieces]
        mouth = _or(parts == Part.MOUTH_INSIDE, parts == Part.SKIN)
        red, green, _ = self.template.albedo.mean[self.bent.triangles].T
        white, pale = (green > 0.8 * red).all(axis=0), (green > 0.8 * red).any(axis=0)
        groups = [
            (loose == Part.EYEBALL, parts == Part.EYEBALL),
            (teeth, _or(mouth & white, mouth)),
            ((loose == Part.MOUTH_INSIDE) & ~teeth, mouth & ~(pale & teeth.any())),
            ((loose == Part.SKIN) & ~seen, (parts == Part.SKIN) | mouth & ~pale),
            ((loose == Part.SKIN) & seen, self.bent_seen & ((parts == Part.SKIN) | painted_eyes)),
        ]
        return _nearest_by_group(self.bent, self.target.vertices, groups)


def register(
    template: MorphableModel, target: TriangleMesh, colours: Array | None, table: Mapping[str, int]
) -> Registration:
    """`target` must already lie roughly on the template's face.

    `colours` (V, 3) are its mean albedo, and `table` has the vertices of its known anchors.
    """
    head = TriangleMesh(template.shape.mean, template.triangles)
    middle = (head.vertices.min(axis=0) + head.vertices.max(axis=0)) / 2
    samples, target_seen = target.outside(middle)
    head_seen = head.outside(middle)[1]
    loose_parts = _loose_parts(template, target, samples)
    eyeball_worth = _EYEBALL_WORTH * (loose_parts == Part.EYEBALL).any()

    def features(mesh: TriangleMesh, parts: Array, albedo: Array | None, at: SurfacePoints) -> Array:
        eyeball = parts[at.nearest_vertices()] == Part.EYEBALL
        darkness = np.zeros(len(at)) if colours is None or albedo is None else _darkness(at.of(albedo))
        return np.column_stack(
            [_NORMAL_WORTH * unit(at.of(mesh.normals)), eyeball_worth * eyeball, _DARKNESS_WORTH * darkness]
        )

    cloud = Cloud(
        samples.of(target.vertices),
        unit(samples.of(target.normals)),
        features(target, loose_parts, colours, samples),
        samples.of(target.on_border.astype(np.float32)) < 0.5,
    )
    seen = np.flatnonzero(_corners_of(head, head_seen) & (template.parts != Part.MOUTH_INSIDE))
    importance = 1 + 6 * template.face_mask[seen] + 25 * (1 - template.regions[seen, -1])
    spread = SurfacePoints.at_vertices(
        seen[farthest_point_sampling(head.vertices[seen], _POINTS, importance)]
    )

    def bent_to(table: Mapping[str, int]) -> Array:
        at = SurfacePoints.joined([spread, template.anchor_points(list(table))])
        pins = target.vertices[list(table.values())] if table else None
        vertices = head.vertices
        linear = np.concatenate([rigid_motions(vertices, middle), template.shape.basis[..., :_MODES]], axis=2)
        coarse, fine = (linear, 50, 30, 1.0, 14), (linear[..., :0], 220, 8, 0.4, 6)
        for modes, bumps, width, height, rounds in (coarse, fine):
            heights = bump_heights(vertices, spread[:bumps].of(vertices), width, height)
            motions = np.concatenate([at.of(modes), bump_motions(at.of(heights))], axis=2)
            looks = features(TriangleMesh(vertices, head.triangles), template.parts, template.albedo.mean, at)
            found = bend(at.of(vertices), looks, motions, cloud, rounds, pins)
            by_modes, by_bumps = np.split(found.astype(np.float32), [modes.shape[2]])
            vertices = vertices + combine(modes, by_modes) + heights @ by_bumps.reshape(3, -1).T
        return vertices

    vertices = bent_to({})
    table = _consistent_table(template, vertices, target, table)
    definite = {name: vertex for name, vertex in table.items() if name in _DEFINITE}
    bent = TriangleMesh(bent_to(definite) if definite else vertices, head.triangles)
    return Registration(template, bent, head_seen, target, target_seen, loose_parts, table)


def _darkness(albedo: Array) -> Array:
    """(n,) how much darker than the skin around each sample is. Green shows brows, lips and irises best."""
    return np.clip(1 - albedo[:, 1] / max(np.percentile(albedo[:, 1], 65), 1e-3), 0, 0.4)


def _consistent_table(
    template: MorphableModel, bent: Array, target: TriangleMesh, table: Mapping[str, int]
) -> dict[str, int]:
    """The table without `_CONVENTIONAL` points; or nothing, if it is another mesh's."""
    table = {name: vertex for name, vertex in table.items() if name not in _CONVENTIONAL}
    if not table or not all(0 <= vertex < len(target.vertices) for vertex in table.values()):
        return {}
    gaps = lengths(template.anchor_points(list(table)).of(bent) - target.vertices[list(table.values())])
    if np.median(gaps) > _TABLE_TOLERANCE:
        return {}
    return {name: table[name] for name, gap in zip(table, gaps, strict=True) if gap < 3 * _TABLE_TOLERANCE}


def _loose_parts(template: MorphableModel, target: TriangleMesh, outside: SurfacePoints) -> Array:
    """Separate pieces at the eyes are eyeballs, and those behind the lips are teeth, gums and tongue."""
    pieces, count = target.pieces, target.pieces.max() + 1
    centres, sizes = _piece_boxes(target)
    marks = template.anchor_points(["right_pupil", "left_pupil", "upper_lip_bottom"]).of(template.shape.mean)
    right_eye, left_eye, mouth = lengths(centres - (marks - [(0, 0, 9), (0, 0, 9), (0, 0, 35)])[:, None])
    at_eyes = np.minimum(right_eye, left_eye) < 13
    shown = np.bincount(pieces[outside.corners[:, 0]], minlength=count) > 0.02 * len(outside)
    parts = np.full(count, Part.SKIN, np.uint8)
    parts[at_eyes & (sizes > 8) & (sizes < 45)] = Part.EYEBALL
    parts[(mouth < 50) & (sizes > 0) & (sizes < 120) & ~shown & ~at_eyes] = Part.MOUTH_INSIDE
    return parts[pieces]


def _piece_boxes(mesh: TriangleMesh) -> tuple[Array, Array]:
    """Each piece's middle (n, 3) and longest side (n,)."""
    low, high = bounds_by_label(mesh.vertices, mesh.pieces)
    return (low + high) / 2, (high - low).max(axis=1)


def _corners_of(mesh: TriangleMesh, triangles: Array) -> Array:
    return np.bincount(mesh.triangles[triangles].ravel(), minlength=len(mesh.vertices)) > 0


def _or(wanted: Array, otherwise: Array) -> Array:
    return wanted if wanted.any() else otherwise


def _nearest_by_group(
    mesh: TriangleMesh, points: Array, groups: list[tuple[Array, Array]], normals: Array | None = None
) -> SurfacePoints:
    """Each group says which of `points` it holds, and which of `mesh`'s triangles they may land on."""
    corners, weights = np.zeros((len(points), 3), np.int32), np.zeros((len(points), 3), np.float32)
    for rows, among in groups:
        if rows.any():
            found = mesh.nearest(points[rows], among, None if normals is None else normals[rows])
            corners[rows], weights[rows] = found.corners, found.weights
    return SurfacePoints(corners, weights)
