"""The opening term: how far the lids and the lips are apart.

A lash line or a moustache is as dark as a slit, so the pixels would prise shut lids and lips open. The
anchors on the two sides of an opening err together, so their gap is much surer than either one's place.
"""

from itertools import compress

import numpy as np

from symgui.landmarks.anchors import anchor_points
from symgui.mesh.vectors import lengths, unit
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.observations import Observations
from symgui.terms.projection import offset_residuals
from symgui.terms.space import ParameterLayout
from symgui.terms.term import Residuals, Term

_SIDED = (
    ("eye_top_outer", "eye_bottom_outer"),
    ("eye_top_inner", "eye_bottom_inner"),
    ("upper_lid_2", "lower_lid_2"),
    ("upper_lip_inside", "lower_lip_inside"),
)
_PAIRS = (
    ("upper_lip_bottom", "lower_lip_top"),
    *((f"{side}_{upper}", f"{side}_{lower}") for side in ("right", "left") for upper, lower in _SIDED),
)
_SHUT_NOISE, _NOISE_PER_GAP = 0.4, 0.4
"""Millimetres, and their growth with the gap: how wide an opening is, the pixels tell better."""
_NEARLY_SHUT = 2.0
"""Millimetres."""


@once_per_model
def _closable(model: MorphableModel) -> tuple[tuple[str, str], ...]:
    """The pairs that its expressions can shut. In a model with no blink, the identity would be bent to."""
    upper, lower = (model.anchor_points(names) for names in zip(*_PAIRS, strict=True))
    expressions = model.expressions
    gaps, changes = ((upper.of(of) - lower.of(of))[:, 1] for of in (model.shape.mean, expressions.basis))
    if expressions.one_sided:
        reach = -changes.min(axis=1, initial=0)
    else:
        reach = 3 * np.linalg.norm(changes * expressions.deviations, axis=1)
    return tuple(compress(_PAIRS, gaps - reach < _NEARLY_SHUT))


class OpeningTerm(Term):
    title = "Openings"
    description = "Lids and lips that the anchors show shut should be shut, however dark their line."
    reads_photo = False

    def __init__(self, observed: Observations, space: ParameterLayout) -> None:
        super().__init__(observed, space)
        known = {name for name, anchor in observed.anchors.items() if anchor.origin != "followed"}
        known -= observed.own_points.keys()
        names = [name for pair in _closable(space.model) if known.issuperset(pair) for name in pair]
        self._targets = anchor_points(observed.anchors, names)
        self._track = space.track(space.model.anchor_points(names))
        gaps = lengths(self._targets[::2] - self._targets[1::2])
        self._noise = np.repeat(_SHUT_NOISE * observed.scale + _NOISE_PER_GAP * gaps, 2)

    def bind(self, scene: Scene) -> bool:
        up = unit(scene.parameters.camera.rotation[:2, 1] * (1, -1))
        self._axes = up / self._noise[:, None, None]
        return False

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        rows = np.arange(len(self._targets))
        each = offset_residuals(parameters, self._track, rows, self._targets, self._axes, with_jacobians)
        jacobians = {block: values[::2] - values[1::2] for block, values in each.jacobians.items()}
        return Residuals(each.values[::2] - each.values[1::2], jacobians)
