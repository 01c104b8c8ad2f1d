"""Takes clear glasses off a photo, before its skin is read.

The visibility map is too coarse for them. It misses wire, which would stay on the cheeks in pieces, and round
a heavy frame it hides the eyes as well. Frames are found as thin lines, by top-hat transforms, and painted
out. Their shadows, and the lenses' edges, tint and glints, are left for the albedo solve to distrust.
"""

from dataclasses import replace

import cv2
import numpy as np
from scipy.special import logit

from symgui.appearance.view import View, filled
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
_GLASSES = 0.04
"""The least product of `_bridge` and `_cover_beside_nose`. Alone, one takes a crease, and the other hair."""
_FAINT, _BOLD = 0.09, 0.45
"""The log contrast from which a thin line is wire, and a wide one, or any on a brow, a frame."""
_BROW = 0.85
"""Of the brightness around the eyes. What is lighter on a brow may be a glint."""
_ARM = np.array([(0, -6, 0), (14, -6, -20), (14, 26, -20), (0, 26, 0)])
"""Round where the left arm passes the top of the jaw, in millimetres from there."""
_ARM_CELLS = np.ones((9, 1), np.uint8)
"""Of the map: cover that is no taller than this, beside the eyes, is an arm and not hair."""


def without_glasses(model: MorphableModel, view: View) -> View:
    """The view itself, unless the face wears glasses. Dark lenses hide the eyes, so those are only noted."""
    scene = view.scene(model)
    outlines = _reach(scene)
    ends = np.vstack(outlines)
    (left, top), (right, bottom) = np.clip([ends.min(axis=0), ends.max(axis=0)], 0, view.photo.size).astype(
        int
    )
    window, extent = view.photo.pixels[top:bottom, left:right], np.array([right - left, bottom - top])
    size = np.round(extent * _DENSITY / scene.parameters.camera.scale).astype(int)
    if size.min() < 16:
        return view
    smoothing = cv2.INTER_AREA if size[0] < extent[0] else cv2.INTER_CUBIC
    patch = Level(
        cv2.resize(window, size.tolist(), interpolation=smoothing), np.array([left, top]), size / extent
    )
    logs = cv2.log(cv2.GaussianBlur(patch.pixels @ LUMINANCE, (0, 0), 0.7) / 255 + 0.08)
    framed = _bridge(scene, patch, logs) * _cover_beside_nose(scene, view.visibility) >= _GLASSES
    # Between black lenses, a heavy bridge is no line.
    if _hides_eyes(scene, view.visibility) and (framed or _darker_than_cheeks(scene, patch, logs)):
        return view._replace(dark_lenses=True)
    if not framed:
        return view

    def region(*outlines: Array, margin: float = 0) -> Array:
        mask = np.zeros(logs.shape, np.uint8)
        for outline in outlines:
            cv2.fillPoly(mask, [patch.from_photo(outline).astype(np.int32)], (1,))
        return cv2.dilate(mask, _disc(2 * margin)) > 0

    marks = model.anchor_points(IBUG68).of(scene.pixels)
    eyes, brows = (marks[36:42], marks[42:48]), (marks[17:22], marks[22:27])
    zone, lids, near_brows = region(*outlines), region(*eyes, margin=2.5), region(*brows, margin=4)
    painted, changed = _without_frames(patch.pixels, logs, zone & ~lids, near_brows, lids)
    share = cv2.resize(smoothstep(cv2.blur(changed.astype(np.float32), (3, 3)), 0, 0.8), extent.tolist())
    pixels = view.photo.pixels.copy()
    pixels[top:bottom, left:right] = cv2.blendLinear(
        cv2.resize(painted, extent.tolist()), window, share, 1 - share
    )
    grey = painted @ LUMINANCE
    hairs = region(*brows, margin=2) & (grey < _BROW * np.median(grey))
    skin = zone & ~region(*eyes, margin=1.5) & ~hairs
    doubted = replace(
        patch, pixels=cv2.GaussianBlur(np.dstack(3 * [skin]).astype(np.float32), (0, 0), _DENSITY)
    )
    return view._replace(
        photo=replace(view.photo, pixels=pixels),
        visibility=_believing(
            view.visibility, _on_lenses(scene, *(np.array(_REACH) * (0.8, 0.85)).T), outlines
        ),
        frames=outlines,
        behind_glasses=doubted.sample(scene.pixels)[0][:, 0] * patch.holds(scene.pixels),
    )


