"""A new light on the photo itself. It is worked out on a small map, and applied at full resolution."""

from dataclasses import replace

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.fitting.one_core import one_core
from symgui.fitting.skin import exposure, observe_face, read_skin
from symgui.fitting.skin_trust import relative_light
from symgui.fitting.texture import nearest_inside
from symgui.model.morphable import MorphableModel
from symgui.model.smoothing import blur, ramp
from symgui.photo.photo import Photo
from symgui.render.colour import LUMINANCE, TOE
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.render.picture import bounding_window
from symgui.render.raster import rasterise
from symgui.render.scene import Scene

_MAP_DENSITY = 1.0
"""Map pixels to the millimetre."""
_BAND_PIXELS = 1_000_000


class Relighting:
    """Prepares once, so that `under` is quick enough to follow a dragged light."""

    @one_core()
    def __init__(self, model: MorphableModel, photo: Photo, parameters: Parameters) -> None:
        self._photo = photo
        self._scene = scene = Scene(model, parameters)
        skin = read_skin(scene, observe_face(scene, photo))
        self._albedo = skin.albedo(model)
        self._before = np.maximum(scene.shade(self._albedo), 0)
        self._is_skin = _is_skin(scene, skin.exposure / exposure(self._before, parameters.colour))
        self._shade = ramp(relative_light(scene), 0.55, 0.15)

        self._window = rows, columns = bounding_window(scene, np.ones(model.vertex_count, bool))
        extent = np.array([columns.stop - columns.start, rows.stop - rows.start])
        width, height = np.maximum(np.round(extent * _MAP_DENSITY / parameters.camera.scale), 1).astype(int)
        places = (scene.pixels - (columns.start, rows.start)) * (width, height) / np.maximum(extent, 1)
        raster = rasterise(places, scene.depth, model.triangles, (width, height))
        reach, face = raster.interpolate(_reach(model)), raster.interpolate(model.face_mask)
        # The normals on the very outline are not to be believed, so those inside it are carried outwards.
        inner = cv2.erode(raster.mask.view(np.uint8), np.ones((5, 5), np.uint8)).view(bool)
        self._blend = None
        if extent.all() and inner.any():
            nearest = np.flatnonzero(inner[raster.mask])[nearest_inside(inner).ravel()]
            self._blend = raster.surface[nearest].as_matrix(model.vertex_count)
            guide = cv2.resize(photo.pixels[self._window], (width, height), interpolation=cv2.INTER_AREA)
            guide = guide.astype(np.float32) / 255
            reach *= np.maximum(face, 1 - _like_background(guide, ~raster.mask))
            self._strength = _follow_edges(reach, guide)[..., None]
            self._paintable = self._strength * cv2.blur(inner.astype(np.float32), (5, 5))[..., None]

    @one_core()
    def under(self, light: Light) -> Array:
        """The photo's pixels (H, W, 3) uint8, as if `light` had been there instead of the fitted one."""
        pixels = self._photo.pixels.copy()
        if self._blend is None:
            return pixels
        old = self._scene
        after = np.maximum(Scene(old.model, replace(old.parameters, light=light), old).shade(self._albedo), 0)
        gain = (after + TOE) / (self._before + TOE)
        # A deep shadow holds only noise, so where it is lifted the recovered skin takes its place.
        # The patch reaches past the shadow's edge, which no fit places exactly.
        lifted = blur(old.model, self._shade * ramp(gain @ LUMINANCE, 1.1, 1.5), 4)
        repaint = self._is_skin * ramp(lifted, 0.0, 0.4)
        most = 1.25 + 1.75 * self._is_skin[:, None]
        changes = np.column_stack([np.minimum(gain, most) - 1, repaint, after]).astype(np.float32)
        maps = (self._blend @ changes).reshape(*self._strength.shape[:2], -1)
        gain = 1 + self._strength * cv2.GaussianBlur(maps[..., :3], (0, 0), 1.2)
        repaint = maps[..., 3:4] * self._paintable
        _apply(
            pixels[self._window],
            gain * (1 - repaint),
            255 * ((gain - 1) * TOE * (1 - repaint) + repaint * maps[..., 4:]),
        )
        return pixels


