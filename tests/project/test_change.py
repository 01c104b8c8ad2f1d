import random
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from symgui.landmarks.anchors import Anchor
from symgui.project.change import Reversal, compare
from symgui.project.document import Document, Face, FaceRef, Verdict
from symgui.project.proposals import Found, with_found, with_proposals
from symgui.project.triage import status_of, trust

PATHS = [Path(f"/photos/{i}.jpg") for i in range(6)]


def face_at(x, **more):
    return Face({"nose_tip": Anchor(x, 0, "detected"), "chin": Anchor(x, 100, "detected")}, **more)


def random_edit(document, rng):
    if not document.photos or rng.random() < 0.15:
        return document.with_photos(rng.sample(PATHS, 2))
    path = rng.choice(list(document.photos))
    faces = document.photos[path].faces
    ref = FaceRef(path, rng.choice(faces).id)
    return rng.choice([
        document.without_photos([path]),
        document.with_faces(path, [*faces, face_at(rng.random())]),
        document.with_faces(path, faces[1:]),
        document.with_face(ref, lambda face: replace(face, anchors=face_at(rng.random()).anchors)),
        document.with_face(ref, lambda face: replace(face, checked=not face.checked)),
        replace(document, own_points={"mole": rng.randrange(99)}),
    ])  # fmt: skip


def reversal(before, after):
    return Reversal.of(before, after, compare(before, after))


@pytest.mark.parametrize("seed", range(40))
def test_reversals_lead_back_through_every_state_singly_or_merged(seed):
    rng, states = random.Random(seed), [Document().with_photos(PATHS[:3])]
    for _ in range(12):
        states.append(random_edit(states[-1], rng))
    steps = [reversal(before, after) for before, after in pairwise(states)]
    document = states[-1]
    for step, state in zip(steps[::-1], states[-2::-1], strict=True):
        document = step.apply(document)
        assert document == state and list(document.photos) == list(state.photos)
    merged = steps[0]
    for step in steps[1:]:
        merged = merged.then(step)
    assert merged.apply(states[-1]) == states[0]


def test_taking_an_edit_back_keeps_what_arrived_afterwards():
    before = Document().with_photos(PATHS[:2])
    first, second = (FaceRef(path, "1") for path in PATHS[:2])
    after = before.with_face(first, lambda face: face_at(1, id=face.id))
    later = after.with_face(first, lambda face: replace(face, verdict=Verdict(9)))
    later = with_found(later, PATHS[1], Found([face_at(2)]))
    undone = reversal(before, after).apply(later)
    assert undone.face(first) == Face(verdict=Verdict(9), id="1")
    assert undone.face(second) == face_at(2, id="1")


def test_a_change_names_only_what_differs():
    before = Document().with_photos(PATHS)
    change = compare(before, before.with_faces(PATHS[3], [face_at(1)]))
    assert (change.fields, change.photos, change.listing) == ({"photos"}, (PATHS[3],), False)
    assert not compare(before, before.with_face(FaceRef(PATHS[3], "1"), replace))


def test_late_detections_never_replace_the_users_anchors():
    document = Document().with_photos(PATHS[:1]).with_faces(PATHS[0], [face_at(1)])
    assert all(with_found(document, path, Found([face_at(2)])) == document for path in PATHS[:2])


def test_detecting_again_renews_one_face_and_adds_only_new_ones():
    document = Document().with_photos(PATHS[:1]).with_faces(PATHS[0], [face_at(0), face_at(500, id="b")])
    proposals = [face_at(900), face_at(505), face_at(3)]
    faces = with_proposals(document, FaceRef(PATHS[0], "b"), proposals).photos[PATHS[0]].faces
    assert [face.anchors["chin"].x for face in faces] == [0, 505, 900] and faces[1].id == "b"


def test_detecting_never_gives_placed_points_another_persons_face():
    own = Face({"nose_tip": Anchor(0, 0), "chin": Anchor(0, 100, "followed")})
    document = Document().with_photos(PATHS[:1]).with_faces(PATHS[0], [own])
    faces = (
        with_proposals(document, FaceRef(PATHS[0], own.id), [other := face_at(900)]).photos[PATHS[0]].faces
    )
    assert faces == (own, other)


def test_the_least_trustworthy_come_first():
    faces = [
        Face(failure="no face"),
        face_at(0, confidence=0.99, verdict=Verdict(8, ("odd",))),
        face_at(0, confidence=0.4),
        face_at(0, confidence=0.99, expected_misses={"chin": 40}),
        face_at(0, confidence=0.9, expected_misses={"chin": 20}),
        Face(),
        face_at(0, confidence=0.1, checked=True),
    ]
    entries = [Document().with_photos(PATHS).with_faces(PATHS[0], [face]).photos[PATHS[0]] for face in faces]
    assert all(trust(worse) < trust(better) for worse, better in pairwise(entries))
    assert [status_of(entries[i]) for i in (0, 2, 5, 6)] == ["failed", "proposed", "new", "checked"]
