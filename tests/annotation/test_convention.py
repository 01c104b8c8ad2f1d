from dataclasses import replace

import cv2
import numpy as np
import pytest

from symgui.annotation.learning.convention import Example, learn_convention
from symgui.annotation.learning.look import INDEX, PERSON, Look, look_at, mirror, patches
from symgui.annotation.learning.proposal import example_of, look_under, propose, refined_look
from symgui.io.photo.file import read_photo
from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import Anchor, anchor_points
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.schemes import IBUG68, OFF_SURFACE, WEBMORPH189
from symgui.linking.scheme_source import scheme_from_file
from symgui.photo.photo import Photo
from symgui.project.document import Document
from symgui.project.own_schemes import with_scheme
from symgui.project.proposals import proposed_face
from symgui.training.london import TEST_PEOPLE, pupil_distance, read_people
from symgui.training.studios import in_another_studio


@pytest.fixture(scope="module")
def portrait():
    photo = read_photo(sample_portrait())
    return photo, detect_largest_face(photo)


@pytest.fixture(scope="module")
def looks(portrait):
    """Made-up people: the portrait's points stretched at random, each under hair of another height."""
    rng, places = np.random.default_rng(0), look_at(*portrait).places
    made = []
    for _ in range(14):
        maps = np.zeros((128, 128, 8), np.float32)
        maps[rng.integers(6, 20) : 110, 25:103, PERSON] = 1
        stretched = places.real * rng.normal(1, 0.05) + 1j * places.imag * rng.normal(1, 0.05)
        made.append(Look(0j, 1 + 0j, stretched, np.zeros(len(places), bool), 0.0, maps))
    return made


def marked(look):
    """A built-in point, two shifted ones, a new one on the face, and a new one on top of the hair."""
    at = {name: look.places[number] for name, number in INDEX.items()}
    top = look.maps[:, 64, PERSON].argmax()
    return {
        "nose_tip": at["nose_tip"],
        "chin": at["chin"] - 0.15j,
        "right_eye_outer": at["right_eye_outer"] - 0.12,
        "cheek": (at["left_mouth_corner"] + at["left_jaw_2"]) / 2,
        "crown": 1j * (0.15 + 5.4 * (top / 128 - 0.5)),
    }


def misses(convention, looks):
    found = [convention.places(look) - [marked(look)[name] for name in convention.names] for look in looks]
    return dict(zip(convention.names, np.abs(found).max(axis=0), strict=True))


def test_one_example_teaches_a_clear_habit_and_new_points(looks):
    found = misses(learn_convention([Example(looks[0], marked(looks[0]))]), looks[10:])
    assert max(found[name] for name in ("nose_tip", "chin", "right_eye_outer", "cheek")) < 0.04


def test_ten_examples_teach_a_point_to_follow_the_outline(looks):
    tops = [marked(look)["crown"].imag for look in looks]
    assert np.abs(np.median(tops[:10]) - tops[10:]).max() > 0.12
    found = misses(learn_convention([Example(look, marked(look)) for look in looks[:10]]), looks[10:])
    assert max(found.values()) < 0.04


def test_a_careless_example_and_missing_points_do_no_harm(looks):
    examples = [Example(look, marked(look)) for look in looks[:10]]
    examples[0] = Example(looks[0], {name: at + 0.3 - 0.4j for name, at in marked(looks[0]).items()})
    examples[1] = Example(looks[1], {"chin": marked(looks[1])["chin"]})
    examples[2] = Example(looks[2], {})
    assert max(misses(learn_convention(examples), looks[10:]).values()) < 0.05
    assert learn_convention(examples[2:3]) is None


def test_a_shaky_hand_with_no_habits_moves_little(looks):
    rng = np.random.default_rng(0)
    shaky = [look.places + rng.normal(0, 0.02, (len(INDEX), 2)) @ (1, 1j) for look in looks[:10]]
    examples = [
        Example(look, dict(zip(INDEX, at, strict=True))) for look, at in zip(looks, shaky, strict=False)
    ]
    moves = learn_convention(examples).places(looks[10]) - looks[10].places
    mean_offsets = np.mean([at - look.places for look, at in zip(looks, shaky, strict=False)], axis=0)
    assert np.abs(moves).mean() < 0.3 * np.abs(mean_offsets).mean()


