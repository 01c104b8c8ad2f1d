"""Grain for what no photo shows squarely: patches of the person's own hair, turned to hang down.

This is texture bombing, with blending that keeps the variance (Heitz and Neyret 2018). Each spot takes a
patch of about its own colour, so a hat's weave stays on the hat, and a bald crown stays smooth.
"""

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.hair.matte import CELL, FINER, Matte, at, distance_from

_PATCH = (40, 64)
"""Texels across and down."""
_TEXEL, _TALL = 0.6, 2
"""Millimetres across, roughly. Strands run down, so the grain's texels can be so many times as tall."""
_PATCHES = 32
_STRONGEST, _ON_CLOTH = 0.2, 0.035
"""The most by which the grain deviates, as a share of the brightness. A hat must not look combed."""
_GRAIN = 9.0
"""Millimetres: the sigma under which a change of brightness counts as grain."""


def strands(matte: Matte, fill: Array, cells: Array, tone: Array, size: tuple[int, int]) -> Array:
    """uint8 of `size`: a factor on the colours `fill`, in which 128 is one."""
    random = np.random.default_rng(0)
    depth = distance_from(matte.hair < 0.5)
    odds = (tone * (np.minimum(at(depth, cells), 12) + 0.5) ** 2).ravel().astype(float) + 1e-12
    chosen = random.choice(len(odds), _PATCHES, p=odds / odds.sum())
    patches = _patches(matte, depth, cells.reshape(-1, 2)[chosen])
    colours = np.log(cv2.resize(fill, tone.shape[::-1]).reshape(-1, 3)[chosen] + 0.05)

    width, height, (across, down) = size[0], size[1] // _TALL, _PATCH
    columns, rows = 2 * width // across, 2 * height // down + 1
    wanted = np.log(cv2.resize(fill, (columns, rows), interpolation=cv2.INTER_AREA) + 0.05)
    misses = np.abs(wanted[:, :, None] - colours).sum(axis=3)
    # A patch with far more contrast than the others holds a badge, a parting or an edge.
    contrast = patches.std(axis=(1, 2))
    misses += np.maximum(contrast / (np.median(contrast) + 1e-3) - 1.3, 0)
    picks = (misses + 0.25 * random.gumbel(size=misses.shape)).argmin(axis=2)
    likeness = smoothstep(misses.min(axis=2), 1.5, 0.5).astype(np.float32)[..., None, None]
    woven = at(matte.headwear, cells).ravel()[chosen]
    patches *= np.minimum((_STRONGEST + woven * (_ON_CLOTH - _STRONGEST)) / (contrast + 1e-3), 1)[
        :, None, None
    ]
    picks += _PATCHES * random.integers(0, 2, picks.shape)
    window = np.outer(*(np.sin((np.arange(n) + 0.5) / n * np.pi) for n in (down, across))).astype(np.float32)
    bank = np.vstack([patches, patches[:, ::-1, ::-1]]) * window
    grain = np.zeros((height + down, width + across // 2), np.float32)
    for row, column in np.ndindex(2, 2):
        tiles = (bank[picks[row::2, column::2]] * (0.3 + 0.7 * likeness[row::2, column::2])).transpose(
            0, 2, 1, 3
        )
        layer = tiles.reshape(len(tiles) * down, width)
        grain[row * down // 2 :, column * across // 2 :][: len(layer), :width] += layer
    grain[:, : across // 2] += grain[:, width:]
    return cv2.resize(cv2.convertScaleAbs(grain[down // 2 : -down // 2, :width], alpha=128, beta=128), size)


def _patches(matte: Matte, depth: Array, cells: Array) -> Array:
    """(n, down, across) brightness over its surroundings', less one, with the strands upright."""
    grey = cv2.cvtColor(matte.colours, cv2.COLOR_RGB2GRAY) + 0.04
    inside = np.clip(depth / 3 - 1, 0, 1)
    level = cv2.GaussianBlur(grey * inside, (0, 0), _GRAIN / CELL) / (
        cv2.GaussianBlur(inside, (0, 0), _GRAIN / CELL) + 1e-4
    )
    fine = cv2.cvtColor(matte.picture, cv2.COLOR_RGB2GRAY)

    def cut(angles: Array) -> tuple[Array, Array]:
        y, x = ((np.arange(n, dtype=np.float32) - n / 2) * _TEXEL / CELL for n in _PATCH[::-1])
        y *= _TALL
        cos, sin = np.cos(angles)[:, None, None], np.sin(angles)[:, None, None]
        places = (
            np.stack([cos * x - sin * y[:, None], sin * x + cos * y[:, None]], axis=3) + cells[:, None, None]
        )
        places = places.reshape(-1, _PATCH[0], 2).astype(np.float32)
        pixels = (
            cv2.remap(fine, (places + 0.5) * FINER - 0.5, None, cv2.INTER_LINEAR) / np.float32(255) + 0.04
        )
        weights = at(inside, places)
        values = (pixels / (at(level, places) + 1e-3) - 1).clip(-0.6, 0.5) * weights
        return values.reshape(len(cells), *_PATCH[::-1]), weights.reshape(len(cells), *_PATCH[::-1])

    # The structure tensor gives the way that the strands run.
    values, weights = cut(np.zeros(len(cells), np.float32))
    dy, dx = (each * (weights > 0.99) for each in np.gradient(values, _TALL, 1, axis=(1, 2)))
    values, weights = cut(np.arctan2((2 * dx * dy).sum(axis=(1, 2)), (dx**2 - dy**2).sum(axis=(1, 2))) / 2)
    values -= weights * (values.sum(axis=(1, 2)) / (weights.sum(axis=(1, 2)) + 1))[:, None, None]
    return values / np.sqrt(np.maximum(weights.mean(axis=(1, 2)), 0.7))[:, None, None]


def stubble(deviation: float, size: tuple[int, int]) -> Array:
    """Like `strands`, for a beard. No photo shows a patch of one that is large enough to borrow."""
    noise = np.random.default_rng(0).standard_normal((size[1] // 4, size[0] // 2), np.float32)
    return cv2.resize(cv2.convertScaleAbs(noise, alpha=128 * deviation, beta=128), size)


def frayed(opacity: Array) -> Array:
    """A uint8 `opacity` whose soft edges end in strands. Dark hair that merely fades looks like soot."""
    height, width = opacity.shape
    noise = np.random.default_rng(0).standard_normal((height // 20, width // 2), np.float32)
    ends = cv2.resize(cv2.convertScaleAbs(noise.clip(-2, 2), alpha=26, beta=128), (width, height))
    return cv2.addWeighted(opacity, 2, ends, -1.2, 26)
