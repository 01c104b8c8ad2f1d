"""Keeps pupils dark, and the whites light.

Lenses, blur and a lid that is misplaced by a millimetre all veil an eye, and the model's own is a mean of
many glances. Either way it comes out milky or hollow, and the face looks blind.
"""

import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.render.colour import LUMINANCE, TOE
from symgui.render.scene import Scene

_PUPIL = np.log(0.09 + TOE)
"""The log albedo that the darkest tenth of an open eye has at most."""
_MOST_STRETCH, _UNREAD = 1.0, 0.55
_DIMMEST, _MOST_LIFT = 0.1, 0.3
"""In log albedo: how far below the skin the whites may lie, and the most that they are lightened."""
_WARMTH = np.array([0.85, 1.03, 1.12])
"""A veil is grey, and most irises under it are brown."""
_FEWEST = 8
"""Vertices in sight, without which the eyes are shut."""


@once_per_model
def unread_irises(model: MorphableModel) -> Array:
    """(V, 3) to add to the model's log albedo. An eye that is too narrow to read looks dark."""
    iris = smoothstep(model.albedo.mean @ LUMINANCE, 0.5, 0.35) * (model.parts == Part.EYEBALL)
    return np.outer(iris, -_UNREAD * _WARMTH).astype(np.float32)


def with_dark_pupils(scene: Scene, logs: Array) -> Array:
    """A log albedo (V, 3) with the eyes' contrast stretched, to a dark pupil and whites that show."""
    eyeballs, levels = scene.model.parts == Part.EYEBALL, logs @ LUMINANCE
    shown = levels[eyeballs & (scene.visible > 0.5)]
    if len(shown) < _FEWEST:
        return logs
    darkest, iris, white = np.percentile(shown, (10, 50, 95))
    stretch = np.clip((darkest - _PUPIL) / (white - darkest + 1e-3), 0, _MOST_STRETCH)
    dimness = np.clip(np.median(levels[scene.model.face_mask]) - _DIMMEST - white, 0, _MOST_LIFT)
    whites = smoothstep(levels, iris, (iris + white) / 2 + 1e-3)
    darkening = np.outer(
        stretch * np.maximum(white - levels, 0) * (1 - whites * dimness / _MOST_LIFT), _WARMTH
    )
    # Dim whites are mixed with the red of the lids.
    lift = (whites * dimness)[:, None] * (1 + 2 * (levels[:, None] - logs))
    return logs + (eyeballs[:, None] * (lift - darkening)).astype(logs.dtype)
