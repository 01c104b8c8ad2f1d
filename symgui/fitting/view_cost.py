"""One view's weighted terms in one stage, and their part of the normal equations."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from symgui.arrays import Array
from symgui.fitting.inputs import Lock
from symgui.render.parameters import BLOCKS, Parameters
from symgui.render.scene import Scene
from symgui.solver.block_jacobian import BlockJacobian
from symgui.solver.normal_equations import Group
from symgui.terms.catalogue import TERMS
from symgui.terms.observations import Observations
from symgui.terms.space import ParameterLayout
from symgui.terms.term import Residuals

_BLEND_SHAPE_RANGE = (0.0, 1.3)


class ViewCost:
    def __init__(
        self,
        observed: Observations,
        space: ParameterLayout,
        weights: Mapping[str, float],
        fixed: Iterable[Lock] = (),
        sight: Scene | None = None,
    ) -> None:
        """Given a `sight`, the terms take their correspondences from that scene, once and for all."""
        self._sight = sight
        self.space, self.weights, self.scene = space, weights, space.scene
        self.terms = {name: TERMS[name](observed, space) for name in weights}
        self.start = space.pack(space.scene.parameters)
        self._constant: dict[str, BlockJacobian] = {}
        self.bounds = np.empty((2, space.size))
        for block, columns in space.columns.items():
            limits = BLOCKS[block].lowest, BLOCKS[block].highest
            one_sided = block == "expression" and space.model.expressions.one_sided
            self.bounds.T[columns] = _BLEND_SHAPE_RANGE if one_sided else limits
        for block, index in fixed:
            if index < space.free.get(block, 0):
                column = space.columns[block].start + index
                self.bounds[:, column] = self.start[column]

    def bind(self, parameters: Parameters) -> bool:
        self.scene = Scene(self.space.model, parameters, like=self.scene)
        bound = [term.bind(self._sight or self.scene) for term in self.terms.values()]
        return any(bound) and self._sight is None

    def costs(self, parameters: Parameters) -> dict[str, float]:
        return {name: self._cost(name, term.evaluate(parameters, False)) for name, term in self.terms.items()}

    def linearise(self, parameters: Parameters, equations: Group, whole: bool = False) -> dict[str, float]:
        """Add to `equations`, and return the costs. `whole` passes over each term's `hessian_row_limit`."""
        costs = {}
        for name, term in self.terms.items():
            residuals = term.evaluate(parameters, True)
            costs[name] = self._cost(name, residuals)
            self._add(equations, name, replace(residuals, hessian_row_limit={}) if whole else residuals)
        return costs

    def gradient(self, parameters: Parameters) -> Array:
        total = np.zeros(self.space.size)
        for name, term in self.terms.items():
            self._add_gradient(total, name, term.gradient(parameters))
        return total

    def _cost(self, name: str, residuals: Residuals) -> float:
        values = residuals.values.astype(float, copy=False)
        return self.weights[name] * float(values @ values)

    def _add_gradient(self, total: Array, name: str, by_block: dict[str, Array]) -> None:
        for block in by_block.keys() & self.space.free.keys():
            total[self.space.columns[block]] += self.weights[name] * by_block[block][: self.space.free[block]]

    def _add(self, equations: Group, name: str, residuals: Residuals) -> None:
        weight = self.weights[name]
        self._add_gradient(equations.gradient, name, residuals.gradient())
        for block in residuals.diagonals.keys() & self.space.free.keys():
            columns, count = self.space.columns[block], self.space.free[block]
            diagonal = residuals.diagonals[block][:count]
            np.einsum("ii->i", equations.hessian)[columns] += weight * diagonal**2

        jacobian = self._constant.get(name) or BlockJacobian(
            residuals.jacobians, self.space.columns, weight, residuals.hessian_row_limit
        )
        if self.terms[name].linear:
            self._constant[name] = jacobian
        jacobian.add_to(equations.hessian)
