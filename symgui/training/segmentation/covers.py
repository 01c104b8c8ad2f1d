"""Things to put in front of a face. Each gives colours and an opacity at the crop's size, from 0 to 1."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from symgui.arrays import Array
from symgui.training.segmentation.crops import CROP, Crop

_SHAPE = (CROP, CROP)
_FINE = 4
"""Binary places of the coordinates that OpenCV draws at."""


class Labelled(NamedTuple):
    crop: Crop
    own: Array
    """(CROP, CROP), as `labels.label_crops` gives it."""


Cover = tuple[Array, Array]


def noise(rng: Generator, across: int, down: int | None = None) -> Array:
    """Smooth, with this many bumps each way, and a deviation near 1."""
    return cv2.resize(
        rng.standard_normal((down or across, across), np.float32), _SHAPE, interpolation=cv2.INTER_CUBIC
    )


def _moved(picture: Array, shift: Array, turn: float, zoom: float, border: int) -> Array:
    warp: Array = cv2.getRotationMatrix2D((CROP / 2, CROP / 2), turn, zoom)
    warp[:, 2] += shift
    return cv2.warpAffine(picture, warp, _SHAPE, borderMode=border)


def _drawn(draw: Callable[[Array], object]) -> Array:
    canvas = np.zeros(_SHAPE, np.uint8)
    draw(canvas)
    return canvas * np.float32(1 / 255)


def _exact(points: Array) -> list[Array]:
    return [(points * 2**_FINE).astype(np.int32)]


def _filled(points: Array) -> Array:
    return _drawn(lambda canvas: cv2.fillPoly(canvas, _exact(points), (255,), cv2.LINE_AA, _FINE))


def _lines(curves: Sequence[Array], width: int) -> Array:
    exact = [_exact(curve)[0] for curve in curves]
    return _drawn(lambda canvas: cv2.polylines(canvas, exact, False, (255,), width, cv2.LINE_AA, _FINE))


def _superellipse(centre: Array, half: Array, power: float) -> Array:
    angles = np.linspace(0, 2 * np.pi, 40)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return centre + half * np.sign(circle) * np.abs(circle) ** power


def _colour(rng: Generator) -> Array:
    grey = rng.choice([0.04, 0.9, rng.random()])
    return (grey + (rng.random(3) - grey) * rng.choice([0.05, 0.35, 1])).astype(np.float32)


def material(rng: Generator, others: Sequence[Labelled]) -> Array:
    """Flat paint, folded or patterned cloth, or some of another photo."""
    kind = rng.random()
    if kind < 0.2:
        pixels = others[int(rng.integers(len(others)))].crop.pixels
        shift = rng.choice([-1, 1], 2) * rng.uniform(60, 200, 2)
        return _moved(
            pixels, shift, rng.uniform(0, 360), rng.uniform(0.3, 2), cv2.BORDER_REFLECT
        ) / np.float32(255)
    if kind < 0.45:
        return np.full((*_SHAPE, 3), _colour(rng))
    folds = 1 + rng.uniform(0, 0.12) * (noise(rng, 4) + noise(rng, *rng.integers((2, 4), (8, 50))))
    pattern = (noise(rng, *rng.integers(3, 70, 2)) > rng.choice([9, 9, 0, 1]))[..., None]
    return np.where(pattern, _colour(rng), _colour(rng)) * folds[..., None]


def patch(rng: Generator, crop: Crop, others: Sequence[Labelled]) -> Cover:
    centre = crop.points[rng.integers(68), :2] + rng.normal(0, 15, 2)
    outline = _superellipse(np.zeros(2), rng.uniform(6, 48, 2), rng.choice([0.02, 0.02, 0.5, 1]))
    if rng.random() < 0.4:
        outline = outline[:: rng.integers(2, 8)]
        outline = outline * rng.uniform(0.7, 1.3, (len(outline), 1))
    if rng.random() < 0.4:
        outline = outline @ cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 180), 1)[:, :2]
    return material(rng, others), _filled(centre + outline)


def mask(rng: Generator, crop: Crop, others: Sequence[Labelled]) -> Cover:
    """A surgical mask with its straps, or a scarf, from the nose or the mouth down."""
    points, side = crop.points[:, :2], rng.integers(1, 4)
    jaw = points[side : 17 - side]
    jaw = jaw.mean(axis=0) + (jaw - jaw.mean(axis=0)) * rng.uniform(0.92, 1.2)
    outline = np.vstack([jaw, points[rng.choice([28, 28, 29, 30, 33])] + rng.normal(0, 2, 2)])
    hull = cv2.convexHull(outline.astype(np.float32))[:, 0]
    straps = _lines([np.array([jaw[end], points[end] + np.array([0, -8])]) for end in (0, -1)], 2)
    return material(rng, others), np.maximum(_filled(hull), straps)


def hat(rng: Generator, crop: Crop, others: Sequence[Labelled]) -> Cover:
    half = np.array([rng.uniform(80, 140), 70])
    brim = crop.points[17:27, :2].mean(axis=0) - (rng.normal(0, 12), half[1] + rng.uniform(-5, 35))
    return material(rng, others), _filled(_superellipse(brim, half, rng.uniform(0.3, 0.9)))


def glasses(rng: Generator, crop: Crop, others: Sequence[Labelled]) -> Cover:
    points = crop.points[:, :2]
    eyes = np.array([points[36:42].mean(axis=0), points[42:48].mean(axis=0)])
    eyes += np.array([0.2 * crop.yaw, rng.uniform(0, 7)])
    gap = max(eyes[1, 0] - eyes[0, 0], 12)
    half, power = np.array([gap * rng.uniform(0.36, 0.46), rng.uniform(12, 24)]), rng.uniform(0.4, 1)
    rims = [_superellipse(eye, half, power) for eye in eyes]
    hinge = np.array([half[0], -0.4 * half[1]])
    bridge = np.array([eyes[0] + hinge, eyes.mean(axis=0) - (0, 0.5 * half[1]), eyes[1] + hinge * (-1, 1)])
    arms = [
        np.array([eyes[end] + hinge * (sign, 1), points[end] + (4 * sign, -4)])
        for end, sign in ((0, -1), (-1, 1))
    ]
    width = int(rng.choice([1, 1, 2, 2, 3, 4]))
    opacity = np.maximum(
        _lines(rims, width),
        _lines([bridge, *arms, *(rim[20:] for rim in rims)], width + int(rng.integers(2))),
    )
    if rng.random() < 0.15:
        opacity = np.maximum(opacity, rng.uniform(0.75, 1) * (_filled(rims[0]) + _filled(rims[1])).clip(0, 1))
    colour = _colour(rng) * rng.choice([0.15, 0.4, 1]) + np.array([0.15, 0.08, 0], np.float32) * rng.random()
    glints = np.maximum(noise(rng, 30) - rng.uniform(0, 2), 0) * 0.3
    return colour + glints[..., None], opacity


def hand(rng: Generator, crop: Crop, others: Sequence[Labelled]) -> Cover:
    """Rounded fingers on a palm, in the face's own colour."""
    tip, angle = crop.points[rng.integers(68), :2] + rng.normal(0, 12, 2), rng.normal(np.pi / 2, 0.9)
    along, across = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    width, spread = int(rng.integers(14, 22)), rng.uniform(1, 1.7)
    parts = [(tip + np.outer([110, 200], along), 4 * width)]
    for place in np.arange(4) - 1.5:
        length = rng.uniform(0, 12) + 8 * abs(place) + 50 * (rng.random() < 0.15)
        joints = np.outer([length, 55, 95], along) + np.outer([spread, 1.1, 0.9], across * place * width)
        parts.append((tip + joints + rng.normal(0, 2, (3, 2)), width))
    opacity, shade = np.zeros(_SHAPE, np.float32), np.ones(_SHAPE, np.float32)
    for joints, size in parts:
        part = _lines([joints], size)
        rounded = cv2.blur(part, (width * 2 // 3,) * 2)
        shade += part * (
            0.25 + 0.75 * rounded + 1.5 * (np.roll(rounded, 1, axis=0) - rounded) * rng.random() - shade
        )
        opacity = np.maximum(opacity, part)
    skin = np.median(crop.pixels[::5, ::5][crop.face[::5, ::5]], axis=0) / 255 * rng.uniform(0.8, 1.35)
    skin = (skin * rng.normal(1, 0.04, 3)).astype(np.float32)
    shade = (shade + 0.04 * noise(rng, 14) + 0.02 * noise(rng, 80)).clip(0)
    return skin * shade[..., None] ** np.array([0.8, 1, 1.1], np.float32), opacity


def borrowed(rng: Generator, crop: Crop, others: Sequence[Labelled]) -> Cover:
    """All that surrounds another face, such as its hair, hat and hands, moved in over this one."""
    donor, own = others[int(rng.integers(len(others)))]
    layers = np.dstack([donor.pixels, ((own >= 0) * (1 - own).clip(0, 1) * 255).astype(np.uint8)])
    shift = np.array([rng.normal(0, 16), rng.uniform(-5, 40)])
    layers = _moved(
        layers, shift, rng.normal(0, 12), rng.uniform(0.85, 1.1), cv2.BORDER_CONSTANT
    ) / np.float32(255)
    return layers[..., :3], layers[..., 3]


def strands(rng: Generator, crop: Crop, others: Sequence[Labelled]) -> Cover:
    """Locks that hang from the top of the head, in the colour of the hair there or of any other."""
    top = crop.points[27, :2] - (0, 80)
    x, y = top.clip(0, CROP - 1).astype(int)
    fair = np.array([0.85, 0.68, 0.45], np.float32) ** rng.uniform(0.3, 1.3) * rng.uniform(0.05, 1)
    colour = (
        crop.pixels[max(y - 15, 0), x] / np.float32(255) if crop.inside[y, x] and rng.random() < 0.3 else fair
    )
    steps, sweep, length = np.linspace(0, 1, 7)[:, None], rng.normal(0, 35), rng.uniform(60, 120)
    curves = []
    for root in rng.normal(rng.normal(0, 30), rng.uniform(10, 50), rng.integers(3, 22)):
        bend = np.array([sweep + rng.normal(0, 8), 0])
        lock = (
            top
            + (root, -25)
            + steps * (0.3 * root, length * rng.uniform(0.75, 1.1) + 0.4 * abs(root))
            + steps**2 * bend
        )
        curves += [
            lock + rng.normal(0, 2.5, 2) * (1.3 - steps) + steps * rng.normal(0, (1.5, 6)) for _ in range(9)
        ]
    shine = 1 + 0.15 * noise(rng, 130, 8) + 0.12 * noise(rng, 6) + 0.25 * (_lines(curves[::5], 1) - 0.5)
    return colour * shine[..., None], cv2.GaussianBlur(_lines(curves, 1), (0, 0), 0.6)


COVERS = {patch: 0.16, mask: 0.09, hat: 0.04, glasses: 0.14, hand: 0.1, borrowed: 0.24, strands: 0.12}
"""How often each is put on."""
