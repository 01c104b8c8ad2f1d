"""Anchors that the 3D face proposes, and that move with it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from symgui.annotation.landmark_fit import anchors_on_mesh, fit_anchors
from symgui.arrays import Array
from symgui.fitting.start import usable_anchors
from symgui.landmarks.anchors import Anchors, anchor_points, anchors_from_points
from symgui.landmarks.detector.calibration import shipped_calibration
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.landmarks.detector.mesh import mesh_in, steady_mesh, window_around, with_eyes
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import MorphableModel
from symgui.photo.photo import Photo
from symgui.render.scene import Scene

THREE_CLICKS = ("right_pupil", "left_pupil", "upper_lip_bottom")
_DEPTH_CUES = ("nose_tip", "nose_bridge_1", "right_eye_outer", "left_eye_outer")
_FACES_DIFFER = 2.0
"""Millimetres by which a person's eyes and mouth lie off the mean face's."""
_USUAL_TURN = (30.0, 10.0)
"""The deviations of yaw and pitch in photos, in degrees."""
_WINDOW_SIDE = 3.9
_LARGEST_MISS = 0.25
"""In distances from eyes to mouth: the mesh network's crop, and how far its face may lie off the clicks."""
_LEAST_LOGIT = -2.0
"""Lower than the detector asks for, because the user has said that there is a face."""
_NEIGHBOURHOOD = 18.0
"""Millimetres around a dragged anchor within which untouched ones give way to it."""
_FEWEST_HOLDING = 4


@dataclass(frozen=True, eq=False)
class AnchorFitter:
    """Fits one model to anchors on a photo of one size. Too few anchors raise `InputError`."""

    model: MorphableModel
    size: tuple[int, int]
    own_points: Mapping[str, int]

    def fit(self, anchors: Anchors, start: Scene | None = None) -> Scene:
        return Scene(self.model, fit_anchors(self.model, anchors, self.size, self.own_points, start))

    def locate(self, scene: Scene, names: Iterable[str]) -> dict[str, Array]:
        """The photo position of each of `names` that the model has a place for."""
        places = {*self.model.anchor_names, *self.own_points}
        known = [name for name in names if name in places]
        points = scene.parameters.camera.project(anchors_on_mesh(scene, known, self.own_points))
        return dict(zip(known, points, strict=True))

    def complete(self, anchors: Anchors, names: Sequence[str]) -> Anchors:
        """The anchors called `names`: those that are given, and the rest from the face that they suggest."""
        return self._filled(self.fit(anchors), anchors, names)

    def from_three_clicks(self, clicks: Array, names: Sequence[str], photo: Photo | None = None) -> Anchors:
        """A whole set from (3, 2) clicks: the eyes in either order, then the middle of the mouth.

        Three points hardly tell how the head is turned, so the `photo` is asked first.
        """
        across, down = clicks[1] - clicks[0], clicks[2] - clicks[0]
        right_eye_first = across[0] * down[1] > across[1] * down[0]
        clicks = clicks if right_eye_first else clicks[[1, 0, 2]]
        placed = anchors_from_points(THREE_CLICKS, clicks)
        usable_anchors(self.model, placed, {}, fewest=3)
        if photo and (cues := _seen_at(photo, clicks)):
            # The middle of an open or turned mouth is no one point, so that click has only shown the way.
            del placed[THREE_CLICKS[2]]
        else:
            cues = anchors_from_points(_DEPTH_CUES, _guess_depth_cues(self.model, clicks), "detected")
        return self._filled(self.fit({**cues, **placed}), placed, names)

    def _filled(self, scene: Scene, anchors: Anchors, names: Sequence[str]) -> Anchors:
        located = self.locate(scene, names)
        found = {**anchors_from_points(located, np.array(list(located.values())), "followed"), **anchors}
        return {name: found[name] for name in names if name in found}


