import numpy as np
import pytest

from symgui.gui.anchors import second
from symgui.gui.anchors.agreement_dialog import AgreementDialog
from symgui.io.landmarks.sheet import Sheet
from symgui.landmarks.anchors import anchor_points
from symgui.linking.writing import write_landmarks
from symgui.project.anchor_edits import shift
from symgui.results.agreement_report import AgreementReport
from tests.gui.annotator import Annotator, Key
from tests.gui.work import answer, portraits


def test_working_blind_and_settling_disagreements(qtbot, window, session, settle, tmp_path, monkeypatch):
    user, photos = Annotator(qtbot, window, session, settle), portraits(tmp_path, 2)
    session.preferences.remember("annotator/name", "Ana")
    user.open(*photos)
    mine = user.anchors
    user.key(Key.Key_Return)
    proposed, files = user.anchors, [tmp_path / "Ben" / f"{photo.stem}.pts" for photo in photos]
    files[0].parent.mkdir()
    theirs = shift(mine, {"chin": (0, 8), "nose_tip": (6, 0), "left_eye_outer": (0, 3)})
    for file, photo, face in zip(files, photos, (theirs, shift(proposed, {"chin": (0, 1)})), strict=True):
        write_landmarks(file, [Sheet(photo, [face])])
    asked = answer(monkeypatch, "Work Blind")
    second.open_second_set(user.annotation, files)
    user.rest()
    assert "1 photo" in asked[0] and user.annotation.mode == "point by point"

    def is_bare():
        overlays, user.view.overlays = user.view.overlays, []
        bare, user.view.overlays = user.view.grab().toImage(), overlays
        return bare == user.view.grab().toImage()

    assert is_bare()
    user.key(Key.Key_Return)
    assert not session.face.checked
    session.view.workspace = "Fit"
    assert session.view.workspace == "Annotate"
    for _ in range(6):
        user.click(anchor_points(proposed, [user.annotation.wanted])[0])
    table = window.workspaces.panel("Anchors").model
    assert not is_bare() and user.annotation.review() is None and user.view.tool.suggestion() is None
    assert {table.data(table.index(row, column)) for row in range(68) for column in (2, 3)} == {"", "missing"}
    user.key(Key.Key_Return)
    assert (session.face.checker, len(session.face.anchors)) == ("Ana", 6)

    session.actions.named("Work Blind").trigger()
    before = AgreementReport.of(session.document).table()
    user.key(Key.Key_D)
    user.key(Key.Key_D)
    assert user.annotation.selected == ["nose_tip"]
    user.annotation.select("left_eye_outer")
    user.key(Key.Key_D)
    assert session.path == photos[0] and user.prompt == "chin: 8.0 px from Ben's"
    for key in (Key.Key_2, Key.Key_3, Key.Key_1):
        user.key(key)
    names, face = ["chin", "nose_tip", "left_eye_outer"], session.document.photos[photos[0]].faces[0]
    moves = anchor_points(face.anchors, names) - anchor_points(mine, names)
    assert moves == pytest.approx(np.array([(0, 8), (3, 0), (0, 0)]), abs=1e-3)
    assert face.checked and face.settled == tuple(names)
    assert AgreementReport.of(session.document).table() == before
    for _ in names:
        session.store.undo_stack.undo()
    assert session.path == photos[0] and (session.face.anchors, session.face.settled) == (mine, ())

    session.actions.named("Agreement").trigger()
    user.rest()
    dialog = window.findChild(AgreementDialog)
    assert "(Ana; Ben) each marked 2 faces" in dialog.summary.toPlainText()
    assert [dialog.points.item(row, 0).text() for row in range(2)] == ["chin", "nose_tip"]
    dialog.points.activated.emit(dialog.points.model().index(1, 3))
    assert user.annotation.selected == ["nose_tip"]
