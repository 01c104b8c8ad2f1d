from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from symgui.fitting.recipes import RECIPES
from symgui.gui.pairs.on_view import attach_to_photo
from symgui.gui.panels.symmetry import pair_sets
from symgui.gui.panels.symmetry.panel import SymmetryPanel
from symgui.gui.panels.view3d import ViewerPanel
from symgui.gui.widgets.photo_view import PhotoView
from symgui.io.samples import sample_photos
from symgui.model.pairs import albedo_asymmetry, default_pairs
from symgui.project.pair_edits import cheeks, pair_differences
from symgui.render.scene import Scene
from tests.gui.heads import drag_through, finished, point
from tests.gui.panels import pixels_of

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def panel(qtbot, session):
    panel = SymmetryPanel(session)
    qtbot.addWidget(panel)
    panel.show()
    return panel


@pytest.fixture
def head(qtbot, session, panel):
    """The 3D view of the mean face, with no pairs."""
    viewer = ViewerPanel(session)
    qtbot.addWidget(viewer)
    viewer.resize(600, 640)
    viewer.show()
    session.actions.named("No Pairs").trigger()
    finished(qtbot, viewer.view)
    yield viewer.view


def on_cheek(model, pixels):
    left = np.array(cheeks(model).left)
    return int(left[np.linalg.norm(pixels[left] - pixels[left].mean(axis=0), axis=1).argmin()])


def test_a_pick_previews_its_partner_then_adds_the_pair_and_selects_its_row(session, panel, head):
    model, pixels = session.model, head.frame.seen.pixels
    left = on_cheek(model, pixels)
    right = model.mirror[left]
    session.actions.named("Pick Pairs").trigger()
    QTest.mouseMove(head.window().windowHandle(), head.mapTo(head.window(), point(pixels[right])))
    x, y = pixels[left].astype(int)
    assert pixels_of(head)[y, x].tolist() == [255, 255, 255]
    assert len(session.pairs) == 0

    QTest.mouseClick(head, LEFT, pos=point(pixels[right]))
    assert (session.pairs.left, session.pairs.right) == ((left,), (right,))
    assert [index.row() for index in panel.table.selectionModel().selectedRows()] == [0]
    panel.weight.setValue(3)
    assert session.pairs.weights == (3,)

    session.actions.named("Move a Partner").trigger()
    QTest.mouseClick(head, LEFT, pos=point(pixels[right] + (0, 30)))
    assert session.pairs.left == (left,)
    assert np.linalg.norm(pixels[session.pairs.right[0]] - pixels[right] - (0, 30)) < 8
    session.actions.named("Remove Selected Pairs").trigger()
    assert len(session.pairs) == 0


def test_the_midline_is_declined_with_the_reason(qtbot, session, head):
    model, seen = session.model, head.frame.seen
    midline = np.flatnonzero((model.mirror == np.arange(model.vertex_count)) & model.face_mask & seen.visible)
    session.actions.named("Pick Pairs").trigger()
    with qtbot.waitSignal(session.notices.said) as said:
        QTest.mouseClick(head, LEFT, pos=point(seen.pixels[midline[seen.pixels[midline, 1].argmin()]]))
    assert "midline" in said.args[0]
    assert len(session.pairs) == 0


def test_brush_lasso_and_eraser_are_one_undo_step_each(session, head):
    model, pixels = session.model, head.frame.seen.pixels
    cheek = on_cheek(model, pixels)
    session.actions.named("Brush Pairs").trigger()
    drag_through(head, pixels[cheek] + [(0, 0), (0, 20), (0, 40)])
    brushed = session.pairs
    assert cheek in brushed.left

    session.actions.named("Lasso Pairs").trigger()
    drag_through(head, pixels[cheek] + [(-45, -45), (45, -45), (45, 70), (-45, 70)])
    looped = session.pairs
    assert set(brushed.left) < set(looped.left)
    assert (model.shape.mean[list(looped.left), 2] > -30).all()

    session.actions.named("Erase Pairs").trigger()
    drag_through(head, pixels[model.mirror[cheek]] + [(0, 0), (0, 10)])
    assert cheek not in session.pairs.left
    for earlier in (looped, brushed):
        session.store.undo_stack.undo()
        assert session.pairs == earlier
    session.store.undo_stack.undo()
    assert len(session.pairs) == 0


def test_pairs_picked_on_the_photo_are_the_ones_the_fit_uses(qtbot, fitted, panel, settle):
    view = PhotoView()
    qtbot.addWidget(view)
    view.resize(600, 600)
    view.set_photo(fitted.photo.pixels)
    attach_to_photo(fitted, view)
    view.show()
    scene = Scene(fitted.model, fitted.display.parameters)
    view.viewport.frame(scene.pixels[fitted.model.face_mask])

    qtbot.waitUntil(lambda: panel.table.rows.index(0, 3).data() not in (None, ""))
    panel.table.sortByColumn(3, Qt.SortOrder.DescendingOrder)
    panel.table.selectRow(0)
    assert fitted.view.selected_pairs == {pair_differences(scene.albedo, fitted.pairs).argmax()}

    fitted.actions.named("No Pairs").trigger()
    fitted.actions.named("Pick Pairs").trigger()
    cheek = on_cheek(fitted.model, scene.pixels)
    QTest.mouseClick(view, LEFT, pos=point(view.projection.to_widget(scene.pixels[cheek])))
    assert fitted.pairs.left == (cheek,)
    assert fitted.fitting.plan.request().inputs.pairs == fitted.pairs
    assert "pairs" in fitted.fitting.plan.stale.reason


def test_sets_are_saved_loaded_and_refused_for_another_mesh(
    session, panel, small_model, tmp_path, monkeypatch
):
    path = tmp_path / "pairs.csv"
    for asking in ("ask_open_path", "ask_save_path"):
        monkeypatch.setattr(pair_sets, asking, lambda *_: path)
    for name in ("Cheeks", "Save Pairs", "Default Pairs"):
        session.actions.named(name).trigger()
    assert session.pairs == default_pairs(session.model)
    session.actions.named("Load Pairs").trigger()
    assert session.pairs == cheeks(session.model)

    pair_sets.write_pairs(path, default_pairs(small_model), small_model)
    session.actions.named("Load Pairs").trigger()
    assert "pairs.csv" in session.messages[0]
    assert session.pairs == cheeks(session.model)


@pytest.mark.parametrize("recipe", ["default", "paper-no-symmetry"])
def test_taking_the_pairs_away_changes_the_skin_on_show(session, panel, settle, recipe):
    session.edit("Recipe", lambda document: replace(document, recipe=RECIPES[recipe]))
    session.importer.open([next(each.path for each in sample_photos() if "side" in each.path.name)], True)
    settle(session)
    mirrored = albedo_asymmetry(session.model, session.display.head.albedo)
    session.actions.named("No Pairs").trigger()
    session.fitting.update()
    settle(session)
    assert albedo_asymmetry(session.model, session.display.head.albedo) > 2 * mirrored
