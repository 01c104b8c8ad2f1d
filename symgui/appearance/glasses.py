"""Paints the frames of glasses out of a photo, before its skin is read.

The visibility map is too coarse for them. It misses wire, which would stay on the cheeks in pieces, and round
a heavy frame it hides the eyes as well. Frames are found as thin lines, by top-hat transforms.
"""

from dataclasses import replace

import cv2
import numpy as np

from symgui.appearance.view import View
from symgui.arrays import Array, smoothstep
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import MorphableModel
from symgui.photo.pyramid import Level
from symgui.render.colour import LUMINANCE
from symgui.render.scene import Scene
from symgui.visibility.map import VisibilityMap

_DENSITY = 2
"""Pixels to the millimetre."""
_REACH = (
    (-74, 24),
    (74, 24),
    (74, -22),
    (58, -36),
    (26, -36),
    (11, -21),
    (-11, -21),
    (-26, -36),
    (-58, -36),
    (-74, -22),
)
"""Round all that a frame may cross, in millimetres from between the eyes."""
_BRIDGE = 0.13
"""The contrast, in log brightness, from which a line across the nose is the bridge of glasses."""
_DARK_LENSES = 0.55
"""By which the place of the lenses is darker than the nose."""
_FAINT, _BOLD = 0.09, 0.45
"""The same, from which a thin line is wire, and from which a wide one, or one on a brow, is a frame."""


def without_glasses(model: MorphableModel, view: View) -> View:
    """The view itself, unless the face wears glasses. Dark lenses hide the eyes, so those are only noted."""
    scene, photo = Scene(model, view.parameters), view.photo
    reach = _on_lenses(scene, *np.array(_REACH, float).T)
    arms = scene.model.anchor_points(("right_jaw_1", "left_jaw_1")).of(scene.vertices)
    arms = scene.parameters.camera.project(np.vstack([np.add(arms, (0, up, 0)) for up in (0, 22)]))
    ends = np.vstack([reach, arms])
    (left, top), (right, bottom) = np.clip([ends.min(axis=0), ends.max(axis=0)], 0, photo.size).astype(int)
    window = photo.pixels[top:bottom, left:right]
    size = np.round(np.array([right - left, bottom - top]) * _DENSITY / scene.parameters.camera.scale).astype(
        int
    )
    if size.min() < 16:
        return view
    smoothing = cv2.INTER_AREA if size[0] < right - left else cv2.INTER_CUBIC
    patch = Level(
        cv2.resize(window, size.tolist(), interpolation=smoothing),
        np.array([left, top]),
        size / window.shape[1::-1],
    )
    logs = cv2.log(cv2.GaussianBlur(patch.pixels @ LUMINANCE, (0, 0), 0.7) / 255 + 0.08)
    if _bridge(scene, patch, logs) < _BRIDGE:
        return view
    if _darkness(scene, patch, logs) > _DARK_LENSES:
        return view._replace(dark_lenses=True)
    view = view._replace(
        visibility=_believing(view.visibility, _on_lenses(scene, *(np.array(_REACH) * (0.8, 0.85)).T))
    )

    def region(*outlines: Array, margin: float = 0) -> Array:
        mask = np.zeros(logs.shape, np.uint8)
        for outline in outlines:
            cv2.fillPoly(mask, [patch.from_photo(outline).astype(np.int32)], (1,))
        return cv2.dilate(mask, _disc(2 * margin)) > 0

    marks = scene.model.anchor_points(IBUG68).of(scene.pixels)
    temples = [
        np.vstack([_on_lenses(scene, np.full(2, 60.0 * side), np.array([16.0, -8])), arms[index::2]])
        for index, side in enumerate((-1, 1))
    ]
    eyes, brows = region(marks[36:42], marks[42:48], margin=2.5), region(marks[17:22], marks[22:27], margin=4)
    wire, frame = _contrast(logs, _disc(3)), cv2.morphologyEx(logs, cv2.MORPH_BLACKHAT, _disc(9))
    lines = np.where(brows, _contrast(logs, _disc(4)) > _BOLD, (wire > _FAINT) | (frame > _BOLD))
    lines = (cv2.dilate(lines.view(np.uint8), _disc(2.5)) > 0) & region(reach, *temples) & ~eyes
    painted = cv2.resize(_filled(patch.pixels, lines, eyes), window.shape[1::-1])
    share = cv2.resize(smoothstep(cv2.blur(lines.astype(np.float32), (3, 3)), 0, 0.8), window.shape[1::-1])
    pixels = photo.pixels.copy()
    pixels[top:bottom, left:right] = cv2.blendLinear(painted, window, share, 1 - share)
    return view._replace(photo=replace(photo, pixels=pixels))


