"""Where the faces are: tiles of falling size, each guess checked by both networks."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.landmarks.detector.mesh import mesh_in, window_around
from symgui.landmarks.detector.networks import FINDER_SIZE, find_boxes

_QUARTER_TURNS = np.arange(4) * np.pi / 2
_TILE_STEP = 0.68
_SMALLEST_TILE = 80
"""Pixels. The finder needs a face to span a sixth of its tile, and one under 14 px has no features."""
_SURE_SHARE = 0.25
"""A face that spans this share of a tile is not overlooked in it."""
_USUAL_LEVELS = 3
_MOST_LEVELS = 5
_TURNED_LEVELS = 3
_GUESS_LOGIT = -0.8
_LEAST_CONFIDENCE = 0.5
_LEAST_TILE_CONFIDENCE = 0.75
"""Many small tiles are many chances to see a face that is not there, so they are held to more."""
_MOST_GUESSES = 12
"""Failed guesses after which a level is given up, so that a busy pattern cannot take long."""


@dataclass(frozen=True, eq=False)
class Detection:
    mesh: Array
    evidence: float
    """Log odds that it is a face."""

    @property
    def confidence(self) -> float:
        return float(1 / (1 + np.exp(-self.evidence)))

    @property
    def merit(self) -> float:
        """Decides between overlapping sightings. A nose and mouth alone can pass for a smaller face."""
        return self.evidence + 3 * float(np.log(self.span))

    @cached_property
    def area(self) -> RotatedBox:
        window = window_around(self.mesh)
        return replace(window, side=window.side / 1.5)

    @property
    def span(self) -> float:
        return self.area.side

    def covers(self, point: Array) -> bool:
        return bool(np.linalg.norm(point - self.area.centre) < 0.42 * self.span)

    def overlaps(self, other: "Detection") -> bool:
        return self.covers(other.area.centre) or other.covers(self.area.centre)


def search(cropper: Cropper, largest_only: bool) -> list[Detection]:
    """Faces, largest first. With `largest_only`, stop once smaller tiles could add only smaller faces."""
    found: list[Detection] = []
    for level in range(_MOST_LEVELS):
        side = cropper.size.max() / 2**level
        if level and side < _SMALLEST_TILE:
            break
        before = len(found)
        if level == 0:
            # The wider view finds a face that fills the photo or is cut by its border.
            views = [RotatedBox(cropper.size / 2, side * size) for size in (1.05, 1.75)]
            _look(cropper, _turned(views, _QUARTER_TURNS), found, _LEAST_CONFIDENCE)
        else:
            tiles = [
                tile for tile in _tiles(cropper.size, side) if not _inside_any(tile, _sure(found, cropper))
            ]
            # People in one photo stand the same way up.
            way_up = round(found[0].area.angle / (np.pi / 2)) * np.pi / 2 if found else 0.0
            _look(cropper, _turned(tiles, np.array([way_up])), found, _LEAST_TILE_CONFIDENCE)
            if not _sure(found, cropper) and level < _TURNED_LEVELS:
                _look(cropper, _turned(tiles, _QUARTER_TURNS[1:]), found, _LEAST_TILE_CONFIDENCE)
        if largest_only and any(face.span >= _SURE_SHARE * side for face in _sure(found, cropper)):
            break
        if found and len(found) == before and level + 1 >= _USUAL_LEVELS:
            break
    return sorted(found, key=lambda face: -face.span)


def _tiles(size: Array, side: float) -> list[RotatedBox]:
    def centres(length: float) -> Array:
        count = int(np.ceil((length - side) / (_TILE_STEP * side))) + 1
        return np.linspace(side / 2, length - side / 2, count) if count > 1 else np.array([length / 2])

    return [RotatedBox(np.array(centre), side) for centre in itertools.product(*map(centres, size))]


def _turned(windows: list[RotatedBox], angles: Array) -> list[RotatedBox]:
    return [replace(window, angle=float(angle)) for window in windows for angle in angles]


def _inside_any(tile: RotatedBox, faces: list[Detection]) -> bool:
    return any(face.area.holds(tile.to_photo(np.array([[0.2, 0.2], [0.8, 0.8]]))) for face in faces)


def _sure(faces: list[Detection], cropper: Cropper) -> list[Detection]:
    """Faces not worth a second look. One that fills the photo scores low because it is cut off."""
    return [face for face in faces if face.confidence >= (0.8 if face.span > cropper.size.max() else 0.95)]


def _look(cropper: Cropper, tiles: list[RotatedBox], found: list[Detection], least_confidence: float) -> None:
    """Add the new faces in `tiles` to `found`. A doubtful face gives way to a better one in its place."""
    guesses = sorted((guess for tile in tiles for guess in _guesses(cropper, tile)), key=lambda g: -g[0])
    failures = 0
    for _, window in guesses:
        if any(face.covers(window.centre) and window.side < 2 * face.span for face in _sure(found, cropper)):
            continue
        face = _confirm(cropper, window)
        if face is not None and face.confidence >= least_confidence:
            rivals = [other for other in found if face.overlaps(other)]
            if all(face.merit > rival.merit for rival in rivals):
                found[:] = [*(other for other in found if other not in rivals), face]
                continue
        failures += 1
        if failures == _MOST_GUESSES:
            return


def _guesses(cropper: Cropper, tile: RotatedBox) -> Iterator[tuple[float, RotatedBox]]:
    """The finder's logit and the mesh network's window, for each cluster of its boxes."""
    logits, centres, sides, eye_lines = find_boxes(cropper.cut(tile, FINDER_SIZE))
    left = np.flatnonzero((logits > _GUESS_LOGIT) & (sides > 0.02))
    while len(left):
        best = left[logits[left].argmax()]
        near = np.linalg.norm(centres[left] - centres[best], axis=1) < 0.5 * sides[best]
        cluster, left = left[near], left[~near]
        x, y = eye_lines[cluster].mean(axis=0) @ tile.axes
        centre = tile.to_photo(centres[cluster].mean(axis=0))
        yield (
            logits[best],
            RotatedBox(centre, 1.5 * sides[cluster].mean() * tile.side, float(np.arctan2(y, x))),
        )


def _confirm(cropper: Cropper, window: RotatedBox) -> Detection | None:
    """Let the mesh settle, then ask the finder again, now that the face is upright and of its best size."""
    for look, least in enumerate((-6, -2, 0, 0, 0)):
        mesh, mesh_logit = mesh_in(cropper, window)
        if mesh_logit < least:
            return None
        earlier, window = window, window_around(mesh)
        if look and abs(window.side / earlier.side - 1) < 0.03 and mesh_logit > 0:
            break
    if np.any(window.centre < 0) or np.any(window.centre > cropper.size):
        return None
    # The looks so far were chosen for scoring well. The mirror image is a fresh one, which luck fails.
    mirrored = replace(window, mirrored=True)
    mesh_logit = (mesh_logit + 2 * mesh_in(cropper, mirrored)[1]) / 3
    finder_logit = np.mean([_centre_logit(cropper, view) for view in (window, mirrored)])
    evidence = min(mesh_logit, 20) / 5 + 1.5 * finder_logit - 1
    return Detection(mesh, float(evidence))


def _centre_logit(cropper: Cropper, window: RotatedBox) -> float:
    logits, centres, _, _ = find_boxes(cropper.cut(replace(window, side=window.side * 1.3), FINDER_SIZE))
    return float(logits[np.linalg.norm(centres - 0.5, axis=1) < 0.15].max(initial=-9))
