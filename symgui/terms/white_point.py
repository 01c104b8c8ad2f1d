"""The photo's exposure and tint at the face, and so the skin's colour under white light.

Shading cannot tell dark skin from dim light. So this is colour constancy from things of known colour: the
whites of the eyes and the teeth, the brightest patch nearby (Land's max-RGB), and skin's narrow locus of
hues. Those cues err more than most cameras do. So each estimate is a posterior mean under a spike-and-slab
prior (Mitchell and Beauchamp 1988): the camera was right, or else it was clearly wrong.

Colours are encoded as the photo is, where light is a factor on `colour + TOE`, and so adds to its log.
"""

import numpy as np
from scipy.linalg import block_diag
from scipy.special import expit, softmax

from symgui.arrays import Array
from symgui.model.morphable import REGIONS, MorphableModel, once_per_model
from symgui.photo.pyramid import crop_share
from symgui.render.colour import LUMINANCE, TOE
from symgui.render.scene import Scene
from symgui.terms.observations import Observations
from symgui.terms.samples import sample_vertices

_HUE_AXES = np.array([(1, 0, -1), (0.5, -1, 0.5)])
"""From a log colour to its hue: how much more orange it is than blue, and more magenta than green."""
_FROM_HUE = np.linalg.pinv(_HUE_AXES)
_SKIN_LEVELS, _SKIN_WARMTHS, _SKIN_MAGENTA = np.log([0.34, 0.84]), (0.72, 0.36), 0.068
"""The usual hue of the darkest and the lightest skin, in a well-balanced photo."""
_WHITES_HUE = np.array([0.08, 0.01])
_SKIN_IN_WHITES = (-0.1, 0.2), (0.6, 0.0)
"""Whites that are no brighter than the skin are partly lid and lip: the log ratios, and the skin's share."""
_HUE_SPREADS = np.array([(0.11, 0.05), (0.13, 0.06)])
"""Of the skin and of the whites, among such photos."""
_CAST_SPREADS, _CAST_LOG_ODDS = np.array([0.6, 0.2]), -1.8
_PEAK_METERING = 0.4
"""Under a cast, a camera exposes this far from the luminance towards the strongest channel."""

_USUAL_LEVELS = np.log(np.array([0.665, 0.79, 0.68, 0.91]) + TOE)
"""In a well-exposed photo: skin, the whites, the upper quartile of the surroundings, and the brightest."""
_LEVEL_SPREADS = np.array([(1.5, 0.09), (0.5, 0.1), (1.0, 0.15), (0.045, 0.3)])
"""Of their logs, below and above. Skin and surroundings may be very dark, and blur and shade darken an eye.
A bright patch may be a window, but if even that is dim, so is the light."""
_DEGREES_OF_FREEDOM = 6
_EXPOSURES = np.linspace(-1.5, 0.6, 85)
_GOOD_SPREAD, _BAD_SCALE, _BAD_SHARE = 0.02, 0.125, 0.14
"""A bad log exposure has a gamma distribution to each side, with its mode at 0.8 of a stop."""
_EXPOSURE_PRIOR = np.log(
    (1 - _BAD_SHARE) * softmax(-0.5 * (_EXPOSURES / _GOOD_SPREAD) ** 2)
    + _BAD_SHARE * softmax(np.log(_EXPOSURES**2 + 1e-9) - abs(_EXPOSURES) / _BAD_SCALE)
)
_CLIPPING, _BEYOND_WHITE = (0.97, 1.0), 0.08
"""Between these a value turns into a lower bound; and how far above that it then usually lies."""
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
    # Without shadows and highlights, and as light as the better lit side. That side alone may be burnt pale.
    sides = [_band(side, 0.25, 0.75) for side in sides]
    both = np.mean(sides, axis=0)
    skin = (both + TOE) * np.exp(max(map(_level, sides)) - _level(both)) - TOE

    rims = model.anchor_points(_RIMS)
    points = (_IN_OPENINGS @ rims.of(scene.pixels))[_IN_OPENINGS @ scene.sees(rims.nearest_vertices()) > 0.5]
    points = points[observed.visible(points) > 0.5]
    whites = _band(observed.pyramid[0].sample(points)[0], 0.95, 1) if len(points) >= _FEWEST_POINTS else None
    around = np.sort(observed.pyramid[-1].pixels.reshape(-1, 3).T).T.clip(0, 1)

    level = _SKIN_LEVELS.mean()
    for _ in range(2):  # The usual hue depends on the lightness, which is judged without the tint.
        tint = np.zeros(3) if observed.grey else _tint(skin, whites, level)
        level = _level(skin, tint) - _exposure(skin, whites, around, crop_share(observed.pyramid), tint)
    colour = np.exp(_FROM_HUE @ _usual_hue(level)) if observed.grey else (skin + TOE) / np.exp(tint)
    return np.exp(level) * colour / (colour @ LUMINANCE) - TOE


