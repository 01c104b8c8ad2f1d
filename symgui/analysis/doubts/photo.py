"""Photos that do not show enough of the face: cut off, clipped, small, blurred or covered."""

import numpy as np

from symgui.analysis.doubts.doubt import Doubt
from symgui.analysis.doubts.patch import Patch
from symgui.arrays import Array
from symgui.render.camera import Camera

_MOUTH, _NOSE_AND_MOUTH = slice(48, 68), np.r_[30:36, 48:68]
_FEATURES = {
    "an eye": ((slice(36, 42), slice(42, 48)), 13.0),
    "the nose": ((slice(30, 36),), 0.0),
    "the mouth": ((_MOUTH,), 6.0),
}
"""iBUG's numbers, and the millimetres that each feature's middle must lie inside the photo. A tight crop may
take the forehead, the cheeks and the chin, and still give a good fit."""
_WHITE, _BLACK, _DIM = 250, 4, 20
"""Levels of 255. A face whose brightest tenth is under the last is mostly rounding and noise."""
_MOST_WHITE, _MOST_BLACK = 0.25, 0.55
"""Shares of the face. Hard side light leaves up to half of it black, and is no fault."""
_SMALLEST_SCALE = 0.25
"""Pixels per millimetre: about 16 pixels between the pupils."""
_SOFTEST = 0.24
"""Of `Patch.softness`: a blur of about 2 mm."""
_MOST_COVERED, _MOST_COVERED_THERE = 0.3, 0.45
"""Shares: of the face from the brows to the chin, and of the nose and mouth."""
_LEAST_RELIEF = 0.45


def photo_doubts(patch: Patch, landmarks: Array, camera: Camera) -> list[Doubt]:
    """A cut, and the first of the faults that would each pass for those after it."""
    return [doubt for doubt in (_cut(landmarks, camera), _fault(patch, camera)) if doubt]


def _cut(landmarks: Array, camera: Camera) -> Doubt | None:
    inside = np.minimum(landmarks, camera.size - landmarks).min(axis=1) / camera.scale
    lost = [
        name for name, (parts, room) in _FEATURES.items() if any(inside[at].mean() < room for at in parts)
    ]
    if not lost:
        return None
    text = f"The photo's edge cuts off {' and '.join(lost)}, so that part of the head is a guess."
    return Doubt("cut_off", f"{text} Use a photo of the whole face.")


def _fault(patch: Patch, camera: Camera) -> Doubt | None:
    if camera.scale < _SMALLEST_SCALE:
        return Doubt(
            "small", "The face is too small in the photo for its shape to be seen. Use a larger one."
        )
    if patch.is_empty:
        return None
    colours = patch.seen[patch.face]
    if (white := np.mean(colours >= _WHITE)) > _MOST_WHITE:
        text = f"The face is burnt out: {white:.0%} of it is clipped to white, which hides its shading."
        return Doubt("burnt_out", f"{text} Use a photo that is less exposed.")
    if np.mean(colours[:, 1] <= _BLACK) > _MOST_BLACK or np.quantile(colours[:, 1], 0.9) < _DIM:
        text = "The face is too dark: most of it is clipped to black or lost in noise."
        return Doubt("dark", f"{text} Use a photo with more light.")
    if patch.softness > _SOFTEST:
        return Doubt("blur", "The face is blurred, so its features are guesses. Use a sharper photo.")
    return _cover(patch)


def _cover(patch: Patch) -> Doubt | None:
    """The visibility map can take a plain mask for a beard, but then the photo has no mouth."""
    if (share := patch.covered()) > _MOST_COVERED:
        what = f"{share:.0%} of the face"
    elif patch.covered(_NOSE_AND_MOUTH) > _MOST_COVERED_THERE or patch.relief(_MOUTH) < _LEAST_RELIEF:
        what = "the mouth"
    else:
        return None
    text = f"Something covers {what}, so that part of the head is a guess."
    return Doubt("cover", f"{text} Use another photo, or mend the visibility map with the brushes.")
