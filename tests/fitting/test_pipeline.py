from dataclasses import replace

import msgspec
import numpy as np
import pytest

from symgui.analysis.assessment import assess
from symgui.analysis.evidence import gather_evidence
from symgui.annotation.landmark_fit import fit_anchors
from symgui.errors import InputError
from symgui.fitting.pipeline import fit
from symgui.fitting.recipes import RECIPES
from symgui.fitting.request import FitRequest, Resume
from symgui.landmarks.anchors import Anchor, anchor_points
from symgui.landmarks.schemes import FIVE_POINT, IBUG68, mirror_name
from symgui.mesh.vectors import degrees_between
from symgui.model.pairs import Pairs
from symgui.photo.photo import Photo
from symgui.render.scene import Scene
from tests.rendered import locate_anchors, pose_error, rendered_face


@pytest.fixture(scope="module")
def face(model):
    return rendered_face(model, 11, angles=(18, 4, -6), light=(-55, 15))


@pytest.fixture(scope="module")
def request_(model, face):
    return FitRequest.of(model, face.photo, face.anchors)


@pytest.fixture(scope="module")
def result(request_):
    return fit(request_)


def same(a, b):
    return a.to_plain() == b.to_plain()


def test_recovers_the_pose_of_most_heads(model):
    faces = [rendered_face(model, seed) for seed in range(5)]
    fits = [fit(FitRequest.of(model, face.photo, face.anchors)) for face in faces]
    errors = [pose_error(f.parameters.camera, face.truth.camera) for f, face in zip(fits, faces, strict=True)]
    assert np.median(errors) < 3 and max(errors) < 6


def test_recovers_light_and_shape(model, face, result):
    found = result.parameters
    assert degrees_between(found.light.direction, face.truth.light.direction) < 5
    assessment = assess(model, face.photo, result)
    assert assessment.l1 < 4
    assert assessment.doubts == ()
    true, fitted, mean = (
        v[model.face_mask]
        for v in (
            Scene(model, face.truth).normals,
            Scene(model, found).normals,
            Scene(model, result.stages[0].parameters).normals,
        )
    )
    assert np.abs(fitted - true).mean() < 0.7 * np.abs(mean - true).mean()


def test_history_covers_every_stage_and_region(result):
    assert [stage.name for stage in result.stages] == ["Pose", "Shape", "Light", "All", "Regions"]
    assert {row.region for row in result.history if row.stage == 4} == {"eyes", "nose", "mouth", "rest"}
    assert sum(row.iteration > 0 for row in result.history) == sum(
        stage.iterations for stage in result.stages
    )
    assert same(result.history[-1].parameters, result.parameters)


@pytest.mark.parametrize("stage", [0, 2, 3, 4])
def test_rerunning_from_a_stage_changes_nothing(request_, result, stage):
    again = fit(replace(request_, resume=Resume(result, stage)))
    assert same(again.parameters, result.parameters)
    assert [row.costs for row in again.history] == [row.costs for row in result.history]


def test_stopping_keeps_the_state_reached_and_can_be_resumed(request_, result):
    rows = []
    stopped = fit(
        request_, rows.append, lambda: bool(rows) and (rows[-1].stage, rows[-1].iteration) == (3, 2)
    )
    assert stopped.stopped
    assert stopped.stages[-1].stop == "stopped on request"
    assert same(stopped.parameters, rows[-1].parameters)
    assert same(fit(replace(request_, resume=Resume(stopped, 4))).parameters, result.parameters)


def test_the_paper_recipe_frees_only_what_the_paper_does(model, request_):
    stages = [stage.parameters for stage in fit(request_.with_inputs(recipe=RECIPES["paper"])).stages]
    assert not stages[0].identity.shape.any()
    assert np.count_nonzero(stages[1].identity.shape) == round(0.2 * model.shape.count)
    assert np.count_nonzero(stages[2].identity.albedo) == round(0.2 * model.albedo.count)
    assert stages[3].identity.shape.all()
    assert not stages[3].identity.region_shape.any()
    assert stages[4].identity.region_shape.all()
    assert (stages[4].colour.gamma, stages[4].light.shadows, stages[4].expression.any()) == (1, False, False)


def test_symmetry_evens_the_albedo_only_through_the_pairs_given(request_):
    def after_light(recipe, pairs=request_.inputs.pairs):
        return fit(replace(request_, last_stage=2).with_inputs(recipe=RECIPES[recipe], pairs=pairs))

    without = after_light("paper-no-symmetry")
    assert after_light("paper").stages[2].albedo_asymmetry < without.stages[2].albedo_asymmetry / 2
    assert same(after_light("paper", Pairs()).parameters, without.parameters)


def test_a_grey_photo_gets_a_grey_reconstruction(model, request_):
    grey = Photo(request_.photo.pixels[..., [1, 1, 1]].copy())
    assessment = assess(model, grey, fit(replace(request_, photo=grey, last_stage=3)))
    assert np.ptp(assessment.reconstruction[..., :3], axis=2).max() <= 1
    assert assessment.l1 < 5


