"""A labelled crop made into one of endless others: covered, relit, cut off, and badly photographed."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from symgui.arrays import Array
from symgui.render.colour import LUMINANCE
from symgui.render.lighting import direction_from_angles
from symgui.training.segmentation.covers import COVERS, Labelled, material, noise
from symgui.training.segmentation.crops import CROP, MARGIN, Crop
from symgui.visibility.segmentation import SIZE, network_input

_COVER_WEIGHT, _OFF_FACE_WEIGHT = 1.5, 0.3


def _side_light(rng: Generator, crop: Crop) -> Array:
    """(CROP, CROP) factors on the pixels. A hard shadow is not cover, and few of the photos have one."""
    light = direction_from_angles(rng.uniform((-110, -35), (110, 70))).astype(np.float32)
    lit = crop.normals.astype(np.float32) @ light + 0.06 * noise(rng, 20)
    nose = crop.points[[27, 31, 33, 35], :2]
    tip = crop.points[30, :2] - light[:2] * (1, -1) * 22 / max(light[2], 0.35)
    shadow = cv2.convexHull(np.vstack([nose, tip]).astype(np.int32))
    beyond_nose = cv2.fillConvexPoly(np.ones_like(lit), shadow, (0,))
    lit = cv2.blur(np.where(crop.head, lit.clip(0) * beyond_nose, np.float32(rng.random())), (4, 4))
    ambient = rng.choice([0.002, 0.02, 0.15])
    return (ambient + lit) ** np.float32(rng.uniform(0.45, 1)) * np.float32(rng.uniform(1, 1.6))


def _in_photo(rng: Generator, crop: Crop) -> Array:
    if rng.random() > 0.15:
        return crop.inside
    (left, top), (right, bottom) = crop.points[17:, :2].min(axis=0), crop.points[17:, :2].max(axis=0)
    left, top, right, bottom = (
        (np.array([left, top, right, bottom]) + rng.uniform(0, 30, 4) * (-1, -1, 1, 1)).clip(0).astype(int)
    )
    tight = np.zeros_like(crop.inside)
    tight[top:bottom, left:right] = True
    return crop.inside & tight


def photographed(rng: Generator, pixels: Array, blur: float = 1.5) -> Array:
    """As by another camera. `blur` is the largest sigma, in pixels."""
    grey = pixels @ LUMINANCE
    if rng.random() < 0.15:
        pixels = np.dstack(3 * [grey])
    else:
        pixels = pixels + (pixels - grey[..., None]) * np.float32(rng.uniform(-0.5, 0.3))
        pixels *= np.exp(rng.normal(0, 0.07, 3)).astype(np.float32)
    pixels = cv2.pow(pixels.clip(0), np.exp(rng.normal(0, 0.2))) * np.float32(np.exp(rng.normal(0, 0.25)))
    if rng.random() < 0.3:
        pixels = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.3, blur))
    pixels = pixels + rng.standard_normal((*grey.shape, 1), np.float32) * np.float32(
        rng.choice([0, 0.004, 0.015])
    )
    return pixels.clip(0, 1)


def sample(rng: Generator, labelled: Labelled, others: Sequence[Labelled]) -> tuple[Array, Array, Array]:
    """The network's input (SIZE, SIZE, 3), and each pixel's label and weight."""
    crop, inside = labelled.crop, _in_photo(rng, labelled.crop)
    pixels: Array = crop.pixels * np.float32(1 / 255)
    own: Array = labelled.own.astype(np.float32)
    known, own = (own >= 0).astype(np.float32), own.clip(0)

    def put(colours: Array, opacity: Array) -> None:
        nonlocal pixels, own, known
        pixels = cv2.blendLinear(pixels, colours.astype(np.float32), 1 - opacity, opacity)
        hidden = (2 * opacity - 0.3).clip(0, 1)
        own, known = own * (1 - hidden), np.maximum(known, hidden)

    # London's wall and the portraits' backdrop are always the same.
    if crop.inside.all() and rng.random() < 0.5:
        put(material(rng, others), cv2.blur(((own < 0.1) & ~crop.head).astype(np.float32), (3, 3)))
    if rng.random() < 0.2:
        pixels *= _side_light(rng, crop)[..., None]
    for cover, chance in COVERS.items():
        if rng.random() < chance:
            colours, opacity = cover(rng, crop, others)
            shadow = np.roll(cv2.blur(opacity, (9, 9)), rng.integers(-3, 7, 2), (0, 1))
            pixels *= (1 - np.float32(rng.uniform(-0.1, 0.4)).clip(0) * shadow)[..., None]
            put(colours, opacity.astype(np.float32))

    on_face = cv2.dilate(crop.face.view(np.uint8), np.ones((9, 9))) > 0
    weights = known * inside * np.where(on_face, _COVER_WEIGHT - (_COVER_WEIGHT - 1) * own, _OFF_FACE_WEIGHT)
    warp: Array = cv2.getRotationMatrix2D(
        (CROP / 2, CROP / 2), rng.normal(0, 5), MARGIN * SIZE / CROP * np.exp(rng.normal(0.03, 0.07))
    )
    warp[:, 2] += (SIZE - CROP) / 2 + rng.normal(0, (7, 4))
    if rng.random() < 0.5:
        warp[0] = (0, 0, SIZE - 1) - warp[0]
    pixels = cv2.warpAffine(cv2.GaussianBlur(pixels, (3, 3), 0.5), warp, (SIZE, SIZE))
    maps = cv2.warpAffine(np.dstack([own, weights, inside]).astype(np.float32), warp, (SIZE, SIZE))
    return network_input(photographed(rng, pixels), maps[..., 2] > 0.99), maps[..., 0], maps[..., 1]
