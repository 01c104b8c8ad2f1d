"""How a set of points lies wrong on a face: the simplest transform that would put it right.

Points are complex numbers, x + iy in photo pixels, so that a similarity is a product and a sum.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from symgui.analysis.doubts.doubt import Cause
from symgui.arrays import Array

_OTHER_SHAPE = 5.0
"""Millimetres that are left after the best transform, if the points are of another pose or out of order."""
_AS_GOOD, _SLACK = 1.25, 0.4
"""A simple transform will do if it leaves this many times what the best does, and these millimetres."""
_TURNED, _UPSIDE_DOWN = 10, 135
"""Degrees."""
_IN_PLACE, _OFF_THE_FACE = 15.0, 110.0
"""Millimetres between the points' middle and the face's."""
MIRRORED = "are mirrored, with left and right swapped"
_WAYS = ("right", "down and right", "down", "down and left", "left", "up and left", "up", "up and right")


class Displacement(NamedTuple):
    cause: Cause
    words: str
    """To follow "they"."""
    left_over: float
    """Millimetres: the root mean square that the transform leaves."""


@np.errstate(all="ignore")
def displacement(points: Array, face: Array, scale: float) -> Displacement:
    """Of `points` (n,) from their partners on `face`, which has `scale` pixels to the millimetre."""
    guesses = [
        Displacement(cause, words, float(np.nan_to_num(np.sqrt(np.mean(np.abs(gaps) ** 2)) / scale, nan=1e9)))
        for cause, words, gaps in _guesses(points, face, scale)
    ]
    least = min(guess.left_over for guess in guesses)
    if least > _OTHER_SHAPE:
        return Displacement("other_photo", "seem to be another photo's, or out of order", least)
    return next(guess for guess in guesses if guess.left_over <= _AS_GOOD * least + _SLACK)


def _guesses(points: Array, face: Array, scale: float) -> Iterator[tuple[Cause, str, Array]]:
    """Each with the gaps (n,) that undoing it would leave. Those with the fewest unknowns come first."""
    offset, own, true = points.mean() - face.mean(), points - points.mean(), face - face.mean()
    turn, flip = (np.vdot(each, own) / np.vdot(true, true) for each in (true, true.conj()))
    size, degrees, apart = abs(turn), abs(np.angle(turn, deg=True)), abs(offset) / scale
    far = f"{apart:.0f} mm too far {_WAYS[round(np.angle(offset) / (np.pi / 4)) % 8]}"

    zoom = np.vdot(face, points).real / np.vdot(face, face).real
    yield "scaled", f"are scaled for a copy {zoom:.0%} of its size", points / zoom - face
    if apart < _OFF_THE_FACE:
        yield "shifted", f"are shifted {far}, as if the photo had been cropped since", own - true
    across, down = (part(face) @ part(points) / (part(face) @ part(face)) for part in (np.real, np.imag))
    words = f"are scaled for a copy {across:.0%} of its width and {down:.0%} of its height"
    yield "scaled", words, points.real / across + 1j * points.imag / down - face
    if apart < _IN_PLACE:
        yield "scaled", f"are scaled to {size:.0%} of the face's size", own / size - true
    if degrees > _UPSIDE_DOWN:
        yield "upside_down", "are upside down", own / turn - true
    elif degrees > _TURNED:
        yield "turned", f"are turned by {degrees:.0f} degrees", own / turn * size - true
    if flip.real > 0:
        yield "upside_down", "are upside down, as if y ran upwards", own / flip - true.conj()
    else:
        yield "mirrored", MIRRORED, own / flip - true.conj()
    if apart > _OFF_THE_FACE:
        yield "no_face", f"are shifted off it, {far}, where there is no face", own / turn - true
    yield (
        "other_photo",
        f"lie {far}, at {size:.0%} of its size, and may be another photo's",
        own / turn - true,
    )
