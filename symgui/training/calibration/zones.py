"""The parts of the mean face: the face region, the four regions of stage 5, bare skin and texture edges."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.interpolate import make_interp_spline

from symgui.arrays import Array, smoothstep
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.vectors import lengths
from symgui.model.morphable import Part
from symgui.training.calibration.landmarks import LandmarkPlacer
from symgui.training.calibration.marks import INDEX
from symgui.training.calibration.mean_shape import MeanShape
from symgui.training.head.loops import points_along
from symgui.training.head.mesh import HeadMesh
from symgui.training.head.quads import neighbours, row_from_midline
from symgui.training.head.variation import face_closeness

_FOREHEAD = 20.0
"""Millimetres of the face above the brows."""


@dataclass(frozen=True, eq=False)
class Zones:
    face_mask: Array
    regions: Array
    bare: Array
    """(V,) 1 on plain skin, and 0 on brows, lashes, nostrils and lips."""
    forehead: Array
    """(V,) 1 above the brows and on the temples, where anything dark is hair from the head."""
    importance: Array
    """(V,) how much each vertex counts when components are chosen."""


def find_zones(mesh: HeadMesh, mean: MeanShape) -> Zones:
    vertices = mean.view.vertices
    marks = mean.landmarks.points.of(vertices)
    folded = np.column_stack([abs(vertices[:, 0]), vertices[:, 1:]])

    def at(*names: str, up: float = 0, back: float = 0) -> Array:
        return marks[[INDEX[name] for name in names]].mean(axis=0) + np.array([0, up, -back])

    def within(centre: Array, half_size: tuple[float, float, float], fade: float) -> Array:
        """1 inside an ellipsoid on either side, falling smoothly to 0 at `1 + fade` times its size."""
        return smoothstep(lengths((folded - centre) / half_size), 1 + fade, 1)

    mouth_middle = at("left_mouth_corner", "right_mouth_corner", up=0.5)
    eyes = np.maximum(within(at("left_pupil", up=5, back=5), (24, 17, 40), 0.6), mesh.parts == Part.EYEBALL)
    nose = within(at("nose_tip", up=4, back=10), (17, 22, 40), 0.6)
    mouth = within(mouth_middle, (30, 15, 45), 0.7)
    features = np.column_stack([eyes, nose, mouth])
    features /= np.maximum(features.sum(axis=1, keepdims=True), 1)
    regions = np.column_stack([features, np.maximum(1 - features.sum(axis=1), 0)])

    brow, y = at("left_brow_top_2"), vertices[:, 1]
    face_mask = _face_mask(mesh, vertices, at("chin"), brow)

    marked = np.max(
        [
            within(at("left_brow_2", "left_brow_4", up=-1), (27, 7, 40), 0.4),
            within(at("left_eye_inner", "left_eye_outer", up=1), (17, 7, 30), 0.4),
            within(at("left_nostril_1", "left_nostril_2"), (7, 4, 25), 0.5),
            within(mouth_middle, (27, 11, 45), 0.3),
        ],
        axis=0,
    )
    bare = (1 - marked) * (mesh.parts == Part.SKIN) * (mesh.eye_rings > 0)
    forehead = np.maximum(
        smoothstep(y, brow[1] + 5, brow[1] + 10), smoothstep(folded[:, 0], 59, 63) * smoothstep(y, -10, 10)
    )
    hidden = (mesh.parts == Part.MOUTH_INSIDE) | (mesh.eye_rings < 0)
    showing = np.where(hidden, 0.01, np.where(mesh.parts == Part.EYEBALL, 0.2, 1))
    importance = (
        mesh.areas * showing * (face_closeness(vertices) * (0.3 + 0.7 * face_mask) + 0.01) * (1 + 2 * marked)
    )
    return Zones(face_mask, regions.astype(np.float32), bare, forehead, importance)


def _face_mask(mesh: HeadMesh, vertices: Array, chin: Array, brow: Array) -> Array:
    """What lies before the sideburns and the throat, and below one of the mesh's rows across the forehead."""
    x, y, z = vertices.T
    behind = np.interp(y, [chin[1] - 3, chin[1] + 35, 0, 30], [chin[2] + 4, -22, -24, -14])
    start = np.where((abs(x) < 1e-3) & (z > 0), abs(y - brow[1] - _FOREHEAD), np.inf).argmin()
    row = vertices[row_from_midline(mesh.skin_quads, vertices, int(start))]
    row = row[np.minimum.accumulate(row[:, 1]) > brow[1] - 20]
    below = y < np.interp(abs(x), np.maximum.accumulate(row[:, 0]), row[:, 1]) + 1
    return _rounded(mesh, ((z > behind) & below & (y > chin[1] - 1)) | (mesh.parts != Part.SKIN))


def _rounded(mesh: HeadMesh, mask: Array) -> Array:
    """`mask` (V,) without the teeth and notches that a cut across the mesh's rows leaves."""
    links = neighbours(mesh.skin_quads, len(mask)) + sparse.eye_array(len(mask))
    for _ in range(6):
        share = mask.astype(float)
        for _ in range(8):
            share = links @ share / links.sum(axis=1)
        mask = share + share[mesh.mirror] > 1
    return mask


def edge_curves(mesh: HeadMesh, placer: LandmarkPlacer, mean: MeanShape) -> tuple[SurfacePoints, ...]:
    """Lids, the lips' borders, and the top and bottom of the brows, without their faint ends."""

    def along(*stems: str) -> SurfacePoints:
        marks = mean.marks[[INDEX[f"right_{stem}"] for stem in stems]]
        spline = make_interp_spline(np.linspace(0, 1, len(marks)), marks, k=2)
        return mean.view.under(spline(np.linspace(0.15, 0.85, 12)))

    def evenly(run: Array, count: int) -> SurfacePoints:
        x = mean.view.pixels[run, 0]
        return points_along(run, mean.view.pixels[:, 0], np.linspace(x.min(), x.max(), count + 4)[2:-2])

    right = [
        evenly(placer.upper_lid, 11),
        evenly(placer.lower_lid, 11),
        along("brow_outer", "brow_top_1", "brow_top_2", "brow_top_3", "brow_top_4"),
        along("brow_outer", "brow_bottom_1", "brow_bottom_2", "brow_inner"),
    ]
    left = [SurfacePoints(mesh.mirror[curve.corners], curve.weights) for curve in right]
    return (*right, *left, *(evenly(run, 21) for run in placer.lip_border))
