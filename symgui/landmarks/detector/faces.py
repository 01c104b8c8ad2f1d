"""The detector's front door. It may be called from any thread."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.anchors import Anchor, anchors_from_points
from symgui.landmarks.detector.calibration import shipped_calibration
from symgui.landmarks.detector.crops import Cropper
from symgui.landmarks.detector.mesh import MESH_POINTS, steady_mesh, with_eyes
from symgui.landmarks.detector.search import Detection, search
from symgui.landmarks.schemes import IBUG68
from symgui.photo.photo import Photo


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
    cropper = Cropper(photo.pixels)
    return [_measure(cropper, detection) for detection in search(cropper, largest_only=False)]


def detect_largest_face(photo: Photo) -> DetectedFace | None:
    """The first of `detect_faces`, found sooner."""
    cropper = Cropper(photo.pixels)
    detections = search(cropper, largest_only=True)
    return _measure(cropper, detections[0]) if detections else None


def _measure(cropper: Cropper, detection: Detection) -> DetectedFace:
    calibration = shipped_calibration()
    dense = with_eyes(cropper, steady_mesh(cropper, detection.mesh, calibration.mirror))
    landmarks = dict(zip(calibration.names, calibration.locate(dense), strict=True))
    return DetectedFace(dense[:MESH_POINTS], landmarks, detection.confidence)
