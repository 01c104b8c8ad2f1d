"""Follows one face from frame to frame, and keeps a few numbers about each sight of it, but no pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.io.video_file import Frame
from symgui.landmarks.detector.crops import Cropper
from symgui.landmarks.detector.faces import DetectedFace, detect_faces, refind_face
from symgui.landmarks.schemes import IBUG68
from symgui.render.colour import LUMINANCE

_CROP = 128
_PROBES = [
    *((point, point) for point in range(17, 68)),
    *((jaw, hub) for jaw in range(2, 15) for hub in (30, 57)),
]
"""Pairs of iBUG points, half way between which the face's colour is read: the features, cheeks and chin."""
_CUT = 0.035
"""The median change of those colours past which a frame is taken to follow a cut."""


@dataclass(frozen=True, eq=False)
class Sighting:
    number: int
    seconds: float
    face: DetectedFace
    colours: Array
    """(n, 3) at fixed places on the face."""
    sharpness: float
    """The strength of the finest detail, over that of the coarser."""
    eyes: float
    mouth: float
    """How far the lids and the lips are apart, in lengths of the nose."""

    @classmethod
    def of(cls, frame: Frame, face: DetectedFace) -> "Sighting":
        crop = Cropper(frame.photo.pixels).cut(face.window, _CROP)
        points = np.array([face.landmarks[name] for name in IBUG68])
        x, y = (
            (face.window.from_photo(points[np.array(_PROBES)].mean(axis=1)) * _CROP)
            .clip(0, _CROP - 1)
            .astype(int)
            .T
        )
        fine, middle, coarse = (cv2.GaussianBlur(crop, (0, 0), sigma) for sigma in (0.5, 1.2, 3.0))
        box = slice(y.min(), y.max() + 1), slice(x.min(), x.max() + 1)
        detail, contrast = (np.std(band[box] @ LUMINANCE) for band in (fine - middle, middle - coarse))
        gaps = np.linalg.norm(points[[27, 37, 44, 62]] - points[[33, 41, 46, 66]], axis=1)
        eyes, mouth = gaps[1:3].max() / gaps[0], gaps[3] / gaps[0]
        return cls(
            frame.number, frame.seconds, face, coarse[y, x], detail / (contrast + 1e-6) + 1e-6, eyes, mouth
        )


class Tracker:
    """A track is an unbroken run of sightings: after a gap or a cut it may be somebody else."""

    def __init__(self, search_seconds: float) -> None:
        self.tracks: list[list[Sighting]] = []
        self.saw_others = False
        self._search_seconds = search_seconds
        self._latest: Sighting | None = None
        self._next_search = 0.0

    def add(self, frame: Frame) -> Sighting | None:
        earlier, self._latest = self._latest, None
        face = refind_face(frame.photo, earlier.face, rough=True) if earlier else None
        followed = face is not None
        # Searching a whole frame is slow, most of all one with no face in it.
        if face is None and frame.seconds >= self._next_search:
            self._next_search = frame.seconds + self._search_seconds
            faces = detect_faces(frame.photo)
            self.saw_others |= len(faces) > 1
            face = refind_face(frame.photo, faces[0], rough=True) or faces[0] if faces else None
        if face is None:
            return None
        self._latest = seen = Sighting.of(frame, face)
        if not (earlier and followed) or np.median(np.abs(seen.colours - earlier.colours)) > _CUT:
            self.tracks.append([])
        self.tracks[-1].append(seen)
        return seen
