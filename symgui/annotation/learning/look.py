"""A detected face in its own frame, with maps of its edges, its outline and its skin.

A place is a complex number: x + iy in pupil distances from between the eyes, x towards the person's left and
y down. So nothing that is learnt depends on a photo's size, framing or roll.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from scipy.special import expit

from symgui.arrays import Array
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.landmarks.detector.faces import DetectedFace
from symgui.landmarks.schemes import ALL_NAMES, mirror_name
from symgui.photo.photo import Photo
from symgui.runtime.networks import run_network
from symgui.visibility.segmentation import segment

INDEX = {name: index for index, name in enumerate(ALL_NAMES)}
PARTNERS = np.array([INDEX[mirror_name(name)] for name in ALL_NAMES])

_SIDE, _MIDDLE = 5.4, 0.15j
"""Of the crop, which holds the hair and the neck."""
_PIXELS, _CELLS = 256, 128
"""Along the crop, and along the maps."""
_SKIN_PIXELS = 180
"""The middle of the crop that the segmentation network was trained to see."""
_EYES_TO_MOUTH = 1.08
_DIRECTIONS = 6
PERSON, SKIN = _DIRECTIONS, _DIRECTIONS + 1
_MIRRORED_MAPS = [*(-np.arange(_DIRECTIONS) % _DIRECTIONS), PERSON, SKIN]
_FAINT_EDGE = 0.02
"""Gradients well below this are noise, and are not brought up to full strength."""
_PATCH = (np.arange(-2, 3) + 1j * np.arange(-2, 3)[:, None]).ravel()


@dataclass(frozen=True, eq=False)
class Look:
    origin: complex
    unit: complex
    """A place z lies at the photo's pixel `origin + unit * z`."""
    places: Array
    """(n,) of `ALL_NAMES`."""
    hidden: Array
    """(n,) bool."""
    turn: float
    """The sine of the yaw."""
    maps: Array
    """(cells, cells, 8) float32: the edges' strength in six directions, then `PERSON` and `SKIN`."""

    def to_photo(self, places: Array) -> Array:
        """(..., 2) pixels."""
        pixels = self.origin + self.unit * places
        return np.stack([pixels.real, pixels.imag], axis=-1)

    def from_photo(self, points: Array) -> Array:
        return (points @ (1, 1j) - self.origin) / self.unit

    def mirrored(self) -> Look:
        """As if the photo had been flipped. It no longer leads back to the photo."""
        return replace(
            self,
            places=mirror(self.places[PARTNERS]),
            hidden=self.hidden[PARTNERS],
            turn=-self.turn,
            maps=self.maps[:, ::-1].take(_MIRRORED_MAPS, axis=2),
        )

    def blurred(self, spacing: float) -> Array:
        """The maps, smooth enough to be read at every `spacing` pupil distances."""
        return cv2.GaussianBlur(self.maps, (0, 0), 0.4 * spacing * _CELLS / _SIDE)

    def to_boundary(self, region: int, places: Array) -> Array:
        """The step from each of `places` to the nearest edge of the `PERSON` or the `SKIN`."""
        finer = cv2.resize(self.maps[..., region], (_PIXELS, _PIXELS)) > 0.5
        outlines, _ = cv2.findContours(finer.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        if not outlines:
            return np.zeros_like(places)
        edge = ((max(outlines, key=len)[:, 0] + 0.5) / _PIXELS - 0.5) @ (1, 1j) * _SIDE + _MIDDLE
        steps = edge - places[:, None]
        return steps[np.arange(len(places)), np.abs(steps).argmin(axis=1)]


def mirror(places: Array) -> Array:
    return -places.conj()


def patches(maps: Array, places: Array, spacing: float) -> Array:
    """(n, 200): all the maps on a grid of five by five around each of `places`, like a HOG descriptor."""
    cells = (places[:, None] + spacing * _PATCH - _MIDDLE) * (_CELLS / _SIDE) + (_CELLS - 1) * (0.5 + 0.5j)
    grid = cells.astype(np.complex64)[..., None].view(np.float32)
    return cv2.remap(maps, grid, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(
        len(places), -1
    )


def frame_of(face: DetectedFace) -> tuple[complex, complex]:
    """A look's `origin` and `unit`. As the head turns, the way down to the mouth takes over from the eyes."""
    points = np.array([face.landmarks[name] for name in ALL_NAMES]) @ (1, 1j)
    right, left, mouth = points[36:42].mean(), points[42:48].mean(), points[[48, 51, 54]].mean()
    origin = (right + left) / 2
    both = left - right - 1j * (mouth - origin) / _EYES_TO_MOUTH
    return complex(origin), complex(both / (1 + max(np.cos(np.radians(face.angles[0])), 0)))


def look_at(photo: Photo, face: DetectedFace) -> Look:
    origin, unit = frame_of(face)
    middle = origin + unit * _MIDDLE
    box = RotatedBox(np.array([middle.real, middle.imag]), _SIDE * abs(unit), float(np.angle(unit)))
    crop = Cropper(photo.pixels).plain(box, _PIXELS)
    person = run_network("fetched/selfie_segmentation.tflite", crop, ("activation_10",))[0]
    person = person.reshape(_PIXELS, _PIXELS).astype(np.float32)
    skin = expit(segment(photo, replace(box, side=box.side * _SKIN_PIXELS / _PIXELS)))
    skin = np.pad(cv2.resize(skin, (_SKIN_PIXELS, _SKIN_PIXELS)), (_PIXELS - _SKIN_PIXELS) // 2)
    maps = np.dstack([_edges(crop), person, skin * person])
    return Look(
        origin,
        unit,
        (np.array([face.landmarks[name] for name in ALL_NAMES]) @ (1, 1j) - origin) / unit,
        np.array([name in face.hidden for name in ALL_NAMES]),
        float(np.sin(np.radians(face.angles[0]))),
        cv2.resize(maps, (_CELLS, _CELLS), interpolation=cv2.INTER_AREA),
    )


def _edges(crop: Array) -> Array:
    """Di Zenzo's colour gradient. It has no sign and is relative to its surroundings, so any wall will do."""
    smooth = cv2.GaussianBlur(np.sqrt(crop + 0.02), (0, 0), 0.6)
    x, y = cv2.Sobel(smooth, -1, 1, 0, ksize=1), cv2.Sobel(smooth, -1, 0, 1, ksize=1)
    xx, yy, xy = ((a * b) @ np.ones(3, np.float32) for a, b in ((x, x), (y, y), (x, y)))
    strength = np.sqrt(xx + yy)
    strength /= cv2.GaussianBlur(strength, (0, 0), 5) + _FAINT_EDGE
    directions = np.linspace(0, 2 * np.pi, _DIRECTIONS, endpoint=False, dtype=np.float32)
    agreement = np.maximum(np.cos(np.arctan2(2 * xy, xx - yy)[..., None] - directions), 0)
    return np.square(agreement) * strength[..., None]
