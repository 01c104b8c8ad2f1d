"""What three clicks say about a head by themselves: which points they are, and how it is turned."""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.anchors import Anchors, anchors_from_points
from symgui.landmarks.schemes import mirror_name
from symgui.model.morphable import MorphableModel

THREE_CLICKS = ("right_pupil", "left_pupil", "upper_lip_bottom")
PROFILE_CLICKS = ("right_pupil", "nose_tip", "upper_lip_bottom")
_DEPTH_CUES = ("nose_tip", "nose_bridge_1", "right_eye_outer", "left_eye_outer")
_FACES_DIFFER = {THREE_CLICKS: 2.0, PROFILE_CLICKS: 4.0}
"""Millimetres by which those points of a person lie off the mean face's."""
_YAWS = {THREE_CLICKS: (0.0, 30.0), PROFILE_CLICKS: (80.0, 12.0)}
_USUAL_PITCH = 10.0
"""Degrees: the mean and deviation of yaw when people choose those clicks, and the deviation of pitch."""


@dataclass(frozen=True, eq=False)
class Reading:
    placed: Anchors
    """The clicks in their order, with names."""
    cues: Anchors
    """Where some other points probably are."""
    cost: float
    """Twice the negative log probability of its best pose."""


def read_clicks(model: MorphableModel, clicks: Array) -> list[Reading]:
    """With the second of the (3, 2) clicks as the other eye and as the nose, the likelier first."""
    across, down = clicks[1] - clicks[0], clicks[2] - clicks[0]
    right_eye_first = across[0] * down[1] > across[1] * down[0]
    readings = [_read(model, clicks, names, mirrored=not right_eye_first) for names in _YAWS]
    return sorted(readings, key=lambda reading: reading.cost)


def _read(model: MorphableModel, clicks: Array, names: tuple[str, str, str], mirrored: bool) -> Reading:
    """The cues are a posterior mean over head turns.

    Three points cannot tell a narrow face from a turned one, nor surely which way it is turned. The best
    single answer is often far out, and this average is not.
    """
    usual_yaw, yaw_spread = _YAWS[names]
    meant = [mirror_name(name) if mirrored else name for name in names]
    yaw, pitch = (grid.ravel()[:, None] for grid in np.radians(np.mgrid[-90:91:3, -30:31:5]))
    x, y, z = model.anchor_points((*meant, *_DEPTH_CUES)).of(model.shape.mean).T
    forward = z * np.cos(yaw) - x * np.sin(yaw)
    # As complex numbers, so that a roll and a scale are one product.
    views = x * np.cos(yaw) + z * np.sin(yaw) - 1j * (y * np.cos(pitch) - forward * np.sin(pitch))
    views -= views[:, :3].mean(axis=1, keepdims=True)
    seen = (clicks - clicks.mean(axis=0)) @ (1, 1j)
    to_photo = (views[:, :3].conj() @ seen / (np.abs(views[:, :3]) ** 2).sum(axis=1))[:, None]
    misses = (np.abs(seen / to_photo - views[:, :3]) ** 2).sum(axis=1) / _FACES_DIFFER[names] ** 2
    turns = np.degrees(np.hstack([-yaw if mirrored else yaw, pitch])) - (usual_yaw, 0)
    costs = misses + ((turns / (yaw_spread, _USUAL_PITCH)) ** 2).sum(axis=1)
    cues = np.average((to_photo * views)[:, 3:], axis=0, weights=np.exp((costs.min() - costs) / 2))
    places = np.column_stack([cues.real, cues.imag]) + clicks.mean(axis=0)
    return Reading(
        anchors_from_points(meant, clicks), anchors_from_points(_DEPTH_CUES, places, "detected"), costs.min()
    )
