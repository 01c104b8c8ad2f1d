"""What the builder learns from fits, on made-up ones whose truth is known."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from symgui.fitting.request import FitRequest
from symgui.model.pca import Pca, combine
from symgui.photo.photo import Photo
from symgui.render.camera import Camera
from symgui.render.colour import TOE
from symgui.render.parameters import Parameters
from symgui.render.picture import render
from symgui.render.scene import Scene
from symgui.terms.white_point import plain_skin
from symgui.training.calibration.aged_skin import age_factors, skin_pattern
from symgui.training.calibration.albedo import widened
from symgui.training.calibration.albedo_bias import colour_residuals, corrected_albedo
from symgui.training.calibration.crowd import AGES, learn_crowd, photos_of
from symgui.training.calibration.delighting import _without_own_highlights
from symgui.training.calibration.depth import learn_depth
from tests.rendered import rendered_face


def test_depth_comes_to_go_with_what_it_went_with_in_the_people():
    basis = np.eye(3, dtype=np.float32)[None]
    widths = np.random.default_rng(0).normal(size=500)
    move, factors = learn_depth(basis, np.column_stack([widths, 1 + 0 * widths, -widths]))
    covariance = factors[0] @ factors[0].T
    assert 0.5 < move[0, 1] <= 1 and covariance[0, 2] < -0.25
    assert 0.3 < covariance[1, 1] < 1


def test_age_and_smile_are_told_apart_though_children_smile_more(model):
    rng, blank = np.random.default_rng(0), Parameters.mean(model, Camera.framing(model.shape.mean, (9, 9)))
    young, smiling = np.eye(model.shape.count)[[0, 1]]

    def one(age):
        smile = rng.uniform(0, 1.3 if age == "child" else 0.6)
        expression = smile * (np.array(model.expressions.names) == "smile")
        shape = (age == "child") * young + smile * smiling
        return replace(blank, expression=expression).with_blocks({"shape": shape})

    guesses = dict.fromkeys(AGES, 0 * model.shape.mean)
    crowd = learn_crowd(model, guesses, {age: [one(age) for _ in range(300)] for age in AGES})
    lip = model.anchor_points(["upper_lip_top"])
    assert np.abs(crowd.ages["child"] - combine(model.shape.basis, young)).mean() < 0.05
    assert np.abs(crowd.ages["old"]).mean() < 0.05
    assert np.allclose(
        lip.of(crowd.smiles[..., 0]), lip.of(combine(model.shape.basis, smiling)), rtol=0.05, atol=0.01
    )
    assert not crowd.smiles[model.shape.mean[:, 1].argmax()].any()


def test_a_blush_that_every_fit_misses_joins_the_albedo_on_both_sides(model):
    mean = model.shape.mean
    x, y, z = np.abs(mean[:, 0]), mean[:, 1], mean[:, 2]
    blush = np.exp(-((x - 42) ** 2 + (y + 5) ** 2) / (2 * 12**2)) * (z > 0) * model.face_mask
    factors = np.exp(np.outer(blush, (0, -0.1, 0)), dtype=np.float32)
    truth = replace(model, albedo=Pca(model.albedo.mean * factors, model.albedo.basis))
    seen = Parameters.mean(model, Camera.framing(mean, (400, 400), (40, 0, 0)))
    photo = Photo(np.ascontiguousarray(render(truth, seen, whole_head=True)[..., :3]))

    learnt = corrected_albedo(model, 100 * colour_residuals(photo, Scene(model, seen))).mean
    red, green, _ = np.log((learnt + 1e-6) / (model.albedo.mean + 1e-6)).T
    assert np.allclose(green[model.mirror], green, atol=1e-4)
    assert -0.1 < (green - red)[blush > 0.8].mean() < -0.05
    assert np.array_equal(learnt[y.argmax()], model.albedo.mean[y.argmax()])


def test_the_photos_for_measuring_are_not_learnt_from(data):
    learnt, measured = (photos_of(data / "fairface", "child", chosen) for chosen in (True, False))
    assert min(len(learnt), len(measured)) > 40 and not set(learnt) & set(measured)


def test_a_widened_albedo_varies_as_before_and_in_the_new_way():
    rng = np.random.default_rng(0)
    basis, factor = rng.normal(size=(20, 3, 4)) * (4, 3, 2, 0), rng.normal(size=(20, 3, 1))
    wider = widened(Pca(np.zeros((20, 3)), basis), factor, rng.uniform(0.5, 2, 20)).basis.reshape(60, 4)
    both = np.dstack([basis, factor]).reshape(60, 5)
    assert np.allclose(wider @ wider.T, both @ both.T, atol=1e-3)


def test_a_glint_is_taken_from_dark_skin_but_not_stubble_or_a_lighter_patch():
    tone = np.array([0.12, 0.06, 0.035])
    light = np.tile(tone, (1, 1000, 1))
    light[0, :3] = tone + 0.2, (0.04, 0.04, 0.04), 1.5 * tone
    found = _without_own_highlights(light, np.ones((1, 1000)), SimpleNamespace(areas=np.ones(1000)))
    assert np.allclose(found[0, 0], tone, atol=0.012) and np.allclose(found[0, 1:], light[0, 1:])


def test_a_skin_pattern_has_the_mark_that_the_model_lacks_and_not_the_light(model):
    face = rendered_face(model, 1, angles=(0, 0, 0), light=(30, 10))
    scene, pixels = Scene(model, face.truth), face.photo.pixels.copy()
    cheek = np.linalg.norm(abs(model.shape.mean[:, :2]) - (35, 0), axis=1) + 99 * ~model.face_mask
    for x, y in scene.pixels[cheek < 6].astype(int):
        pixels[y - 4 : y + 5, x - 4 : x + 5] = 0.7 * face.photo.pixels[y - 4 : y + 5, x - 4 : x + 5]
    # Brushed in, since the visibility map takes so hard a mark for cover.
    brushed = ((*face.truth.camera.position, 200 * face.truth.camera.scale),)
    marked, plain = (
        skin_pattern(FitRequest.of(model, photo, face.anchors, included=brushed), scene)
        for photo in (Photo(pixels), face.photo)
    )
    assert (marked - plain)[cheek < 4].mean() < -0.15
    truth = np.log(scene.albedo.clip(0, 1) + TOE)
    assert (plain - (truth + truth[model.mirror]) / 2)[plain_skin(model)].std(axis=0).max() < 0.04
    patterns = {"baby": [plain], "child": [plain], "adult": [plain], "old": [marked]}
    young, old = age_factors(model, patterns).transpose(2, 0, 1)
    assert not young.any() and old[cheek < 4].mean() < -0.08