def _on_lenses(scene: Scene, x: Array, y: Array) -> Array:
    """(..., 2) photo positions on the gently curved plane of the lenses."""
    eyes = scene.model.anchor_points(("right_eye_outer", "left_eye_outer")).of(scene.vertices).mean(axis=0)
    points = eyes + np.stack([x, y, 24 - x**2 / 350], axis=-1)
    return scene.parameters.camera.project(points.reshape(-1, 3)).reshape(*x.shape, 2)


def _seen_through(scene: Scene, patch: Level, logs: Array, x: Array, y: Array) -> Array:
    places = patch.from_photo(_on_lenses(scene, x, y).reshape(-1, 2)).reshape(*x.shape, 2) - 0.5
    return cv2.remap(logs, places.astype(np.float32), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _bridge(scene: Scene, patch: Level, logs: Array) -> float:
    """The contrast of the strongest line that runs for 12 mm across the top of the nose."""
    y, x = np.mgrid[20 : -12 : -1 / _DENSITY, -9 : 9 : 1 / _DENSITY]
    strip = _seen_through(scene, patch, logs, x, y)
    thin, thick = (_contrast(strip, np.ones((height, 1), np.uint8)) for height in (9, 21))
    columns = np.maximum(thin, thick / 3)[8:-8].max(axis=0)
    return float(
        np.percentile(np.lib.stride_tricks.sliding_window_view(columns, 12 * _DENSITY), 20, axis=1).max()
    )


def _darkness(scene: Scene, patch: Level, logs: Array) -> float:
    """Of the lighter lens, beside the nose."""
    (y, x), (down, across) = np.mgrid[-14:11, 18:48], np.mgrid[-32:-16, -6:7]
    lens = max(np.median(_seen_through(scene, patch, logs, side * x, y)) for side in (-1, 1))
    return float(np.median(_seen_through(scene, patch, logs, across, down)) - lens)


def _believing(visibility: VisibilityMap, outline: Array) -> VisibilityMap:
    """With all inside the `outline` (n, 2) taken for the face. The brush still overrules that."""
    cells = visibility.box.from_photo(outline) * len(visibility.log_odds)
    sure = cv2.fillPoly(
        visibility.log_odds.astype(np.float32), [cells.clip(-1e4, 1e4).astype(np.int32)], (5,)
    )
    return replace(visibility, log_odds=sure)


def _contrast(logs: Array, shape: Array) -> Array:
    """Of whatever is lighter or darker than its surroundings, and too narrow to hold the `shape`."""
    return cv2.morphologyEx(logs, cv2.MORPH_CLOSE, shape) - cv2.morphologyEx(logs, cv2.MORPH_OPEN, shape)


def _filled(pixels: Array, holes: Array, features: Array) -> Array:
    """The `holes` take the colour of the nearest skin, by normalised convolutions."""
    known = np.dstack([pixels, np.ones(holes.shape)]).astype(np.float32) * (~holes & ~features)[..., None]
    sums = np.sum([cv2.blur(cv2.blur(known, (n, n)), (n, n)) / n**2 for n in (5, 13, 31)], axis=0)
    return cv2.convertScaleAbs(np.where(holes[..., None], sums[..., :3] / (sums[..., 3:] + 1e-9), pixels))


def _disc(millimetres: float) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, 2 * (2 * round(millimetres * _DENSITY / 2) + 1,))
