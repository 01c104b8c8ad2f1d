"""What the builder learns from fits, on made-up ones whose truth is known."""

from dataclasses import replace

import numpy as np

from symgui.model.pca import combine
from symgui.render.camera import Camera
from symgui.render.parameters import Parameters
from symgui.training.calibration.crowd import AGES, learn_crowd, photos_of
from symgui.training.calibration.depth import learn_depth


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


def test_the_photos_for_measuring_are_not_learnt_from(data):
    learnt, measured = (photos_of(data / "fairface", "child", chosen) for chosen in (True, False))
    assert min(len(learnt), len(measured)) > 40 and not set(learnt) & set(measured)
