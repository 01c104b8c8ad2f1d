"""Finds hands, as MediaPipe does: one network proposes palms, and another places the joints of each."""

import numpy as np

from symgui.arrays import Array
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.landmarks.detector.networks import HAND_SIZE, PALMS_SIZE, find_joints, find_palms
from symgui.mesh.vectors import lengths, unit

WRIST, KNUCKLE = 0, 9
"""Among the joints. The knuckle is the middle finger's."""
_PALM, _TRIES = -1.5, 3
"""The logit from which a palm is tried. A hand that is seen edge on scores low."""
_HAND = 0.75
"""The least chance of a hand. An ear reaches 0.6."""
_WIDER, _AHEAD = 2.6, 0.5
"""In palms: the side of the hand's crop, and how far its middle lies towards the fingers."""


def find_hands(cropper: Cropper, window: RotatedBox, smallest: float) -> list[Array]:
    """The joints (21, 2) of each hand in `window` whose palm is at least `smallest` pixels across."""
    logits, centres, sides, keypoints = find_palms(cropper.cut(window, PALMS_SIZE))
    left, hands = (logits > _PALM) & (sides * window.side > smallest), []
    for _ in range(_TRIES):
        if not left.any():
            break
        best = np.flatnonzero(left)[logits[left].argmax()]
        left &= lengths(centres - centres[best]) > 0.6 * sides[best]
        wrist, knuckle = window.to_photo(keypoints[best, [0, 2]])
        ahead, palm = unit(knuckle - wrist), sides[best] * window.side
        middle = window.to_photo(centres[best]) + _AHEAD * palm * ahead
        box = RotatedBox(middle, _WIDER * palm, float(np.arctan2(ahead[0], -ahead[1])))
        joints, chance = find_joints(cropper.cut(box, HAND_SIZE))
        if chance > _HAND:
            hands.append(box.to_photo(joints))
    return hands
