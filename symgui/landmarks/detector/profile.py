"""From a rough window to the landmarks of a face at any yaw, by our own network.

MediaPipe's mesh is the finer of the two from the front, but gives out at a yaw of about 55 degrees.
"""

from dataclasses import dataclass, fields, replace
from itertools import product

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.detector.crops import Cropper, RotatedBox, box_around
from symgui.landmarks.detector.networks import PROFILE_SIZE, find_profile
from symgui.landmarks.schemes import ALL_NAMES, IBUG68, mirror_name

_PARTNERS = [ALL_NAMES.index(mirror_name(name)) for name in ALL_NAMES]
_MARGIN = 1.65
_SIZES = (0.94, 1.0, 1.06)
"""Of the crops that are averaged."""
_HOPELESS_LOGITS = (-6.0, -2.0, 0.0, 0.0)
"""After each look."""
_SETTLED = 0.07
"""A window that moves by less than this fraction of its side would give the same answer again."""


@dataclass(frozen=True, eq=False)
class Alignment:
    points: Array
    """(n, 2) photo positions of `ALL_NAMES`."""
    hidden: Array
    """(n,) logits that each is out of sight on the far side."""
    angles: Array
    """Yaw, pitch and roll in degrees, signed as a camera's are."""
    logit: float
    """That the window held an upright face."""
    error: float
    """The mean miss that the network expects of itself, as a fraction of the window's side."""

    @property
    def window(self) -> RotatedBox:
        return profile_window(self.points, self.angles[2])


def profile_window(points: Array, roll: float) -> RotatedBox:
    """The crop that the network expects, around `points` that start with iBUG's 68."""
    return box_around(points[: len(IBUG68)], -float(np.radians(roll)), _MARGIN)


def align_in(cropper: Cropper, window: RotatedBox) -> Alignment:
    """One look."""
    points, hidden, (logit, *angles, log_error) = find_profile(cropper.cut(window, PROFILE_SIZE))
    if window.mirrored:
        points, hidden, angles = points[_PARTNERS], hidden[_PARTNERS], [-angles[0], angles[1], -angles[2]]
    turn = np.degrees(np.subtract(angles, (0, 0, window.angle)))
    return Alignment(window.to_photo(points), hidden, turn, float(logit), float(np.exp(log_error)))


def settled_alignment(cropper: Cropper, window: RotatedBox) -> Alignment | None:
    """Look again around each answer until it stays put. None if there is no face."""
    for least in _HOPELESS_LOGITS:
        found = align_in(cropper, window)
        if found.logit < least:
            return None
        earlier, window = window, found.window
        corners = np.eye(2)
        if (
            found.logit > 0
            and np.abs(earlier.from_photo(window.to_photo(corners)) - corners).max() < _SETTLED
        ):
            break
    return found


def steady_alignment(cropper: Cropper, rough: Alignment) -> Alignment:
    """The mean of several looks at a face and at its mirror image."""
    window = rough.window
    looks = [
        align_in(cropper, replace(window, side=window.side * size, mirrored=mirrored))
        for mirrored, size in product((False, True), _SIZES)
    ]
    return Alignment(*(np.mean([getattr(look, f.name) for look in looks], axis=0) for f in fields(Alignment)))
