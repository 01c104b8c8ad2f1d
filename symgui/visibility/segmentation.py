"""What the photo alone says of which pixels are the person's own, by a small network."""

from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.render.camera import Camera
from symgui.runtime.networks import run_network

SIDE, SIZE = 240.0, 160
"""The network's crop, in millimetres and in pixels."""
_FROM_NOSE = np.array([0.0, 25.0, -60.0])
"""Millimetres from the nose's tip to the crop's middle, which then suits a profile as it does the front."""
_CAUTION = 0.6
"""Of log odds. Cover that is taken for skin does more harm than skin that is left out."""

_latest: WeakKeyDictionary[Photo, tuple[tuple[float, ...], Array]] = WeakKeyDictionary()


def head_box(model: MorphableModel, camera: Camera) -> RotatedBox:
    """The upright square that holds the face, the forehead and the ears."""
    middle = model.anchor_points(("nose_tip",)).of(model.shape.mean)[0] + _FROM_NOSE
    centre, above = camera.project(middle + np.outer((0, 50), (0, 1, 0)))
    x, y = above - centre
    return RotatedBox(centre, SIDE * camera.scale, float(np.arctan2(x, -y)))


def network_input(pixels: Array, in_photo: Array) -> Array:
    """A crop's pixels from 0 to 1, at one exposure, and with zero past the photo's edge."""
    middle = np.s_[SIZE // 4 : -SIZE // 4 : 2, SIZE // 4 : -SIZE // 4 : 2]
    level = np.sqrt(np.sum(pixels[middle][in_photo[middle]] ** 2) / (3 * in_photo[middle].sum() + 1)) + 0.01
    return (np.sqrt(pixels / np.float32(level) + 0.01) * 2 - 1.5) * in_photo[..., None]


def segment(photo: Photo, box: RotatedBox) -> Array:
    """(SIZE, SIZE) log odds over `box`. A photo keeps its latest, as the fit and all after it ask alike."""
    key, known = (*box.centre, box.side, box.angle), _latest.get(photo)
    if known is None or known[0] != key:
        known = _latest[photo] = key, _log_odds(photo, box)
    return known[1]


def _log_odds(photo: Photo, box: RotatedBox) -> Array:
    # Only the head's part of a large photo is halved.
    low, high = (np.clip(box.centre + way * 0.75 * box.side, 0, photo.size).astype(int) for way in (-1, 1))
    if (high <= low).any():
        return np.zeros((SIZE, SIZE), np.float32)
    part = Cropper(photo.pixels[low[1] : high[1], low[0] : high[0]])
    places = box.to_photo((np.indices((SIZE, SIZE)).T + 0.5) / SIZE)
    in_photo = np.logical_and.reduce((places > 0) & (places < photo.size), axis=2)
    crop = network_input(part.plain(replace(box, centre=box.centre - low), SIZE), in_photo)
    # Asking of the mirror image too halves the network's noise, and treats left and right alike.
    return (_answer(crop) + _answer(crop[:, ::-1])[:, ::-1]) / 2 - _CAUTION


def _answer(crop: Array) -> Array:
    cells = run_network("segmentation.onnx", crop, ("odds",))[0].reshape(2, 2, SIZE // 2, SIZE // 2)
    return cells.transpose(2, 0, 3, 1).reshape(SIZE, SIZE).astype(np.float32)
