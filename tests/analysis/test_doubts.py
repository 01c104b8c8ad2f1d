"""Each kind of bad input is doubted for its own cause, and good ones are not."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

import symgui
from symgui.analysis.assessment import assess
from symgui.analysis.doubts import anchors as anchor_doubts
from symgui.analysis.doubts.displacement import displacement
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.schemes import FIVE_POINT
from tests import spoilt


@pytest.fixture(scope="module")
def portrait():
    pixels = symgui.read_photo(sample_portrait()).pixels
    zoom = 500 / max(pixels.shape)
    photo = symgui.Photo(cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA))
    return photo, detect_largest_face(photo)


@pytest.fixture
def sitter(portrait):
    return spoilt.Sitter.of(*portrait)


def assessed(sitter, *names):
    return symgui.fit_photo(sitter.photo, sitter.anchors(*names)).assessment


def causes(assessment):
    return [doubt.cause for doubt in assessment.reasons]


@pytest.mark.parametrize(
    ("spoiler", "cause"),
    [
        *((spoiler, spoiler.__name__) for spoiler in spoilt.WRONG_POINTS[:5]),
        (spoilt.on_the_wall, "no_face"),
    ],
)
def test_anchors_off_the_face_are_doubted_and_the_face_is_offered(sitter, spoiler, cause):
    assessment = assessed(spoiler(sitter, 0.3))
    assert causes(assessment) == [cause] and "do not belong" in assessment.doubts[0]
    offered = anchor_points(assessment.offer.face.anchors()) @ (1, 1j)
    assert np.abs(offered - sitter.points[:68]).max() < 1


@pytest.mark.parametrize(
    ("spoiler", "cause"),
    [
        (spoilt.stray, "stray"),
        (spoilt.masked, "cover"),
        (spoilt.behind_a_hand, "cover"),
        (spoilt.blurred, "blur"),
        (spoilt.burnt_out, "burnt_out"),
        (spoilt.black, "dark"),
        (spoilt.cut_off, "cut_off"),
    ],
)
def test_other_faults_are_named(sitter, spoiler, cause):
    assessment = assessed(spoiler(sitter, 0.3))
    assert causes(assessment)[:1] == [cause] and assessment.offer is None


@pytest.mark.parametrize("gain", [0.25, 1])
def test_a_good_photo_raises_no_doubt_however_dim_and_needs_no_search(sitter, gain, monkeypatch):
    monkeypatch.delattr(anchor_doubts, "detect_faces")
    dim = sitter.showing(sitter.pixels * gain)
    assert not assessed(dim).doubts and not assessed(dim, FIVE_POINT).doubts


def test_anchors_that_the_detector_gave_need_no_second_search(portrait, monkeypatch):
    monkeypatch.delattr(anchor_doubts, "detect_faces")
    monkeypatch.setattr(anchor_doubts, "_seen_at_a_glance", lambda *_: False)
    monkeypatch.setattr(anchor_doubts, "ALIKE", 1.0)
    assert not symgui.fit_photo(symgui.Photo(portrait[0].pixels)).assessment.doubts


def test_a_cap_that_is_brushed_out_is_no_fault(sitter):
    middle, radius = sitter.points[27] - 75 * sitter.down, 62 * abs(sitter.down)
    capped = cv2.circle(
        sitter.pixels.copy(), (int(middle.real), int(middle.imag)), int(radius), (0, 0, 200), -1
    )
    brushed = ((middle.real, middle.imag, radius),)
    request = FitRequest.of(symgui.load_model(), symgui.Photo(capped), sitter.anchors(), excluded=brushed)
    assert not assess(request.model, request.photo, fit(request)).doubts


def test_in_a_group_the_face_that_the_anchors_were_meant_for_is_offered(sitter):
    small = cv2.resize(sitter.pixels, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA)
    beside = np.pad(small, ((0, len(sitter.pixels) - len(small)), (0, 0), (0, 0)), "edge")
    pair = sitter.showing(np.hstack([sitter.pixels, beside])).moved(0.7 * sitter.points + sitter.size.real)
    assert not assessed(pair).doubts
    assessment = assessed(spoilt.shifted(pair, 0.5))
    assert causes(assessment) == ["shifted"] and assessment.offer.number == 2


def test_a_face_that_the_detector_misses_is_believed_if_the_fit_looks_like_it(sitter, monkeypatch):
    monkeypatch.setattr(anchor_doubts, "detect_faces", lambda photo: [])
    monkeypatch.setattr(anchor_doubts, "known_face", lambda photo: None)
    monkeypatch.setattr(anchor_doubts, "_seen_at_a_glance", lambda *_: False)
    monkeypatch.setattr(anchor_doubts, "ALIKE", 1.0)
    assert not assessed(sitter).doubts
    assert causes(assessed(spoilt.shifted(sitter, 0.8))) in (["no_face"], ["cover"])


def test_a_profile_that_the_fit_does_not_follow_is_doubted(data):
    face = symgui.fit_photo(data / "london" / "views" / "005_01.jpg")
    camera = face.parameters.camera
    off = face.parameters.with_blocks({"position": np.add(camera.position, (1.5 * camera.scale, 0))})
    assert not face.assessment.doubts
    assert causes(assess(face.model, face.photo, replace(face.result, parameters=off))) == ["profile"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda points: points * 0.9, "copy 90% of its size"),
        (lambda points: points + 30 - 30j, "42 mm too far up and right"),
        (lambda points: points.real / 4 + 1j * points.imag / 5, "25% of its width and 20% of its height"),
        (lambda points: points * np.exp(0.5j), "turned by 29 degrees"),
        (lambda points: points.conj() + 500j, "upside down"),
        (lambda points: 400 - points.conj(), "mirrored"),
        (np.random.default_rng(0).permutation, "out of order"),
    ],
)
def test_the_displacement_is_put_in_words(change, words):
    face = np.random.default_rng(1).normal(200, 30, (40, 2)) @ (1, 1j)
    assert words in displacement(change(face), face, 1.0).words
