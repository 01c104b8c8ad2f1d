"""Fitted values that no real face, light or camera has."""

import numpy as np

from symgui.analysis.doubts.doubt import Doubt
from symgui.render.parameters import BLOCKS, Parameters

_LARGEST_COEFFICIENT, _LARGEST_SPREAD = 5.0, 1.6
"""Standard deviations: of one coefficient, and of the root mean square of them all."""
_PLAUSIBLE = {"gain": (0.4, 2.5), "offset": (-0.3, 0.3), "specular": (0.0, 0.6), "harmonics": (-1.5, 1.5)}


def implausible_values(parameters: Parameters) -> list[Doubt]:
    found = []
    for block, cause in (
        ("shape", "an anchor is misplaced, or the shape prior is too weak"),
        ("albedo", "shadows, hair or make-up are being taken for skin, or the albedo prior is too weak"),
    ):
        values = parameters.block(block)
        if values.size and (
            np.abs(values).max() > _LARGEST_COEFFICIENT or np.mean(values**2) > _LARGEST_SPREAD**2
        ):
            worst = int(np.abs(values).argmax())
            extent = f"up to {abs(values[worst]):.1f} standard deviations"
            found.append((f"The {block} is unlike a real face's ({extent}): {cause}.", block, worst))
    for block, (lowest, highest) in _PLAUSIBLE.items():
        values = parameters.block(block)
        for index in np.flatnonzero((values < lowest) | (values > highest))[:1]:
            text = f"{BLOCKS[block].title} is {values[index]:.2f}, outside the usual {lowest} to {highest}."
            found.append((f"{text} The light may have been misread.", block, int(index)))
    for index, limit in enumerate((110, 50)):
        if abs(parameters.camera.angles[index]) > limit:
            text = f"The head's {BLOCKS['rotation'].labels[index]} is past {limit} degrees"
            found.append((f"{text}: left and right may be swapped in the anchors.", "rotation", index))
    return [Doubt("implausible", *each) for each in found]
