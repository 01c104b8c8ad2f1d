"""Keeps teeth the colour of teeth, and off the lips.

A fit misses each tooth, and the rim of each lip, by a millimetre or two. So the teeth are read partly from
lips and gums, whose red is then taken out of their neighbours and leaves them green, and a lip from teeth.
"""

import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.model.smoothing import blur
from symgui.render.colour import LUMINANCE, TOE
from symgui.render.lamps import brightness
from symgui.render.scene import Scene

_IVORY = np.log([1.0, 0.945, 0.88])
_OVER_SKIN, _WHITEST = 0.42, np.log(0.95)
"""Log albedo: the least by which front teeth are lighter than the face, and the most that they have."""
_BRIGHTEST = 0.95
"""Of a pixel, in the fitted light."""
_OWN_PATTERN = 0.5
"""How much of the photo's light and dark is kept on them."""
_RIM, _TOOTHY = (8.0, 5.0), (0.03, 0.1)
"""Millimetres from the lips' inner line; and the log green over a lip's own that betrays a tooth."""


def with_clean_teeth(scene: Scene, logs: Array) -> tuple[Array, Array]:
    """A log albedo (V, 3) mended, and (V,) how much of the photo's grain still belongs on it."""
    model, colour = scene.model, scene.parameters.colour
    enamel, rim = _zones(model)
    if not (enamel.any() and rim.any()):
        return logs, np.ones(len(logs))
    usual, own = np.log(model.albedo.mean.clip(0) + TOE) @ LUMINANCE, logs @ LUMINANCE
    front = (enamel > 0.5) & (usual >= np.percentile(usual[enamel > 0.5], 70))
    found, skin = np.median(own[front]), np.median(own[model.face_mask])
    usual -= np.median(usual[front])
    shade = usual + _OWN_PATTERN * np.clip(own - found - usual, -0.6, 0.1)
    # Light that reaches a shaded tooth has come off the lips and the tongue. Grey would look green there.
    hue = np.outer(1 - 2.5 * shade.clip(-1, 0), _IVORY - _IVORY @ LUMINANCE)
    teeth = (min(max(found, skin + _OVER_SKIN), _WHITEST) + shade)[:, None] + hue
    lip = np.median(logs[rim > 0], axis=0)
    toothy = rim * smoothstep(np.minimum(logs[:, 1] - lip[1], 2 * (logs - lip) @ (-1, 1, 0)), *_TOOTHY)
    toothy = rim * smoothstep(blur(model, toothy, 2), 0.03, 0.3)
    logs = logs + enamel[:, None] * (teeth - logs)

    # A fit may pair dark skin with a light that would burn teeth out.
    inside = model.parts == Part.MOUTH_INSIDE
    lit = colour.reflectance(np.maximum(np.exp(logs[inside]) - TOE, 0)) * brightness(scene.parameters.light)
    excess = (colour.apply(lit).max(initial=_BRIGHTEST) + TOE) / (_BRIGHTEST + TOE)
    logs[inside] -= np.log(excess) * colour.gamma / colour.albedo_gamma
    return logs + toothy[:, None] * (lip - logs), (1 - (1 - _OWN_PATTERN) * enamel) * (1 - toothy)


@once_per_model
def _zones(model: MorphableModel) -> tuple[Array, Array]:
    """(V,) each, from 0 to 1: the enamel, which is what is not red in the mouth, and the lips' inner rim."""
    red, green, _ = model.albedo.mean.T
    enamel = smoothstep(green / (red + TOE), 0.6, 0.75) * (model.parts == Part.MOUTH_INSIDE)
    corners = model.anchor_points([IBUG68[index] for index in (60, 67, 66, 65, 64)]).of(model.shape.mean)
    line = np.linspace(corners[:-1], corners[1:], 6).reshape(-1, 3)
    apart = np.linalg.norm(np.ascontiguousarray(model.shape.mean.T) - line[..., None], axis=1).min(axis=0)
    return enamel, smoothstep(apart, *_RIM) * (model.parts == Part.SKIN)
