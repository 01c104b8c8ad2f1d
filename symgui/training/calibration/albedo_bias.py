"""What fits miss in everyone, from every side, belongs in the mean albedo.

The albedo is read from frontal photos and keeps some of their light. A fit would bend a turned face to
explain that. The correction is made once. Repeated by turns with the shapes, it suits London better and other
heads worse.
"""

import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel, Part
from symgui.model.pca import Pca
from symgui.model.smoothing import blur, vertex_areas
from symgui.photo.photo import Photo
from symgui.photo.pyramid import face_pyramid
from symgui.render.scene import Scene

_FACING = (0.25, 0.6)
"""Cosines of the viewing angle, between which a vertex comes to count."""
_DARK, _OUTLIER = 0.03, 0.12
"""Added to a colour before its logarithm is taken, and the scale of Cauchy's weights on those."""
_BLUR, _BORDER = 2.0, 4.0
"""Millimetres: of the correction, and of its fading at the edge of the face."""
_HOLD = 10.0
"""Views in which nothing is missed, added to the real ones."""


def colour_residuals(photo: Photo, scene: Scene) -> Array:
    """(V, 4), to be summed over views: the weighted logarithm of photo over fit, and then the weight."""
    camera = scene.parameters.camera
    seen = face_pyramid(photo, camera.position, camera.scale)[1].sample(scene.pixels)[0]
    errors = np.log((seen + _DARK) / (scene.colours.clip(0, 1) + _DARK))
    weights = scene.visible * np.interp(scene.facing, _FACING, (0, 1))
    weights /= 1 + (errors**2).mean(axis=1) / _OUTLIER**2
    return weights[:, None] * np.column_stack([errors, np.ones(len(errors))])


def corrected_albedo(model: MorphableModel, residuals: Array) -> Pca:
    """From a sum of `colour_residuals`. Both sides change alike, and the skin's overall colour not at all."""
    pooled = blur(model, residuals + residuals[model.mirror], _BLUR)
    errors = pooled[:, :3] / (pooled[:, 3:] + _HOLD)
    face = blur(model, model.face_mask, _BORDER) * (model.parts == Part.SKIN)
    errors -= np.average(errors, axis=0, weights=face * vertex_areas(model))
    errors *= face[:, None]
    factors = np.exp((errors + errors[model.mirror]) / 2, dtype=np.float32)
    return Pca(model.albedo.mean * factors, model.albedo.basis * factors[..., None])
