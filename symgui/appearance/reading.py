"""What one photo says of the log albedo at each vertex, and how precisely.

Under a power-law response, shading is a factor on a photo's encoded values too. So the albedo is the fitted
one, times the photo over the reconstruction, which also takes out the fitted highlights. Each error is a
standard deviation of log albedo.
"""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from symgui.appearance.prior import PLAIN_SPREAD, fitted_albedo, spread
from symgui.appearance.view import View
from symgui.arrays import Array, smoothstep
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.smoothing import PictureBlur
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.model.normals import mean_normals
from symgui.model.smoothing import blur, vertex_areas
from symgui.photo.pyramid import Level
from symgui.render.colour import LUMINANCE, TOE, ColourTransform
from symgui.render.picture import bounding_window
from symgui.render.scene import Scene

_GREYING = 0.75 * np.eye(3) + 0.25 * LUMINANCE[:, None]
_SENSOR_NOISE, _WHITE = 1 / 255, 0.98
_LEAST_ERROR, _GOOD_ENOUGH = 0.02, 0.05
"""Of any reading, and below which one reading is as good as another."""
_SHARP, _MOVED = 3.0, 4.0
"""Pixels per millimetre that give all the detail; millimetres of expression that halve a reading's merit."""
_NORMAL_ERROR, _HIGHLIGHT_ERROR = 0.14, 0.5
"""Radians, and a fraction of the fitted highlight."""
_IN_GRAIN = ((0.06, 0.12), (0.1, 3.0))
"""Those errors, and their variance in the grain as a multiple. Only a raking light draws every pore."""
_GRAIN, _SHADOW_MISS, _MISS, _TURNED_MISS = 1.0, 2.5, 1.5, 2.0
"""Millimetres: the grain's sigma; how far off a shadow lies, and a vertex; and how much more in profile."""
_AROUND, _TAIL = 6.0, 10.0
"""Millimetres within which a residual may stand out, and the most that this multiplies a variance by."""
_STEEP = 8.0
"""The slope of the surface, seen from the camera, at which a reading errs by 1."""
_MARGIN = np.ones((5, 5), np.uint8)
"""Millimetres, around a pixel, that are tainted by cover on it."""
_SLIT = (3.5, 5.0)
"""Millimetres between lids or lips, over which what lies behind them becomes readable."""
_LONE = (3.5, 7.0)
"""A spot's strength over that of its surroundings. Stubble and freckles stay below the first."""
_SURE, _FRINGE = (0.3, 0.8), 6.0
"""The map's values over which a pixel comes to be believed; the error, in residuals, amid cover."""
_GLASSES = 2.5
"""The error, in residuals, behind glasses."""


class Reading(NamedTuple):
    picture: Array
    places: Array
    """The photo's `log_exposure`, as fine as the texture, and (V, 2) each vertex's column and row in it."""
    level: Array
    """(V, 3) the picture without its grain: the pores, hairs and edges that are finer than the mesh."""
    albedo: Array
    """(V, 3) `level` less the shading."""
    precision: Array
    grain_precision: Array
    merit: Array
    """(V,) above 0: how good a source of detail it is, beside the other side or another view."""
    marks: Array
    """(V,) 1 on a lone spot, such as a mole or a stud, which the other side will not have."""


def log_exposure(colours: Array, colour: ColourTransform) -> Array:
    """Pixel values (h, w, 3) on the scale of `fitted_albedo`, so that light merely adds to them.

    Each channel is mixed with some grey. Otherwise division would amplify the noise of a channel that
    coloured light left dark.
    """
    mixed = cv2.transform(colours, np.column_stack([_GREYING, TOE - _GREYING @ colour.offset]))
    return cv2.log(np.maximum(mixed, TOE, out=mixed)) * np.float32(_power(colour))


def _power(colour: ColourTransform) -> float:
    """From the photo's contrast to the albedo's. A fit explains flat light by a flat response, and undoing
    that would exaggerate every line and blemish."""
    return min(colour.gamma / colour.albedo_gamma, 1.0)


