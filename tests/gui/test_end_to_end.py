import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from symgui.gui.shell.window import MainWindow
from symgui.io.photo.file import read_photo
from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.schemes import SHORT
from symgui.project.pair_edits import cheeks
from tests.gui.annotator import Annotator
from tests.gui.heads import finished, point
from tests.gui.panels import type_in

LEFT, CONTROL = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def test_open_click_anchors_pick_a_pair_change_a_weight_fit_save_and_reopen(
    window, session, make_session, qtbot, settle, monkeypatch, tmp_path
):
    truth = anchor_points(detect_largest_face(read_photo(sample_portrait())).anchors(SHORT))
    user = Annotator(qtbot, window, session, settle)
    session.actions.named("Detect on Opening").trigger()
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_, **__: ([str(sample_portrait())], ""))
    QTest.mouseClick(window.toolbar.buttons["Open"], LEFT)
    user.rest()
    assert session.photo.size == (512, 512) and not session.face.anchors

    user.use_scheme("short")
    user.focus()
    user.key(Qt.Key.Key_P)
    for position in truth:
        user.click(position)
    assert {anchor.origin for anchor in session.face.anchors.values()} == {"placed"}
    assert np.abs(anchor_points(session.face.anchors, SHORT) - truth).max() < 1

    user.key(Qt.Key.Key_2, CONTROL)
    head = window.workspaces.panel("3D Viewer").view
    session.actions.named("No Pairs").trigger()
    session.actions.named("Pick Pairs").trigger()
    finished(qtbot, head)
    assert head.frame.painter == "OpenGL"
    QTest.mouseClick(
        head, LEFT, pos=point(head.frame.seen.pixels[list(cheeks(session.model).left)].mean(axis=0))
    )
    (left,), (right,) = session.pairs.left, session.pairs.right
    assert session.model.mirror[left] == right != left

    type_in(qtbot, window.workspaces.panel("Stage weights").form.rows["symmetry"].entry, "33")
    with qtbot.waitSignal(session.fitting.finished):
        QTest.mouseClick(window.toolbar.buttons["Fit"], LEFT)
    settle(session)
    result = session.face.result
    assert len(result.stages) == 5 and result.inputs.pairs.left == (left,)
    assert result.recipe.stages[3].weights["symmetry"] == 33 and session.display.assessment.l1 < 16

    project = tmp_path / "portrait.symgui"
    monkeypatch.setattr("symgui.gui.shell.files.ask_save_path", lambda *_: project)
    user.key(Qt.Key.Key_S, CONTROL)
    settle(session)
    assert window.close()
    session.close()

    again = make_session()
    reopened = MainWindow(again)
    qtbot.addWidget(reopened)
    reopened.show()
    QTest.mouseClick(reopened.welcome.recent[0], LEFT)
    settle(again)
    assert again.project.path == project and again.fitting.plan.stale is None
    assert (again.face.anchors, again.pairs, again.document.recipe) == (
        result.anchors,
        result.inputs.pairs,
        result.recipe,
    )
    assert again.display.parameters.to_plain() == result.parameters.to_plain()
    assert [step.costs for step in again.display.history] == [step.costs for step in result.history]
