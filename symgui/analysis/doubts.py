"""Signs that a fit has gone wrong, each with its likely cause."""

from dataclasses import dataclass

import numpy as np

from symgui.analysis.metrics import Comparison
from symgui.annotation.landmark_fit import anchor_misses
from symgui.fitting.result import FitResult
from symgui.landmarks.schemes import OUTLINE, describe
from symgui.model.morphable import MorphableModel
from symgui.render.parameters import BLOCKS, Parameters
from symgui.render.scene import Scene
from symgui.solver.levenberg_marquardt import Stop

_LARGEST_COEFFICIENT, _LARGEST_SPREAD = 5.0, 1.6
"""Standard deviations: of one coefficient, and of the root mean square of them all."""
_PLAUSIBLE = {"gain": (0.4, 2.5), "offset": (-0.3, 0.3), "specular": (0.0, 0.6), "harmonics": (-1.5, 1.5)}
_FURTHEST_ANCHORS, _FURTHEST_ANCHOR = 4.0, 12.0
"""Millimetres: the median of them all, and any one of them."""
_LARGEST_L1 = 22.0
_LEAST_CONTRAST = 1.0
_SMALLEST_SCALE = 0.25
"""Pixels per millimetre: about 16 pixels between the pupils."""


@dataclass(frozen=True)
class Doubt:
    text: str
    block: str | None = None
    """Which of `BLOCKS` holds the value in doubt, if one does."""
    index: int | None = None


def implausible_values(model: MorphableModel, parameters: Parameters) -> list[Doubt]:
    doubts = []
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
            doubts.append(Doubt(f"The {block} is unlike a real face's ({extent}): {cause}.", block, worst))
    for block, (lowest, highest) in _PLAUSIBLE.items():
        values = parameters.block(block)
        for index in np.flatnonzero((values < lowest) | (values > highest))[:1]:
            text = f"{BLOCKS[block].title} is {values[index]:.2f}, outside the usual {lowest} to {highest}."
            doubts.append(Doubt(f"{text} The light may have been misread.", block, int(index)))
    for index, limit in enumerate((110, 50)):
        if abs(parameters.camera.angles[index]) > limit:
            text = f"The head's {BLOCKS['rotation'].labels[index]} is past {limit} degrees"
            doubts.append(Doubt(f"{text}: left and right may be swapped in the anchors.", "rotation", index))
    return doubts


def doubt_fit(scene: Scene, result: FitResult, comparison: Comparison) -> list[Doubt]:
    """Empty for a fit that looks sound. The likeliest cause comes first."""
    doubts = [
        Doubt(
            f"Stage {number} could not go on, because its cost was not a number. Check its weights and locks."
        )
        for number, stage in enumerate(result.stages, 1)
        if Stop.NOT_FINITE in stage.stop
    ]
    doubts += _anchor_doubts(scene, result) + implausible_values(scene.model, scene.parameters)
    if scene.parameters.camera.scale < _SMALLEST_SCALE:
        doubts.append(Doubt("The face is too small in the photo for its shape to be seen."))
    if comparison.contrast < _LEAST_CONTRAST:
        doubts.append(Doubt("The photo is blank under the anchors: they may be off the face."))
    finished = len(result.stages) == len(result.recipe.stages) and not result.stopped
    if finished and comparison.l1 > _LARGEST_L1:
        worst = max(comparison.region_l1, key=comparison.region_l1.__getitem__, default="rest")
        place = "cheeks and forehead" if worst == "rest" else worst
        text = (
            f"The reconstruction is far from the photo (L1 {comparison.l1:.0f}), most of all on the {place}"
        )
        doubts.append(Doubt(f"{text}: something may cover the face, or the anchors may not be on it."))
    return doubts


def _anchor_doubts(scene: Scene, result: FitResult) -> list[Doubt]:
    by_name = anchor_misses(scene, result.inputs)
    names = [name for name in by_name if name not in OUTLINE] or list(by_name)
    misses = np.array([by_name[name] for name in names])
    if np.median(misses) > _FURTHEST_ANCHORS:
        text = f"The face misses its anchors by {np.median(misses):.0f} mm"
        return [Doubt(f"{text}: they may be swapped, out of order, or from another photo.")]
    if misses.max() > _FURTHEST_ANCHOR:
        place = describe(names[misses.argmax()])
        return [Doubt(f"One anchor is {misses.max():.0f} mm from the face and may be misplaced. {place}.")]
    return []