def read_view(scene: Scene, view: View, density: float) -> Reading:
    """`density` is the most pixels to the millimetre that are wanted."""
    model, colour, scale = scene.model, scene.parameters.colour, scene.parameters.camera.scale
    sharp, is_skin = _patch(scene, view, density), model.parts == Part.SKIN
    level, own, marks = _without_grain(scene, view, sharp)
    marks *= smoothstep(spread(model) / PLAIN_SPREAD, 3, 2)  # A nostril or a pupil is no mark.

    # No fit places a crease or a lid's rim exactly, so the shading is softened as the photo is.
    nearby = PictureBlur((scene.pixels - scene.pixels[model.face_mask].mean(axis=0)) / scale, 1.5, 180)
    shown = scene.visible * scene.facing * vertex_areas(model) * _readable(model)
    fitted, expected = fitted_albedo(scene), log_exposure(np.minimum(scene.colours, 1)[None], colour)[0]
    albedo = level - nearby.mean(expected - fitted, shown, _GRAIN)
    shadows = nearby.contrast((expected - fitted) @ LUMINANCE, shown, _SHADOW_MISS) * is_skin

    residual, power = (albedo - fitted) @ LUMINANCE, _power(colour)
    around = np.column_stack([expected @ LUMINANCE, residual, 1 - own])
    brightness, usual, cover = nearby.mean(around, shown, _AROUND).T
    noise = _SENSOR_NOISE * power / np.exp(brightness / power)
    # A misplaced edge gives heavy-tailed errors: near one, a residual that stands out probably is one.
    tail = 1 + (nearby.mean((residual - usual) ** 2, shown, _SHADOW_MISS) / spread(model) ** 2).clip(0, _TAIL)
    variance = _LEAST_ERROR**2 + noise**2 + tail * (_placing_error(scene) ** 2 + shadows**2)
    # Cover has a ragged, shadowed rim, which would tint all that it hides. Half seen is as sure as the prior.
    variance += (_FRINGE * cover * (PLAIN_SPREAD + np.abs(residual))) ** 2 * is_skin
    # Glasses leave shadows, tint and glints, so the skin behind them counts only where it is as expected.
    variance += (_GLASSES * view.behind_glasses * (PLAIN_SPREAD / 2 + np.abs(residual))) ** 2 * is_skin
    seen = own * smoothstep(blur(model, scene.visible, 1), 0.5, 1) * _readable(model) * _how_open(scene)
    variance += (spread(model) * (1 - seen) / (seen + 1e-4)) ** 2
    unlit = _light_error(scene)
    coarse, fine = variance + unlit**2, variance + np.interp(unlit, *_IN_GRAIN) * unlit**2
    picture, places = log_exposure(sharp.pixels, colour), sharp.from_photo(scene.pixels) - 0.5
    merit = _sharpness(scene) / (fine + _GOOD_ENOUGH**2)
    return Reading(picture, places, level, albedo, 1 / coarse, 1 / fine, merit, marks)


def _patch(scene: Scene, view: View, density: float) -> Level:
    """The part of the photo that may be read. A tiny face is enlarged, or its pixels would show."""
    rows, columns = bounding_window(scene, _readable(scene.model) > 0)
    pixels, scale = view.photo.pixels[rows, columns], scene.parameters.camera.scale
    pixels = pixels if pixels.size else view.photo.pixels[:1, :1]
    whole = Level(pixels, np.array([columns.start, rows.start]), np.ones(2))
    patch = _resized(whole, np.clip(scale, density / 2, density) / scale)
    return replace(patch, pixels=patch.pixels * np.float32(1 / 255))


def _resized(level: Level, zoom: float) -> Level:
    extent = level.pixels.shape[1::-1] / level.zoom
    size = np.maximum(np.round(extent * zoom), 1).astype(int)
    smoothing = cv2.INTER_AREA if zoom < level.zoom[0] else cv2.INTER_CUBIC
    pixels = cv2.resize(level.pixels, size.tolist(), interpolation=smoothing)
    return Level(pixels, level.corner, size / extent)


def _without_grain(scene: Scene, view: View, sharp: Level) -> tuple[Array, Array, Array]:
    """At each vertex: the log exposure (V, 3), how surely it is the face's and unclipped, and any mark."""
    small = _resized(sharp, 1 / scene.parameters.camera.scale)
    logs, shape = log_exposure(small.pixels, scene.parameters.colour), small.pixels.shape[:2]
    centres = small.to_photo(np.indices(shape)[::-1].reshape(2, -1).T + 0.5)
    own = smoothstep(cv2.erode(view.visibility.at(centres).reshape(shape), _MARGIN), *_SURE)
    maps = np.dstack([own, small.pixels[..., 1] > _WHITE, _lone_spots(sharp.pixels, shape[::-1])])
    level, samples = (
        replace(small, pixels=cv2.GaussianBlur(each, (0, 0), _GRAIN)).sample(scene.pixels)[0]
        for each in (logs, maps)
    )
    own, burnt, marks = samples.clip(0, 1).T
    return level, own * (1 - burnt * (scene.model.parts == Part.SKIN)) * small.holds(scene.pixels), marks


