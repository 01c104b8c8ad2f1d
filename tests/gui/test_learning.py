import shutil
from dataclasses import replace

import pytest

from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import Anchor

HABIT = 12
"""Pixels by which this lab puts the chin higher."""


def chin(session, path):
    return session.document.photos[path].faces[0].anchors["chin"].y


def with_anchor(face, name, rise, **others):
    old = face.anchors[name]
    return replace(face, anchors={**face.anchors, name: Anchor(old.x, old.y - rise)}, **others)


def test_checked_faces_teach_the_untouched_ones(session, make_session, settle, tmp_path):
    paths = first, earlier, touched, new, last = [tmp_path / f"{number}.png" for number in range(5)]
    for path in paths:
        shutil.copy(sample_portrait(), path)
    session.view.workspace = "Annotate"
    session.importer.open(paths)
    for path in (touched, earlier, first):
        settle(session)
        session.select(path)
    settle(session)
    plain, taught = chin(session, first), pytest.approx(chin(session, first) - HABIT, abs=1.5)
    session.select(touched)
    session.edit_face("Drag", lambda face: with_anchor(face, "nose_tip", 2))
    worked_on = session.face.anchors
    session.select(first)
    session.edit_face("Drag", lambda face: with_anchor(face, "chin", HABIT))
    session.edit_face("Check", lambda face: replace(face, checked=True))
    checked, steps = session.face.anchors, session.store.undo_stack.count()

    for path in (earlier, touched, new, first):
        session.select(path)
        settle(session)
    assert chin(session, earlier) == taught and chin(session, new) == taught
    assert session.document.photos[touched].faces[0].anchors == worked_on
    assert session.face.anchors == checked and session.face.checked
    assert session.store.undo_stack.count() == steps

    session.select(new)
    session.learning.set_enabled(False)
    settle(session)
    assert chin(session, new) == plain
    session.learning.set_enabled(True)

    reopened = make_session()
    settle(reopened)
    reopened.store.replace(session.document)
    reopened.select(last)
    settle(reopened)
    assert chin(reopened, last) == plain
    reopened.view.workspace = "Annotate"
    settle(reopened)
    assert chin(reopened, last) == taught
