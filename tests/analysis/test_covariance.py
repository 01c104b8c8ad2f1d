from dataclasses import replace

import numpy as np
import pytest

from symgui.analysis.covariance import stage_covariance
from symgui.fitting.pipeline import fit, stage_problem
from symgui.fitting.recipe import Recipe, Stage
from symgui.fitting.recipes import POSE
from symgui.fitting.request import FitRequest
from symgui.landmarks.anchors import anchor_points, anchors_from_points
from symgui.landmarks.schemes import IBUG68
from symgui.render.parameters import Parameters
from tests.rendered import locate_anchors, rendered_face

SHARP = IBUG68[36:48] + IBUG68[31:36] + IBUG68[48:]


@pytest.fixture(scope="module")
def face(model):
    return rendered_face(model, 3)


def posing(model, face, anchors, free=POSE, **others):
    stage = Stage(name="Pose", free=free, weights={"anchors": float(len(SHARP))}, tolerance=1e-8)
    return FitRequest.of(model, face.photo, anchors, Recipe(name="pose", stages=(stage,)), **others)


def test_it_is_the_scatter_of_fits_to_noisy_anchors(model, face):
    camera, rng = face.truth.camera, np.random.default_rng(0)
    exact = locate_anchors(model, Parameters.mean(model, camera), SHARP)
    noisy = (exact + rng.normal(0, camera.scale, exact.shape) for _ in range(80))
    results = [fit(posing(model, face, anchors_from_points(SHARP, points))) for points in noisy]
    expected = stage_covariance(model, [face.photo], results[:1], 0).of("rotation")
    scatter = np.std([result.parameters.camera.angles for result in results], axis=0)
    assert scatter == pytest.approx(np.diag(expected) ** 0.5, rel=0.25)


def test_a_locked_value_is_certain_and_one_that_no_term_sees_is_unknown(model, face):
    anchors = anchors_from_points(SHARP, anchor_points(face.anchors, SHARP))
    request = posing(model, face, anchors, (*POSE, "specular"), locked={("rotation", 1): 4.0})
    covariance = stage_covariance(model, [face.photo], [fit(request)], 0)
    yaw, pitch, roll = np.diag(covariance.of("rotation"))
    assert pitch == 0 and yaw > roll > 0 and covariance.of("specular") == np.inf


def test_it_inverts_the_whole_normal_matrix_and_not_the_solvers(model, face):
    request = replace(FitRequest.of(model, face.photo, face.anchors), last_stage=3)
    result = fit(request)
    problem = stage_problem([request], [result.parameters], result.recipe.stages[3])
    whole, cut = (problem.linearise(problem.start, whole).groups[0].hessian for whole in (True, False))
    shape = np.ix_(*[problem.columns["shape", 0]] * 2)
    found = np.trace(stage_covariance(model, [face.photo], [result], 3).of("shape"))
    gaps = [abs(np.trace(np.linalg.inv(hessian)[shape]) / found - 1) for hessian in (whole, cut)]
    assert gaps[0] < 0.01 and gaps[0] < gaps[1]
