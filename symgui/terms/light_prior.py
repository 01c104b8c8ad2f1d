"""The prior on the light and the colour transform.

Light strength, albedo, gain and offset trade off exactly (Eq. 4 to 7). This term picks the most
ordinary of those explanations. `skin_tone` settles the albedo's share more firmly.
"""

import numpy as np

from symgui.arrays import Array
from symgui.render.colour import DISPLAY_GAMMA
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.terms.term import Prior, Residuals

_SPREADS = {
    "gain": 0.02,
    "offset": 0.02,
    "contrast": 0.1,
    "gamma": 0.5,
    "specular": 0.03,
    "shininess": 4.0,
    "harmonics": 0.15,
}
_OVEREXPOSURE_SPREAD, _UNDEREXPOSURE_SPREAD = 0.05, 0.12
_CAST_SPREAD, _TINT_GAP_SPREAD = 0.05, 0.15
"""Of logarithms: what the light does to skin's brightness and hue, and how its two parts' hues differ."""
_USUAL_ALBEDO = 0.65
_TINT = np.eye(3) - 1 / 3
"""Takes away what three channels have in common."""
_FLOOR = 0.02
"""Added to a light before its logarithm is taken, so that one that is nearly off may have any colour."""
_DIRECTED_SHARE = 0.7
"""How much of a directed light an average point of the face catches."""

_Rows = tuple[Array, dict[str, Array]]


class LightPrior(Prior):
    title = "Light prior"
    description = (
        "The light should be near white and the camera ordinary, or dark skin is taken for dim light."
    )

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        groups = [*self._near_usual(parameters), _exposure(parameters), _tint_gap(parameters.light)]
        values = np.concatenate([values for values, _ in groups])
        jacobians: dict[str, Array] = {}
        row = 0
        for group, by_blocks in groups if with_jacobians else ():
            for block, part in by_blocks.items():
                jacobians.setdefault(block, np.zeros((len(values), part.shape[1])))[
                    row : row + len(group)
                ] = part
            row += len(group)
        return Residuals(values, jacobians)

    def _near_usual(self, parameters: Parameters) -> list[_Rows]:
        usual = {
            "gain": 1.0,
            "contrast": 0.0 if self.observed.grey else 1.0,
            "gamma": 1.0 if parameters.colour.albedo_gamma == 1 else DISPLAY_GAMMA,
            "specular": Light.specular,
            "shininess": Light.shininess,
        }
        offsets = {
            block: (parameters.block(block) - usual.get(block, 0.0)) / spread
            for block, spread in _SPREADS.items()
        }
        return [(values, {block: np.eye(len(values)) / _SPREADS[block]}) for block, values in offsets.items()]


def _exposure(parameters: Parameters) -> _Rows:
    """How much brighter, and of what other hue, ordinary skin comes out in the photo than its albedo is."""
    light, colour = parameters.light, parameters.colour
    whole = light.ambient + _DIRECTED_SHARE * light.directed + _FLOOR
    shown = (np.log(whole) + colour.albedo_gamma * np.log(_USUAL_ALBEDO)) / colour.gamma
    change = shown - np.log(_USUAL_ALBEDO)
    # Dim photos are common, and ones much brighter than life are rare.
    spread = _OVEREXPOSURE_SPREAD if change.sum() > 0 else _UNDEREXPOSURE_SPREAD
    weights = np.vstack([np.full(3, 1 / (3 * spread)), _TINT / _CAST_SPREAD])
    by_whole = weights / (whole * colour.gamma)
    by_gamma = -(weights @ shown)[:, None] / colour.gamma
    return weights @ change, {"ambient": by_whole, "directed": _DIRECTED_SHARE * by_whole, "gamma": by_gamma}


def _tint_gap(light: Light) -> _Rows:
    ambient, directed, weights = light.ambient + _FLOOR, light.directed + _FLOOR, _TINT / _TINT_GAP_SPREAD
    return weights @ np.log(ambient / directed), {
        "ambient": weights / ambient,
        "directed": -weights / directed,
    }