def test_five_anchors_are_enough(model, face):
    points = locate_anchors(model, face.truth, FIVE_POINT)
    five = {name: Anchor(*point) for name, point in zip(FIVE_POINT, points.tolist(), strict=True)}
    found = fit(FitRequest.of(model, face.photo, five)).parameters
    assert pose_error(found.camera, face.truth.camera) < 5
    assert degrees_between(found.light.direction, face.truth.light.direction) < 8


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda anchors: dict(list(anchors.items())[:4]), "Add: centre of the right pupil"),
        (lambda anchors: {name: Anchor(a.x, a.y, hidden=True) for name, a in anchors.items()}, "there are 0"),
        (lambda anchors: dict.fromkeys(anchors, Anchor(9, 9)), "one spot"),
        (lambda anchors: {name: Anchor(a.x, 2 * a.x) for name, a in anchors.items()}, "one line"),
        (lambda anchors: anchors | {"chin": Anchor(float("nan"), 3)}, "chin"),
        (lambda anchors: {name: Anchor(a.x + 5000, a.y) for name, a in anchors.items()}, "outside the photo"),
    ],
)
def test_unusable_anchors_are_refused_with_the_cause(request_, spoil, message):
    with pytest.raises(InputError, match=message):
        fit(request_.with_inputs(anchors=spoil(request_.inputs.anchors)))


@pytest.mark.parametrize("case", ["black", "white", "noise", "scattered", "swapped", "all excluded"])
def test_hopeless_input_gives_finite_numbers_and_doubts(model, request_, case):
    rng, shape = np.random.default_rng(0), request_.photo.pixels.shape
    changes = {
        "black": {"photo": Photo(np.zeros(shape, np.uint8))},
        "white": {"photo": Photo(np.full(shape, 255, np.uint8))},
        "noise": {"photo": Photo(rng.integers(0, 256, shape, np.uint8))},
        "scattered": {"anchors": {name: Anchor(*rng.uniform(0, 400, 2).tolist()) for name in IBUG68}},
        "swapped": {
            "anchors": {mirror_name(name): anchor for name, anchor in request_.inputs.anchors.items()}
        },
        "all excluded": {"excluded": ((200, 200, 900),)},
    }[case]
    spoilt = replace(request_, photo=changes.pop("photo", request_.photo)).with_inputs(**changes)
    result = fit(spoilt)
    assessment = assess(model, spoilt.photo, result)
    assert result.parameters.fault(model) is None
    assert np.isfinite(
        [assessment.l1, *assessment.identity, *result.parameters.identity.coefficients()]
    ).all()
    assert assessment.doubts


def test_a_fit_without_priors_stays_finite_and_finds_the_light(model, face, request_):
    priorless = request_.inputs.recipe
    for term in ("shape_prior", "albedo_prior", "light_prior", "camera_prior", "expression_prior"):
        priorless = priorless.without_term(term)
    found = fit(request_.with_inputs(recipe=priorless)).parameters
    assert found.fault(model) is None
    assert degrees_between(found.light.direction, face.truth.light.direction) < 8


def test_a_locked_value_stays_and_a_term_that_is_off_is_left_out(request_):
    stage = msgspec.structs.replace(request_.inputs.recipe.stages[2], off=("symmetry",))
    changed = replace(request_, last_stage=2).with_inputs(
        recipe=request_.inputs.recipe.with_stage(2, stage),
        locked={("light_direction", 0): 10.0},
    )
    result = fit(changed)
    assert result.parameters.light.angles[0] == 10
    assert "symmetry" not in result.history[-1].costs


def test_an_excluded_patch_does_not_affect_the_light(face, request_, result):
    x, y = anchor_points(face.anchors, ["left_jaw_4", "nose_tip"]).mean(axis=0)
    pixels = face.photo.pixels.copy()
    pixels[int(y) - 12 : int(y) + 12, int(x) - 12 : int(x) + 12] = (0, 255, 0)
    covered = replace(request_, photo=Photo(pixels)).with_inputs(excluded=((x, y, 22),))
    found = fit(covered).parameters
    assert np.linalg.norm(gather_evidence(covered, found).samples - (x, y), axis=1).min() > 20
    assert degrees_between(found.light.direction, result.parameters.light.direction) < 2


@pytest.mark.parametrize("angles", [(0, 0, 170), (55, 0, 0), (-40, 25, 30)])
def test_anchors_alone_give_the_pose_at_any_roll_and_far_turned(model, angles):
    rotated = rendered_face(model, 5, angles=angles, size=(200, 200))
    found = fit_anchors(model, rotated.anchors, rotated.photo.size)
    assert pose_error(found.camera, rotated.truth.camera) < 5
    misses = np.linalg.norm(locate_anchors(model, found, IBUG68) - anchor_points(rotated.anchors), axis=1)
    assert misses.mean() / found.camera.scale < 1.2
