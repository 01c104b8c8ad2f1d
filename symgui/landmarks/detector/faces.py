"""The detector's front door. It may be called from any thread."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import compress
from weakref import WeakKeyDictionary

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.anchors import Anchor, anchors_at
from symgui.landmarks.detector.calibration import Calibration, shipped_calibration
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.landmarks.detector.mesh import mesh_in, steady_meshes, window_around, with_eyes
from symgui.landmarks.detector.profile import (
    Alignment,
    align_in,
    profile_window,
    settled_alignment,
    steady_alignment,
)
from symgui.landmarks.detector.search import LEAST_CONFIDENCE, search
from symgui.landmarks.detector.verify import MESH_YAWS, Detection, verify, verify_alignment
from symgui.landmarks.schemes import ALL_NAMES, IBUG68, OUTLINE
from symgui.photo.photo import Photo

_LEAST_LOGIT = -2.0
"""Of the mesh, where the user has said that there is a face."""
_FAR_JAW_YAWS = (15.0, 45.0)
"""Like `MESH_YAWS`, for the far side's silhouette, which the mesh only hints at."""
_JAW_HALVES = (slice(0, 9), slice(8, 17))


@dataclass(frozen=True, eq=False)
class DetectedFace:
    landmarks: dict[str, Array]
    """The (2,) photo position of each of `ALL_NAMES`."""
    confidence: float
    """From 0 to 1. Faces that are dark, tiny or partly covered score lower."""
    angles: Array
    """Rough yaw, pitch and roll in degrees. Positive turns the nose to the image's right, the nose down, and
    the head anticlockwise."""
    hidden: frozenset[str] = frozenset()
    """The landmarks that are out of sight on the far side of a turned face."""
    roughness: float = 0.0
    """The mean miss that the profile network expects here, as a fraction of `window`'s side."""
    scatter: Array = field(default_factory=lambda: np.zeros(len(ALL_NAMES)))
    """Pixels by which the mesh's crops disagree about each landmark."""

    @property
    def box(self) -> tuple[float, float, float, float]:
        """Left, top, right and bottom in photo pixels, from the brows to the chin."""
        points = self._ibug_points
        (left, top), (right, bottom) = points.min(axis=0), points.max(axis=0)
        return float(left), float(top), float(right), float(bottom)

    @property
    def window(self) -> RotatedBox:
        return profile_window(self._ibug_points, self.angles[2])

    @property
    def _ibug_points(self) -> Array:
        return np.array([self.landmarks[name] for name in IBUG68])

    def anchors(self, names: Iterable[str] = IBUG68) -> dict[str, Anchor]:
        return anchors_at({name: self.landmarks[name] for name in names}, "detected", self.hidden)


_largest: WeakKeyDictionary[Photo, DetectedFace] = WeakKeyDictionary()


def detect_faces(photo: Photo, levels: int | None = None) -> list[DetectedFace]:
    """Every face, largest first, except that doubtful ones come after sure ones.

    Fewer `levels` of tiles are quicker. Three find faces down to a twentieth of the photo.
    """
    cropper = Cropper(photo.pixels)
    return [measure(cropper, detection) for detection in search(cropper, False, levels)]


def detect_largest_face(photo: Photo) -> DetectedFace | None:
    """The first of `detect_faces`, found sooner."""
    cropper = Cropper(photo.pixels)
    if not (detections := search(cropper, largest_only=True)):
        return None
    face = _largest[photo] = measure(cropper, detections[0])
    return face


def known_face(photo: Photo) -> DetectedFace | None:
    """The face that `detect_largest_face` has already found in this photo, if any."""
    return _largest.get(photo)


