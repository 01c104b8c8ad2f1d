import numpy as np
import pytest

from symgui import RenderedSet, Truth, render_test_photos, true_errors
from symgui.gui.dialogs.truth.menu import load_table
from symgui.gui.dialogs.truth.photo_truth import PhotoTruthDialog
from symgui.gui.dialogs.truth.rendering import RenderDialog
from symgui.gui.panels.convergence.panel import ConvergencePanel
from symgui.gui.panels.view3d import ViewerPanel
from tests.gui.panels import pixels_of, show
from tests.gui.work import hurry


@pytest.fixture(scope="module")
def photo(tmp_path_factory):
    return render_test_photos(tmp_path_factory.mktemp("set"), RenderedSet(1, azimuth=(50, 50)))[0]


@pytest.fixture
def known(session, settle, photo):
    hurry(session, 2)
    session.importer.open([photo], fit=True)
    settle(session)
    return session


def test_the_dialog_adds_photos_with_their_truth_in_one_undoable_step(qtbot, session, settle, tmp_path):
    dialog = RenderDialog(session, None)
    dialog.numbers["people"].setValue(2)
    dialog.ranges["yaw"][0].setValue(40)
    dialog.folder.setText(str(tmp_path / "set"))
    dialog.go.click()
    assert "yaw: must run upwards" in dialog.problem.text()
    dialog.ranges["yaw"][1].setValue(40)
    dialog.go.click()
    qtbot.waitUntil(lambda: len(session.document.photos) == 2)
    settle(session)
    truths = [entry.truth for entry in session.document.photos.values()]
    assert [(truth.person, truth.pose[0], len(truth.landmarks)) for truth in truths] == [
        ("person-001", 40, 68),
        ("person-002", 40, 68),
    ]
    assert session.face.anchors["nose_tip"].origin == "detected"  # The fit is not given the true points.
    session.store.undo_stack.undo()
    assert not session.document.photos


def test_truth_is_attached_by_hand_or_from_a_table_and_undone(opened, settle, photo, tmp_path):
    dialog = PhotoTruthDialog(opened, opened.path, None)
    dialog.light.boxes[0].setValue(-20)
    (tmp_path / "bad.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    dialog.use_scan(tmp_path / "bad.obj")
    settle(opened)
    assert "does not look like a face" in dialog.problem.text()
    dialog.use_scan(scan := photo.with_name("person-001.ply"))
    settle(opened)
    dialog.accept()
    assert opened.truth == Truth(light=(-20, 0), scan=scan)

    (tmp_path / "people.csv").write_text(f"photo;person\n{opened.path.name};Eileen\n")
    load_table(opened, tmp_path / "people.csv")
    settle(opened)
    assert opened.truth == Truth("Eileen", light=(-20, 0), scan=scan)
    opened.store.undo_stack.undo()
    opened.store.undo_stack.undo()
    assert not opened.truth
    assert opened.face.anchors


def test_a_faulty_table_is_reported_and_the_photos_still_open(session, settle, photo, tmp_path):
    (tmp_path / "a.png").write_bytes(photo.read_bytes())
    (tmp_path / "truth.csv").write_text("photo,yaw\na.png,3\n")
    session.importer.open([tmp_path])
    settle(session)
    assert session.photo is not None
    assert "truth.csv: line 2" in session.messages[0]


def test_convergence_plots_the_true_error_of_each_iteration(qtbot, known):
    panel = show(qtbot, ConvergencePanel(known))
    qtbot.waitUntil(lambda: len(panel.plot.error.ys) > 0)
    history = known.display.history
    for row in (0, len(history) // 2, len(history) - 1):
        expected = true_errors(known.model, history[row].parameters, known.truth)
        assert panel.plot.error.ys[row] == pytest.approx(expected["shape_mm"])
    assert panel.measure.currentText() == f"Shape error (mm): {expected['shape_mm']:.2f}"
    panel.measure.setCurrentIndex(panel.measure.findData("light_degrees"))
    panel.measure.activated.emit(panel.measure.currentIndex())
    assert panel.plot.error.ys[0] > 45 > 10 > panel.plot.error.ys[-1]

    known.edit("Forget", lambda document: document.with_truths({known.path: Truth()}))
    qtbot.waitUntil(lambda: not panel.measure.isVisible())
    assert len(panel.plot.error.ys) == 0


def test_the_viewer_shows_the_true_light_and_the_distance_to_the_scan(qtbot, known, settle):
    panel = show(qtbot, ViewerPanel(known), (320, 320))

    def share(is_so):
        settle(known)
        qtbot.waitUntil(lambda: panel.view.settled)
        return is_so(*np.moveaxis(pixels_of(panel.view), -1, 0)).mean()

    def sky_blue(red, green, blue):
        return (red == 0x56) & (green == 0xB4) & (blue == 0xE9)

    def coloured(red, green, blue):
        return abs(blue - green) > 20

    assert share(sky_blue) > 0
    panel.layers.setCurrentIndex(panel.layers.findData("scan"))
    assert share(coloured) > 0.05
    known.edit("Forget", lambda document: document.with_truths({known.path: Truth()}))
    assert share(sky_blue) == 0
    assert share(coloured) < 0.03  # The light's cone remains.
