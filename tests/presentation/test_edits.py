import numpy as np
import pytest

import symgui
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import Part
from symgui.presentation.edits import Play, gesture_amount, gesture_expressions
from symgui.render.scene import Scene
from tests.rendered import rendered_face


@pytest.fixture(scope="module")
def people(model):
    return [
        rendered_face(model, seed, angles=(0, 0, 0), light=(60, 10), size=(64, 64)).truth for seed in (1, 2)
    ]


def test_likeness_runs_from_the_average_through_the_face_to_a_caricature(model, people):
    offsets = [
        Scene(model, Play(likeness=amount).apply(model, people[0])).vertices - model.shape.mean
        for amount in (0, 1, 2)
    ]
    assert np.abs(offsets[0]).max() == 0
    assert offsets[1] == pytest.approx(Scene(model, people[0]).vertices - model.shape.mean)
    assert offsets[2] == pytest.approx(2 * offsets[1], abs=1e-3)


def test_a_full_morph_is_the_other_person_in_this_photo(model, people):
    morphed = Play(morph=1).person(*people)
    assert Scene(model, morphed).vertices == pytest.approx(Scene(model, people[1]).vertices, abs=1e-3)
    assert morphed.camera is people[0].camera


@pytest.mark.parametrize(
    ("gesture", "points", "least", "most"), [("smile", (48, 54), 1.08, 2), ("open", (51, 57), 1.4, 5)]
)
def test_gestures_do_what_they_say_and_leave_the_fit_alone(model, people, gesture, points, least, most):
    def gap(parameters):
        first, second = model.anchor_points([IBUG68[i] for i in points]).of(Scene(model, parameters).vertices)
        return np.linalg.norm(first - second)

    played = Play(gestures={gesture: 1.0}).apply(model, people[0])
    assert least < gap(played) / gap(people[0]) < most
    assert gesture_amount(model, played, gesture) == pytest.approx(1)
    assert not people[0].expression.any()


def test_a_blink_hides_the_eyes(model, people):
    open_eyes, shut = (
        (Scene(model, play.apply(model, people[0])).visible & (model.parts == Part.EYEBALL)).sum()
        for play in (Play(), Play(gestures={"blink": 1.0}))
    )
    assert shut < 0.1 * open_eyes


def test_a_model_without_expressions_offers_no_gestures(small_model):
    assert gesture_expressions(small_model, "smile") == []


def test_the_lamp_moves_the_bright_side_and_even_light_has_none(model, people):
    def balance(play):
        scene = Scene(model, play.apply(model, people[0]))
        x, shading = scene.vertices[model.face_mask, 0], scene.shading[model.face_mask]
        return shading[x > 20].mean() / shading[x < -20].mean()

    assert balance(Play()) > 1.2
    assert balance(Play(light=np.array([-0.8, 0, 0.6]))) < 0.85
    assert balance(Play(shadowless=True)) == pytest.approx(1, abs=0.03)


def test_a_real_smile_can_be_taken_away(model, data):
    face = symgui.fit_photo(data / "london" / "smiling" / "031_08.jpg")
    mouth = model.anchor_points(IBUG68[48:])

    def moved(smile):
        scene = Scene(model, Play(gestures={"smile": smile}).apply(model, face.parameters))
        return np.linalg.norm(mouth.of(scene.vertices - scene.neutral), axis=1).max()

    fitted = gesture_amount(model, face.parameters, "smile")
    assert fitted > 0.3 and moved(fitted) > 4 and moved(0) < 0.5 < moved(fitted / 2) < moved(fitted)
