"""The symmetry term (Eq. 8)."""

import numpy as np

from symgui.mesh.surface import SurfacePoints
from symgui.render.parameters import Parameters
from symgui.terms.observations import Observations
from symgui.terms.space import ALBEDO, ParameterLayout
from symgui.terms.term import PersonPrior, Residuals

_NOISE = 0.02
"""How much the two sides of a real face differ in albedo."""


class SymmetryTerm(PersonPrior):
    """A residual for each pair and channel, whose Jacobian is the difference of the two basis rows."""

    title = "Symmetry"
    description = (
        "Paired points should have the same skin colour, so that a darker side is put down to shadow."
    )
    linear = True

    def __init__(self, observed: Observations, space: ParameterLayout) -> None:
        super().__init__(observed, space)
        pairs = observed.pairs
        scales = np.sqrt(np.array(pairs.weights) / (3 * max(len(pairs), 1))) / _NOISE
        corners = np.column_stack([pairs.left, pairs.right, pairs.right]).astype(np.int32)
        self._differences = space.track(SurfacePoints(corners, np.outer(scales, (1, -1, 0))), ALBEDO)
        self._jacobians = {
            block: basis.reshape(-1, basis.shape[2]) for block, basis in self._differences.bases.items()
        }

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        return Residuals(self._differences.at(parameters).ravel(), self._jacobians)
