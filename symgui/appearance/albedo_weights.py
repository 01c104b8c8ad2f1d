"""Confidence in the photo's colour at each vertex: visibility, lighting, occlusion. All run from 0 to 1."""

from collections.abc import Callable

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.smoothing import PictureBlur
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.vectors import lengths
from symgui.model.morphable import REGIONS, MorphableModel, Part, once_per_model
from symgui.model.normals import mean_normals
from symgui.model.smoothing import blur, broad_mean, dilate, vertex_areas
from symgui.photo.pyramid import Level
from symgui.render.colour import LUMINANCE, TOE
from symgui.render.scene import Scene

_FLOOD_RINGS = 20
_SLIT = (3.5, 5.0)
"""Millimetres between lids or lips, over which what lies behind them becomes readable."""
_RIM = (1.5, 4.5)
"""Millimetres inside the head's silhouette, over which the photo stops being likely to show background."""
ViewBlur = Callable[[Array, float], Array]


def view_blur(scene: Scene, seen: Array) -> ViewBlur:
    """Takes values (V,) and a sigma in millimetres, and blurs as in the photo, where a fit's misses lie."""
    places = (scene.pixels - scene.pixels[scene.model.face_mask].mean(axis=0)) / scene.parameters.camera.scale
    picture, weights = PictureBlur(places, 1.5, 180), seen * vertex_areas(scene.model)
    return lambda values, sigma: picture.mean(values, weights, sigma)


@once_per_model
def _beard_zone(model: MorphableModel) -> Array:
    x, y, _ = (model.shape.mean - model.anchor_points(["nose_base"]).of(model.shape.mean)).T
    return model.face_mask * smoothstep(np.abs(x), 60, 40) * smoothstep(y, 0, -10)


@once_per_model
def face_core(model: MorphableModel) -> Array:
    """1 in the middle of the face, where a dark patch is the person's own; 0 where it may well be hair."""
    inside = smoothstep(blur(model, model.face_mask, 9), 0.8, 0.99) * smoothstep(
        mean_normals(model)[:, 2], 0.35, 0.7
    )
    features = smoothstep(1 - model.regions[:, REGIONS.index("rest")], 0.5, 0.95) * model.face_mask
    brows = model.anchor_points(IBUG68[17:27]).of(model.shape.mean)[:, 1].mean()
    forehead = bare_skin(model) * smoothstep(model.shape.mean[:, 1], brows - 2, brows + 6)
    zones = [inside, features, _beard_zone(model), model.parts != Part.SKIN]
    return np.maximum.reduce(zones).astype(np.float32) * (1 - forehead)


@once_per_model
def bare_skin(model: MorphableModel) -> Array:
    """1 on skin, falling to 0 near the brows, lids, nose and lips."""
    mean = model.shape.mean
    gaps = np.full(model.vertex_count, np.inf, np.float32)
    for point in model.anchor_points(IBUG68[17:]).of(mean):
        gaps = np.minimum(gaps, lengths(mean - point))
    return smoothstep(gaps, 6, 14) * (model.parts == Part.SKIN)


@once_per_model
def _readable(model: MorphableModel) -> Array:
    """The face and forehead. A fit places ears, neck and scalp too loosely to read them from the photo."""
    height = model.shape.mean[:, 1]
    top = height[model.face_mask].max()
    forehead = (
        (height > top - 25)
        * smoothstep(height, top + 40, top + 10)
        * smoothstep(mean_normals(model)[:, 2], 0.4, 0.7)
    )
    region = np.maximum(model.face_mask, forehead * (model.parts == Part.SKIN))
    return smoothstep(blur(model, region, 5), 0.5, 0.97)


def visibility_weights(scene: Scene, usable: Array) -> Array:
    """Falls to 0 at grazing angles, at the silhouette, and before the edge of whatever hides the skin."""
    model = scene.model
    in_sight = blur(model, scene.visible, 1.0)
    # A misplaced outline puts background on the outer cheek; inside the face it only shifts skin a little.
    least = 0.33 - 0.28 * face_core(model)
    facing = smoothstep(scene.facing, least, least + 0.2 + 0.2 * bare_skin(model))
    readable = smoothstep(blur(model, usable, 3), 0.55, 0.98) * _readable(model) * _how_open(scene)
    # In a profile, even the middle of the face borders on the background.
    clear = smoothstep(blur(model, scene.visibility.clearance(scene.pixels), 1.0), *_RIM)
    return smoothstep(in_sight, 0.45, 0.95) * facing * readable * clear


@once_per_model
def _openings(model: MorphableModel) -> SurfacePoints:
    """The top and then the bottom of each: the right eye, the left eye and the mouth."""
    return model.anchor_points([IBUG68[index] for index in (38, 40, 43, 47, 62, 66)])


