"""Reads a head's turn and expression from live frames, so that any fitted head can copy them."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from symgui.annotation.landmark_fit import fit_anchors
from symgui.arrays import Array, smoothstep
from symgui.fitting.recipe import Stage
from symgui.io.video_file import Frame
from symgui.landmarks.anchors import anchors_at
from symgui.landmarks.detector.calibration import shipped_calibration
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.landmarks.detector.faces import detect_faces
from symgui.landmarks.detector.mesh import LEFT_EYE, MESH_POINTS, RIGHT_EYE, mesh_in, window_around, with_eyes
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import MorphableModel
from symgui.render.scene import Scene
from symgui.video.steadying import OneEuroFilter

_POINTS = (*IBUG68, "right_pupil", "left_pupil")
_COPY = Stage(
    name="Copy",
    free=("rotation", "position", "scale", "expression"),
    weights={"anchors": 80.0, "expression_prior": 1.0},
    iterations=3,
    tolerance=0.01,
)
_EYE_CROP = 2.1
"""Eye widths. Each look at an eye costs as much as one at the whole face, so there is only one."""
_SEARCH_SECONDS = 0.4
"""Between searches of the whole frame, which cost as much as ten frames of following."""
_HOLD_SECONDS = 0.6
"""For which a face that is lost, as behind a hand, is expected back as it was."""
_SHAPE_LOOKS, _SHAPE_SECONDS = 6, 0.5
"""The shape of whoever is there is the mean of so many looks, so far apart, lest one catch a blink."""
_TURN_FILTER, _EXPRESSION_FILTER, _BLINK_FILTER = (0.8, 0.15), (1.0, 3.0), (4.0, 4.0)
"""Hertz at rest, and hertz for each degree, or whole expression, a second."""
_OPEN_TO_SHUT = (0.72, 0.45)
"""Shares of the eyes' usual opening. The networks never quite close a lid."""
_USUAL_SHARE, _REMEMBERED_FRAMES, _LEAST_OPENING = 0.8, 150, 0.18
"""The usual opening is that quantile of so many frames, and no less than so many widths of the eye."""
_RESTING_FILTER = 0.5
"""Hertz, with which the head settles once nobody is there."""


class Pose(NamedTuple):
    angles: Array
    """Yaw, pitch and roll in degrees, as the camera sees the head."""
    expression: Array
    blink: float
    """From 0 to 1: how much of the opening that `expression` leaves between the lids is to be shut."""
    present: bool
    """False once the face has been gone for a while, and the head is on its way to rest."""


class Puppeteer:
    """The shape of the face in the frames is fitted too, so that narrow eyes are not copied as a blink."""

    def __init__(self, model: MorphableModel) -> None:
        self._model = model
        self._turn = OneEuroFilter(np.zeros(3), *_TURN_FILTER)
        self._expression = OneEuroFilter(np.zeros(len(model.expressions.names)), *_EXPRESSION_FILTER)
        self._blink = OneEuroFilter(np.zeros(()), *_BLINK_FILTER)
        self._openings: deque[float] = deque(maxlen=_REMEMBERED_FRAMES)
        self._window: RotatedBox | None = None
        self._scene: Scene | None = None
        self._shapes: list[Array] = []
        self._seconds = 0.0
        self._seen_at = self._searched_at = self._shaped_at = -np.inf

    def add(self, frame: Frame) -> Pose:
        passed, self._seconds = frame.seconds - self._seconds, frame.seconds
        if (dense := self._find(frame)) is not None:
            self._seen_at = frame.seconds
            fitted = self._fit(dense, frame).parameters
            self._turn.add(fitted.camera.angles, passed)
            self._expression.add(fitted.expression, passed)
            self._blink.add(self._shutness(dense), passed)
        present = frame.seconds - self._seen_at < _HOLD_SECONDS
        if not present:
            self._scene, self._shapes = None, []  # Whoever comes next may be somebody else.
            self._openings.clear()
            for steadied in (self._turn, self._expression, self._blink):
                steadied.value = steadied.value * np.exp(-2 * np.pi * _RESTING_FILTER * passed)
        return Pose(self._turn.value, self._expression.value, float(self._blink.value), present)

    def _find(self, frame: Frame) -> Array | None:
        """One look where the face last was, or now and then a search. Gives the dense points."""
        cropper = Cropper(frame.photo.pixels)
        mesh, logit = mesh_in(cropper, self._window) if self._window else (np.empty(0), -1.0)
        if logit < 0 and frame.seconds - self._searched_at >= _SEARCH_SECONDS:
            self._searched_at = frame.seconds
            for face in detect_faces(frame.photo, levels=2)[:1]:
                mesh, logit = mesh_in(cropper, window_around(mesh_in(cropper, face.window)[0]))
        if logit < 0:
            return None
        self._window = window_around(mesh)
        return with_eyes(cropper, mesh, [_EYE_CROP])

    def _shutness(self, dense: Array) -> Array:
        """By the eye aspect ratio (Soukupova and Cech 2016), against this face's own."""
        eyes = dense[MESH_POINTS:].reshape(2, -1, 3)
        widths = [np.linalg.norm(dense[outline[0]] - dense[outline[8]]) for outline in (RIGHT_EYE, LEFT_EYE)]
        self._openings.append(
            float(np.mean(np.linalg.norm(eyes[:, 4, :2] - eyes[:, 12, :2], axis=1) / widths))
        )
        usual = max(float(np.quantile(self._openings, _USUAL_SHARE)), _LEAST_OPENING)
        return smoothstep(np.array(self._openings[-1] / usual), *_OPEN_TO_SHUT)

    def _fit(self, dense: Array, frame: Frame) -> Scene:
        calibration = shipped_calibration()
        points = dict(zip(calibration.names, calibration.locate(dense), strict=True))
        anchors = anchors_at({name: points[name] for name in _POINTS}, "detected", ())
        model, size, scene = self._model, frame.photo.size, self._scene
        wants_shape = len(self._shapes) < _SHAPE_LOOKS and frame.seconds - self._shaped_at >= _SHAPE_SECONDS
        if scene is None or wants_shape:
            whole, self._shaped_at = fit_anchors(model, anchors, size), frame.seconds
            self._shapes.append(whole.identity.shape)
            identity = replace(whole.identity, shape=np.mean(self._shapes, axis=0))
            scene = Scene(model, replace(whole, identity=identity))
        self._scene = Scene(model, fit_anchors(model, anchors, size, start=scene, stage=_COPY), like=scene)
        return self._scene