def _lone_spots(pixels: Array, size: tuple[int, ...]) -> Array:
    """1 on and around them, over a `size` in millimetres. A line has no corner (Shi and Tomasi 1994)."""
    green = cv2.resize(pixels[..., 1], (2 * size[0], 2 * size[1]))
    corners = cv2.resize(cv2.cornerMinEigenVal(cv2.log(np.maximum(green, TOE)), 5), size)
    around = cv2.GaussianBlur(corners, (0, 0), _AROUND) + _SENSOR_NOISE**2
    return cv2.dilate(smoothstep(corners / around, *_LONE), _MARGIN, iterations=2)


def _sharpness(scene: Scene) -> Array:
    """(V,) up to 1. It is less in a small photo, on a slant, and where an expression creases the skin."""
    moved = lengths(scene.vertices - scene.neutral) * (scene.model.parts == Part.SKIN)
    detail = min(scene.parameters.camera.scale / _SHARP, 1) * np.maximum(scene.facing, 0.05)
    return detail / (1 + (moved / _MOVED) ** 2)


def _placing_error(scene: Scene) -> Array:
    """(V,) for what a misplaced vertex may read: stretched skin, another surface, or the background.

    Anchors hold the eyeballs and teeth in place, so for them only the turn of the head counts. It counts for
    the lids too, which the lashes hide from the side.
    """
    model, turn = scene.model, np.arccos(np.clip(scene.parameters.camera.rotation[2, 2], 0.01, 1))
    miss = _MISS + _TURNED_MISS * np.sin(turn)
    slope = scene.depth_buffer.relief(scene.pixels, scene.depth, miss) / miss * (model.parts == Part.SKIN)
    askance = 3 * np.tan(turn) * smoothstep(spread(model), 0.3, 0.7)
    return (np.maximum(slope, askance) / _STEEP) ** 2


def _light_error(scene: Scene) -> Array:
    """(V,) were the normal a little off, or the highlight. In shadow, as much light may stray in."""
    light, colour, falling = scene.parameters.light, scene.parameters.colour, scene.illumination
    cosine = scene.lit * np.clip(scene.rotated_normals @ light.direction, 0, 1)
    diffuse = _NORMAL_ERROR * (light.directed @ LUMINANCE) * np.sqrt(np.maximum(1 - cosine**2, 0))
    shine = falling.highlight @ LUMINANCE / (colour.reflectance(scene.albedo) @ LUMINANCE + 1e-3)
    whole = np.maximum(falling.irradiance @ LUMINANCE + shine, 1e-3)
    return np.hypot(diffuse, _HIGHLIGHT_ERROR * shine) / whole / colour.albedo_gamma


@once_per_model
def _readable(model: MorphableModel) -> Array:
    """The face and forehead. A fit places ears, neck and scalp too loosely to read them from the photo."""
    above = model.shape.mean[:, 1] - model.shape.mean[model.face_mask, 1].max()
    forehead = (above > -25) * smoothstep(above, 40, 10) * smoothstep(mean_normals(model)[:, 2], 0.4, 0.7)
    return smoothstep(blur(model, np.maximum(model.face_mask, forehead), 5), 0.5, 1)


def _how_open(scene: Scene) -> Array:
    """0 on an eyeball or teeth behind a slit. That is finer than a fit can place, so it shows lid or lip."""
    model = scene.model
    rims = model.anchor_points([IBUG68[index] for index in (38, 40, 43, 47, 62, 66)])
    top, bottom = rims.of(scene.vertices)[:, 1].reshape(3, 2).T
    right, left, mouth = smoothstep(top - bottom, *_SLIT)
    eye = np.where(model.shape.mean[:, 0] > model.shape.mean[model.mirror, 0], left, right)
    return np.choose(model.parts, [np.float32(1), eye, mouth])
