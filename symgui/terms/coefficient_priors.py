"""Priors on the coefficients (Eq. 2). Each is a plain sum, so a weight of 1 is the model's own belief."""

from typing import ClassVar

import numpy as np

from symgui.render.parameters import Parameters
from symgui.terms.term import PersonPrior, Residuals


class _CoefficientPrior(PersonPrior):
    block: ClassVar[str]

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        values = parameters.block(self.block)
        if self.space.region is not None:
            values = values + self.space.values(parameters, self.block)
        return Residuals(values, diagonals={self.block: np.ones(len(values))})


class ShapePrior(_CoefficientPrior):
    title = "Shape prior"
    description = (
        "The shape should be a likely one. Too weak gives a caricature; too strong, the average face."
    )
    block = "shape"


class AlbedoPrior(_CoefficientPrior):
    title = "Albedo prior"
    description = "The skin's colours should be likely ones. Too weak lets shadows be painted on the skin."
    block = "albedo"


class _RegionTie(PersonPrior):
    block: ClassVar[str]

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        if self.space.region is None:
            return Residuals(np.zeros(0))
        offsets = self.space.values(parameters, self.block)
        return Residuals(offsets, diagonals={self.block: np.ones(len(offsets))})


class RegionShapeTie(_RegionTie):
    title = "Region shape tie"
    description = "A region's shape should stay near the whole face's, which was fitted to more of the photo."
    block = "shape"


class RegionAlbedoTie(_RegionTie):
    title = "Region albedo tie"
    description = "A region's skin should stay near the whole face's, which was fitted to more of the photo."
    block = "albedo"
