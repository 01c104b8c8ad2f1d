"""The detector's front door. It may be called from any thread."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.photo.anchors import Anchor, anchors_from_points
from symgui.photo.detector.calibration import shipped_calibration
from symgui.photo.detector.crops import Cutter
from symgui.photo.detector.mesh import MESH_POINTS, steady_mesh, with_eyes
from symgui.photo.detector.search import Sighting, search
from symgui.photo.photo import Photo
from symgui.photo.schemes import IBUG68


@dataclass(frozen=True, eq=False)
class DetectedFace:
    dense: Array
    """(468, 3) MediaPipe's mesh in photo pixels, with z away from the camera."""
    landmarks: dict[str, Array]
    """The (2,) photo position of each of `ALL_NAMES`."""
    confidence: float
    """From 0 to 1. Faces that are dark, tiny, turned away or partly hidden score lower."""

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom in photo pixels."""
        (left, top), (right, bottom) = self.dense[:, :2].min(axis=0), self.dense[:, :2].max(axis=0)
        return float(left), float(top), float(right), float(bottom)

    def anchors(self, names: Iterable[str] = IBUG68) -> dict[str, Anchor]:
        names = tuple(names)
        return anchors_from_points(names, np.array([self.landmarks[name] for name in names]), "detected")


def detect_faces(photo: Photo) -> list[DetectedFace]:
    """Every face, largest first."""
    cutter = Cutter(photo.pixels)
    return [_measure(cutter, sighting) for sighting in search(cutter, largest_only=False)]


def detect_largest_face(photo: Photo) -> DetectedFace | None:
    """The first of `detect_faces`, found sooner."""
    cutter = Cutter(photo.pixels)
    sightings = search(cutter, largest_only=True)
    return _measure(cutter, sightings[0]) if sightings else None


def _measure(cutter: Cutter, sighting: Sighting) -> DetectedFace:
    calibration = shipped_calibration()
    dense = with_eyes(cutter, steady_mesh(cutter, sighting.mesh, calibration.mirror))
    landmarks = dict(zip(calibration.names, calibration.locate(dense), strict=True))
    return DetectedFace(dense[:MESH_POINTS], landmarks, sighting.confidence)
