"""The paper's idea, applied to shape."""

import numpy as np

from symgui.arrays import Array
from symgui.mesh.surface import SurfacePoints
from symgui.model.pairs import spread_pairs
from symgui.render.parameters import Parameters
from symgui.terms.observations import Observations
from symgui.terms.space import ParameterLayout
from symgui.terms.term import PersonPrior, Residuals

_PAIR_COUNT = 80
_NOISE = 1.5
"""Millimetres by which the two sides of a real face differ."""
_MIRROR = np.array([-1, 1, 1], np.float32)


class ShapeSymmetryTerm(PersonPrior):
    title = "Shape symmetry"
    description = (
        "The two sides should have about the same shape, so that a shadow does not dent one of them."
    )
    linear = True

    def __init__(self, observed: Observations, space: ParameterLayout) -> None:
        super().__init__(observed, space)
        pairs = spread_pairs(space.model, _PAIR_COUNT)
        points = SurfacePoints.at_vertices(np.array(pairs.left + pairs.right))
        self._track, self._mean = space.track(points), points.of(space.model.shape.mean)
        self._scale = 1 / (_NOISE * max(len(pairs), 1) ** 0.5)
        self._jacobians = {
            block: self._lopsidedness(basis).reshape(-1, basis.shape[2])
            for block, basis in self._track.bases.items()
        }

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        moved = self._track.at(parameters) - self._mean
        return Residuals(self._lopsidedness(moved[..., None]).ravel(), self._jacobians)

    def _lopsidedness(self, moves: Array) -> Array:
        """How far each left point's moves (n, 3, k) are from mirroring its partner's."""
        half = len(moves) // 2
        return self._scale * (moves[:half] - _MIRROR[:, None] * moves[half:])
