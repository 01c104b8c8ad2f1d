"""Our solver beside others on the same work. Each function returns our time and the peer's, in seconds."""

import time
from contextlib import suppress
from dataclasses import replace

import numpy as np
from scipy.optimize import least_squares

from symgui.annotation.landmark_fit import fit_anchors
from symgui.fitting.pipeline import fit
from symgui.fitting.problem import Problem
from symgui.fitting.request import FitRequest
from symgui.fitting.setup import observe, stage_space
from symgui.fitting.view_cost import ViewCost
from symgui.landmarks.anchors import anchor_points
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core
from symgui.solver.levenberg_marquardt import minimise
from tests.rendered import locate_anchors

SCIPY_SETTINGS = [
    {"method": method, "tr_solver": solver, "x_scale": "jac"}
    for method in ("trf", "dogbox")
    for solver in ("lsmr", "exact")
]


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


class _Reached(Exception):
    pass


def frozen_stage_four(request: FitRequest):
    """Stage 4's problem, bound once at its start."""
    start = fit(replace(request, last_stage=2)).parameters
    stage = request.inputs.recipe.stages[3]
    view = ViewCost(
        observe(request)[0], stage_space(Scene(request.model, start), stage), stage.active_weights
    )
    problem = Problem([view])
    problem.update_correspondences(problem.start)
    problem.update_correspondences = lambda x: False
    return problem


def beside_scipy(problem):
    """scipy stops as soon as it is within 0.5% of our final cost, and the quickest of its settings counts."""
    (view,) = problem.views
    space = view.space

    def weighted(x, slopes):
        (parameters,) = problem.parameters(x.copy())
        return [
            (view.weights[name] ** 0.5, term.evaluate(parameters, slopes))
            for name, term in view.terms.items()
        ]

    def residuals(x):
        values = np.concatenate([scale * part.values for scale, part in weighted(x, False)])
        if values @ values <= 1.005 * goal:
            raise _Reached
        return values

    def jacobian(x):
        parts = weighted(x, True)
        matrix, row = np.zeros((sum(len(part.values) for _, part in parts), space.size)), 0
        for scale, part in parts:
            for block, slopes in (
                part.jacobians | {b: np.diag(d) for b, d in part.diagonals.items()}
            ).items():
                if block in space.columns:
                    matrix[row : row + len(slopes), space.columns[block]] = scale * slopes
            row += len(part.values)
        return matrix

    def scipys(settings):
        started = time.perf_counter()
        with suppress(_Reached):
            least_squares(
                residuals,
                problem.start,
                jacobian,
                (problem.lower_bounds, problem.upper_bounds),
                max_nfev=25,
                **settings,
            )
            return np.inf
        return time.perf_counter() - started

    with one_core():
        started = time.perf_counter()
        goal = minimise(problem, problem.start, iterations=30, tolerance=5e-3).cost
        ours = time.perf_counter() - started
        return ours, min(map(scipys, SCIPY_SETTINGS))


def beside_product(request):
    """The mean stage 4 iteration, with its rebinds and set-up, and a product about twice its own J'J."""
    stage = fit(request).stages[3]
    matrix = np.random.default_rng(0).normal(size=(9000, 230)).astype(np.float32)
    with one_core():
        product = np.median([seconds(lambda: matrix.T @ matrix) for _ in range(15)])
    return stage.seconds / stage.iterations, product


class Eos:
    def __init__(self, folder):
        import eos

        self._eos = eos
        shape = eos.morphablemodel.load_model(str(folder / "sfm_shape_3448.bin"))
        self._model = eos.morphablemodel.MorphableModel(
            shape.get_shape_model(),
            eos.morphablemodel.load_blendshapes(str(folder / "expression_blendshapes_3448.bin")),
            color_model=eos.morphablemodel.PcaModel(),
            vertex_definitions=None,
            texture_coordinates=shape.get_texture_coordinates(),
        )
        self._mapper = eos.core.LandmarkMapper(str(folder / "ibug_to_sfm.txt"))
        self._tables = (
            eos.morphablemodel.load_edge_topology(str(folder / "sfm_3448_edge_topology.json")),
            eos.fitting.ContourLandmarks.load(str(folder / "ibug_to_sfm.txt")),
            eos.fitting.ModelContour.load(str(folder / "sfm_model_contours.json")),
        )

    def beside(self, request):
        """Also each fitter's mean miss in pixels, over the landmarks that eos has a vertex for."""
        points, (width, height) = anchor_points(request.inputs.anchors), request.photo.size
        landmarks = [self._eos.core.Landmark(str(i + 1), point) for i, point in enumerate(points)]
        started = time.perf_counter()
        mesh, pose, *_ = self._eos.fitting.fit_shape_and_pose(
            self._model, landmarks, self._mapper, width, height, *self._tables
        )
        between = time.perf_counter()
        parameters = fit_anchors(request.model, request.inputs.anchors, request.photo.size)
        ours = time.perf_counter() - between

        mapped = {i: int(vertex) for i in range(68) if (vertex := self._mapper.convert(str(i + 1)))}
        vertices = np.column_stack([np.array(mesh.vertices)[list(mapped.values())], np.ones(len(mapped))])
        clip = vertices @ (pose.get_projection() @ pose.get_modelview()).T
        theirs = (clip[:, :2] / clip[:, 3:] * (1, -1) + 1) / 2 * (width, height)
        landed = locate_anchors(request.model, parameters, list(request.inputs.anchors))[list(mapped)]
        misses = [np.linalg.norm(found - points[list(mapped)], axis=1).mean() for found in (landed, theirs)]
        return ours, between - started, *misses
