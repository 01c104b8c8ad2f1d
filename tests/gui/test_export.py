import csv

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from symgui.gui.dialogs import export
from symgui.presentation.face import ExportedFace
from symgui.results.exporting import make_exports
from tests.faces_on_file import blank_photo
from tests.gui.work import jobs_held_part_way


@pytest.fixture
def menu(session, qtbot, monkeypatch):
    """`menu(entry, path)` picks an entry, and answers its file dialog with `path`."""
    parent = QWidget()
    qtbot.addWidget(parent)
    export.install(session, parent)

    def pick(entry, path=None):
        monkeypatch.setattr(export, "ask_save_path", lambda *_: path)
        session.actions.named(entry).trigger()

    return pick


def answer(act):
    QTimer.singleShot(0, lambda: act(QApplication.activeModalWidget()))


def exports(session):
    """The jobs that the status bar shows. An autosave may start beside them at any moment."""
    return [job for job in session.jobs.running if job.title]


def test_nothing_can_be_exported_before_a_fit(menu, opened, settle, tmp_path):
    assert not opened.actions.named("3D Model (GLB)").isEnabled()
    menu("Contact Sheet and CSV", tmp_path / "a.html")
    settle(opened)
    assert "No photo has been fitted" in opened.messages[0]


def test_exporting_from_the_menu(menu, fitted, settle, qtbot, tmp_path):
    out = tmp_path / "out"

    def choose(dialog):
        for key, box in dialog.boxes.items():
            box.setChecked(key in ("glb", "obj"))
        dialog.place.setText(str(out))
        qtbot.mouseClick(dialog.go, Qt.MouseButton.LeftButton)

    answer(choose)
    menu("Several at Once")
    settle(fitted)
    face = ExportedFace(fitted.model, fitted.photo, fitted.display.result)
    assert make_exports(face, {out / "mesh.glb": "glb"}) == {
        out / "mesh.glb": (out / "mesh.glb").read_bytes()
    }

    # Declining to replace a file, cancelling the file dialog and cancelling the job all leave no trace.
    (out / "texture.png").write_text("mine")
    answer(lambda question: question.button(QMessageBox.StandardButton.Cancel).click())
    menu("Textured Mesh (OBJ)", out / "mesh.obj")
    menu("Frontal Photo", None)
    assert not exports(fitted)
    with jobs_held_part_way():
        menu("Turntable", out / "a.gif")
        (job,) = exports(fitted)
        qtbot.waitUntil(lambda: job.done > 0)
        job.cancel()
    settle(fitted)
    assert sorted(path.name for path in out.iterdir()) == ["mesh.glb", "mesh.mtl", "mesh.obj", "texture.png"]
    assert (out / "texture.png").read_text() == "mine"

    fitted.edit("Add", lambda document: document.with_photos([blank_photo(tmp_path / "new.png")]))
    menu("Contact Sheet and CSV", out / "sheet.html")
    settle(fitted)
    first, second = csv.DictReader((out / "sheet.csv").read_text("utf-8-sig").splitlines())
    assert (float(first["l1"]), second["status"]) == (round(face.assessment.l1, 2), "not fitted")
    assert fitted.messages == []


def test_quitting_during_an_export_leaves_the_earlier_file_and_nothing_else(menu, fitted, qtbot, tmp_path):
    (out := tmp_path / "out").mkdir()
    (out / "a.gif").write_text("earlier")
    with jobs_held_part_way():
        menu("Turntable", out / "a.gif")
        (job,) = exports(fitted)
        qtbot.waitUntil(lambda: job.done > 0)
        fitted.close()
    assert [(path.name, path.read_text()) for path in out.iterdir()] == [("a.gif", "earlier")]
