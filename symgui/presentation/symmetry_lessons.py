"""The two things that symmetry does, each as a skin without it and a skin with it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from symgui.analysis.head import Head
from symgui.appearance.texture import recover_texture
from symgui.arrays import Array
from symgui.errors import Cancelled
from symgui.fitting.pipeline import fit
from symgui.fitting.recipes import RECIPES
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import Pairs, albedo_asymmetry
from symgui.photo.photo import Photo
from symgui.presentation.looks import BareSkin, Bust
from symgui.render.scene import Scene
from symgui.render.surface import Look, Surface

_LIGHT_STAGE = 2
_BRIGHT_SHARE = 0.8
_CLEAR_GAIN = 0.03
"""The fall in the skin's asymmetry that an audience can see."""


class Skin(NamedTuple):
    scene: Scene
    look: Look
    asymmetry: float


@dataclass(frozen=True)
class Lesson:
    without: Skin
    with_it: Skin

    @property
    def verdict(self) -> int:
        """1 if symmetry plainly evened the skin, -1 if it did the opposite, and else 0."""
        gain = self.without.asymmetry - self.with_it.asymmetry
        return int(np.sign(gain)) if abs(gain) > _CLEAR_GAIN else 0


def in_the_fit(
    shaded: MorphableModel, head: Head, result: FitResult, should_stop: Callable[[], bool] | None = None
) -> Lesson:
    """The paper's Figure 1, with a `shaded` model: its albedo after stage 3, without and with Eq. 8.

    The paper's recipe cannot tell skin from exposure, so both are shown in the person's own tone.
    """
    photo, tone = _photo(head, result), _tone(head.model, _at_vertices(head.model, head.texture))

    def skin(recipe: str) -> Skin:
        request = FitRequest.of(shaded, photo, result.anchors, RECIPES[recipe])
        fitted = fit(replace(request, last_stage=_LIGHT_STAGE), should_stop=should_stop)
        if fitted.stopped:
            raise Cancelled
        scene = Scene(shaded, fitted.parameters)
        albedo = scene.albedo * tone / _tone(shaded, scene.albedo)
        return Skin(scene, Bust(BareSkin(albedo=albedo)), albedo_asymmetry(shaded, albedo))

    return Lesson(skin("paper-no-symmetry"), skin("paper"))


def in_the_texture(head: Head, result: FitResult) -> Lesson:
    """The photo as it lies on the head, and then the texture, which has lost its light and borrowed skin.

    The first one's asymmetry is that of a texture that may not borrow, so the verdict is on that.
    """
    model, photo, scene = head.model, _photo(head, result), Scene(head.model, result.parameters)
    alone = recover_texture(model, [view._replace(pairs=Pairs()) for view in head.views])
    before, after = (albedo_asymmetry(model, _at_vertices(model, each)) for each in (alone, head.texture))
    x, y = np.clip(scene.pixels, 0, np.subtract(photo.size, 1)).astype(int).T
    colours = np.where((scene.visible & model.face_mask)[:, None], photo.pixels[y, x] / 255, scene.colours)
    return Lesson(
        Skin(scene, Bust(lambda *_: Surface(colours)), before),
        Skin(scene, Bust(BareSkin(head.texture)), after),
    )


def _photo(head: Head, result: FitResult) -> Photo:
    return head.fits[head.results.index(result)].photo


def _tone(model: MorphableModel, albedo: Array) -> Array:
    """(3,) of the face's brighter side."""
    return np.quantile(albedo[model.face_mask], _BRIGHT_SHARE, axis=0)


def _at_vertices(model: MorphableModel, texture: Array) -> Array:
    places = np.zeros((model.vertex_count, 2), np.float32)
    places[model.triangles] = model.uvs
    x, y = (np.abs(places - (0, 1)) * (np.array(texture.shape[1::-1]) - 1)).round().astype(int).T
    return texture[y, x] / 255