def _reach(scene: Scene) -> list[Array]:
    """Outlines (n, 2) in the photo, round the front of the glasses and round each arm."""
    outlines = [_on_lenses(scene, *np.array(_REACH, float).T)]
    jaws = scene.model.anchor_points(("right_face_edge_1", "left_face_edge_1")).of(scene.vertices)
    for jaw, side in zip(jaws, (-1, 1), strict=True):
        hinge = _on_lenses(scene, np.full(2, 60.0 * side), np.array([16.0, -8]))
        arm = scene.parameters.camera.project(jaw + _ARM * (side, 1, 1))
        outlines.append(cv2.convexHull(np.vstack([hinge, arm]).astype(np.float32))[:, 0])
    return outlines


def _without_frames(
    pixels: Array, logs: Array, zone: Array, brows: Array, eyes: Array
) -> tuple[Array, Array]:
    """The `pixels` with the lines in `zone` painted out, and which of them that changed."""
    wire, frame = _contrast(logs, _disc(3)), cv2.morphologyEx(logs, cv2.MORPH_BLACKHAT, _disc(12))
    lines = np.where(brows, _contrast(logs, _disc(4)) > _BOLD, (wire > _FAINT) | (frame > _BOLD))
    lines = (cv2.dilate(lines.view(np.uint8), _disc(2.5)) > 0) & zone
    # On a brow, wire is no bolder than the hairs, so both give way to the median.
    plain = np.where(brows[..., None], cv2.medianBlur(pixels, 7), pixels)
    return _filled(plain, lines, eyes), lines | (brows & zone)


def _on_lenses(scene: Scene, x: Array, y: Array) -> Array:
    """(..., 2) photo positions on the gently curved plane of the lenses."""
    eyes = scene.model.anchor_points(("right_eye_outer", "left_eye_outer")).of(scene.vertices).mean(axis=0)
    points = eyes + np.stack([x, y, 24 - x**2 / 350], axis=-1)
    return scene.parameters.camera.project(points.reshape(-1, 3)).reshape(*x.shape, 2)


def _through_lenses(scene: Scene, patch: Level, logs: Array, x: Array, y: Array) -> Array:
    places = patch.from_photo(_on_lenses(scene, x, y)).astype(np.float32) - 0.5
    return cv2.remap(logs, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _darker_than_cheeks(scene: Scene, patch: Level, logs: Array) -> bool:
    y, x = np.mgrid[-4:5, -45:46]
    lenses, cheeks = (np.median(_through_lenses(scene, patch, logs, x, y + level)) for level in (0, -30))
    return bool(cheeks - lenses > _BOLD)


def _bridge(scene: Scene, patch: Level, logs: Array) -> float:
    """The contrast of the strongest line that runs for 12 mm across the top of the nose."""
    y, x = np.mgrid[20 : -12 : -1 / _DENSITY, -9 : 9 : 1 / _DENSITY]
    strip = _through_lenses(scene, patch, logs, x, y)
    thin, thick = (_contrast(strip, np.ones((height, 1), np.uint8)) for height in (9, 21))
    columns = np.maximum(thin, thick / 3)[8:-8].max(axis=0)
    return float(
        np.percentile(np.lib.stride_tricks.sliding_window_view(columns, 12 * _DENSITY), 20, axis=1).max()
    )


def _cover_beside_nose(scene: Scene, visibility: VisibilityMap) -> float:
    """The mean depth of thin dips in the map's log odds, round the top of the nose. Even wire leaves some."""
    y, x = np.mgrid[22:-26:-1, -32:32]
    seen = visibility.at(_on_lenses(scene, x, y).reshape(-1, 2)).reshape(x.shape)
    odds = logit(seen.clip(1e-4, 1 - 1e-4)).astype(np.float32)
    return float(cv2.morphologyEx(odds, cv2.MORPH_BLACKHAT, _disc(12 / _DENSITY))[12:-12, 12:-12].mean())


def _hides_eyes(scene: Scene, visibility: VisibilityMap) -> bool:
    y, x = np.mgrid[-14:11, 18:48].reshape(2, -1)
    return all(visibility.at(_on_lenses(scene, side * x, y)).mean() < 0.5 for side in (-1, 1))


def _believing(visibility: VisibilityMap, lenses: Array, reach: list[Array]) -> VisibilityMap:
    """With all inside `lenses` taken for the face, and thin cover in `reach`. The brush overrules it."""
    box, odds = visibility.box, visibility.log_odds.astype(np.float32)
    closed = cv2.morphologyEx(odds, cv2.MORPH_CLOSE, _ARM_CELLS)
    odds = np.where(filled(reach, box, len(odds)), closed, odds)
    return replace(visibility, log_odds=np.where(filled([lenses], box, len(odds)), 5, odds))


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
