"""The photo's exposure and tint at the face, and so the skin's colour under white light.

Shading cannot tell dark skin from dim light. So this is colour constancy from things of known colour: the
whites of the eyes and the teeth, the brightest patch nearby (Land's max-RGB), and skin's narrow locus of
hues. Colours are encoded as the photo is, where light is a factor on `colour + TOE`, and so adds to its log.
"""

import numpy as np
from scipy.linalg import block_diag

from symgui.arrays import Array
from symgui.model.morphable import REGIONS, MorphableModel, once_per_model
from symgui.render.colour import LUMINANCE, TOE
from symgui.render.scene import Scene
from symgui.terms.observations import Observations
from symgui.terms.samples import sample_vertices

_WHITES = np.array([0.915, 0.85, 0.82])
_BROWN_SKIN, _LIGHT_SKIN = np.array([0.52, 0.38, 0.30]), np.array([0.755, 0.61, 0.55])
"""As a well-exposed photo shows them under white light."""
_BRIGHTEST = 1.04
"""The brightest patch of such a photo, were it not clipped."""
_HEADROOM = 0.5
"""Every cue reads low more often than high, so with no cue the log exposure is taken to be this."""
_EXPOSURE_WEIGHTS = np.array([(0.7, 2.6), (4.4, 1.0), (0.2, 1.2), (1.0, 1.0)])
"""Of the whites, the brightest patch, the skin and no cue: if it reads lower than the rest, and if higher.

Blur and shade darken an eye, but little brightens it. A bright patch may be a window, but if even that is
dim, so is the light. Skin may be very dark, but not very light.
"""
_TINT_WEIGHTS = np.array([0.3, 0.56, 0.14])
"""Of the whites, the skin and no cue."""
_CLIPPING = (0.97, 1.0)
"""Between these the brightest patch turns into a lower bound."""
_FEWEST_POINTS = 20

_LIDS = tuple(
    (f"{side}_eye_outer", f"{side}_eye_{lid}_outer", f"{side}_eye_{lid}_inner", f"{side}_eye_inner")
    for side in ("right", "left")
    for lid in ("top", "bottom")
)
_LIPS = (
    ("right_upper_lip_inside", "upper_lip_bottom", "left_upper_lip_inside"),
    ("right_lower_lip_inside", "lower_lip_top", "left_lower_lip_inside"),
)
_RIMS = [name for rim in (*_LIDS, *_LIPS) for name in rim]


def _between_rims(count: int) -> Array:
    """(n, 2 count) weights that spread points between two rims of `count` anchors each."""
    along = np.maximum(1 - abs(np.linspace(0, count - 1, 8 * count)[1:-1, None] - np.arange(count)), 0)
    return np.kron([(0.7, 0.3), (0.5, 0.5), (0.3, 0.7)], along)


_IN_OPENINGS = block_diag(_between_rims(4), _between_rims(4), _between_rims(3))


@once_per_model
def plain_skin(model: MorphableModel) -> Array:
    """A few hundred vertices of the cheeks, nose and forehead, clear of where hair and beards grow."""
    chosen = sample_vertices(model, None)
    brow, eye, lip = model.anchor_points(("left_brow_3", "left_eye_outer", "upper_lip_top")).of(
        model.shape.mean
    )
    x, y, _ = model.shape.mean[chosen].T
    clear = model.regions[chosen, REGIONS.index("eyes")] + model.regions[chosen, REGIONS.index("mouth")] < 0.3
    return chosen[clear & (abs(x - lip[0]) < eye[0] - lip[0] + 7) & (y > lip[1] + 8) & (y < brow[1] + 15)]


