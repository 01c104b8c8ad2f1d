"""The prior on the light and the colour transform.

Light strength, albedo, gain and offset trade off exactly (Eq. 4 to 7). Without this term dark skin is explained
as dim light, and a colour cast as an odd complexion.
"""

import numpy as np

from symgui.arrays import Array
from symgui.render.colour import DISPLAY_GAMMA
from symgui.render.lighting import Light
from symgui.render.parameters import Parameters
from symgui.terms.term import Residuals, Term

_SPREADS = {
    "gain": 0.03,
    "offset": 0.02,
    "contrast": 0.1,
    "gamma": 0.5,
    "specular": 0.03,
    "shininess": 4.0,
    "harmonics": 0.15,
}
_TINT = np.eye(3) - 1 / 3
"""Takes away what three channels have in common."""
_EXPOSURE_SPREAD, _CAST_SPREAD, _TINT_GAP_SPREAD = 0.5, 0.12, 0.15
"""Of logarithms: the whole light's strength, its colour, and how its two parts differ in colour."""
_FLOOR = 0.02
"""Added to a light before its logarithm is taken, so that one that is nearly off may have any colour."""
_DIRECTED_SHARE = 0.7
"""How much of a directed light an average point of the face catches."""


class LightPrior(Term):
    title = "Light prior"
    description = "The light should be near white and the camera ordinary, so that dark skin is not taken for dim light."

    def evaluate(self, parameters: Parameters, slopes: bool) -> Residuals:
        rows = _RowList()
        light, usual = parameters.light, Light()
        linear = parameters.colour.albedo_gamma != 1
        means = {
            "gain": 1.0,
            "contrast": 0.0 if self.observed.grey else 1.0,
            "gamma": DISPLAY_GAMMA if linear else 1.0,
            "specular": usual.specular,
            "shininess": usual.shininess,
        }
        for block, spread in _SPREADS.items():
            mean = means.get(block, 0.0)
            values = parameters.block(block)
            rows.add((values - mean) / spread, {block: np.eye(len(values)) / spread})

        whole = light.ambient + _DIRECTED_SHARE * light.directed + _FLOOR
        weights = np.vstack([np.full(3, 1 / (3 * _EXPOSURE_SPREAD)), _TINT / _CAST_SPREAD])
        rows.add(
            weights @ np.log(whole),
            {"ambient": weights / whole, "directed": _DIRECTED_SHARE * weights / whole},
        )
        ambient, directed, weights = light.ambient + _FLOOR, light.directed + _FLOOR, _TINT / _TINT_GAP_SPREAD
        rows.add(
            weights @ np.log(ambient / directed),
            {"ambient": weights / ambient, "directed": -weights / directed},
        )
        return rows.residuals(slopes)


class _RowList:
    """Small groups of residuals, each with its own blocks."""

    def __init__(self) -> None:
        self._groups: list[tuple[Array, dict[str, Array]]] = []

    def add(self, values: Array, jacobians: dict[str, Array]) -> None:
        self._groups.append((values, jacobians))

    def residuals(self, slopes: bool) -> Residuals:
        values = np.concatenate([values for values, _ in self._groups])
        jacobians: dict[str, Array] = {}
        row = 0
        for group, by_blocks in self._groups if slopes else ():
            for block, part in by_blocks.items():
                jacobians.setdefault(block, np.zeros((len(values), part.shape[1])))[
                    row : row + len(group)
                ] = part
            row += len(group)
        return Residuals(values, jacobians)