def _seen_at(photo: Photo, clicks: Array) -> Anchors:
    """What the mesh network makes of the clicked place; nothing if it is not the face that was clicked.

    Once shown where to look, it can read a face that the detector passes over, such as a drawing.
    """
    cropper, calibration = Cropper(photo.pixels), shipped_calibration()
    between_eyes, (x, y) = clicks[:2].mean(axis=0), clicks[1] - clicks[0]
    height = float(np.linalg.norm(clicks[2] - between_eyes))
    window = RotatedBox((between_eyes + clicks[2]) / 2, _WINDOW_SIDE * height, float(np.arctan2(y, x)))
    rough, logit = mesh_in(cropper, window_around(mesh_in(cropper, window)[0]))
    if logit < _LEAST_LOGIT:
        return {}
    points = calibration.locate(with_eyes(cropper, steady_mesh(cropper, rough, calibration.mirror)))
    seen = anchors_from_points(calibration.names, points, "detected")
    if np.linalg.norm(anchor_points(seen, THREE_CLICKS) - clicks, axis=1).max() > _LARGEST_MISS * height:
        return {}
    return {name: seen[name] for name in IBUG68}


def _guess_depth_cues(model: MorphableModel, clicks: Array) -> Array:
    """Where `_DEPTH_CUES` lie: the posterior mean over a grid of yaws and pitches, given the clicks.

    Three points cannot tell a narrow face from a turned one, nor surely which way it is turned. The best
    single answer is often far out, and this average is not.
    """
    yaw, pitch = (grid.ravel()[:, None] for grid in np.radians(np.mgrid[-90:91:3, -30:31:5]))
    x, y, z = model.anchor_points((*THREE_CLICKS, *_DEPTH_CUES)).of(model.shape.mean).T
    forward = z * np.cos(yaw) - x * np.sin(yaw)
    # As complex numbers, so that a roll and a scale are one product.
    views = x * np.cos(yaw) + z * np.sin(yaw) - 1j * (y * np.cos(pitch) - forward * np.sin(pitch))
    views -= views[:, :3].mean(axis=1, keepdims=True)
    seen = (clicks - clicks.mean(axis=0)) @ (1, 1j)
    to_photo = (views[:, :3].conj() @ seen / (np.abs(views[:, :3]) ** 2).sum(axis=1))[:, None]
    misses = (np.abs(seen / to_photo - views[:, :3]) ** 2).sum(axis=1) / _FACES_DIFFER**2
    costs = misses + ((np.degrees(np.hstack([yaw, pitch])) / _USUAL_TURN) ** 2).sum(axis=1)
    cues = np.average((to_photo * views)[:, 3:], axis=0, weights=np.exp((costs.min() - costs) / 2))
    return np.column_stack([cues.real, cues.imag]) + clicks.mean(axis=0)


class Following:
    """How the untouched anchors move while the `held` ones are dragged.

    Each moves as its place on the 3D face does, and does not jump to that place: the detector's point is
    often nearer the truth than the model's. Those close to the drag leave the fit, so that the face bends
    there. The others hold it still, so that mending one feature does not spoil the rest.
    """

    def __init__(self, fitter: AnchorFitter, anchors: Anchors, held: Collection[str]) -> None:
        self._fitter, self._held = fitter, held
        self._start = fitter.fit(anchors)
        untouched = [
            name for name, anchor in anchors.items() if anchor.origin != "placed" and name not in held
        ]
        gaps = np.linalg.norm(
            anchor_points(anchors, untouched)[:, None] - anchor_points(anchors, held), axis=2
        )
        near = gaps.min(axis=1) < _NEIGHBOURHOOD * self._start.parameters.camera.scale
        loose = {name for name, is_near in zip(untouched, near, strict=True) if is_near}
        holding = {name: anchor for name, anchor in anchors.items() if name not in loose}
        self._holding = holding if len(holding) >= _FEWEST_HOLDING + len(held) else anchors
        # Every later fit has the same start as this one, so a drag that ends where it began moves nothing.
        self._rest = fitter.locate(fitter.fit(self._holding, self._start), untouched)

    def follow(self, dragged: Anchors) -> tuple[Scene, dict[str, Array]]:
        """The face once the held anchors are as in `dragged`, and how far each untouched one then moves."""
        scene = self._fitter.fit(
            {**self._holding, **{name: dragged[name] for name in self._held}}, self._start
        )
        return scene, {
            name: at - self._rest[name] for name, at in self._fitter.locate(scene, self._rest).items()
        }