def skin_tone(scene: Scene, observed: Observations) -> Array | None:
    """(3,) the encoded albedo of `plain_skin`, or None if too little of it shows. It needs no light."""
    model, chosen = scene.model, plain_skin(scene.model)
    chosen = chosen[scene.sees(chosen) & (scene.facing[chosen] > 0.3)]
    chosen = chosen[observed.visible(scene.pixels[chosen]) > 0.5]
    colours = observed.colours.sample(scene.pixels[chosen])[0]
    on_left = model.shape.mean[chosen, 0] > model.shape.mean[model.mirror[chosen], 0]
    sides = [side for side in (colours[on_left], colours[~on_left]) if len(side) >= _FEWEST_POINTS]
    if not sides:
        return None
    # The better lit side, without its shadows and highlights.
    skin = max((_band(side, 0.25, 0.75) for side in sides), key=_level)

    rims = model.anchor_points(_RIMS)
    points = (_IN_OPENINGS @ rims.of(scene.pixels))[_IN_OPENINGS @ scene.sees(rims.nearest_vertices()) > 0.5]
    points = points[observed.visible(points) > 0.5]
    whites = _band(observed.pyramid[0].sample(points)[0], 0.95, 1) if len(points) >= _FEWEST_POINTS else None
    around = observed.pyramid[-1].pixels[::2, ::2].reshape(-1, 3)
    first = int(0.98 * len(around))
    brightest = np.partition(around, first, axis=0)[first:].mean(axis=0).clip(0, 1)

    level = _level(_LIGHT_SKIN)
    for _ in range(2):  # The usual hue depends on the lightness, which is judged without the tint.
        tint = np.zeros(3) if observed.grey else _tint(skin, whites, level)
        level = _level(skin, tint) - _exposure(skin, whites, brightest, tint)
    hue = np.exp(_usual_hue(level) if observed.grey else _hue(skin) - tint)
    return np.exp(level) * hue / (hue @ LUMINANCE) - TOE


def _tint(skin: Array, whites: Array | None, level: float) -> Array:
    """(3,) what the light adds to each `_hue`, for skin whose own brightness is `level`."""
    by_skin = _hue(skin) - _usual_hue(level)
    by_whites = by_skin if whites is None else _hue(whites) - _hue(_WHITES)
    return _TINT_WEIGHTS @ np.array([by_whites, by_skin, np.zeros(3)])


def _usual_hue(level: float) -> Array:
    lightness = np.interp(level, [_level(_BROWN_SKIN), _level(_LIGHT_SKIN)], (0, 1))
    return _hue(_BROWN_SKIN + lightness * (_LIGHT_SKIN - _BROWN_SKIN))


def _exposure(skin: Array, whites: Array | None, brightest: Array, tint: Array) -> float:
    """The log exposure that the cues agree on best, by Newey and Powell's asymmetric least squares."""
    # No surface gives back more than all the light, in any channel.
    by_channels = np.log((brightest + TOE) / (_BRIGHTEST + TOE)) - tint
    weights, by_patch = _EXPOSURE_WEIGHTS.copy(), by_channels.max()
    weights[0] *= whites is not None
    weights[1, 0] *= np.interp(brightest, _CLIPPING, (1, 0)).mean()
    by_whites = by_patch if whites is None else _level(whites, tint) - _level(_WHITES)
    cues = np.array(
        [by_whites, max(by_patch, by_whites), _level(skin, tint) - _level(_LIGHT_SKIN), _HEADROOM]
    )
    exposure = cues.mean()
    for _ in range(2 * len(cues)):
        exposure = np.average(cues, weights=np.where(cues > exposure, weights[:, 1], weights[:, 0]))
    return float(exposure)


def _band(colours: Array, low: float, high: float) -> Array:
    """The mean of those `colours` (n, 3) whose brightness lies between two quantiles."""
    first, last = int(low * len(colours)), int(high * len(colours))
    return (
        colours[np.argpartition(colours @ LUMINANCE, (first, last - 1))[first:last]].mean(axis=0).clip(0, 1)
    )


def _level(colour: Array, tint: Array | float = 0.0) -> float:
    return float(np.log((colour + TOE) / np.exp(tint) @ LUMINANCE))


def _hue(colour: Array) -> Array:
    logs = np.log(colour + TOE)
    return logs - logs.mean()
