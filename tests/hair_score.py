"""How well a head's outline matches a person's, in a photo before a plain wall."""

import cv2
import numpy as np

from symgui.render.cpu_painter import CpuPainter
from symgui.render.surface import Surface

_FROM_WALL = 18
"""Levels of 255, in any channel."""


def person_before_wall(pixels):
    """(H, W) bool. The wall is a quadratic in the row and column, fitted to the photo's upper margins."""
    height, width = pixels.shape[:2]
    y, x = np.indices((height, width), np.float32) / height - 0.5
    terms = np.dstack([x**0, x, y, x * x, y * y, x * y])
    wall = ((np.abs(x) > 0.42) & (y < 0.1)) | (y < -0.48)
    some, colours = terms[::8, ::8], pixels[::8, ::8]
    chosen = wall[::8, ::8] & (colours.min(axis=2) > 150)
    for _ in range(4):  # Hair may reach the margins, so the wall is fitted again to whatever it explains.
        weights = np.linalg.lstsq(some[chosen], colours[chosen], rcond=None)[0]
        chosen = (np.abs(colours - some @ weights).max(axis=2) < _FROM_WALL / 2) & (y[::8, ::8] < 0.3)
    differs = (np.abs(cv2.blur(pixels, (3, 3)) - terms @ weights).max(axis=2) > _FROM_WALL).view(np.uint8)
    outlines, _ = cv2.findContours(differs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.drawContours(0 * differs, [max(outlines, key=cv2.contourArea)], -1, 1, cv2.FILLED) > 0


def outline_of(scene):
    """(H, W) bool: where the head and its hair are opaque, through the photo's camera."""
    surface = Surface(1.0, hair=scene.hair and Surface(0.0, scene.hair.texture))
    return (
        CpuPainter().draw(scene, surface, np.zeros(2), np.ones(2), scene.parameters.camera.size)[..., 3] > 127
    )


def overlap(scene, person):
    """Intersection over union, in the rows above the upper lip."""
    lip = int(scene.model.anchor_points(["upper_lip_top"]).of(scene.pixels)[0, 1])
    head, person = outline_of(scene)[:lip], person[:lip]
    return (head & person).sum() / (head | person).sum()
