"""Several photos of one person, fitted as one problem."""

from dataclasses import replace

import numpy as np
import pytest

from symgui.analysis.evidence import gather_evidence
from symgui.fitting.pipeline import fit, fit_views
from symgui.fitting.request import FitRequest, Resume
from symgui.mesh.vectors import degrees_between
from symgui.render.scene import Scene
from tests.rendered import pose_error, rendered_face

VIEWS = [((0, 3, 0), (30, 10)), ((45, -5, 4), (-20, 30)), ((-40, 8, -6), (0, 15))]


@pytest.fixture(scope="module")
def faces(model):
    return [rendered_face(model, 5, angles, light) for angles, light in VIEWS]


@pytest.fixture(scope="module")
def requests(model, faces):
    return [FitRequest.of(model, face.photo, face.anchors) for face in faces]


@pytest.fixture(scope="module")
def joint(requests):
    return fit_views(requests)


def shape_error(model, found, truth):
    """Millimetres over the face, after the best shift and scale."""
    a, b = (Scene(model, each).neutral[model.face_mask] for each in (found, truth))
    a, b = a - a.mean(axis=0), b - b.mean(axis=0)
    return np.linalg.norm(a * np.vdot(a, b) / np.vdot(a, a) - b, axis=1).mean()


def test_views_share_the_person_and_keep_their_own_pose_and_light(model, faces, requests, joint):
    person = joint[0].parameters.identity.coefficients()
    for face, result in zip(faces, joint, strict=True):
        assert np.array_equal(result.parameters.identity.coefficients(), person)
        assert pose_error(result.parameters.camera, face.truth.camera) < 3
        assert degrees_between(result.parameters.light.direction, face.truth.light.direction) < 6
    alone = shape_error(model, fit(requests[0]).parameters, faces[0].truth)
    assert shape_error(model, joint[0].parameters, faces[0].truth) < 0.85 * alone
    assert all(sum(step.view_costs) == pytest.approx(step.total) for step in joint[1].history)


def test_the_order_of_the_views_does_not_matter(model, requests, joint):
    assert shape_error(model, fit_views(requests[::-1])[0].parameters, joint[0].parameters) < 0.05


def test_a_prior_on_the_person_counts_once(joint):
    last = [step for step in joint[0].history if step.stage == 3 and step.accepted][-1]
    weight = joint[0].recipe.stages[3].weights["albedo_prior"]
    assert last.costs["albedo_prior"] == pytest.approx(weight * np.sum(last.parameters.identity.albedo**2))


def test_a_joint_fit_resumes_exactly(requests, joint):
    again = fit_views(
        [replace(each, resume=Resume(old, 4)) for each, old in zip(requests, joint, strict=True)]
    )
    assert [each.parameters.to_plain() for each in again] == [each.parameters.to_plain() for each in joint]


def test_a_lock_on_the_person_holds_in_all_views_and_one_on_a_pose_in_its_own(requests):
    locked = requests[1].with_inputs(locked={("shape", 0): 2.0, ("rotation", 2): 1.0})
    first, second = (each.parameters for each in fit_views([replace(requests[0], last_stage=1), locked]))
    assert first.identity.shape[0] == second.identity.shape[0] == 2
    assert second.camera.angles[2] == 1 != first.camera.angles[2]


def test_the_same_view_again_adds_little(requests):
    costs = [fit_views([replace(requests[0], last_stage=0)] * n)[0].history[0].total for n in (1, 4)]
    assert 1 < costs[1] / costs[0] < 1.5


def test_a_turned_view_shows_its_outline_matches_and_a_frontal_one_has_none(requests, joint):
    front, turned = (gather_evidence(requests[i], joint[i].parameters).outline for i in (0, 1))
    assert not len(front.landed) and len(turned.landed) > 30
    assert np.median(np.linalg.norm(turned.landed - turned.targets, axis=1)) < 1.5
