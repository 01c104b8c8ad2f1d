"""What the model expects of a person's log albedo, and how far a real face strays from that."""

import numpy as np

from symgui.appearance.eyes import unread_irises
from symgui.arrays import Array
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.model.smoothing import unrolled, vertex_areas
from symgui.render.colour import LUMINANCE, TOE
from symgui.render.scene import Scene
from symgui.render.surface import mean_parameters

PLAIN_SPREAD = 0.12
"""Of log albedo, on bare skin."""
_FITTED_SHARE = 0.5
"""How much of the fitted albedo's pattern is believed. The rest is light and cover that it has taken up."""
_PATCH = 8
"""Millimetres: the sigma of a part of the face that may be unlike the model."""


def _log(albedo: Array) -> Array:
    return np.log(albedo.clip(0, 1) + np.float32(TOE))


def fitted_albedo(scene: Scene) -> Array:
    """(V, 3) `log(albedo + TOE)`. A grey photo says nothing of hue, so skin then has the mean's, tinted."""
    model, fitted = scene.model, _log(scene.albedo)
    if scene.parameters.colour.contrast:
        return fitted
    hues = fitted - _log(model.albedo.mean)
    hues -= (hues @ LUMINANCE)[:, None]
    return fitted - (hues - hues[model.face_mask].mean(axis=0)) * (model.parts == Part.SKIN)[:, None]


@once_per_model
def spread(model: MorphableModel) -> Array:
    """(V,) the prior's deviation. It grows with the mean face's own contrast: at eyes, brows and lips."""
    shown = Scene(model, mean_parameters(model)).visible * vertex_areas(model)
    contrast = unrolled(model).contrast(_log(model.albedo.mean) @ LUMINANCE, shown, 3)
    return PLAIN_SPREAD + np.where(model.parts == Part.SKIN, contrast, contrast.max())


def prior_for(scene: Scene, readings: Array, precisions: Array) -> tuple[Array, Array]:
    """The mean (V, 3), in the complexion of the views' `readings` (n, V, 3), and the deviation (V,)."""
    model = scene.model
    fitted, skin = fitted_albedo(scene), model.parts == Part.SKIN
    expected = _FITTED_SHARE * fitted + (1 - _FITTED_SHARE) * _log(model.albedo.mean)
    weights = np.vstack([precisions, model.face_mask]) * skin * vertex_areas(model)
    tone = np.tensordot(weights, np.vstack([readings, fitted[None]]) - expected) / weights.sum()
    expected = np.where(skin[:, None], expected + tone, fitted + unread_irises(model))
    # Where a face is broadly unlike the model, as in a beard, its detail will be unlike it too.
    misses = np.average((readings - expected) @ LUMINANCE, axis=0, weights=precisions)
    unlike = np.abs(unrolled(model).mean(misses, weights[:-1].sum(axis=0), _PATCH, prior=PLAIN_SPREAD**-2))
    return expected, spread(model) + np.maximum(unlike, unlike[model.mirror])