def relight_photo(model: MorphableModel, photo: Photo, parameters: Parameters, light: Light) -> Array:
    return Relighting(model, photo, parameters).under(light)


def _is_skin(scene: Scene, ratio: Array) -> Array:
    """(V,) 1 on the face and other bare skin. `ratio` (V, 3) is the photo's colour over the lit skin's.

    Hair cannot be told from skin in the dark, so off the face the better-lit side decides for both.
    """
    model, light = scene.model, relative_light(scene)
    like_skin = ramp(np.abs(np.log(ratio)).max(axis=1), 0.5, 0.25)
    telling = scene.visible * (light >= light[model.mirror])
    votes = np.column_stack([like_skin * telling, telling])
    skin, all_votes = blur(model, votes + votes[model.mirror], 5).T
    return np.maximum(
        ramp(skin / (all_votes + 0.02), 0.4, 0.9), ramp(blur(model, model.face_mask, 4), 0.5, 1)
    )


def _reach(model: MorphableModel) -> Array:
    """(V,) 1 on the face, fading over the scalp and the neck, whose shapes the photo does not tell."""
    face = model.shape.mean[model.face_mask]
    low, high = face.min(axis=0), face.max(axis=0)
    _, y, z = model.shape.mean.T
    return (
        ramp(y, low[1] - 45, low[1]) * ramp(y, high[1] + 80, high[1] + 30) * ramp(z, low[2] - 70, low[2] - 20)
    )


def _like_background(colours: Array, outside: Array) -> Array:
    """1 where a pixel has the colour found nearby `outside` the head, as where the scalp overshoots."""
    weights = outside.astype(np.float32)
    near = cv2.GaussianBlur(weights, (0, 0), 8)
    background = cv2.GaussianBlur(colours * weights[..., None], (0, 0), 8) / (near[..., None] + 1e-6)
    return ramp(np.abs(colours - background).max(axis=2), 0.2, 0.08) * ramp(near, 0.0, 0.05)


def _follow_edges(strength: Array, guide: Array, radius: int = 6) -> Array:
    """A guided filter (He, Sun and Tang, 2010): it moves the fitted outline onto the one in the photo."""

    def mean(values: Array) -> Array:
        return cv2.blur(values.reshape(*strength.shape, -1), (2 * radius + 1,) * 2).reshape(values.shape)

    colour, level = mean(guide), mean(strength)
    spread = mean(guide[..., None] * guide[..., None, :]) - colour[..., None] * colour[..., None, :]
    link = mean(guide * strength[..., None]) - colour * level[..., None]
    slope = np.linalg.solve(spread + 1e-3 * np.eye(3, dtype=np.float32), link[..., None])[..., 0]
    return np.clip((mean(slope) * guide).sum(axis=2) + mean(level - (slope * colour).sum(axis=2)), 0, 1)


def _apply(pixels: Array, gain: Array, offset: Array) -> None:
    """Multiply and add in place, with the small maps stretched over `pixels` some rows at a time."""
    height, width = pixels.shape[:2]
    across, down = gain.shape[1] / width, gain.shape[0] / height
    step = max(1, _BAND_PIXELS // width)
    for top in range(0, height, step):
        band = pixels[top : top + step]
        to_map = np.array([[across, 0, (across - 1) / 2], [0, down, (top + 0.5) * down - 0.5]])
        factor, total = (
            cv2.warpAffine(
                values,
                to_map,
                band.shape[1::-1],
                flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
                borderMode=cv2.BORDER_REPLICATE,
            )
            for values in (gain, offset)
        )
        cv2.accumulateProduct(band.astype(np.float32), factor, total)
        band[:] = cv2.convertScaleAbs(np.maximum(total, 0, out=total))
