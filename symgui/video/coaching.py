"""What somebody before a live camera could do for a better photo."""

from typing import Literal

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.landmarks.detector.crops import Cropper
from symgui.landmarks.detector.faces import DetectedFace
from symgui.landmarks.detector.mesh import LEFT_EYE, RIGHT_EYE, mesh_in, window_around
from symgui.photo.photo import Photo

Advice = Literal["closer", "back", "middle", "light"]

_SMALLEST, _LARGEST = 0.18, 0.6
"""From the brows to the chin, over the picture's height: a metre from a webcam, and no room for hair."""
_HEAD_ROOM = np.array([(0.15, 0.5), (0.15, 0.05)])
"""Face heights that the head needs to the left and above, then to the right and below."""
DIM_WHITES = 70
"""Of 255: a tenth of the light that the whites of the eyes get in a studio."""
_WHITEST_SHARE = 0.98


def advise(photo: Photo, face: DetectedFace) -> Advice | None:
    """The one thing that would help most, for a face that looks roughly ahead."""
    box = np.reshape(face.box, (2, 2))
    height = float(box[1, 1] - box[0, 1])
    if height < _SMALLEST * min(photo.size):
        return "closer"
    if height > _LARGEST * photo.size[1]:
        return "back"
    if (np.array([box[0], photo.size - box[1]]) < height * _HEAD_ROOM).any():
        return "middle"
    cropper = Cropper(photo.pixels)
    mesh, logit = mesh_in(cropper, window_around(mesh_in(cropper, face.window)[0]))
    return "light" if logit > 0 and eye_whites(photo, mesh) < DIM_WHITES else None


def eye_whites(photo: Photo, mesh: Array) -> float:
    """From 0 to 255. They are about as white in everyone, whereas how bright skin is depends on whose."""
    inside = np.zeros(photo.pixels.shape[:2], np.uint8)
    for outline in (RIGHT_EYE, LEFT_EYE):
        cv2.fillConvexPoly(inside, cv2.convexHull(mesh[outline, :2].astype(np.int32)), (1,))
    return float(np.quantile(photo.pixels[inside > 0].max(axis=1), _WHITEST_SHARE)) if inside.any() else 0.0
