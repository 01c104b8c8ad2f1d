import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox, QDialog, QDoubleSpinBox

from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.scheme import Curve, Scheme
from symgui.landmarks.schemes import FIVE_POINT, IBUG68
from symgui.project.own_schemes import with_own_scheme
from tests.gui.annotator import Annotator, Held, Key
from tests.gui.work import portraits

JAW = IBUG68[:17:2]
SCHEME = Scheme("Lab", FIVE_POINT + JAW, curves=(Curve("jaw", JAW),), notes={"chin": "Gnathion"})


def test_a_curve_stays_even_and_a_ruler_sets_the_scale(qtbot, window, session, settle, tmp_path, monkeypatch):
    def is_even():
        return np.ptp(np.linalg.norm(np.diff(anchor_points(user.anchors, JAW), axis=0), axis=1)) < 0.01

    user, stack = Annotator(qtbot, window, session, settle), session.store.undo_stack
    session.record(lambda document: with_own_scheme(document, SCHEME, session.model))
    user.open(*portraits(tmp_path, 2))
    proposed, steps = user.anchors, stack.count()
    assert is_even()
    user.drag(user.at("chin"), goal := user.at("chin") + np.array([0, 6]))
    assert is_even() and user.at("chin")[1] == pytest.approx(goal[1], abs=0.5)
    assert user.at(JAW[3])[1] > proposed[JAW[3]].y + 1 and stack.count() == steps + 1
    assert window.workspaces.panel("Guide").words.text() == "Gnathion"
    dragged = user.anchors
    user.key(Key.Key_E)
    assert is_even() and user.anchors != dragged
    stack.setIndex(steps)
    assert user.anchors == proposed
    user.rest()
    user.drag(user.at("left_mouth_corner"), user.at("left_mouth_corner") + 6)
    assert is_even() and user.anchors[JAW[6]] != proposed[JAW[6]]
    user.key(Key.Key_PageDown)
    user.key(Key.Key_C, Held.ShiftModifier)
    assert is_even()

    session.actions.named("Work Blind").trigger()
    clicks = 0
    while user.annotation.mode == "point by point":
        user.click(anchor_points(proposed, [user.annotation.wanted])[0])
        clicks += 1
    assert is_even() and clicks == len(FIVE_POINT) + 5

    def fill_in(dialog):
        dialog.findChild(QDoubleSpinBox).setValue(50)
        dialog.findChildren(QComboBox)[1].setCurrentIndex(1)
        return QDialog.DialogCode.Accepted

    monkeypatch.setattr(QDialog, "exec", fill_in)
    user.key(Key.Key_R)
    user.click((60, 100))
    user.click((140, 160))
    assert [entry.specimen.scale for entry in session.document.photos.values()] == pytest.approx(
        [0.5] * 2, 0.01
    )
    assert user.view.caption.endswith("mm a pixel") and user.annotation.mode == "adjust"