def refind_face(photo: Photo, earlier: DetectedFace, rough: bool = False) -> DetectedFace | None:
    """The face at or near where `earlier` was, as in a video's next frame; None if it has gone.

    `rough` is several times quicker, and good enough to follow a face and read its angles, but not to fit it.
    """
    cropper = Cropper(photo.pixels)
    if not rough:
        found = verify(cropper, earlier.window)
        return measure(cropper, found) if found and found.confidence >= LEAST_CONFIDENCE else None
    alignment = settled_alignment(cropper, earlier.window)
    found = verify_alignment(cropper, alignment) if alignment else None
    if alignment is None or found is None or found.confidence < LEAST_CONFIDENCE:
        return None
    return _named(alignment, found.confidence, alignment.hidden > 0, np.zeros(len(ALL_NAMES)))


def read_face(photo: Photo, window: RotatedBox) -> DetectedFace | None:
    """The face that somebody says is in `window`. It may be one that a search passes over, like a drawing."""
    cropper = Cropper(photo.pixels)
    mesh, logit = mesh_in(cropper, window_around(mesh_in(cropper, window)[0]))
    alignment = settled_alignment(cropper, window)
    if logit < _LEAST_LOGIT and alignment is None:
        return None
    return measure(cropper, Detection(window, 0.0, mesh if logit >= _LEAST_LOGIT else None, alignment))


def measure(cropper: Cropper, detection: Detection, calibration: Calibration | None = None) -> DetectedFace:
    """The landmarks pass from the mesh's to the profile network's as the head turns."""
    alignment, mesh = detection.alignment or align_in(cropper, detection.window), detection.mesh
    largest_yaw = detection.largest_yaw
    if detection.alignment and min(abs(alignment.angles[0]), largest_yaw) > _FAR_JAW_YAWS[0]:
        alignment = steady_alignment(cropper, alignment)
    angles = np.clip(alignment.angles, (-largest_yaw, -np.inf, -np.inf), (largest_yaw, np.inf, np.inf))
    yaw = abs(angles[0]) if detection.alignment else 0.0
    points, scatter = alignment.points, np.zeros(len(ALL_NAMES))
    if mesh is not None and yaw < MESH_YAWS[1]:
        calibration = calibration or shipped_calibration()
        meshes = steady_meshes(cropper, mesh, calibration.mirror)
        mesh, scatter = meshes.mean(axis=0), np.linalg.norm(meshes[..., :2].std(axis=0), axis=1)
        scatter = scatter[np.abs((points @ (1, 1j))[:, None] - mesh @ (1, 1j, 0)).argmin(axis=1)]
        by_mesh, share = calibration.locate(with_eyes(cropper, mesh)), np.interp(yaw, MESH_YAWS, (1, 0))
        far = "left_" if alignment.angles[0] > 0 else "right_"
        far_jaw = [name in OUTLINE and name.startswith(far) for name in ALL_NAMES]
        weights = np.where(far_jaw, np.interp(yaw, _FAR_JAW_YAWS, (1, 0)), share)
        points = points + weights[:, None] * (by_mesh - points) + share * calibration.unbiasing(mesh)
        for half in _JAW_HALVES:
            points[half] += share * _slides_to_even(points[half])
    hidden = (alignment.hidden > 0) & (yaw > MESH_YAWS[0])
    return _named(replace(alignment, points=points, angles=angles), detection.confidence, hidden, scatter)


def _slides_to_even(points: Array) -> Array:
    """(n, 2) moves along a smooth curve. iBUG's jaw is evenly spaced in the picture, and not on the face."""
    along = np.cumsum(np.linalg.norm(np.diff(points, axis=0, prepend=points[:1]), axis=1))
    now, even = np.vander(2 * along / along[-1] - 1, 6), np.vander(np.linspace(-1, 1, len(points)), 6)
    return (even - now) @ np.linalg.lstsq(now, points)[0]


def _named(found: Alignment, confidence: float, hidden: Array, scatter: Array) -> DetectedFace:
    landmarks, unseen = (
        dict(zip(ALL_NAMES, found.points, strict=True)),
        frozenset(compress(ALL_NAMES, hidden)),
    )
    return DetectedFace(landmarks, confidence, found.angles, unseen, found.error, scatter)