def _how_open(scene: Scene) -> Array:
    """0 on an eyeball or teeth behind a slit. That is finer than a fit can place, so it shows lid or lip."""
    model = scene.model
    top, bottom = _openings(model).of(scene.vertices)[:, 1].reshape(3, 2).T
    right, left, mouth = smoothstep(top - bottom, *_SLIT)
    eye = np.where(model.shape.mean[:, 0] > model.shape.mean[model.mirror, 0], left, right)
    return np.select(
        [model.parts == Part.EYEBALL, model.parts == Part.MOUTH_INSIDE], [eye, mouth], np.float32(1)
    )


def lighting_weights(scene: Scene, colours: Array, seen: Array) -> Array:
    """Low in deep shade, in burnt-out highlights, and near a shadow's edge, which no fit places exactly."""
    model = scene.model
    level = np.log(np.maximum(relative_light(scene), 0.01))
    mean, square = blur(model, np.column_stack([level, level**2]), 3).T
    variance = np.maximum(square - mean**2, 0)
    variance = np.maximum(variance, 2 * broad_mean(model, variance, seen))
    brightness, burnt = blur(model, np.column_stack([colours @ LUMINANCE, colours.min(axis=1) > 0.97]), 2).T
    lit = (
        smoothstep(mean, np.log(0.03), np.log(0.45))
        * smoothstep(brightness, 0.0, 0.08)
        / (1 + variance / 0.06)
    )
    return (0.01 + lit) * (1 - 0.95 * smoothstep(burnt, 0.1, 0.7))


def relative_light(scene: Scene) -> Array:
    """(V,) the light that falls on each vertex, with the face's well-lit parts at 1."""
    light = scene.illumination.irradiance @ LUMINANCE
    return light / (np.percentile(light[scene.model.face_mask], 85) + 1e-6)


def glare(model: MorphableModel, residual: Array, seen: Array) -> Array:
    """1 where the photo is far brighter than expected: a highlight, or light where the fit has shadow."""
    return smoothstep(blur(model, smoothstep(residual @ LUMINANCE, 0.2, 0.6) * (seen > 0.02), 2.5), 0.05, 0.5)


def beard_mask(model: MorphableModel, residual: Array, weights: Array) -> Array:
    """1 around the mouth, if that is much darker than the rest of the face would lead one to expect."""
    zone, shade = _beard_zone(model), residual @ LUMINANCE
    weights = weights * vertex_areas(model) + 1e-9
    darkness = np.average(shade, weights=weights * (1 - zone)) - np.average(shade, weights=weights * zone)
    return zone * smoothstep(np.asarray(darkness), 0.07, 0.15)


def thin_lines(level: Level, points: Array) -> Array:
    """How much darker than its surroundings, as a log, the photo gets within 2 mm of each point.

    A strand of hair can pass between the vertices, so a black-hat filter looks for it in the photo itself.
    """
    grey = np.log(cv2.GaussianBlur(level.pixels @ LUMINANCE, (0, 0), 0.7).clip(0) + np.float32(TOE))
    depth = cv2.dilate(cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, np.ones((7, 7))), np.ones((5, 5)))
    x, y = np.clip(level.from_photo(points), 0, np.array(depth.shape[::-1]) - 1).astype(int).T
    return depth[y, x]


def occlusion_mask(model: MorphableModel, residual: Array, seen: Array, lines: Array) -> Array:
    """1 on hair, hands and background. `residual` (V, 3) is the log of the photo's colour over the expected.

    These reach in from the face's border, which a mole or a scar does not. In the face's core, what both
    sides have alike, such as a beard or glasses, is the person's own too.
    """
    shade = residual @ LUMINANCE
    distance = np.hypot(shade / 0.26, lengths(residual - shade[:, None]) / 0.12)
    shown = (seen > 0.02) & (model.parts == Part.SKIN)
    outlier = blur(model, smoothstep(distance, 0.6, 1.4) * shown, 2)
    outer = face_core(model) < 0.5
    passable = (outlier > 0.4) & (outer | (shown[model.mirror] & (outlier[model.mirror] < 0.25)))
    occluded = _flood_fill(model, passable & outer & (blur(model, seen < 0.3, 2) > 0.05), passable)
    # A loose strand is too thin to be an outlier, but it hangs from dark hair, which a wrinkle does not.
    thin = (lines > 0.13) & shown & outer & (bare_skin(model) > 0.5)
    dark_hair = occluded & (shade < -0.5)
    occluded |= thin & _flood_fill(model, dark_hair, dilate(model, dark_hair | thin))
    # Hair casts a shadow beyond itself, so the mask is widened, and most on bare skin.
    near = smoothstep(blur(model, occluded, 3.5), 0.02, 0.35)
    return np.maximum(near, smoothstep(blur(model, near, 5), 0.0, 0.6) * bare_skin(model))


def _flood_fill(model: MorphableModel, seeds: Array, passable: Array) -> Array:
    """Flood fill: (V,) bool, the `passable` vertices that a short path joins to the `seeds`."""
    for _ in range(_FLOOD_RINGS):
        grown = passable & dilate(model, seeds)
        if np.array_equal(grown, seeds):
            break
        seeds = grown
    return seeds
