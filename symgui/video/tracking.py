"""Follows one face from frame to frame, and keeps a few numbers about each sight of it, but no pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.io.video_file import Frame
from symgui.landmarks.detector.crops import Cropper
from symgui.landmarks.detector.faces import DetectedFace, detect_faces, refind_face
from symgui.landmarks.detector.mesh import mesh_in, window_around
from symgui.landmarks.schemes import IBUG68
from symgui.photo.photo import Photo
from symgui.render.colour import LUMINANCE

_LARGE = 0.2
"""Of the frame. A face of this size that was lost is looked for in large tiles only."""
_CROP = 128
_CHEEKS = [
    (jaw, hub)
    for jaws, hubs in ((range(1, 5), (31, 48)), (range(12, 16), (35, 54)), (range(5, 12), (57,)))
    for jaw in jaws
    for hub in hubs
]
"""Pairs of iBUG points, half way between which lies the smooth skin of the cheeks and chin."""
_EYES = [*range(17, 27), *range(36, 48)]
_CUT = 0.03
"""The median change of the face's colours past which a frame is taken to follow a cut."""


@dataclass(frozen=True, eq=False)
class Sighting:
    number: int
    seconds: float
    face: DetectedFace
    colours: Array
    """(n, 3) at fixed places on the face."""
    sharpness: float
    """Around the eyes, the strength of the finest detail over that of the coarser."""
    clutter: float
    """The edges on the cheeks and chin, over those around the eyes. Fingers and grins raise it."""
    eyes: float
    mouth: float
    """How far the lids and the lips are apart, in lengths of the nose. NaN for a face that is turned far."""

    @classmethod
    def of(cls, frame: Frame, face: DetectedFace) -> "Sighting":
        points = np.array([face.landmarks[name] for name in IBUG68])
        crop, zoom, corner = _crop(frame.photo, points)
        fine, middle, coarse = (cv2.GaussianBlur(crop, (0, 0), sigma) for sigma in (0.5, 1.2, 3.0))

        def at(picture: Array, places: Array) -> Array:
            x, y = ((places - corner) * zoom).clip(0, np.array(crop.shape[1::-1]) - 1).astype(int).T
            return picture[y, x]

        edges = cv2.blur(np.abs((middle - coarse) @ LUMINANCE), (13, 13)) + 1e-4
        # Motion blurs along one direction only, so the worst of four counts.
        finest, coarser = (
            at(_curvatures(each @ LUMINANCE), points[_EYES]).mean(axis=0) for each in (fine, middle)
        )
        cheeks, contrast = points[np.array(_CHEEKS)].mean(axis=1), at(edges, points[_EYES]).mean()
        return cls(
            frame.number, frame.seconds, face, at(coarse, np.vstack([points[17:], cheeks])),
            np.sqrt(finest / coarser).min(), at(edges, cheeks).mean() / contrast,
            *_openings(frame.photo, face),
        )  # fmt: skip


def _curvatures(grey: Array) -> Array:
    """(h, w, 4) the local mean of the squared second derivative, in four directions."""
    steps = ((0, 1), (1, 0), (1, 1), (1, -1))
    bends = [
        np.roll(grey, step, (0, 1)) + np.roll(grey, np.negative(step), (0, 1)) - 2 * grey for step in steps
    ]
    return cv2.blur(np.dstack(bends) ** 2, (13, 13)) + 1e-9


def _openings(photo: Photo, face: DetectedFace) -> tuple[float, float]:
    """Of the eyes and the mouth, by the mesh network, since the following one hardly sees a blink."""
    cropper = Cropper(photo.pixels)
    mesh, logit = mesh_in(cropper, window_around(mesh_in(cropper, face.window)[0]))
    nose, right, left, mouth = np.linalg.norm(mesh[[168, 159, 386, 13]] - mesh[[2, 145, 374, 14]], axis=1)
    return (max(right, left) / nose, mouth / nose) if logit > 0 else (np.nan, np.nan)


def _crop(photo: Photo, points: Array) -> tuple[Array, float, Array]:
    """The photo around `points`, from 0 to 1, with its zoom and its corner."""
    span = float(np.ptp(points, axis=0).max())
    low = np.clip(points.min(axis=0) - 0.1 * span, 0, np.array(photo.size) - 1).astype(int)
    high = np.clip(points.max(axis=0) + 0.1 * span, low + 1, photo.size).astype(int)
    size = np.ceil((high - low) * (zoom := _CROP / span)).astype(int)
    crop = cv2.resize(
        photo.pixels[low[1] : high[1], low[0] : high[0]],
        size,
        interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC,
    )
    return crop.astype(np.float32) / 255, zoom, low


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
            large = self.tracks and self.tracks[-1][-1].face.window.side > _LARGE * max(frame.photo.size)
            faces = detect_faces(frame.photo, levels=2 if large else 3)
            self.saw_others |= len(faces) > 1
            face = refind_face(frame.photo, faces[0], rough=True) or faces[0] if faces else None
        if face is None:
            return None
        self._latest = seen = Sighting.of(frame, face)
        if not (earlier and followed) or np.median(np.abs(seen.colours - earlier.colours)) > _CUT:
            self.tracks.append([])
        self.tracks[-1].append(seen)
        return seen
