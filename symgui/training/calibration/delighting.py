"""Taking the studio's highlights and shading out of the sampled colours.

Everyone sat under the same lamps. A highlight adds the same light to any skin, while shading scales it, so
across people from dark to light the two can be told apart at each vertex. What remains of a person's own
highlights is told by its colour.
"""

from collections.abc import Sequence

import numpy as np

from symgui.arrays import Array
from symgui.render.colour import DISPLAY_GAMMA, LUMINANCE, decode
from symgui.render.lighting import harmonic_basis
from symgui.training.calibration.sampling import Sample
from symgui.training.calibration.smoothing import Smoother

_EXPOSURE = 1.1
"""The reflectance of skin that faces the lamps, against its value in the photos."""
_DARK_PATCH = 0.3
"""Skin that is darker than its owner's by this logarithm is probably under hair."""
_PALE_PATCH = 0.25
"""Skin may be whiter than its owner's by this share of the owner's blue. More than that is a highlight."""


def skin_tones(light: Array, weights: Array) -> Array:
    """(P, 3): each person's average of `light` (P, V, 3) under `weights` (P, V)."""
    return np.einsum("pv,pvc->pc", weights, light) / weights.sum(axis=1, keepdims=True)


def reflectances(samples: Sequence[Sample], bare: Array, smoother: Smoother) -> tuple[Array, Array]:
    """(P, V, 3) linear, and (P, V) weights of each person's plain skin, which leave out beards and fringes.

    `bare` (V,) weighs the skin that is clear of brows, lashes and lips.
    """
    light = decode(np.array([sample.colours for sample in samples]), DISPLAY_GAMMA)
    trust = np.array([sample.trust for sample in samples])
    plain = trust * bare
    for _ in range(2):
        evened = light / _shading(light, samples, plain, smoother)[..., None]
        plain = (
            trust
            * bare
            / (1 + (np.minimum(against_tone(evened, plain * smoother.areas), 0) / _DARK_PATCH) ** 4)
        )
    light = _without_own_highlights(_without_shared_highlights(light, plain, smoother), plain, smoother)
    return _EXPOSURE * light / _shading(light, samples, plain, smoother)[..., None], plain


def against_tone(light: Array, weights: Array) -> Array:
    """(P, V) the logarithm of each vertex's brightness over that of its owner's skin."""
    return np.log((light @ LUMINANCE + 1e-3) / (skin_tones(light, weights) @ LUMINANCE)[:, None])


def _without_shared_highlights(light: Array, weights: Array, smoother: Smoother) -> Array:
    # Blue has the least light from the skin itself, so it shows the highlight best.
    blue, tones = light[..., 2], skin_tones(light, weights * smoother.areas)[:, 2:]
    say = weights / tones + 1e-9
    mean_tone, mean_blue = (
        np.average(np.broadcast_to(v, say.shape), axis=0, weights=say) for v in (tones, blue)
    )
    spread = tones - mean_tone
    slope = (say * spread * blue).sum(axis=0) / (say * spread**2).sum(axis=0)
    added = smoother.average((mean_blue - slope * mean_tone)[:, None], weights.mean(axis=0), reach=3.0)[:, 0]
    highlight = np.maximum(added - np.quantile(added[weights.mean(axis=0) > 0], 0.25), 0)
    return light - np.minimum(highlight[:, None], 0.6 * light.min(axis=2, keepdims=True))


def _without_own_highlights(light: Array, weights: Array, smoother: Smoother) -> Array:
    """By Shafer's dichromatic model: skin is a multiple of its owner's colour, and a highlight adds white.

    Stubble is whiter than skin too, so no channel is taken below the owner's tone.
    """
    tones = skin_tones(light, weights * smoother.areas)[:, None]
    (red, _, blue), (usual_red, _, usual_blue) = np.moveaxis(light, 2, 0), np.moveaxis(tones, 2, 0)
    white = (blue * usual_red - red * usual_blue) / (usual_red - usual_blue)
    white = np.minimum(white, (light - tones).min(axis=2)) - _PALE_PATCH * usual_blue
    return light - np.maximum(white, 0)[..., None]


def _shading(light: Array, samples: Sequence[Sample], plain: Array, smoother: Smoother) -> Array:
    """(P, V), 1 where the skin faces the camera."""
    weights = plain * smoother.areas
    ratio = against_tone(light, weights)
    forward = harmonic_basis(np.array([[0, 0, 1.0]]))
    designs = [
        np.column_stack([harmonic_basis(s.normals) - forward, np.ones(len(s.normals))]) for s in samples
    ]
    grams = np.array([(design.T * w) @ design for design, w in zip(designs, weights, strict=True)])
    moments = np.array([design.T @ (w * r) for design, w, r in zip(designs, weights, ratio, strict=True)])
    holding = weights.sum(axis=1).mean() * np.diag([1.0] * 8 + [0])
    shared = np.linalg.solve(grams.mean(axis=0) + 1e-3 * holding, moments.mean(axis=0))
    own = np.linalg.solve(grams + 0.02 * holding, (moments + 0.02 * holding @ shared)[..., None])[..., 0]
    smooth = np.array([design @ harmonics for design, harmonics in zip(designs, own, strict=True)])

    # What normals miss, such as the shade of the eye sockets, is whatever is left in everyone's plain skin.
    # Fine dark lines may be real, but a bright one is where the mesh has a sharper crease than people do.
    left_over = ((ratio - smooth) * plain).sum(axis=0) / (plain.sum(axis=0) + 1e-9)
    broad, fine = (
        smoother.average(left_over[:, None], plain.mean(axis=0), reach)[:, 0] for reach in (5.0, 1.0)
    )
    return np.exp(np.clip(smooth - own[:, 8:] + np.maximum(broad, fine), -1.0, 0.4)).astype(np.float32)
