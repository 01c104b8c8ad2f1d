"""One stage's weighted terms, as the solver's objective."""

from collections.abc import Iterable, Mapping

import numpy as np

from symgui.arrays import Array
from symgui.fitting.result import Lock
from symgui.render.parameters import BLOCKS, Parameters
from symgui.render.scene import Scene
from symgui.solver.block_jacobian import BlockJacobian
from symgui.solver.levenberg_marquardt import Costs, NormalEquations
from symgui.terms.catalogue import TERMS
from symgui.terms.observations import Observations
from symgui.terms.space import ParameterLayout
from symgui.terms.term import Residuals

_BLEND_SHAPE_RANGE = (0.0, 1.3)


class Problem:
    def __init__(
        self,
        observed: Observations,
        space: ParameterLayout,
        weights: Mapping[str, float],
        held: Iterable[Lock] = (),
    ) -> None:
        self.space, self.weights, self.scene = space, weights, space.scene
        self.terms = {name: TERMS[name](observed, space) for name in weights}
        self.start = space.pack(space.scene.parameters)
        self._latest = self.start, space.scene.parameters
        self._constant: dict[str, BlockJacobian] = {}

        self.lowest, self.highest = np.empty(space.size), np.empty(space.size)
        for block, columns in space.columns.items():
            limits = BLOCKS[block].lowest, BLOCKS[block].highest
            one_sided = block == "expression" and space.model.expressions.one_sided
            self.lowest[columns], self.highest[columns] = _BLEND_SHAPE_RANGE if one_sided else limits
        for block, index in held:
            if index < space.free.get(block, 0):
                column = space.columns[block].start + index
                self.lowest[column] = self.highest[column] = self.start[column]

    def parameters(self, x: Array) -> Parameters:
        # Handing out the same object for the same vector lets scenes and tracks reuse their work.
        if x is not self._latest[0]:
            self._latest = x, self.space.unpack(x)
        return self._latest[1]

    def rebind(self, x: Array) -> bool:
        self.scene = Scene(self.space.model, self.parameters(x), like=self.scene)
        return any([term.bind(self.scene) for term in self.terms.values()])  # noqa: C419 (every term must bind)

    def costs(self, x: Array) -> Costs:
        parameters = self.parameters(x)
        return {name: self._cost(name, term.evaluate(parameters, False)) for name, term in self.terms.items()}

    def linearise(self, x: Array) -> NormalEquations:
        parameters, size = self.parameters(x), self.space.size
        equations = NormalEquations({}, np.zeros((size, size)), np.zeros(size))
        for name, term in self.terms.items():
            residuals = term.evaluate(parameters, True)
            equations.costs[name] = self._cost(name, residuals)
            self._add(equations, name, residuals)
        return equations

    def _cost(self, name: str, residuals: Residuals) -> float:
        values = residuals.values.astype(float, copy=False)
        return self.weights[name] * float(values @ values)

    def _add(self, equations: NormalEquations, name: str, residuals: Residuals) -> None:
        weight = self.weights[name]
        for block in residuals.diagonals.keys() & self.space.free.keys():
            columns, count = self.space.columns[block], self.space.free[block]
            slopes = residuals.diagonals[block][:count]
            equations.gradient[columns] += weight * slopes * residuals.values[:count]
            np.einsum("ii->i", equations.hessian)[columns] += weight * slopes**2

        jacobian = self._constant.get(name) or BlockJacobian(
            residuals.jacobians, self.space.columns, weight, residuals.hessian_row_limit
        )
        if self.terms[name].linear:
            self._constant[name] = jacobian
        jacobian.add_to(equations, residuals.values)
