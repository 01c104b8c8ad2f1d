"""A new light on the photo itself. It is worked out for each vertex, and applied at full resolution."""

from dataclasses import replace

import numpy as np

from symgui.appearance.change_map import ChangeMap
from symgui.appearance.view import View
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
    def __init__(
        self, model: MorphableModel, photo: Photo, parameters: Parameters, albedo: Array, is_skin: Array
    ) -> None:
        """`albedo` (V, 3) is the person's own, from `recover_albedo`, and `is_skin` is from `bare_skin`."""
        self._photo, self._albedo = photo, albedo
        self._scene = scene = Scene(model, parameters)
        self._before = np.maximum(scene.shade(self._albedo), 0)
        self._most_gain = 1.25 + 1.75 * is_skin[:, None]
        self._shade = smoothstep(_relative_light(scene), 0.55, 0.15)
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


def _relative_light(scene: Scene) -> Array:
    """(V,) the light that falls on each vertex, with the face's well-lit parts at 1."""
    light = scene.illumination.irradiance @ LUMINANCE
    return light / (np.percentile(light[scene.model.face_mask], 85) + 1e-6)


def bare_skin(model: MorphableModel, view: View) -> Array:
    """(V,) 1 on the face, and on other skin that the visibility map shows.

    The map cannot tell hair from skin in the dark, so the better-lit side in view decides for both.
    """
    scene = view.scene(model)
    light = _relative_light(scene) * scene.visible
    better_lit = scene.visible * (light >= light[model.mirror])
    votes = np.column_stack([view.visibility.at(scene.pixels), np.ones_like(light)]) * better_lit[:, None]
    skin, count = blur(model, votes + votes[model.mirror], 5).T
    face = smoothstep(blur(model, model.face_mask, 4), 0.5, 1)
    return np.maximum(smoothstep(skin / (count + 0.02), 0.4, 0.9), face)
