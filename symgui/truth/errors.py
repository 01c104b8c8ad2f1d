"""How far a fit is from the truth."""

from collections.abc import Iterable, Iterator

import numpy as np

from symgui.analysis.shape_score import scan_error
from symgui.analysis.truth import Truth
from symgui.annotation.landmark_fit import anchors_on_mesh
from symgui.landmarks.anchors import Anchors, anchor_points
from symgui.mesh.vectors import degrees_between, lengths
from symgui.model.morphable import MorphableModel
from symgui.render.camera import degrees_turned
from symgui.render.lighting import direction_from_angles
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core
from symgui.truth.scans import read_scan


def true_errors(model: MorphableModel, parameters: Parameters, truth: Truth) -> dict[str, float]:
    """Those of `analysis.truth.TRUE_ERRORS` that `truth` allows. An unusable scan is an `InputError`."""
    return next(errors_along(model, [parameters], truth))


def errors_along(
    model: MorphableModel, steps: Iterable[Parameters], truth: Truth
) -> Iterator[dict[str, float]]:
    """`true_errors` for each step of a fit. The shape, which is slow, is scored only when it changes."""
    known = {name: at for name, at in truth.landmarks.items() if not at.hidden and name in model.anchor_names}
    scored, shape_error = np.empty(0), np.nan
    for parameters in steps:
        scene, errors = Scene(model, parameters), {}
        with one_core():
            if truth.scan:
                if not np.array_equal(scene.vertices, scored):
                    scored = scene.vertices
                    shape_error = scan_error(read_scan(truth.scan), model, scored)
                errors["shape_mm"] = shape_error
            if truth.light:
                direction = direction_from_angles(np.array(truth.light))
                errors["light_degrees"] = degrees_between(parameters.light.direction, direction)
            if truth.pose:
                errors["pose_degrees"] = degrees_turned(parameters.camera, np.array(truth.pose))
            if len({(at.x, at.y) for at in known.values()}) > 1:
                errors["landmarks_percent"] = _landmark_error(scene, known)
        yield errors


def _landmark_error(scene: Scene, known: Anchors) -> float:
    """The mean miss over the diagonal of the true points' box, which serves a profile too."""
    points = anchor_points(known)
    misses = lengths(scene.parameters.camera.project(anchors_on_mesh(scene, list(known))) - points)
    return float(100 * misses.mean() / np.hypot(*np.ptp(points, axis=0)))
