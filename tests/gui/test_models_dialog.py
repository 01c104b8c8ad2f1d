import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog

from symgui.gui.dialogs.models.dialog import ModelsDialog
from symgui.io.models.native import write_model
from symgui.model_store.library import load_model
from tests.gui.work import answer


@pytest.fixture
def chosen_file(tmp_path, small_model, monkeypatch):
    path = tmp_path / "small.symmodel"
    write_model(path, small_model)
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    return path


@pytest.fixture
def dialog(qtbot, session, settle):
    dialog = ModelsDialog(session)
    qtbot.addWidget(dialog)
    with qtbot.waitExposed(dialog):
        dialog.show()
    settle(session)
    return dialog


def drawn(qtbot, dialog):
    view, model = dialog.preview.view, dialog.preview.checked.model
    qtbot.waitUntil(lambda: bool(view.frame and view.settled and view.frame.seen.model is model))
    return view.frame.seen


def click_at(qtbot, dialog, name):
    """Returns the place (3,) of the anchor that was clicked."""
    seen = drawn(qtbot, dialog)
    point = seen.model.anchor_points([name])
    qtbot.mouseClick(
        dialog.preview.view, Qt.MouseButton.LeftButton, pos=QPoint(*point.of(seen.pixels)[0].astype(int))
    )
    return point.of(seen.vertices)[0]


def test_open_model_keeps_the_anchors_and_fits(window, opened, settle, chosen_file):
    anchors = opened.face.anchors
    opened.actions.named("Open Model").trigger()
    settle(opened)
    opened.fitting.start()
    settle(opened)
    assert (opened.face.result.model_name, len(opened.face.result.stages)) == ("small", 5)
    assert opened.face.anchors == anchors and opened.messages == []


def test_the_menu_opens_one_dialog(window, session, settle):
    for _ in range(2):
        session.actions.named("Models").trigger()
        settle(session)
    (dialog,) = window.findChildren(ModelsDialog)
    assert dialog.isVisible() and dialog.preview.checked.model is session.model


def test_a_slider_moves_the_face_by_its_component(qtbot, dialog, model):
    dialog.preview.components.sliders[1].setValue(200)
    np.testing.assert_allclose(
        drawn(qtbot, dialog).vertices, model.shape.mean + 2 * model.shape.basis[..., 1], atol=1e-3
    )
    assert not dialog.preview.anchors.mover.isEnabled() and not dialog.remove.isEnabled()
    dialog.model_list.choose("flame")
    assert "flame.is.tue.mpg.de" in dialog.details.text() and not dialog.use.isEnabled()


def test_install_correct_and_remove(qtbot, dialog, session, settle, chosen_file, monkeypatch):
    dialog.install.click()
    settle(session)
    dialog.use.click()
    settle(session)
    dialog.show()
    settle(session)
    anchors, mirror = dialog.preview.anchors, dialog.preview.mirror

    dialog.preview.tabs.setCurrentWidget(anchors)
    click_at(qtbot, dialog, "nose_tip")
    anchors.mover.click()
    place = click_at(qtbot, dialog, "left_cheekbone_2")
    settle(session)
    assert np.linalg.norm(session.model.anchor_points(["nose_tip"]).of(session.model.shape.mean) - place) < 4

    dialog.preview.tabs.setCurrentWidget(mirror)
    click_at(qtbot, dialog, "left_cheekbone_2")
    mirror.mover.click()
    place = click_at(qtbot, dialog, "nose_bridge_2")
    settle(session)
    assert np.linalg.norm(session.model.shape.mean[load_model("small").mirror[mirror.vertex]] - place) < 4
    mirror.restore.click()
    settle(session)
    assert session.model.shape.mean[session.model.mirror[mirror.vertex], 0] < -20

    session.store.undo_stack.undo()
    settle(session)
    dialog.model_list.choose("built-in")
    dialog.model_list.choose("small")
    answer(monkeypatch, "Delete")
    dialog.remove.click()
    assert dialog.model_list.choice.source == "built-in" and chosen_file.exists()


def test_a_bad_file_is_named_in_the_dialog(dialog, session, settle, chosen_file):
    chosen_file.write_bytes(b"nonsense")
    dialog.install.click()
    settle(session)
    assert "small.symmodel" in dialog.message.text() and dialog.install.isEnabled()
