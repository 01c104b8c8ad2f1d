"""A new light on the photo itself. It is worked out for each vertex, and applied at full resolution."""

from dataclasses import replace

import numpy as np

from symgui.appearance.albedo import delight, exposure, observe_face
from symgui.appearance.albedo_weights import relative_light
from symgui.appearance.change_map import ChangeMap
from symgui.arrays import Array, smoothstep
from symgui.model.morphable import MorphableModel
from symgui.model.smoothing import blur
from symgui.photo.photo import Photo
from symgui.render.colour import LUMINANCE, TOE
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core


class Relighting:
    """Prepares once, so that `under` is quick enough to follow a dragged light."""

    @one_core()
    def __init__(self, model: MorphableModel, photo: Photo, parameters: Parameters) -> None:
        self._photo = photo
        self._scene = scene = Scene(model, parameters)
        delighting = delight(scene, observe_face(scene, photo))
        self._albedo = np.clip(delighting.lifted(model) - TOE, 0, 1)
        self._before = np.maximum(scene.shade(self._albedo), 0)
        is_skin = _is_skin(scene, delighting.exposure / exposure(self._before, parameters.colour))
        self._most_gain = 1.25 + 1.75 * is_skin[:, None]
        self._shade = smoothstep(relative_light(scene), 0.55, 0.15)
        self._map = ChangeMap.over(scene, photo, is_skin)

    @one_core()
    def under(self, light: Light) -> Array:
        """The photo's pixels (H, W, 3) uint8, as if `light` had been there instead of the fitted one."""
        pixels = self._photo.pixels.copy()
        if self._map is None:
            return pixels
        old = self._scene
        after = np.maximum(Scene(old.model, replace(old.parameters, light=light), old).shade(self._albedo), 0)
        gain = (after + TOE) / (self._before + TOE)
        # A deep shadow holds only noise, so where it is lifted the recovered skin takes its place.
        # The patch reaches past the shadow's edge, which no fit places exactly.
        lifted = blur(old.model, self._shade * smoothstep(gain @ LUMINANCE, 1.1, 1.5), 4)
        self._map.apply(pixels, np.minimum(gain, self._most_gain), smoothstep(lifted, 0.0, 0.4), after)
        return pixels


def relight_photo(model: MorphableModel, photo: Photo, parameters: Parameters, light: Light) -> Array:
    return Relighting(model, photo, parameters).under(light)


def _is_skin(scene: Scene, ratio: Array) -> Array:
    """(V,) 1 on the face and other bare skin. `ratio` (V, 3) is the photo's colour over the lit skin's.

    Hair cannot be told from skin in the dark, so off the face the better-lit side in view decides for both.
    Where that too is black, skin is taken to fade out around the face, as a light would.
    """
    model, light = scene.model, relative_light(scene) * scene.visible
    better_lit = scene.visible * (light >= light[model.mirror])
    legible = np.maximum(smoothstep(light, 0.15, 0.4), smoothstep(scene.colours @ LUMINANCE, 0.03, 0.07))
    like_skin = legible * smoothstep(np.abs(np.log(ratio)).max(axis=1), 0.5, 0.25)
    votes = np.column_stack([like_skin, 1 - legible, np.ones_like(light)]) * better_lit[:, None]
    counts = blur(model, votes + votes[model.mirror], 5).T
    skin, black = counts[:2] / (counts[2] + 0.02)
    around_face = black * np.sqrt(2 * blur(model, model.face_mask, 20))
    face = smoothstep(blur(model, model.face_mask, 4), 0.5, 1)
    return np.clip(smoothstep(skin, 0.4, 0.9) + around_face, face, 1)
