"""What each pixel round a head shows, by two small networks of our own. The field calls this face parsing.

MediaPipe's network says who is a person, and the fit where this one's head lies. From those and the colours,
ours tell their hair and headwear from their skin, their clothes, their hands and their neighbours.
"""

from enum import IntEnum

import cv2
import numpy as np
from scipy.special import softmax

from symgui.arrays import Array
from symgui.render.colour import LUMINANCE
from symgui.runtime.networks import run_network

PITCH = 2.8
"""Millimetres to one of the network's pixels."""
INPUTS = 9
_SELFIE = 256
_NETWORKS = ("parsing-1.onnx", "parsing-2.onnx")
"""Each is misled by some real photos, but seldom by the same ones."""


class Kind(IntEnum):
    OTHER = 0
    SKIN = 1
    HAIR = 2
    HEADWEAR = 3


def find_people(colours: Array, face: Array) -> Array:
    """(h, w) from 0 to 1: MediaPipe's answer for a square of `colours`, brightened if the `face` is dark."""
    level = colours[face].sum() / (3 * face.sum() + 1)
    crop = cv2.resize(colours, (_SELFIE, _SELFIE)) * np.float32(np.clip(0.45 / (level + 0.01), 1, 3))
    found = run_network("fetched/selfie_segmentation.tflite", np.minimum(crop, 1), ("activation_10",))[0]
    return cv2.resize(found.reshape(_SELFIE, _SELFIE).astype(np.float32), face.shape).clip(0, 1)


def network_input(colours: Array, in_photo: Array, people: Array, head: Array, face: Array) -> Array:
    """(h, w, INPUTS) for an upright crop. `in_photo` and the fit's `head` and `face` are masks.

    So small a network cannot compare colours that lie far apart, so it is told how like the scalp's each is.
    """
    rows = np.arange(len(face), dtype=np.float32)[:, None]
    down = (rows - np.float32(rows[:, 0] @ face.sum(axis=1) / (face.sum() + 1))) * PITCH
    skin = cv2.mean(colours, (face & in_photo).view(np.uint8))[:3]
    roots = cv2.sqrt(colours * np.float32(1 / (skin @ LUMINANCE + 0.1)) + 0.01)
    scalp = head & ~face & in_photo & (down < -65)
    beyond = cv2.distanceTransform((~head).view(np.uint8), cv2.DIST_L2, 3)
    rim = (beyond < 3) & (cv2.distanceTransform(head.view(np.uint8), cv2.DIST_L2, 3) < 6) & (people > 0.5)
    usual = cv2.mean(roots, (scalp & rim).view(np.uint8))
    unlike = cv2.transform(cv2.absdiff(roots, np.array(usual)), np.ones((1, 3)))
    # Hue is faint beside brightness, so it is amplified.
    tones = cv2.transform(roots, np.array([[0.8, 1.0, 0.4, -1.6], [5, 0, -5, -0.5], [-5, 10, -5, 0]]))
    shown = in_photo.astype(np.float32)
    seen = [each * shown for each in (*cv2.split(tones), np.minimum(2 * unlike, 2), people)]
    placed = [np.minimum(beyond * (PITCH / 50), 3) - head, face.astype(np.float32), down / 100 + 0 * shown]
    return cv2.merge([*seen, shown, *placed])


def parse(colours: Array, in_photo: Array, people: Array, head: Array, face: Array, cell: float) -> Array:
    """(kinds, n, n) chances, for square maps whose pixels are `cell` millimetres."""
    size = 2 * (round(len(colours) * cell / PITCH),)
    small = [
        cv2.resize(each.astype(np.float32), size, interpolation=cv2.INTER_AREA)
        for each in (colours, in_photo, people, head, face)
    ]
    crop = network_input(small[0], small[1] > 0.5, small[2], small[3] > 0.5, small[4] > 0.5)
    # Asking of the mirror image too halves the network's noise, and treats left and right alike.
    odds = [
        run_network(name, crop[:, ::way], ("odds",))[0][0, ..., ::way]
        for name in _NETWORKS
        for way in (1, -1)
    ]
    chances = softmax(np.mean(odds, axis=0, dtype=np.float32), axis=0)
    return np.array([cv2.resize(each, face.shape) for each in chances])
