"""The face that anchors alone suggest, quickly enough to follow a drag."""

from collections.abc import Mapping, Sequence

import numpy as np

from symgui.arrays import Array
from symgui.fitting.inputs import FitInputs
from symgui.fitting.problem import Problem
from symgui.fitting.recipe import Stage
from symgui.fitting.recipes import POSE
from symgui.fitting.setup import stage_space
from symgui.fitting.start import first_camera, usable_anchors
from symgui.fitting.view_cost import ViewCost
from symgui.landmarks.anchors import Anchors, anchor_points
from symgui.landmarks.schemes import OUTLINE
from symgui.model.anchor_sites import AnchorSites
from symgui.model.morphable import MorphableModel
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core
from symgui.solver.levenberg_marquardt import minimise
from symgui.terms.observations import Observations

_STAGE = Stage(
    name="Follow",
    free=(*POSE, "expression", "shape"),
    weights={"anchors": 80.0, "shape_prior": 1.0, "expression_prior": 1.0, "camera_prior": 1.0},
    shape_fraction=0.5,
    iterations=12,
    tolerance=0.01,
)
_MIDLINE, _BURIED = 2.0, 7.0
_AROUND = 1.2 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
"""Millimetres: a point this near the midline is on no side, and one this far behind the skin is unseen."""


def fit_anchors(
    model: MorphableModel,
    anchors: Anchors,
    size: tuple[int, int],
    own_points: Mapping[str, int] | None = None,
    start: Scene | None = None,
    stage: Stage = _STAGE,
) -> Parameters:
    """Pose, shape and expression from three or more anchors on a photo of `size`."""
    own_points = dict(own_points or {})
    usable = usable_anchors(model, anchors, own_points, fewest=3)
    camera = first_camera(model, usable, own_points, size)
    with one_core(), np.errstate(all="ignore"):
        space = stage_space(start or Scene(model, Parameters.mean(model, camera)), stage)
        problem = Problem([ViewCost(Observations(usable, camera.scale, own_points), space, stage.weights)])
        solution = minimise(problem, problem.start, iterations=stage.iterations, tolerance=stage.tolerance)
    return problem.parameters(solution.x)[0]


def anchors_on_mesh(scene: Scene, names: Sequence[str], own_points: Mapping[str, int] | None = None) -> Array:
    """(n, 3) places of the named anchors on the mesh, the outline's slid to where the camera sees them."""
    camera = scene.parameters.camera
    sites = AnchorSites(scene.model, names, own_points or {}, OUTLINE)
    places = sites.points.of(scene.vertices).astype(float)
    return places[sites.choose(camera.project(places), camera.rotation)[0]]


def out_of_sight(scene: Scene, places: Array) -> Array:
    """(n,) bool: which of the mesh's `places` (n, 3) are on the far side, behind the nose or the head."""
    camera = scene.parameters.camera
    rotated = camera.rotate(places)
    far_side = places[:, 0] * np.sign(camera.eye @ camera.rotation[:, 0]) < -_MIDLINE
    # A point on the silhouette is seen, so the deepest surface around it counts.
    around = camera.to_pixels(rotated)[:, None] + _AROUND * camera.scale
    return far_side & (scene.depth_buffer.depth_at(around).max(axis=1) < camera.depth(rotated) - _BURIED)


def anchor_misses(scene: Scene, inputs: FitInputs) -> dict[str, float]:
    """Millimetres from each anchor that takes part in a fit to its place on the fitted face."""
    anchors, camera = usable_anchors(scene.model, inputs.anchors, inputs.own_points), scene.parameters.camera
    landed = camera.project(anchors_on_mesh(scene, list(anchors), inputs.own_points))
    return dict(
        zip(anchors, np.linalg.norm(landed - anchor_points(anchors), axis=1) / camera.scale, strict=True)
    )
