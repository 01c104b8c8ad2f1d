"""What one side of the face takes from the other, and how the pairs decide it."""

from dataclasses import replace

import numpy as np
import pytest

from symgui.mesh.vectors import lengths
from symgui.model.morphable import Part
from symgui.model.pairs import Pairs, default_pairs, mirror_pairs
from symgui.photo.photo import Photo
from symgui.render.lighting import Light
from symgui.render.picture import paint
from symgui.render.scene import Scene
from tests.appearance.faces import (
    SIZE,
    darkening,
    face_skin,
    hard_light,
    nearest,
    photo_of,
    with_spot,
)
from tests.rendered import rendered_face


@pytest.mark.parametrize("millimetres", [2.5, 5])
@pytest.mark.parametrize("azimuth", [0, -20, 30])
def test_a_mole_stays_on_its_own_side(model, cheek, millimetres, azimuth):
    face = rendered_face(model, 1, angles=(0, 0, 0), light=(azimuth, 10), size=SIZE)
    ratio = darkening(model, with_spot(model, face.photo, face.truth, cheek, millimetres)[0], face.truth)
    assert ratio[cheek] < 0.6
    assert ratio[model.mirror[cheek]] > 0.88


def test_an_eye_in_the_dark_looks_the_same_way_as_the_other(model, front):
    light = Light(np.array([60.0, 0]), np.full(3, 0.005), np.ones(3), shadows=True)
    parameters, mean = replace(front.truth, light=light), model.shape.mean
    left, right = model.anchor_points(["left_pupil", "right_pupil"]).of(mean)
    eyeballs = np.flatnonzero(model.parts == Part.EYEBALL)

    def on_eyeball(pupil, across):
        return eyeballs[np.linalg.norm(mean[eyeballs] - pupil - (across, 0, -2), axis=1).argmin()]

    photo, _ = with_spot(model, photo_of(model, parameters), parameters, on_eyeball(left, 8), 2.5)
    ratio = darkening(model, photo, parameters)
    assert ratio[on_eyeball(right, 8)] < 0.4 < 0.7 < ratio[on_eyeball(right, -8)]


def with_rouge(model, parameters, vertex):
    """A photo of the head with one cheek darker, by 40% at `vertex`."""
    scene = Scene(model, parameters)
    rouge = 1 - 0.4 * np.exp(-((lengths(model.shape.mean - model.shape.mean[vertex]) / 14) ** 2))
    return Photo(paint(scene, scene.shade(scene.albedo * rouge[:, None]), whole_head=True)[..., :3].copy())


def weighing(pairs, weight):
    return Pairs(pairs.left, pairs.right, (weight,) * len(pairs))


def test_a_dark_side_takes_the_lit_side_where_there_are_pairs(model, front, cheek):
    parameters = replace(front.truth, light=hard_light(85))
    photo, every = with_rouge(model, parameters, cheek), default_pairs(model)
    near = lengths(model.shape.mean[list(every.left)] - model.shape.mean[cheek]) < 25
    picked, erased = (mirror_pairs(model, np.array(every.left)[chosen]) for chosen in (near, ~near))
    for pairs, mirrored in ((every, True), (picked, True), (erased, False), (Pairs(), False)):
        ratio = darkening(model, photo, parameters, pairs=pairs)
        assert ratio[cheek] < 0.72
        assert ratio[model.mirror[cheek]] < 0.75 if mirrored else ratio[model.mirror[cheek]] > 0.9


def test_heavier_pairs_make_two_well_lit_sides_more_alike(model, front, cheek):
    photo, sides = with_rouge(model, front.truth, cheek), [cheek, model.mirror[cheek]]
    gaps = [
        np.ptp(darkening(model, photo, front.truth, pairs=weighing(default_pairs(model), weight))[sides])
        for weight in (0, 1, 10, 1000)
    ]
    assert gaps[0] > 0.33 and gaps[1] > 0.25 and gaps[3] < 0.08
    assert (np.diff(gaps) < -0.02).all()


def test_without_pairs_one_side_has_no_say_in_the_others_detail(model, front, cheek):
    parameters = replace(front.truth, light=hard_light(85))
    plain, rouged = (
        darkening(model, photo, parameters, pairs=Pairs())
        for photo in (photo_of(model, parameters), with_rouge(model, parameters, cheek))
    )
    assert np.ptp((rouged / plain)[face_skin(model) & (model.shape.mean[:, 0] < -25)]) < 0.03


@pytest.mark.parametrize(
    ("anchor", "offset", "colour"),
    [("left_cheekbone_3", (0, -8, 0), (60, 35, 30)), ("left_nose_wing_top", (0, 0, 0), (250, 250, 250))],
)
def test_a_mole_or_stud_is_not_doubled_on_the_hidden_side(model, anchor, offset, colour):
    face = rendered_face(model, 1, angles=(-50, 0, 0), light=(0, 10), size=SIZE)
    spot = nearest(model, anchor, offset)
    assert Scene(model, face.truth).visible[spot]
    plain, marked = (
        darkening(model, photo, face.truth)
        for photo in (face.photo, with_spot(model, face.photo, face.truth, spot, 1.7, colour)[0])
    )
    change = np.abs(np.log(marked / plain))
    assert change[spot] > 0.2
    assert change[model.mirror[spot]] < 0.25 * change[spot]
