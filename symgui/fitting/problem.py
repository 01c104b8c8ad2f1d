"""One stage over all views of a person, as the solver's objective. One photo is a list of one view."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from symgui.arrays import Array
from symgui.fitting.view_cost import ViewCost
from symgui.render.parameters import BLOCKS, Parameters
from symgui.solver.normal_equations import Costs, Group, NormalEquations


class Problem:
    """The unknowns are each view's own blocks in turn, then the person's. Costs are by term and view."""

    def __init__(self, views: Sequence[ViewCost]) -> None:
        self.views = views
        free = [(block, number) for number, view in enumerate(views) for block in view.space.free]
        self.columns: dict[tuple[str, int], Array] = {}
        """By block and view. A block of the person has the same columns in every view."""
        size = self._shared = 0
        for block, number in sorted(free, key=lambda key: BLOCKS[key[0]].of_person):
            if number and BLOCKS[block].of_person:
                self.columns[block, number] = self.columns[block, 0]
            else:
                count = views[number].space.free[block]
                self.columns[block, number], size = size + np.arange(count), size + count
                self._shared += count * BLOCKS[block].of_person
        self._of_view = [
            np.array([at for block in view.space.free for at in self.columns[block, number]], int)
            for number, view in enumerate(views)
        ]
        self.start = np.empty(size)
        self.lower_bounds, self.upper_bounds = np.empty((2, size))
        for columns, view in zip(self._of_view, views, strict=True):
            self.start[columns] = view.start
            self.lower_bounds[columns], self.upper_bounds[columns] = view.bounds
        self._latest = self.start, [view.scene.parameters for view in views]

    def parameters(self, x: Array) -> list[Parameters]:
        """For each view. The same vector gives the same objects, so scenes and terms reuse their work."""
        if x is not self._latest[0]:
            parts = zip(self.views, self._of_view, strict=True)
            self._latest = x, [view.space.unpack(x[columns]) for view, columns in parts]
        return self._latest[1]

    def update_correspondences(self, x: Array) -> bool:
        return any([view.bind(at) for view, at in zip(self.views, self.parameters(x), strict=True)])  # noqa: C419

    def costs(self, x: Array) -> Costs:
        return _by_view([view.costs(at) for view, at in zip(self.views, self.parameters(x), strict=True)])

    def linearise(self, x: Array, whole: bool = False) -> NormalEquations:
        """`whole` keeps the rows of J'J that the solver can do without."""
        groups = [Group(at, np.zeros((len(at), len(at))), np.zeros(len(at))) for at in self._of_view]
        costs = list(map(partial(ViewCost.linearise, whole=whole), self.views, self.parameters(x), groups))
        return NormalEquations(_by_view(costs), groups, self._shared)

    def gradients(self, x: Array) -> list[Array]:
        return list(map(ViewCost.gradient, self.views, self.parameters(x)))


def _by_view(costs: list[dict[str, float]]) -> Costs:
    return {(term, view): cost for view, by_term in enumerate(costs) for term, cost in by_term.items()}
