"""A London photo as another studio might have taken it: another wall, light, size and framing."""

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.photo.photo import Photo
from symgui.runtime.networks import run_network

_SIZES = (0.2, 0.5)
"""Fractions of London's, which leave 45 to 110 pixels between the pupils."""


def in_another_studio(photo: Photo, points: Array, rng: np.random.Generator) -> tuple[Photo, Array]:
    """With `points` (n, 2), which go round the whole head, carried along."""
    size = round(rng.uniform(*_SIZES) * photo.size[0])
    pixels = cv2.resize(photo.pixels, (size, size), interpolation=cv2.INTER_AREA) / np.float32(255)
    points = points * size / photo.size[0]

    small = cv2.resize(pixels, (256, 256), interpolation=cv2.INTER_AREA)
    person = run_network("fetched/selfie_segmentation.tflite", small, ("activation_10",))[0].reshape(256, 256)
    person = np.clip(2 * cv2.resize(person, (size, size)) - 0.7, 0, 1)[..., None]
    # Most walls are plain, and some are mottled.
    cells = rng.choice([2, 3, 12])
    mottle = rng.uniform(0, 1) + rng.normal(0, 0.12, 3) + rng.normal(0, 0.06, (cells, cells, 1))
    wall = cv2.resize(mottle, (size, size), interpolation=cv2.INTER_CUBIC)
    light = cv2.resize(rng.normal(0, 0.15, (2, 2)), (size, size))[..., None] + rng.normal(0, 0.06, 3)
    pixels = np.clip(person * pixels * np.exp(light + rng.normal(-0.05, 0.12)) + (1 - person) * wall, 0, 1)
    pixels = pixels ** np.exp(rng.normal(0, 0.2)) + rng.normal(0, rng.uniform(0, 0.012), (size, size, 1))

    low, high = points.min(axis=0), points.max(axis=0)
    margins = rng.uniform(0.02, 0.3, (2, 2)) * (high - low)
    left, top = np.maximum(low - margins[0], 0).astype(int)
    right, bottom = (high + margins[1]).astype(int)
    return Photo(np.clip(255 * pixels[top:bottom, left:right], 0, 255).astype(np.uint8)), points - (left, top)
