"""The mirror merge: where one side of the face stands in for the other, in the albedo and its texture."""

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.model.smoothing import blur
from symgui.render.scene import Scene

_MIRRORED_WORTH = 0.3
"""Of skin from the other side, beside another photo that shows the very spot."""


def _eyeballs(model: MorphableModel) -> tuple[Array, Array]:
    """The left one's vertices, and their mirror images. A model may have none."""
    across = model.shape.mean[:, 0]
    left = np.flatnonzero((model.parts == Part.EYEBALL) & (across > across[model.mirror]))
    return left, model.mirror[left]


@once_per_model
def partners(model: MorphableModel) -> Array:
    """(V,) the vertex whose colour can stand in for each one's: its mirror image, except on the eyeballs.

    One eye is moved across to the other without turning it over, or a sideways glance would become a squint.
    """
    mean, chosen = model.shape.mean.astype(np.float32), model.mirror.copy()
    left, right = _eyeballs(model)
    if len(left):
        flipped = mean[left].copy()
        flipped[:, 0] = flipped[:, 0].min() + flipped[:, 0].max() - flipped[:, 0]
        across = left[[match.trainIdx for match in cv2.BFMatcher().match(flipped, mean[left])]]
        chosen[left], chosen[right] = model.mirror[across], across
    return chosen


def side_weights(scene: Scene, seen: Array, lit: Array, mirror: bool) -> tuple[Array, Array, Array]:
    """(V,) each: how much of a vertex's colour is its own, how much its partner's, and the confidence in it.

    A side that shows well enough keeps all its own marks, even if the other side shows better.
    """
    model, partner = scene.model, partners(scene.model)
    lit = lit.copy()
    for eye in _eyeballs(model):
        lit[eye] = lit[eye] @ seen[eye] / (seen[eye].sum() + 1e-6)
    usable = seen * smoothstep(np.sqrt(lit), 0.05, 0.38)
    quality = lit * np.clip(blur(model, scene.facing, 3), 0.05, 1)
    if not mirror:
        return usable, np.zeros_like(seen), usable * quality
    shown = quality * seen
    rival = shown[partner]
    good_enough = smoothstep(quality, 0.25 * rival, 0.7 * rival + 1e-6)
    # An eye is kept or replaced whole, since a blend of two would have two irises.
    for eye in _eyeballs(model):
        good_enough[eye] = shown[eye].sum() >= 0.4 * rival[eye].sum()
    own = usable * good_enough
    mirrored = (1 - own) * usable[partner]
    return own, mirrored, own * quality + _MIRRORED_WORTH * mirrored * quality[partner]
