"""The prior on expressions."""

import numpy as np

from symgui.arrays import Array
from symgui.render.parameters import Parameters
from symgui.terms.term import Residuals, Term

_KNEE = 0.3
"""Standard deviations. Past this the cost of a blend shape grows only linearly."""


def long_tailed(deviations: Array, knee: float) -> tuple[Array, Array]:
    """Residuals whose squares grow as usual near 0 and only linearly past `knee`, and their slopes."""
    growth = 1 + (deviations / knee) ** 2
    return deviations * growth**-0.25, growth**-1.25 * (1 + growth) / 2


class ExpressionPrior(Term):
    title = "Expression prior"
    description = "Most muscles should be at rest. Too weak takes a face's own features for an expression."

    def evaluate(self, parameters: Parameters, slopes: bool) -> Residuals:
        expressions = self.space.model.expressions
        values, by_values = parameters.expression / expressions.deviations, 1 / expressions.deviations
        if expressions.one_sided:
            # Many small movements would mimic identity, whereas a real expression is a few large ones.
            values, steepness = long_tailed(values / _KNEE, 1.0)
            by_values = by_values * steepness / _KNEE
        return Residuals(values, diagonals={"expression": by_values})
