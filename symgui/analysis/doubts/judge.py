"""All of a fit's doubts, the likeliest cause first."""

import numpy as np

from symgui.analysis.doubts.anchors import ALIKE, UNLIKE, misplaced, strays
from symgui.analysis.doubts.doubt import Doubt
from symgui.analysis.doubts.patch import Patch
from symgui.analysis.doubts.photo import photo_doubts
from symgui.analysis.doubts.values import implausible_values
from symgui.analysis.evidence import gather_evidence
from symgui.arrays import Array
from symgui.fitting.request import FitRequest
from symgui.fitting.result import FitResult
from symgui.mesh.vectors import lengths
from symgui.photo.photo import Photo
from symgui.render.scene import Scene
from symgui.solver.levenberg_marquardt import Stop

_PROFILE_YAW = 60
_FURTHEST_OUTLINE = 0.4
"""The mean from the fitted profile to the photo's: in millimetres, or in pixels if those are larger."""


def doubt_fit(scene: Scene, photo: Photo, result: FitResult, landmarks: Array, patch: Patch) -> list[Doubt]:
    """Empty for a fit that looks sound. What merely follows from a known cause is left out."""
    doubts = [
        Doubt("not_finite", f"Stage {number}'s cost was not a number. Check its weights and locks.")
        for number, stage in enumerate(result.stages, 1)
        if Stop.NOT_FINITE in stage.stop
    ]
    parameters = scene.parameters
    finished = result.finished_stages == len(result.recipe.stages) and not parameters.light.is_untouched
    # A fit that is not finished says nothing either way.
    resemblance = patch.resemblance if finished else (ALIKE + UNLIKE) / 2
    faults = photo_doubts(patch, landmarks, parameters.camera)
    if off_face := misplaced(scene, photo, result.inputs, landmarks, resemblance, hard=bool(faults)):
        return [*doubts, off_face]
    doubts += [*faults, *filter(None, [strays(scene, result.inputs)])]
    if not doubts and resemblance < UNLIKE:
        text = "The fitted face does not look like the photo."
        doubts.append(Doubt("unlike", f"{text} Check the anchors, and brush out whatever is not the face."))
    if not doubts and finished and _misses_profile(scene, photo, result):
        text = "The fitted profile does not follow the one in the photo."
        doubts.append(Doubt("profile", f"{text} Place the anchors of nose, lips and chin on it by hand."))
    return doubts or implausible_values(parameters)


def _misses_profile(scene: Scene, photo: Photo, result: FitResult) -> bool:
    camera = scene.parameters.camera
    if abs(camera.angles[0]) < _PROFILE_YAW or "outline" not in result.recipe.stages[-1].active_weights:
        return False
    outline = gather_evidence(FitRequest(scene.model, photo, result.inputs), scene.parameters).outline
    misses = lengths(outline.landed - outline.targets)
    return len(misses) > 0 and float(np.mean(misses)) > _FURTHEST_OUTLINE * max(camera.scale, 1)
