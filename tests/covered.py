"""Faces with something put in front of them."""

import cv2
import numpy as np

from symgui.landmarks.schemes import IBUG68
from symgui.photo.photo import Photo

COLOURS = ((140, 190, 225), (40, 160, 60), (25, 25, 28), (200, 40, 50), (240, 240, 240))


def _points(scene, numbers):
    return scene.parameters.camera.project(
        scene.model.anchor_points([IBUG68[number] for number in numbers]).of(scene.vertices)
    )


def _square(scene, numbers, half):
    corners = half * scene.parameters.camera.scale * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
    return _points(scene, numbers).mean(axis=0) + corners


OUTLINES = {
    "cheek": lambda scene: _square(scene, (2, 4, 31, 40), 17),
    "eye": lambda scene: _square(scene, (42, 45, 24), 22),
    "mask": lambda scene: _points(scene, (*range(2, 15), 29)),
}


def covered(photo, scene, kind, colour):
    """The photo with a flat cover of that kind, and which of its pixels that hides."""
    hidden = np.zeros(photo.pixels.shape[:2], np.uint8)
    cv2.fillPoly(hidden, [OUTLINES[kind](scene).round().astype(np.int32)], 1)
    return Photo(np.where(hidden[..., None], np.uint8(colour), photo.pixels)), hidden > 0