def test_a_point_that_the_lab_places_loosely_is_expected_to_miss(portrait):
    photo, face = portrait
    look, rng = refined_look(photo, face), np.random.default_rng(0)
    steady = dict(zip(IBUG68, look.places, strict=False))
    loose = [{**steady, "nose_tip": steady["nose_tip"] + rng.normal(0, 0.15, 2) @ (1, 1j)} for _ in range(8)]
    taught = learn_convention([Example(look, places) for places in loose])
    before, after = (propose(photo, face, IBUG68, each).expected_misses for each in (None, taught))
    assert max(after, key=after.get) == "nose_tip" != max(before, key=before.get)


def test_a_habit_turns_and_scales_with_the_photo(portrait):
    photo, face = portrait
    eyes = np.linalg.norm(face.landmarks["left_pupil"] - face.landmarks["right_pupil"])
    x, y = face.landmarks["chin"]
    anchors = {**face.anchors(), "throat": Anchor(x, y + 0.4 * eyes), "unseen": Anchor(0, 0, hidden=True)}
    convention = learn_convention([example_of(look_under(photo, anchors), anchors)])
    turned = Photo(cv2.resize(np.rot90(photo.pixels), None, fx=2, fy=2))
    found = propose(turned, detect_largest_face(turned), ["throat", "unseen"], convention).anchors
    assert list(found) == ["throat"]
    wanted = 2 * np.array([y + 0.4 * eyes, photo.size[0] - x])
    assert np.linalg.norm(anchor_points(found)[0] - wanted) < 0.1 * 2 * eyes


def test_marks_far_from_any_face_teach_nothing(portrait):
    assert look_under(portrait[0], {"chin": Anchor(5000, 5000)}) is None


def test_a_mirrored_look_is_the_look_of_the_mirrored_photo(portrait):
    photo, face = portrait
    width = photo.size[0]
    look = look_at(photo, face)
    points = look.to_photo(mirror(look.mirrored().places)) * (-1, 1) + (width, 0)
    flipped = replace(face, landmarks=dict(zip(INDEX, points, strict=True)), angles=-face.angles)
    other = look_at(Photo(photo.pixels[:, ::-1].copy()), flipped)
    mine, theirs = (patches(each.blurred(0.1), other.places, 0.1) for each in (look.mirrored(), other))
    assert np.abs(mine - theirs).mean() < 0.01 < np.abs(patches(look.maps, other.places, 0.1) - theirs).mean()


def test_ears_hairline_and_neck_are_found_in_another_studio(data):
    rng, before, after = np.random.default_rng(0), [], []
    outer = np.isin(WEBMORPH189, list(OFF_SURFACE))
    for person in [each for each in read_people(data / "london") if each.name in TEST_PEOPLE][:5]:
        photo, template = in_another_studio(read_photo(person.photo), person.template, rng)
        face = detect_largest_face(photo)
        found = propose(photo, face, WEBMORPH189, None).anchors
        for errors, anchors in ((before, face.anchors(WEBMORPH189)), (after, found)):
            gaps = np.linalg.norm(anchor_points(anchors) - template, axis=1)
            errors.append(gaps[outer] / pupil_distance(template))
    assert np.mean(after) < 0.85 * np.mean(before)


def test_own_points_on_the_ears_are_found_in_the_photo_before_any_is_learnt(data, model, tmp_path):
    first, *others = [each for each in read_people(data / "london") if each.name not in TEST_PEOPLE][:4]
    ears = [number for number, name in enumerate(WEBMORPH189) if "_ear_" in name]
    rows = "".join(f"{x} {y}\n" for x, y in first.template[[0, 1, 55, 87, 93, *ears[:-1]]])
    (file := tmp_path / "lab.pts").write_text(f"version: 1\nn_points: 14\n{{\n{rows}}}\n")
    document = with_scheme(Document(), scheme_from_file(first.photo, file, model), model)
    names, found, inferred = document.scheme_names[5:], [], []
    for person in others:
        face = detect_largest_face(photo := read_photo(person.photo))
        proposed = anchor_points(proposed_face(face, photo, document, model).anchors, names)
        for errors, points in (
            (found, proposed),
            (inferred, anchor_points(face.anchors(WEBMORPH189))[ears[:-1]]),
        ):
            errors.append(np.linalg.norm(points - person.template[ears[:-1]], axis=1))
    assert np.mean(found) < 0.7 * np.mean(inferred)
