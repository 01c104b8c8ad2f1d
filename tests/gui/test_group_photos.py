"""Photos with several faces: none is checked unseen, and no result lands on a neighbour."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt

from symgui.gui.panels.runs.sweep_dialog import SweepDialog
from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import anchor_points
from tests.gui.annotator import Annotator
from tests.gui.work import hurry

ENTER = Qt.Key.Key_Return


@pytest.fixture
def user(qtbot, window, session, settle, tmp_path):
    """At the first of two faces, with another photo to come."""
    half = np.array(Image.open(sample_portrait()))[:256, 100:356]
    Image.fromarray(np.hstack([half, half])).save(tmp_path / "two.png")
    hurry(session)
    user = Annotator(qtbot, window, session, settle)
    user.open(tmp_path / "two.png", sample_portrait())
    return user


def checked(user):
    return [face.checked for face in next(iter(user.session.document.photos.values())).faces]


def is_enlarged(user):
    left, top, right, bottom = user.view.viewport.box
    points = anchor_points(user.anchors)
    inside = ((points > (left, top)) & (points < (right, bottom))).all()
    return inside and right - left < 2 * np.ptp(points[:, 0])


def remove_face(user):
    user.session.actions.named("Remove Face").trigger()


def test_enter_enlarges_the_first_face_before_it_checks_it(user):
    assert not is_enlarged(user) and "enlarge" in user.window.toolbar.hint.text()
    user.key(ENTER)
    assert is_enlarged(user) and checked(user) == [False, False]
    user.key(ENTER)
    assert is_enlarged(user) and checked(user) == [True, False]
    user.key(ENTER)
    assert checked(user) == [True, True] and user.session.path.name == sample_portrait().name


def test_a_click_on_the_face_in_hand_enlarges_it(user):
    user.click(user.at("left_jaw_3") * 0.6 + user.at("nose_tip") * 0.4)
    assert is_enlarged(user)
    user.key(ENTER)
    assert checked(user) == [True, False]


def test_enter_comes_back_to_an_earlier_face(user):
    path = user.session.path
    user.session.select(path, 1)
    user.key(ENTER)
    assert (user.session.path, user.session.face_index) == (path, 0) and checked(user) == [False, True]


def test_the_face_that_takes_a_removed_ones_place_is_brought_into_view(user):
    user.key(Qt.Key.Key_F)
    remove_face(user)
    assert is_enlarged(user)
    user.session.store.undo_stack.undo()
    assert is_enlarged(user)


def test_a_fit_does_not_land_on_the_face_that_undo_brings_back(user):
    session = user.session
    remove_face(user)
    session.fitting.start()
    session.store.undo_stack.undo()
    user.rest()
    assert session.entry.faces[0].fit is None


@pytest.mark.parametrize("removed", [0, 1])
def test_runs_follow_their_face_when_one_is_removed(user, removed):
    session = user.session
    session.select(session.path, 1)
    session.actions.named("With and Without Symmetry").trigger()
    session.select(session.path, removed)
    remove_face(user)
    user.rest()
    assert [run.result.anchors for run in session.face.runs] == [session.face.anchors] * 2 * (removed == 0)


def test_work_on_a_removed_face_does_not_land_on_its_neighbour(user):
    session, (_, second) = user.session, user.session.entry.faces
    session.actions.named("With and Without Symmetry").trigger()
    session.detection.detect()
    remove_face(user)
    user.rest()
    assert session.entry.faces == (second,)


def test_fit_all_follows_its_faces_when_one_is_removed(user):
    user.session.batch.fit_all()
    remove_face(user)
    user.rest()
    assert user.session.face.result.anchors == user.session.face.anchors


def test_undoing_a_removal_keeps_a_fit_that_came_since(user):
    session = user.session
    remove_face(user)
    session.fitting.start()
    user.rest()
    fit = session.face.fit
    session.store.undo_stack.undo()
    assert fit and [face.fit for face in session.entry.faces] == [None, fit]


def test_a_sweep_closes_when_its_face_is_removed(user):
    user.session.actions.named("Sweep a Weight").trigger()
    dialog = user.window.findChild(SweepDialog)
    remove_face(user)
    assert not dialog.isVisible()