def _tint(skin: Array, whites: Array | None, level: float) -> Array:
    """(3,) what the light adds to each channel's log, for skin whose own brightness is `level`."""
    usual = _usual_hue(level)
    cues, precisions = [_hue(skin) - usual], [_HUE_SPREADS[0] ** -2]
    if whites is not None:
        blend = np.interp(_level(whites) - _level(skin), *_SKIN_IN_WHITES)
        cues.append(_hue(whites) - (1 - blend) * _WHITES_HUE - blend * usual)
        precisions.append(((1 - blend) / _HUE_SPREADS[1]) ** 2)
    cast, noise = np.average(cues, axis=0, weights=precisions), 1 / np.sum(precisions, axis=0)
    shrinkage = _CAST_SPREADS**2 / (_CAST_SPREADS**2 + noise)
    evidence = (shrinkage * cast**2 / noise + np.log1p(-shrinkage)).sum() / 2
    tint = _FROM_HUE @ (expit(_CAST_LOG_ODDS + evidence) * shrinkage * cast)
    tint -= np.log(np.exp(tint) @ LUMINANCE)
    return tint - _PEAK_METERING * tint.max()


def _usual_hue(level: float) -> Array:
    return np.array([np.interp(level, _SKIN_LEVELS, _SKIN_WARMTHS), _SKIN_MAGENTA])


def _exposure(skin: Array, whites: Array | None, around: Array, share: float, tint: Array) -> float:
    """The log exposure. `around` (n, 3) has each channel sorted, and is this `share` of the surroundings.

    Each cue errs by Student's law, with a spread of its own to each side.
    """
    quartile, brightest = around[int(0.75 * len(around))], around[int(0.995 * len(around)) :].mean(axis=0)
    cues = [
        _level(skin, tint),
        _level(skin if whites is None else whites, tint),
        _level(quartile + np.interp(quartile, _CLIPPING, (0, _BEYOND_WHITE)), tint),
        (np.log(brightest + TOE) - tint).max(),  # No surface gives back more than all the light, in any hue.
    ]
    weights = 1 / _LEVEL_SPREADS
    weights[1] *= whites is not None
    # A tight crop may well hold nothing white, and its brightest patch is then only the skin.
    weights[3, 0] *= share**2 * np.interp(brightest, _CLIPPING, (1, 0)).mean()
    misses = cues - _USUAL_LEVELS - _EXPOSURES[:, None]
    misses *= np.where(misses < 0, *weights.T)
    costs = (_DEGREES_OF_FREEDOM + 1) / 2 * np.log1p(misses**2 / _DEGREES_OF_FREEDOM).sum(axis=1)
    return float(softmax(_EXPOSURE_PRIOR - costs) @ _EXPOSURES)


def _band(colours: Array, low: float, high: float) -> Array:
    """The mean of those `colours` (n, 3) whose brightness lies between two quantiles."""
    first, last = int(low * len(colours)), int(high * len(colours))
    return (
        colours[np.argpartition(colours @ LUMINANCE, (first, last - 1))[first:last]].mean(axis=0).clip(0, 1)
    )


def _level(colour: Array, tint: Array | float = 0.0) -> float:
    return float(np.log((colour + TOE) / np.exp(tint) @ LUMINANCE))


def _hue(colour: Array) -> Array:
    return _HUE_AXES @ np.log(colour + TOE)
