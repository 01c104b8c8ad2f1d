"""Where each named point lies on the mesh.

The mesh itself fixes some points: lids and lips are edge loops, and the outline is a silhouette. Those pull
the mean into shape. Every other point lies wherever the average template then falls.
"""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import Part
from symgui.model.normals import unit
from symgui.model.surface import SurfacePoints
from symgui.photo.schemes import ALL_NAMES, OUTLINE
from symgui.training.calibration.front_view import STUDIO, FrontView
from symgui.training.calibration.marks import INDEX, PARTNERS, named
from symgui.training.head.mesh import LID_RING, HeadMesh
from symgui.training.head.pieces import IRIS_RADIUS

ON_OUTLINE = np.array([name in OUTLINE for name in ALL_NAMES])
_LIP_BORDER, _LIP_CORNER, _LIP_CONTACT = 14, 10, 3
_GRAZING = 0.14
"""The skin counts as the outline where its normal has turned this far towards the side."""
_EAR_DEPTH = -58.0


@dataclass(frozen=True, eq=False)
class Landmarks:
    points: SurfacePoints
    """For `ALL_NAMES`."""
    firmness: Array
    """(N, 2, 2) takes a gap in the picture to standard deviations. Zero where the mesh does not fix the point."""


def loop_halves(mesh: HeadMesh, ring: Array) -> tuple[Array, Array]:
    """The upper and lower runs of the closed loop of vertices `ring`, both from its least x to its greatest."""
    vertices = mesh.refine(mesh.controls)
    sides = np.vstack([mesh.triangles[:, pair] for pair in ([0, 1], [1, 2], [2, 0])])
    sides = sides[np.isin(sides, ring).all(axis=1)]
    order = [ring[vertices[ring, 0].argmin()]]
    while len(order) < len(ring):
        order.append(next(v for v in sides[sides[:, 0] == order[-1], 1] if v not in order))
    far = int(vertices[order, 0].argmax())
    halves = np.array(order[: far + 1]), np.array([order[0], *order[: far - 1 : -1]])
    lower, upper = sorted(halves, key=lambda half: vertices[half[len(half) // 2], 1])
    return upper, lower


class LandmarkPlacer:
    def __init__(self, mesh: HeadMesh) -> None:
        self._mesh = mesh
        vertices = mesh.refine(mesh.controls)
        self.upper_lid, self.lower_lid = loop_halves(
            mesh, np.flatnonzero((mesh.eye_rings == LID_RING) & (vertices[:, 0] < 0))
        )
        self.lip_border = loop_halves(mesh, np.flatnonzero(mesh.lip_rings == _LIP_BORDER))
        self.lip_contact = loop_halves(mesh, np.flatnonzero(mesh.lip_rings == _LIP_CONTACT))
        self._pins = _pins(mesh, vertices) | {
            "right_eye_outer": (self.upper_lid[0], (0.4, 0.4)),
            "right_eye_inner": (self.upper_lid[-1], (0.4, 0.4)),
        }
        self._curves = [
            (named("upper_lid", "eye_top"), self.upper_lid, 0.3),
            (named("lower_lid", "eye_bottom"), self.lower_lid, 0.3),
            (named("upper_lip_top", "upper_lip_peak", "upper_lip_side"), self.lip_border[0], 0.5),
            (named("lower_lip_bottom", "lower_lip_side"), self.lip_border[1], 0.7),
            (named("upper_lip_bottom", "upper_lip_inside", "mouth_inside"), self.lip_contact[0], 0.2),
            (named("lower_lip_top", "lower_lip_inside"), self.lip_contact[1], 0.2),
        ]

    def place(self, view: FrontView, marks: Array) -> Landmarks:
        """For a symmetric head in `view`, and symmetric `marks` (N, 2) in the same picture."""
        points, firmness = view.under(marks), np.zeros((len(marks), 2, 2))

        def settle(rows: Array | list[int], found: SurfacePoints) -> None:
            points.corners[rows], points.weights[rows] = found.corners, found.weights

        for chosen, run, slack in self._curves:
            settle(chosen, view.along(run, marks[chosen, 0]))
            firmness[chosen, 1, 1] = 1 / slack
        found, outward = self._outline(view, marks[ON_OUTLINE])
        settle(ON_OUTLINE, found)
        firmness[ON_OUTLINE, 0] = outward / 1.0
        for name, (vertex, slacks) in self._pins.items():
            settle([INDEX[name]], SurfacePoints.at_vertices(np.array([vertex])))
            firmness[INDEX[name]] = np.diag(np.reciprocal(slacks))
        iris = named("iris")
        settle(iris, self._on_iris(marks[iris] - marks[INDEX["right_pupil"]]))

        left = np.char.startswith(ALL_NAMES, "left_")
        partners = points[PARTNERS[left]]
        settle(left, SurfacePoints(self._mesh.mirror[partners.corners], partners.weights))
        firmness[left] = firmness[PARTNERS[left]] * (-1, 1)
        return Landmarks(points, firmness)

    def _outline(self, view: FrontView, marks: Array) -> tuple[SurfacePoints, Array]:
        """Walk out from the middle of the face through each mark, until the skin turns away or the ear begins."""
        start = np.column_stack([0 * marks[:, 0], np.minimum(marks[:, 1], 15)])
        outward = unit(marks - start)
        places = start[:, None] + outward[:, None] * np.arange(50, 95, 0.2)[:, None]
        walked = view.under(places.reshape(-1, 2))
        facing = walked.of(self._mesh.normals(view.vertices)[:, 2]).reshape(places.shape[:2])
        depth = walked.of(view.vertices[:, 2]).reshape(facing.shape)
        beyond = (facing < _GRAZING) | (depth < _EAR_DEPTH) | (np.diff(depth, prepend=depth[:, :1]) < -6)
        beyond |= ~view.covers(places.reshape(-1, 2)).reshape(facing.shape)
        return walked[np.arange(len(marks)) * facing.shape[1] + beyond.argmax(axis=1) - 1], outward

    def _on_iris(self, from_pupil: Array) -> SurfacePoints:
        """Points of the right eyeball. The templates keep to the part of the iris that the lids leave open."""
        ball = self._mesh.piece_vertices["right_eyeball"]
        vertices = self._mesh.refine(self._mesh.controls)
        triangles = self._mesh.triangles[np.isin(self._mesh.triangles[:, 0], ball)]
        from_pupil = from_pupil * np.minimum(1, IRIS_RADIUS / np.linalg.norm(from_pupil, axis=1))[:, None]
        return FrontView(vertices - vertices[ball[0]], triangles, STUDIO).under(from_pupil)


def _pins(mesh: HeadMesh, vertices: Array) -> dict[str, tuple[int, tuple[float, float]]]:
    """Vertices that are features of the average adult, and how many millimetres x and y may each be off."""
    x, y, z = vertices.T
    skin = mesh.parts == Part.SKIN

    def least(values: Array, among: Array) -> int:
        return int(np.flatnonzero(among & skin)[values[among & skin].argmin()])

    midline = abs(x) < 1e-3
    ear = (x < -70) & (z < -55) & (abs(y) < 45)
    return {
        "right_pupil": (mesh.piece_vertices["right_eyeball"][0], (0.2, 0.2)),
        "right_mouth_corner": (least(x, mesh.lip_rings == _LIP_CORNER), (0.4, 0.4)),
        "nose_base": (least(abs(y + 20), midline & (z > 30)), (0.4, 0.4)),
        "right_nose_wing": (least(x, (abs(y + 11) < 4) & (z > 27)), (0.5, 1.5)),
        "right_nostril_1": (least(np.hypot(x + 11.5, y + 13.5) - z / 10, z > 30), (0.7, 0.5)),
        "right_nostril_2": (least(np.hypot(x + 5, y + 14.5) - z / 10, z > 30), (0.7, 0.5)),
        "chin_crease": (least(abs(y + 58.5), midline & (z > 20)), (1.0, 2.0)),
        "right_ear_2": (least(x, ear), (2.5, np.inf)),
        "right_ear_5": (least(y, ear), (3.0, 2.5)),
    }
