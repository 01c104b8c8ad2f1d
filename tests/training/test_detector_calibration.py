from dataclasses import replace

import numpy as np
import pytest

from symgui.landmarks.detector.calibration import shipped_calibration
from symgui.landmarks.schemes import IBUG68, WEBMORPH189
from symgui.training.detector import learn_calibration, learn_mirror, observe, with_turn_bias
from symgui.training.london import ibug_from_template, landmark_error, read_people


@pytest.fixture(scope="module")
def people(data):
    return read_people(data / "london")


def test_points_that_both_schemes_name_coincide(people):
    template = people[1].template
    ibug = dict(zip(IBUG68, ibug_from_template(template), strict=True))
    shared = [name for name in WEBMORPH189 if name in ibug]
    assert len(shared) > 10
    assert np.array([ibug[name] for name in shared]) == pytest.approx(
        template[[WEBMORPH189.index(name) for name in shared]]
    )


def test_a_calibration_from_a_few_people_serves_another(people):
    mirror = learn_mirror(people[1:3])
    assert list(mirror[[33, 133, 61, 1, 152]]) == [263, 362, 291, 1, 152]
    *taught, stranger = (observe(person, shipped_calibration().mirror) for person in people[1:8])
    found = learn_calibration(taught, shipped_calibration().mirror).locate(stranger.dense)
    assert landmark_error(found[:68], people[7].template) < 0.03


def test_a_bias_that_is_planted_on_turned_faces_is_learnt_away(people, model):
    shipped, corner = shipped_calibration(), IBUG68.index("right_mouth_corner")
    planted = shipped.turn_bias.copy()
    planted[corner, 0] += 0.1
    person = next(person for person in people if person.name == "004")
    learnt = with_turn_bias(replace(shipped, turn_bias=planted), model, [person])
    assert learnt.turn_bias[corner] == pytest.approx(shipped.turn_bias[corner], abs=0.04)
