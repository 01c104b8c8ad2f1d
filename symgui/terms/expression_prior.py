"""The prior on expressions."""

from symgui.render.parameters import Parameters
from symgui.terms.losses import long_tailed
from symgui.terms.term import Prior, Residuals

_KNEE = 0.3
"""Standard deviations. Past this the cost of a blend shape grows only linearly."""


class ExpressionPrior(Prior):
    title = "Expression prior"
    description = "Most muscles should be at rest. Too weak takes a face's own features for an expression."

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        expressions = self.space.model.expressions
        values, by_values = parameters.expression / expressions.deviations, 1 / expressions.deviations
        if expressions.one_sided:
            # Many small movements would mimic identity, whereas a real expression is a few large ones.
            values, steepness = long_tailed(values / _KNEE)
            by_values = by_values * steepness / _KNEE
        return Residuals(values, diagonals={"expression": by_values})
