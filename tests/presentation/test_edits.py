import csv

import numpy as np
import pytest

import symgui
from symgui.annotation.landmark_fit import fit_anchors
from symgui.landmarks.schemes import IBUG68
from symgui.linking.reading import read_beside
from symgui.model.morphable import Part
from symgui.model.pca import combine
from symgui.presentation.edits import Play, gesture_amount, gesture_expressions
from symgui.presentation.figure import Figure
from symgui.presentation.likeness import HELD_PROPORTIONS, own_part
from symgui.render.scene import Scene
from tests.rendered import rendered_face


@pytest.fixture(scope="module")
def people(model):
    return [
        rendered_face(model, seed, angles=(0, 0, 0), light=(60, 10), size=(64, 64)).truth for seed in (1, 2)
    ]


@pytest.mark.parametrize(
    "play", [Play(likeness=0), Play(likeness=2), Play(shape={0: 3.0}), Play(shape={5: -3.0})]
)
def test_the_dials_move_the_shape_but_not_the_skin_nor_the_held_proportions(model, people, play):
    own = Figure(people[0], np.full((4, 4, 3), 60, np.uint8))
    made = play.figure(model, own)
    before, after = (Scene(model, each.parameters) for each in (own, made))
    assert made.texture is own.texture and (after.albedo == before.albedo).all()
    moves = after.vertices - before.vertices
    assert np.abs(moves[model.face_mask]).max() > 1
    for first, second, axis in HELD_PROPORTIONS.values():
        assert np.ptp(model.anchor_points((first, second)).of(moves)[:, axis]) < 0.01


def test_a_caricature_does_not_widen_the_gap_between_groups(model, data):
    """On London's people, from whom the groups were not learnt."""

    def mean_shape(*people):
        faces = (read_beside(data / "london" / "neutral" / f"{each}_03.jpg").faces[0] for each in people)
        return np.mean([fit_anchors(model, face, (1350, 1350)).identity.shape for face in faces], axis=0)

    rows = list(csv.DictReader((data / "london" / "info.csv").read_text().splitlines()))
    black, white = (
        mean_shape(*[row["face_id"] for row in rows if row["face_eth"] == group][:13])
        for group in ("black", "white")
    )
    gap, widening = (
        combine(model.shape.basis[model.face_mask], change).ravel()
        for change in (black - white, own_part(model, black - white))
    )
    assert abs(widening @ gap) < 0.25 * gap @ gap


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
