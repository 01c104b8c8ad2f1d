"""The skin tone term, which settles how the photo's colour is shared between the skin and the light."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.render.colour import TOE
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.observations import Observations
from symgui.terms.space import ALBEDO, ParameterLayout
from symgui.terms.term import Residuals, Term
from symgui.terms.white_point import plain_skin, skin_tone

_NOISE = 0.015
"""A fraction of the tone. The tone is far less sure than this, but the pixels and the albedo prior pull hard
along the same direction, and know nothing about it."""


class SkinToneTerm(Term):
    title = "Skin tone"
    description = "The skin should have the colour that eyes, teeth and surroundings give it in white light."

    def __init__(self, observed: Observations, space: ParameterLayout) -> None:
        super().__init__(observed, space)
        self._albedo = space.track_fixed(_skin_average, ALBEDO)
        self._tone: Array | None = None

    def bind(self, scene: Scene) -> bool:
        if self._tone is None:  # Once a stage, or the light would have to chase it.
            self._tone = skin_tone(scene, self.observed)
        return False

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        if self._tone is None:
            return Residuals(np.zeros(0))
        scales = 1 / (_NOISE * np.sqrt(3) * (self._tone + TOE))
        values = scales * (self._albedo.at(parameters)[0] - self._tone)
        bases = self._albedo.bases
        return Residuals(values, {block: scales[:, None] * basis[0] for block, basis in bases.items()})


def first_albedo(views: Sequence[tuple[Scene, Observations]], count: int) -> Array:
    """The views' albedo coefficients, with the first `count` moved as little as gives their mean tone."""
    scene, tones = views[0][0], [tone for view in views if (tone := skin_tone(*view)) is not None]
    albedo = scene.parameters.identity.albedo.astype(float)
    if tones and count:
        average = ParameterLayout(scene, {"albedo": count}).track_fixed(_skin_average, ALBEDO)
        tone, basis = np.mean(tones, axis=0), average.bases["albedo"][0]
        covariance = basis @ basis.T + np.diag(3 * (_NOISE * (tone + TOE)) ** 2)
        albedo[:count] += basis.T @ np.linalg.solve(covariance, tone - average.at(scene.parameters)[0])
    return albedo


@once_per_model
def _skin_average(model: MorphableModel, region: int | None) -> sparse.csr_array:
    chosen = plain_skin(model)
    weights = np.full(len(chosen), 1 / max(len(chosen), 1), np.float32)
    return sparse.csr_array((weights, (0 * chosen, chosen)), (1, model.vertex_count))
