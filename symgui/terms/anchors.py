"""The anchor term: named points of the model should land on the photo's."""

from functools import cache

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.schemes import OUTLINE
from symgui.mesh.vectors import lengths
from symgui.model.anchor_sites import AnchorSites
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.losses import cauchy_weights
from symgui.terms.observations import Observations
from symgui.terms.projection import offset_residuals
from symgui.terms.space import ALBEDO, ParameterLayout
from symgui.terms.term import Residuals, Term

_ORIGIN_NOISE = {"placed": 1.0, "detected": 1.3, "followed": 4.0}
"""Millimetres, for a sharp feature such as an eye's corner."""
_VAGUE_FEATURES = {
    "brow": 2.0, "crease": 2.0, "hollow": 3.0, "smile_line": 3.5, "cheekbone": 6.0, "cleft": 3.0,
    "nose_side": 2.0, "nose_bridge": 1.5, "nose_tip": 1.5, "philtrum": 1.5,
}  # fmt: skip
_UNSEEN = 2.5
"""For a detected point outside the photo or on a covered part of it, which can only be a guess."""
_ACROSS_OUTLINE, _ALONG_OUTLINE = 2.0, 6.0
"""How many times noisier other points are."""
_BIAS_YAWS, _INNER_BIAS, _OUTLINE_BIAS = (10.0, 30.0), (1.0, 3.0), (1.0, 1.5)
"""Degrees, and factors on detected points' noise where the pixels are fitted too. The points were read from
those pixels, and they err together: at a yaw of 40, whole features lie 1 to 5 mm off the same way."""
_FEWEST_COUNTED = 30
"""The mean is taken over at least this many anchors, or five points would outweigh the prior."""
_OUTLIER = 3.5


class AnchorTerm(Term):
    title = "Anchors"
    description = (
        "The model's named points should land on the anchors. Those on the jaw slide along its outline."
    )
    takes_loss = True

    def __init__(self, observed: Observations, space: ParameterLayout) -> None:
        super().__init__(observed, space)
        self.names = tuple(observed.anchors)
        self.targets = anchor_points(observed.anchors)
        self._sites = AnchorSites(space.model, self.names, observed.own_points, OUTLINE)
        self._track = space.track(self._sites.points)
        noise = [_ORIGIN_NOISE[anchor.origin] * vagueness(name) for name, anchor in observed.anchors.items()]
        self._noise = np.array(noise) * observed.scale
        detected = np.array([anchor.origin == "detected" for anchor in observed.anchors.values()])
        if observed.detector_noise and space.frees(*ALBEDO):
            yaw = abs(space.scene.parameters.camera.angles[0])
            inner, outline = (np.interp(yaw, _BIAS_YAWS, factors) for factors in (_INNER_BIAS, _OUTLINE_BIAS))
            self._noise[detected] *= np.where([name in OUTLINE for name in self.names], outline, inner)[
                detected
            ]
        if observed.pyramid:
            self._noise[detected & ~observed.usable(self.targets)] *= _UNSEEN

    def bind(self, scene: Scene) -> bool:
        camera = scene.parameters.camera
        pixels = camera.project(self._track.at(scene.parameters))
        self._rows, outward = self._sites.choose(pixels, camera.rotation)
        self.landed: Array = pixels[self._rows]
        axes = np.tile(np.eye(2), (len(self.names), 1, 1))
        along = outward[:, ::-1] * (1, -1)
        axes[self._sites.sliding] = np.stack([outward / _ACROSS_OUTLINE, along / _ALONG_OUTLINE], axis=1)
        axes /= self._noise[:, None, None]
        if self.robust:
            errors = lengths(np.einsum("nmd,nd->nm", axes, self.landed - self.targets))
            axes *= cauchy_weights(errors, _OUTLIER * max(1.0, float(np.median(errors))))[:, None, None]
        self._axes = axes / np.sqrt(max(len(self.names), _FEWEST_COUNTED))
        return self.robust or len(outward) > 0

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        return offset_residuals(parameters, self._track, self._rows, self.targets, self._axes, with_jacobians)


@cache
def vagueness(name: str) -> float:
    return next((factor for word, factor in _VAGUE_FEATURES.items() if word in name), 1.0)
