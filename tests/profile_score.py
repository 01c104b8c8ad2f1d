"""How far a mesh's profile is from a real one, read against the wall of a London side view."""

from pathlib import Path

import cv2
import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from symgui.arrays import Array
from symgui.mesh.topology import half_edges
from symgui.model.morphable import MorphableModel, Part
from symgui.training import london

TEST_PEOPLE = london.TEST_PEOPLE
PROFILE_SIDES = {"01": -1, "05": 1}
"""The end of a profile's file name, and the sign of its yaw."""

_PHOTO_HEIGHT = 450.0
_ABOVE_TIP, _BELOW_TIP = 55.0, 68.0
_CAP = 4.0
_ROW = 0.25
"""Millimetres. The last is the step at which a mesh's outline is sampled."""
_TURNS = (-12, -8, -4, 0, 4, 8, 12)
_ROUNDS = 30
_NOT_WALL = 9.0
"""A distance in CIELAB, with lightness counted at a third: the wall is shaded, but grey throughout."""


def read_profile(path: Path) -> Array:
    """(n, 2) millimetres forwards and down from the nose's tip, for each row of a London profile."""
    pixels = cv2.imread(str(path))
    line = profile_pixels(pixels[:, :: PROFILE_SIDES[path.stem[-2:]]])
    scale = len(pixels) / _PHOTO_HEIGHT
    return (line - line[round(_ABOVE_TIP * scale)]) / scale


def profile_pixels(bgr: Array) -> Array:
    """(n, 2) photo positions of the profile line of a sitter who faces right."""
    height, scale = len(bgr), len(bgr) / _PHOTO_HEIGHT
    lab = cv2.cvtColor(cv2.GaussianBlur(bgr.astype(np.float32) / 255, (0, 0), 0.7), cv2.COLOR_BGR2Lab)
    wall = ndimage.median_filter(np.median(lab[:, -height // 30 :], axis=1), (31, 1))
    contrast = np.linalg.norm((lab - wall[:, None]) * (1 / 3, 1, 1), axis=2)
    # Opening removes lashes and stray hairs.
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (round(1.5 * scale) | 1,) * 2)
    contrast = cv2.morphologyEx(contrast.astype(np.float32), cv2.MORPH_OPEN, disc)
    regions, _ = ndimage.label(contrast > _NOT_WALL)
    person = regions == np.bincount(regions[regions > 0]).argmax()
    rows = np.arange(height)
    last = np.minimum(person.shape[1] - 1 - person[:, ::-1].argmax(axis=1), person.shape[1] - 8)
    # The edge lies where the contrast is half way to the skin's, which a sum finds between pixels.
    across = contrast[rows[:, None], last[:, None] + np.arange(-3, 7)]
    outside = across[:, -1:]
    covered = np.clip((across - outside) / np.maximum(across[:, :1] - outside, 1), 0, 1)
    front = last - 3 + covered.sum(axis=1)
    # The nose stands out from what is just above and below it, as a fringe or a chin does not.
    middle = rows[round(0.38 * height) : round(0.68 * height)]
    behind = np.maximum(front[middle - round(25 * scale)], front[middle + round(12 * scale)])
    near = middle[(front[middle] - behind + 0.5 * front[middle]).argmax()] + np.arange(-15, 16)
    tip = near[ndimage.gaussian_filter1d(front, scale)[near].argmax()]
    kept = rows[tip - round(_ABOVE_TIP * scale) : tip + round(_BELOW_TIP * scale) + 1]
    return np.column_stack([front[kept], kept + 0.5])


def mesh_profile(model: MorphableModel, vertices: Array, turn: float = 0.0) -> Array:
    """(n, 2) like `read_profile`: a shape's outline from `turn` degrees off the side, crown to throat."""
    cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    flat = np.column_stack([vertices[:, 2] * cos + vertices[:, 0] * sin, -vertices[:, 1]]).astype(float)
    outer = model.triangles[(model.parts[model.triangles] != Part.MOUTH_INSIDE).all(axis=1)]
    start, end = (flat[ends] for ends in half_edges(outer))
    first, last = np.ceil(start[:, 1] / _ROW).astype(int), np.ceil(end[:, 1] / _ROW).astype(int)
    counts = np.maximum(last - first, 0)
    edge = np.repeat(np.arange(len(start)), counts)
    rows = first[edge] + np.arange(len(edge)) - np.repeat(np.cumsum(counts) - counts, counts)
    share = (rows * _ROW - start[edge, 1]) / (end - start)[edge, 1]
    front = np.full(np.ptp(rows) + 1, -np.inf)
    np.maximum.at(front, rows - rows.min(), start[edge, 0] + share * (end - start)[edge, 0])
    line = np.column_stack([front, (np.arange(len(front)) + rows.min()) * _ROW])[np.isfinite(front)]
    nose = np.abs(line[:, 1] + model.anchor_points(["nose_tip"]).of(vertices)[0, 1]) < 15
    return line - line[nose][line[nose, 0].argmax()]


def line_error(line: Array, other: Array) -> float:
    """The mean capped distance from `line` to `other`, once a similarity has laid `other` on it."""
    length = np.r_[0, np.cumsum(np.linalg.norm(np.diff(other, axis=0), axis=1))]
    curve = np.interp(np.arange(0, length[-1], _ROW / 2), length, other @ (1, 1j))
    normals = 1j * np.exp(1j * np.angle(ndimage.gaussian_filter1d(np.gradient(curve), 3)))
    tree, seen, least = KDTree(np.column_stack([curve.real, curve.imag])), line @ (1, 1j), _CAP
    for tilt in np.radians([-10, 0, 10]):
        moved, zoom = seen * np.exp(1j * tilt), 1.0
        for _ in range(_ROUNDS):  # Point-to-line ICP, reweighted for the mean of capped distances.
            distances, nearest = tree.query(np.column_stack([moved.real, moved.imag]))
            least = min(least, float(np.minimum(distances / zoom, _CAP).mean()))
            across = normals[nearest].conj()
            gaps = ((curve[nearest] - moved) * across).real
            # Distances count in the photo's millimetres, so that shrinking the line gains nothing.
            slopes = (np.column_stack([moved, 1j * moved, 1 + 0 * moved, 1j + 0 * moved]).T * across).real.T
            slopes[:, 0] += gaps
            weights = np.where(distances < _CAP, 1, 0.2) / np.sqrt(np.maximum(distances, 0.2))
            step = np.linalg.lstsq(slopes * weights[:, None], gaps * weights)[0]
            factor = 1 + step[0] + 1j * step[1]
            moved, zoom = moved * factor + step[2] + 1j * step[3], zoom * abs(factor)
            if not 0.7 < zoom < 1.4 or np.abs(step * (60, 60, 1, 1)).max() < 0.01:
                break
    return least


def profile_error(line: Array, model: MorphableModel, vertices: Array) -> float:
    """Millimetres from a `read_profile` line to one of `model`'s shapes, at the turn that suits it best."""
    return min(line_error(line, mesh_profile(model, vertices, turn)) for turn in _TURNS)
