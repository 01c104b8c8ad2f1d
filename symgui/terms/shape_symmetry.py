"""The paper's idea, applied to shape."""

import numpy as np

from symgui.model.pairs import spread_pairs
from symgui.model.surface import SurfacePoints
from symgui.render.parameters import Parameters
from symgui.terms.observations import Observations
from symgui.terms.space import Space
from symgui.terms.term import Residuals, Term

_PAIR_COUNT = 80
_NOISE = 1.5
"""Millimetres by which the two sides of a real face differ."""
_MIRROR = np.array([-1, 1, 1], np.float32)


class ShapeSymmetryTerm(Term):
    title = "Shape symmetry"
    description = (
        "The two sides should have about the same shape, so that a shadow does not dent one of them."
    )

    def __init__(self, observed: Observations, space: Space) -> None:
        super().__init__(observed, space)
        pairs = spread_pairs(space.model, _PAIR_COUNT)
        points = SurfacePoints.at_vertices(np.array(pairs.left + pairs.right))
        self._track, self._mean = space.track(points), points.of(space.model.shape.mean)
        self._scale = 1 / (_NOISE * max(len(pairs), 1) ** 0.5)

    def evaluate(self, parameters: Parameters, slopes: bool) -> Residuals:
        left, right = np.split(self._track.at(parameters) - self._mean, 2)
        jacobians = {}
        for block, basis in self._track.bases.items() if slopes else ():
            by_left, by_right = np.split(basis, 2)
            jacobians[block] = self._scale * (by_left - _MIRROR[:, None] * by_right).reshape(
                -1, basis.shape[2]
            )
        return Residuals(self._scale * (left - _MIRROR * right).ravel(), jacobians)
