"""Every term's Jacobian, for every block, against central differences."""

from dataclasses import replace

import msgspec
import numpy as np
import pytest

from symgui.fitting.problem import Problem
from symgui.fitting.recipe import Stage
from symgui.fitting.request import FitRequest
from symgui.fitting.setup import observe, stage_space
from symgui.fitting.view_cost import ViewCost
from symgui.photo.photo import Photo
from symgui.render.parameters import BLOCKS
from symgui.render.scene import Scene
from symgui.terms.catalogue import TERMS
from symgui.terms.jacobian_check import TOLERANCE, jacobian_errors
from tests.rendered import rendered_face

EVERYTHING = Stage(name="all", free=tuple(BLOCKS), weights=dict.fromkeys(TERMS, 1.0))


@pytest.fixture(
    scope="module", params=["colour", "grey with a lens", "paper", "one region", "clipped", "profile"]
)
def setting(request, model):
    yaw = 80 if request.param == "profile" else 20
    face = rendered_face(model, 3, angles=(yaw, 5, -8), light=(35, 15), plain=request.param == "paper")
    pixels, focal = face.photo.pixels, None
    if request.param == "grey with a lens":
        pixels, focal = pixels[..., [1, 1, 1]].copy(), 900.0
    if request.param == "clipped":
        pixels = np.clip(2.2 * pixels - 90, 0, 255).astype(np.uint8)
    observed, _ = observe(FitRequest.of(model, Photo(pixels, focal), face.anchors))
    rng = np.random.default_rng(0)
    truth = replace(face.truth, camera=replace(face.truth.camera, centre=np.array([120.0, 260.0])))
    parameters = truth.with_blocks(
        {
            "expression": rng.uniform(0.03, 0.1, len(truth.expression)),
            "harmonics": rng.normal(0, 0.1, 8),
            "gain": (1.05, 0.95, 1.0),
            "directed": (0.8, 0.7, 0.75),
            "contrast": [0.8],
            "specular": [0.1],
        }
    )
    # Bright spots where the surface faces the light, so that the highlight term has something to hold.
    spotted = observed.colours.pixels.copy()
    spotted[::9, ::9] += 0.4
    observed = replace(
        observed,
        pyramid=(observed.pyramid[0], replace(observed.colours, pixels=spotted), observed.pyramid[2]),
    )
    return observed, stage_space(
        Scene(model, parameters), EVERYTHING, 3 if request.param == "one region" else None
    )


@pytest.mark.parametrize("name", TERMS)
def test_jacobian_matches_finite_differences(setting, name):
    observed, space = setting
    term = TERMS[name](observed, space)
    errors = jacobian_errors(term)
    residuals = term.evaluate(space.scene.parameters, False)
    if name == "pixels" and observed.colours.pixels.min() == 0:
        assert observed.clipping and term.clipped.mean() > 0.05
    frontal = space.scene.parameters.camera.angles[0] < 30
    idle = (name.startswith("region") and space.region is None) or (name == "outline" and frontal)
    assert len(residuals.values) or idle

    assert {block: error for block, error in errors.items() if not error <= TOLERANCE} == {}


def test_normal_equations_are_those_of_the_weighted_residuals(setting):
    observed, space = setting
    weights = {name: 1.0 + i for i, name in enumerate(TERMS)}
    problem = Problem([view := ViewCost(observed, space, weights)])
    problem.update_correspondences(problem.start)
    equations = problem.linearise(problem.start)
    hessian = equations.groups[0].hessian

    rows, strong_rows, values = [], [], []
    for name, term in view.terms.items():
        residuals = term.evaluate(problem.parameters(problem.start)[0], True)
        jacobian = np.zeros((len(residuals.values), space.size))
        for block, part in (
            residuals.jacobians | {b: np.diag(d) for b, d in residuals.diagonals.items()}
        ).items():
            jacobian[:, space.columns[block]] = part
        rows.append(np.sqrt(weights[name]) * jacobian)
        strong_rows.append(rows[-1].copy())
        for block, row in residuals.hessian_row_limit.items():
            strong_rows[-1][row:, space.columns[block]] = 0
        values.append(np.sqrt(weights[name]) * residuals.values)
    jacobian, strong, values = np.vstack(rows), np.vstack(strong_rows), np.concatenate(values)
    scales = np.sqrt(np.diag(jacobian.T @ jacobian)) + 1e-9
    assert np.abs((hessian - strong.T @ strong) / scales / scales[:, None]).max() < 1e-3
    # The rows that are left out must be faint for every unknown, judged against the whole Jacobian.
    assert (np.diag(hessian) / scales**2).min() > 0.5
    for gradient in (equations.gradient, *problem.gradients(problem.start)):
        assert np.abs((gradient - jacobian.T @ values) / scales).max() < 1e-3
    assert sum(equations.costs.values()) == pytest.approx(values @ values, rel=1e-4)


def test_only_the_first_fraction_of_components_is_free(setting, model):
    stage = msgspec.structs.replace(
        EVERYTHING, free=("shape", "albedo"), shape_fraction=0.2, albedo_fraction=0.0
    )
    assert stage_space(setting[1].scene, stage).free == {"shape": round(0.2 * model.shape.count)}
