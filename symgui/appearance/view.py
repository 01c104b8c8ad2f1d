"""A photo, with all that its fit knows of it."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.fitting.result import FitResult
from symgui.fitting.setup import fitted_visibility
from symgui.landmarks.detector.crops import RotatedBox
from symgui.model.morphable import MorphableModel
from symgui.model.pairs import Pairs
from symgui.photo.photo import Photo
from symgui.photo.pyramid import face_pyramid
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.observations import Observations
from symgui.visibility.map import EVERYTHING, VisibilityMap


class View(NamedTuple):
    photo: Photo
    parameters: Parameters
    visibility: VisibilityMap = EVERYTHING
    pairs: Pairs = Pairs()
    """Of several views, the first one's count."""
    dark_lenses: bool = False
    """Whether it wears sunglasses, once `without_glasses` has looked."""
    behind_glasses: Array | float = 0.0
    """(V,) 1 on the skin that clear glasses may have tinted, shaded or crossed, likewise."""
    frames: Sequence[Array] = ()
    """Outlines (n, 2) in the photo, within which theirs were painted out."""
    hands: Sequence[Array] = ()
    """Outlines (n, 2) in the photo, once `without_hands` has looked."""
    known: Scene | None = None
    """The fit's scene, so that all who read the view draw its depth and shadows only once."""

    @classmethod
    def of(cls, model: MorphableModel, photo: Photo, result: FitResult) -> "View":
        scene = Scene(model, result.parameters)
        visibility = fitted_visibility(scene, photo, result.inputs)
        return cls(photo, result.parameters, visibility, result.inputs.pairs, known=scene)

    def scene(self, model: MorphableModel) -> Scene:
        known = self.known
        return known if known and known.parameters is self.parameters else Scene(model, self.parameters)


def filled(outlines: Sequence[Array], box: RotatedBox, size: int) -> Array:
    """(size, size) bool over `box`: what lies within any of the `outlines` in the photo."""
    mask = np.zeros((size, size), np.uint8)
    for outline in outlines:
        cv2.fillPoly(mask, [(box.from_photo(outline) * size).clip(-1e4, 1e4).astype(np.int32)], (1,))
    return mask.view(bool)


def observe_face(scene: Scene, photo: Photo, visibility: VisibilityMap = EVERYTHING) -> Observations:
    """The photo around a fitted face."""
    middle, scale = scene.pixels[scene.model.face_mask].mean(axis=0), scene.parameters.camera.scale
    return Observations({}, scale, pyramid=face_pyramid(photo, middle, scale), visibility=visibility)
