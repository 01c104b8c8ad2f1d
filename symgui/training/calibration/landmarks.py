"""Where each named point lies on the mesh.

The mesh itself fixes some points: lids and lips are edge loops, and the outline is a silhouette. Those pull
the mean into shape. Every other point lies wherever the average template then falls.
"""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.schemes import ALL_NAMES, OUTLINE
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.vectors import unit
from symgui.model.morphable import Part
from symgui.training.calibration.front_view import STUDIO, FrontView
from symgui.training.calibration.marks import INDEX, PARTNERS, named
from symgui.training.head import loops
from symgui.training.head.mesh import HeadMesh
from symgui.training.head.pieces import IRIS_RADIUS

ON_OUTLINE = np.array([name in OUTLINE for name in ALL_NAMES])
_ON_SILHOUETTE = ON_OUTLINE & ~named("face_edge_1", "face_edge_2", "jaw_1", "jaw_2")
"""Higher up, the templates follow the sideburns."""
_OUTLINE_SLACK = 2.0
_GRAZING = 0.14
"""The skin counts as the outline where its normal has turned this far towards the side."""
_EAR_DEPTH = -58.0


@dataclass(frozen=True, eq=False)
class Landmarks:
    points: SurfacePoints
    """For `ALL_NAMES`."""
    firmness: Array
    """(N, 2, 2) takes a gap in the picture to standard deviations. Zero if the mesh leaves the point free."""


def outward_from_face(marks: Array) -> Array:
    """(n, 2) unit vectors across the outline, at its `marks` (n, 2) in the studio's picture."""
    return unit(np.column_stack([marks[:, 0], np.maximum(marks[:, 1] - 15, 0)]))


class LandmarkPlacer:
    def __init__(self, mesh: HeadMesh) -> None:
        self._mesh = mesh
        self.upper_lid, self.lower_lid = loops.right_lids(mesh)
        self.lip_border = loops.lip_borders(mesh)
        self.lip_contact = loops.lips(mesh, loops.LIP_CONTACT_RING)
        self._pins = _pins(mesh) | {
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
            settle(chosen, loops.points_along(run, view.pixels[:, 0], marks[chosen, 0]))
            firmness[chosen, 1, 1] = 1 / slack
        found, outward = self._outline(view, marks[_ON_SILHOUETTE])
        settle(_ON_SILHOUETTE, found)
        firmness[_ON_SILHOUETTE, 0] = outward / _OUTLINE_SLACK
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
        """Walk outwards through each mark, until the skin turns away or the ear begins."""
        outward = outward_from_face(marks)
        places = marks[:, None] + outward[:, None] * np.arange(-12, 15, 0.2)[:, None]
        walked = view.under(places.reshape(-1, 2))
        facing = walked.of(self._mesh.normals(view.vertices)[:, 2]).reshape(places.shape[:2])
        depth = walked.of(view.vertices[:, 2]).reshape(facing.shape)
        beyond = (facing < _GRAZING) | (depth < _EAR_DEPTH) | (np.diff(depth, prepend=depth[:, :1]) < -6)
        beyond |= ~view.covers(places.reshape(-1, 2)).reshape(facing.shape)
        return walked[np.arange(len(marks)) * facing.shape[1] + beyond.argmax(axis=1) - 1], outward

    def _on_iris(self, from_pupil: Array) -> SurfacePoints:
        """Points of the right eyeball. The templates keep to as much of the iris as the lids show."""
        ball = self._mesh.piece_vertices["right_eyeball"]
        vertices = self._mesh.vertices
        triangles = self._mesh.triangles[np.isin(self._mesh.triangles[:, 0], ball)]
        from_pupil = from_pupil * np.minimum(1, IRIS_RADIUS / np.linalg.norm(from_pupil, axis=1))[:, None]
        return FrontView(vertices - vertices[ball[0]], triangles, STUDIO).under(from_pupil)


def _pins(mesh: HeadMesh) -> dict[str, tuple[int, tuple[float, float]]]:
    """Vertices that are features of the average adult, and how many millimetres x and y may each be off."""
    x, y, z = mesh.vertices.T
    skin = mesh.parts == Part.SKIN

    def least(values: Array, among: Array) -> int:
        return int(np.flatnonzero(among & skin)[values[among & skin].argmin()])

    midline = abs(x) < 1e-3
    wing = (x < -14) & (abs(y + 11) < 2) & (z > 27)
    ear = (x < -70) & (z < -55) & (abs(y) < 45)
    return {
        "right_pupil": (mesh.piece_vertices["right_eyeball"][0], (0.2, 0.2)),
        "right_mouth_corner": (least(x, mesh.lip_rings == loops.LIP_CORNER_RING), (0.4, 0.4)),
        "nose_base": (least(abs(y + 18.6), midline & (z > 30)), (0.4, 0.4)),
        "right_nose_wing": (least(mesh.normals(mesh.vertices)[:, 0], wing), (0.4, 1.5)),
        "right_nostril_1": (least(np.hypot(x + 11.5, y + 13.5) - z / 10, z > 30), (1.0, 1.0)),
        "right_nostril_2": (least(np.hypot(x + 5, y + 14.5) - z / 10, z > 30), (1.0, 1.0)),
        "chin_crease": (least(abs(y + 58.5), midline & (z > 20)), (1.0, 2.0)),
        "right_ear_2": (least(x, ear), (2.5, np.inf)),
        "right_ear_5": (least(y, ear), (3.0, 4.0)),
    }
