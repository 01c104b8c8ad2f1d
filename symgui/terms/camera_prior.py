"""The prior on the camera."""

import numpy as np

from symgui.render.parameters import Parameters
from symgui.terms.losses import long_tailed
from symgui.terms.term import Prior, Residuals

USUAL_NEARNESS = 0.9
_DISTANCE_SPREAD, _RECORDED_SPREAD = 0.4, 0.15
"""Of logarithms. A recorded focal length may be off too, since cropping leaves it unchanged."""
_TURN_SPREAD = np.array([40.0, 10.0])
"""Degrees of yaw and pitch. This decides only when there are too few anchors to."""


class CameraPrior(Prior):
    title = "Camera prior"
    description = (
        "The lens should be the one that the photo records, or else a portrait lens; and the head level."
    )

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        camera, focal = parameters.camera, self.observed.focal
        if focal is None:
            ratio, spread, by_scale = USUAL_NEARNESS / camera.nearness, _DISTANCE_SPREAD, 0.0
        else:
            ratio, spread, by_scale = camera.focal / focal, _RECORDED_SPREAD, 1 / camera.scale
        values, steepness = long_tailed(
            np.array([*(camera.angles[:2] / _TURN_SPREAD), np.log(ratio) / spread])
        )
        lens = np.array([[0], [0], [steepness[2] / spread]])
        rotation = np.diag([*(steepness[:2] / _TURN_SPREAD), 0])
        return Residuals(
            values, {"rotation": rotation, "nearness": -lens / camera.nearness, "scale": lens * by_scale}
        )
