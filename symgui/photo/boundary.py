"""Where a face ends and its background begins, close to a curve that is roughly right.

Colours are sampled along the curve's normals. Each side gets a local Gaussian, as in Hanek and Beetz's
contracting curve density algorithm (2004), so the background may be anything and may change along the curve.
"""

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.photo.pyramid import Level

_STEP = 0.5
OFFSETS = np.arange(-10, 10 + _STEP, _STEP)
"""Millimetres outwards along each normal, at which the photo is sampled."""
_STEPS = (OFFSETS[1:] + OFFSETS[:-1]) / 2
_REACH = 6.5
_START_SPREAD = 3.0
_CLEAR_OF_CURVE = 2.5
"""Millimetres: how far the boundary may be, how far it usually is, and where each side's colours are read."""
_NEIGHBOURS = 3.0
"""The deviation, in points along the curve, of the window over which colours are pooled."""
_COLOUR_NOISE = 0.015
_SUREST_SAMPLE = 1.5
"""The most log odds that one sample can give. Neighbouring samples are far from independent."""
_EDGE_WEIGHT = 4.0
_BEND = 0.5
"""Millimetres by which the offset usually changes from one point to the next."""


def find_boundary(level: Level, lines: Array, outside: Array) -> tuple[Array, Array]:
    """The boundary's offset (n,) along each of the `lines`, and its standard deviation, in millimetres.

    `lines` (n, k, 2) are photo points at `OFFSETS`, in order along the curve. `outside` (n, k) says which
    are expected to be background: under the nose, a line meets the face again.
    """
    places = (level.from_photo(lines) - 0.5).astype(np.float32)
    colours: Array = cv2.remap(level.pixels, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    colours = colours / max(float(np.quantile(colours, 0.9)), 0.05)
    inner = np.broadcast_to(OFFSETS < -_CLEAR_OF_CURVE, outside.shape)
    outer = outside & (OFFSETS > _CLEAR_OF_CURVE)
    odds = _log_density(colours, inner) - _log_density(colours, outer)
    odds = _SUREST_SAMPLE * np.tanh(odds / (2 * _SUREST_SAMPLE)) * (outside | (OFFSETS < _CLEAR_OF_CURVE))
    # Colour says which edge is the boundary, and the gradient says exactly where it is.
    edges = np.linalg.norm(np.diff(colours, axis=1), axis=2)
    edges /= edges.max(axis=1, keepdims=True) + 2 * _COLOUR_NOISE
    scores = (
        0.5 * np.cumsum(odds, axis=1)[:, :-1] + _EDGE_WEIGHT * edges - 0.5 * (_STEPS / _START_SPREAD) ** 2
    )
    near = np.abs(_STEPS) < _REACH
    posterior = _along_chain(np.exp(scores - scores.max(axis=1, keepdims=True))[:, near] + 1e-4, _STEPS[near])
    offsets = posterior @ _STEPS[near]
    return offsets, np.sqrt(np.maximum(posterior @ _STEPS[near] ** 2 - offsets**2, 0))


def _log_density(colours: Array, side: Array) -> Array:
    """(n, k) of all the colours, under Student's t around those on one `side` of the nearby lines."""

    def pooled(values: Array) -> Array:
        table, taps = values.reshape(len(values), -1), 2 * round(4 * _NEIGHBOURS) + 1
        blurred = cv2.GaussianBlur(table, (1, taps), 0, sigmaY=_NEIGHBOURS, borderType=cv2.BORDER_REFLECT)
        return blurred.reshape(values.shape)

    chosen, count = colours * side[..., None], pooled(side.sum(axis=1, dtype=float))[:, None] + 1e-6
    mean = pooled(chosen.sum(axis=1)) / count
    covariance = pooled(chosen.mT @ chosen) / count[..., None] - mean[:, None] * mean[..., None]
    # Shading scales a colour, most of all where the skin turns away.
    covariance += _COLOUR_NOISE**2 * np.eye(3) + 0.1**2 * mean[:, None] * mean[..., None]
    gaps = colours - mean[:, None]
    distances = (gaps @ np.linalg.inv(covariance) * gaps).sum(axis=2)
    return -4 * np.log1p(distances / 5) - 0.5 * np.linalg.slogdet(covariance)[1][:, None]


def _along_chain(likelihoods: Array, offsets: Array) -> Array:
    """(n, m) posteriors of a hidden Markov chain of offsets, by the forward-backward algorithm."""
    moves = np.exp(-np.abs(offsets - offsets[:, None]) / _BEND) + 1e-3
    posterior = likelihoods.copy()
    for order in (range(len(likelihoods)), range(len(likelihoods))[::-1]):
        message = np.ones(len(offsets))
        for index in order:
            posterior[index] *= message
            message = moves @ (message * likelihoods[index])
            message /= message.sum()
    return posterior / posterior.sum(axis=1, keepdims=True)
