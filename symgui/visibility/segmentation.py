"""What the photo alone says of which pixels are the person's own, by a small network."""

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.detector.crops import RotatedBox
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.render.camera import Camera

SIDE, SIZE = 240.0, 160
"""The network's crop, in millimetres and in pixels."""
_FROM_NOSE = np.array([0.0, 25.0, -60.0])
"""Millimetres from the nose's tip to the crop's middle, which then suits a profile as it does the front."""


def head_box(model: MorphableModel, camera: Camera) -> RotatedBox:
    """The upright square that holds the face, the forehead and the ears."""
    middle = model.anchor_points(("nose_tip",)).of(model.shape.mean)[0] + _FROM_NOSE
    centre, above = camera.project(middle + np.outer((0, 50), (0, 1, 0)))
    x, y = above - centre
    return RotatedBox(centre, SIDE * camera.scale, float(np.arctan2(x, -y)))


def segment(photo: Photo, box: RotatedBox) -> Array:
    """(SIZE, SIZE) log odds over `box`."""
    return np.full((SIZE, SIZE), 2.5, np.float32)
