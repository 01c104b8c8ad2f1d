"""One albedo from several photos of a person, by two-band blending (Brown and Lowe 2007).

Broad colour is averaged over the views, which hides the seams between photos of different days. Detail comes
from the one view that sees it best, since an average of views that miss by a millimetre would show it twice.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symgui.appearance.albedo import Delighting, delight, observe_face
from symgui.arrays import Array, smoothstep
from symgui.fitting.result import FitResult
from symgui.fitting.setup import fitted_visibility
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.model.smoothing import blur, vertex_areas
from symgui.photo.photo import Photo
from symgui.render.colour import LUMINANCE, TOE
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.visibility.map import EVERYTHING, VisibilityMap

_FEATURE_RADIUS, _CHOICE_SIGMA, _FEATHER_SIGMA, _BAND_SIGMA = 11.0, 8.0, 2.5, 7.0
"""Millimetres: around a feature's anchors; of the confidence that chooses; of a seam; between the bands."""
_MOVED = 4.0
"""Millimetres. Skin that an expression has moved this far is creased or stretched, and counts half."""
_MISFIT = 0.12
"""Of log albedo. Skin that differs this much from the fitted albedo counts half."""
_SHARP = 3.0
"""Pixels per millimetre, past which a photo adds no detail to the texture."""


class View(NamedTuple):
    photo: Photo
    parameters: Parameters
    visibility: VisibilityMap = EVERYTHING

    @classmethod
    def of(cls, model: MorphableModel, photo: Photo, result: FitResult) -> "View":
        scene = Scene(model, result.parameters)
        return cls(photo, result.parameters, fitted_visibility(scene, photo, result.inputs))


def delight_views(
    model: MorphableModel, views: Sequence[View], mirror: bool = True
) -> list[tuple[Scene, Delighting]]:
    """For each view, its part of the person's albedo. The parts add up to the whole."""
    scenes = [Scene(model, view.parameters) for view in views]
    parts = [
        delight(scene, observe_face(scene, view.photo, view.visibility), mirror)
        for scene, view in zip(scenes, views, strict=True)
    ]
    if parts[1:]:
        logs = np.log(np.stack([part.lifted(model) for part in parts], axis=1).clip(TOE))
        confidence = np.column_stack(list(map(_confidence, scenes, parts)))
        # Fingers or glare in one view are far from the albedo that all the views were fitted with.
        misfit = (logs - np.log(scenes[0].albedo.clip(0) + TOE)[:, None]) @ LUMINANCE
        misfit -= (confidence * misfit).sum(axis=0) / confidence.sum(axis=0)
        confidence /= 1 + (blur(model, np.abs(misfit), _CHOICE_SIGMA) / _MISFIT) ** 2
        consensus = np.einsum("vn,vnc->vc", confidence, logs) / confidence.sum(axis=1, keepdims=True)
        shifts = blur(model, (consensus[:, None] - logs).reshape(len(logs), -1), _BAND_SIGMA)
        factors = np.exp(shifts.reshape(logs.shape)) * _seam_weights(model, confidence)[..., None]
        parts = [
            replace(part, own=part.own * factor, mirrored=part.mirrored * factor, rest=part.rest * factor)
            for part, factor in zip(parts, factors.swapaxes(0, 1), strict=True)
        ]
    return list(zip(scenes, parts, strict=True))


def recover_albedo(model: MorphableModel, views: Sequence[View], mirror: bool = True) -> Array:
    """(V, 3) sRGB, 0 to 1. What the photos hide comes from the mirror side, if allowed, then the model."""
    parts = delight_views(model, views, mirror)
    return np.clip(sum(part.lifted(model) for _, part in parts) - TOE, 0, 1)


def _confidence(scene: Scene, part: Delighting) -> Array:
    """(V,) above 0. Where no view shows the skin, it prefers the one that shows the most of the face."""
    moved = lengths(scene.vertices - scene.neutral) * (scene.model.parts == Part.SKIN)
    detail = np.sqrt(min(scene.parameters.camera.scale / _SHARP, 1))
    confidence = part.confidence * np.float32(detail) / (1 + (moved / _MOVED) ** 2)
    return confidence + 0.01 * confidence.mean() + 1e-9


def _seam_weights(model: MorphableModel, confidence: Array) -> Array:
    """(V, views), summing to one: the best view, feathered at its border. No border crosses a feature."""
    best = blur(model, confidence, _CHOICE_SIGMA).argmax(axis=1)
    for feature in _features(model):
        best[feature] = (vertex_areas(model)[feature] @ confidence[feature]).argmax()
    weights = blur(model, np.eye(confidence.shape[1])[best], _FEATHER_SIGMA)
    weights = smoothstep(weights, 0.02, 0.98)
    return weights / weights.sum(axis=1, keepdims=True)


@once_per_model
def _features(model: MorphableModel) -> list[Array]:
    """(V,) bool for the nostrils, the lips, the teeth, and both eyes and brows, which must look one way."""

    def around(names: Sequence[str]) -> Array:
        points = model.anchor_points(list(names)).of(model.shape.mean)
        return lengths(model.shape.mean[:, None] - points).min(axis=1) < _FEATURE_RADIUS

    eyes = around(IBUG68[17:27] + IBUG68[36:48]) | (model.parts == Part.EYEBALL)
    return [around(IBUG68[30:36]), around(IBUG68[48:]), model.parts == Part.MOUTH_INSIDE, eyes]
