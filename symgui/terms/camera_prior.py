"""The prior on the camera."""

import numpy as np

from symgui.render.parameters import Parameters
from symgui.terms.robust import long_tailed
from symgui.terms.term import Residuals, Term

USUAL_NEARNESS = 0.9
_NEARNESS_SPREAD = 0.2
_RECORDED_SPREAD = 0.15
"""How far, as a share, a recorded focal length may be off: photos are cropped without it being changed."""
_TURN_SPREAD = np.array([40.0, 10.0])
"""Degrees of yaw and pitch. This decides only when there are too few anchors to."""


class CameraPrior(Term):
    title = "Camera prior"
    description = "The lens should be the one that the photo records, or else a portrait lens, and the head fairly level."

    def evaluate(self, parameters: Parameters, slopes: bool) -> Residuals:
        camera, focal = parameters.camera, self.observed.focal
        if focal is None:
            off, by_nearness, by_scale = (
                (camera.nearness - USUAL_NEARNESS) / _NEARNESS_SPREAD,
                1 / _NEARNESS_SPREAD,
                0.0,
            )
        else:
            off = np.log(camera.focal / focal) / _RECORDED_SPREAD
            by_nearness, by_scale = (
                -1 / (camera.nearness * _RECORDED_SPREAD),
                1 / (camera.scale * _RECORDED_SPREAD),
            )
        values, steepness = long_tailed(np.array([*(camera.angles[:2] / _TURN_SPREAD), off]))
        lens = np.array([[0], [0], [steepness[2]]])
        rotation = np.diag([*(steepness[:2] / _TURN_SPREAD), 0])
        return Residuals(
            values, {"rotation": rotation, "nearness": lens * by_nearness, "scale": lens * by_scale}
        )
