"""How the skin of children and old people differs from an adult's, which the studio's sitters cannot show.

One everyday photo holds as much unexplained light as skin. That averages out over an age's photos, and what
all ages share cancels against the adults. So only those differences are learnt, and nobody's own skin.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.fitting.request import FitRequest
from symgui.fitting.setup import fitted_visibility
from symgui.model.morphable import MorphableModel, Part
from symgui.photo.pyramid import face_pyramid
from symgui.render.colour import LUMINANCE, TOE
from symgui.render.scene import Scene
from symgui.terms.white_point import plain_skin

_LARGEST_MISS = 0.4
"""Of the logarithm of photo over fit."""
_FITTED_WEIGHT = 0.3
"""Of the fitted albedo, against 1 for each side that is well seen and lit."""


def skin_pattern(request: FitRequest, scene: Scene) -> Array:
    """(V, 3) the logarithm of a photo's own albedo over its tone, the same on both sides."""
    model, camera, colour = scene.model, scene.parameters.camera, scene.parameters.colour
    level = face_pyramid(request.photo, camera.position, camera.scale)[1]
    misses = np.log((level.sample(scene.pixels)[0].clip(0, 1) + TOE) / (scene.colours.clip(0, 1) + TOE))
    misses = np.clip(misses * min(colour.gamma / colour.albedo_gamma, 1), -_LARGEST_MISS, _LARGEST_MISS)
    light = scene.illumination.irradiance @ LUMINANCE
    weights = (
        (scene.visible & level.holds(scene.pixels) & model.face_mask & (model.parts != Part.MOUTH_INSIDE))
        * fitted_visibility(scene, request.photo, request.inputs).at(scene.pixels)
        * smoothstep(scene.facing, 0.15, 0.5)
        * smoothstep(light / np.quantile(light[plain_skin(model)], 0.9), 0.1, 0.5)
    )[:, None]
    own = np.log(scene.albedo.clip(0, 1) + TOE)
    own += 2 * weights * misses / (weights + weights[model.mirror] + _FITTED_WEIGHT)
    own = (own + own[model.mirror]) / 2
    return (own - own[plain_skin(model)].mean(axis=0)).astype(np.float32)


def age_factors(model: MorphableModel, patterns: Mapping[str, Sequence[Array]]) -> Array:
    """(V, 3, 2) from an adult's albedo to a child's and an old person's. `patterns` are by `crowd.AGES`."""
    young, adult, old = (
        np.mean(group, axis=0)
        for group in ([*patterns["baby"], *patterns["child"]], patterns["adult"], patterns["old"])
    )
    return (model.albedo.mean + TOE)[..., None] * np.dstack([young - adult, old - adult])
