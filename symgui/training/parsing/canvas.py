"""A labelled picture that things can be drawn on."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from symgui.arrays import Array
from symgui.hair.parsing import PITCH, Kind
from symgui.render.colour import LUMINANCE
from symgui.training.parsing.labels import Parsed

WINDOW = 128
"""Pixels across a sample."""
_SHAPE, _FINE = (WINDOW, WINDOW), 4
ROWS, COLUMNS = np.indices(_SHAPE, np.float32)


@dataclass(eq=False)
class Canvas:
    colours: Array
    kinds: Array
    people: Array
    points: Array
    """As in `Parsed`."""

    def paint(self, colours: Array, opacity: Array, kind: Kind, person: bool = True) -> None:
        opacity = opacity.astype(np.float32)
        self.colours = cv2.blendLinear(colours.clip(0).astype(np.float32), self.colours, opacity, 1 - opacity)
        self.kinds *= 1 - opacity[..., None]
        self.kinds[..., kind] += opacity
        self.people += opacity * (person - self.people)

    def colour_of(self, kind: Kind) -> Array:
        return np.array(cv2.mean(self.colours, (self.kinds[..., kind] > 0.7).view(np.uint8))[:3], np.float32)

    def dye(self, kind: Kind, colour: Array) -> None:
        """It keeps its light and shade, which are fainter in a fair colour."""
        own, wanted = (float(each @ LUMINANCE) + 0.05 for each in (self.colour_of(kind), colour))
        shade = ((self.colours @ LUMINANCE + 0.05) / own) ** min(own / wanted, 1.0) ** 0.4
        share = self.kinds[..., kind].copy()
        # The rim is mixed with what lies beside it, and would shine.
        shade = np.minimum(shade, 1 + 2 * cv2.erode(share, np.ones((3, 3))) ** 4)
        self.colours = cv2.blendLinear(tinted(shade, colour), self.colours, share, 1 - share)

    @property
    def own(self) -> Array:
        """The head, with its hair."""
        return 1 - self.kinds[..., Kind.OTHER]

    def face(self, brow: float, width: float = 1) -> Array:
        """From the chin to `brow` millimetres above the eyes."""
        jaw = self.points[:17]
        top = oval(self.at([(0, 0)])[0], (np.ptp(jaw[:, 0]) / 2, brow / PITCH), 0.8)[16:]
        outline = cv2.convexHull(np.vstack([jaw, top, self.points[27:]]).astype(np.float32))[:, 0]
        middle = self.points[27:].mean(axis=0)
        return filled(middle + (outline - middle) * (width, 1))

    def at(self, millimetres: Array | Sequence[Sequence[float]]) -> Array:
        """Pixels, for places to the right of and below the middle of the head at the height of the eyes."""
        return np.array([self.points[[0, 16], 0].mean(), self.points[36:48, 1].mean()]) + np.divide(
            millimetres, PITCH
        )


def moved(parsed: Parsed, shift: Array, turn: float, zoom: Array, size: int = WINDOW) -> tuple[Canvas, Array]:
    """With its frame. `shift` is in millimetres, `turn` in degrees, and `zoom` across and down."""
    linear = cv2.getRotationMatrix2D((0, 0), turn, 1)[:, :2] * zoom
    warp = np.column_stack([linear, size / 2 + shift / PITCH - linear @ np.full(2, len(parsed.colours) / 2)])
    colours, kinds = (
        cv2.warpAffine(each, warp, (size, size), borderMode=cv2.BORDER_REPLICATE) for each in parsed[:2]
    )
    frame = cv2.warpAffine(parsed.frame, warp, (size, size))
    return Canvas(colours, kinds, frame[..., 1].copy(), parsed.points @ linear.T + warp[:, 2]), frame


def noise(rng: Generator, across: int, down: int | None = None) -> Array:
    """Smooth, with this many bumps each way, and a deviation near 1."""
    bumps = rng.standard_normal((down or across, across), np.float32)
    return cv2.resize(bumps, _SHAPE, interpolation=cv2.INTER_CUBIC)


def tinted(shade: Array, colour: Array) -> Array:
    return cv2.merge([(shade * each).astype(np.float32) for each in colour])


def filled(outline: Array) -> Array:
    corners = [(outline * 2**_FINE).astype(np.int32)]
    return cv2.fillPoly(np.zeros(_SHAPE, np.uint8), corners, (255,), cv2.LINE_AA, _FINE) / np.float32(255)


def stroke(line: Array, millimetres: float) -> Array:
    corners, width = [(line * 2**_FINE).astype(np.int32)], max(round(millimetres / PITCH), 1)
    blank = np.zeros(_SHAPE, np.uint8)
    return cv2.polylines(blank, corners, False, (255,), width, cv2.LINE_AA, _FINE) / np.float32(255)


def oval(centre: Array | Sequence[float], half: Array | Sequence[float], power: float = 1) -> Array:
    """Points on a superellipse, which is squarer for a lower `power`."""
    angles = np.linspace(0, 2 * np.pi, 32)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.add(centre, np.multiply(half, np.sign(circle) * np.abs(circle) ** power))
