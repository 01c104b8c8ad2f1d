import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit

from symgui.gui.panels.inspector.panel import InspectorPanel
from symgui.gui.panels.inspector.tree import LOCK, NAME, VALUE
from tests.gui.panels import click, show, type_in
from tests.gui.work import hurry


@pytest.fixture(autouse=True)
def short_stages(session):
    hurry(session, 2)


@pytest.fixture
def panel(qtbot, fitted):
    return show(qtbot, InspectorPanel(fitted), (340, 400))


def edit(qtbot, panel, lock, text):
    tree = panel.tree
    tree.reveal(lock)
    tree.setCurrentItem(tree.rows[lock], NAME)
    qtbot.keyClick(tree, Qt.Key.Key_F2)
    type_in(qtbot, tree.findChild(QLineEdit), text)
    qtbot.waitUntil(lambda: tree.findChild(QLineEdit) is None)


def test_an_edited_value_is_previewed_warned_of_and_starts_a_rerun(qtbot, fitted, panel, settle):
    before = fitted.face.result
    assert panel.tree.rows["rotation", 0].text(VALUE) == f"{before.parameters.camera.angles[0]:.2f}°"
    edit(qtbot, panel, ("shape", 1), "lots")
    assert fitted.display.is_final
    edit(qtbot, panel, ("shape", 1), "9 sd")
    assert fitted.display.parameters.identity.shape[1] == 9
    assert "9.0 standard deviations" in panel.warning.text()
    assert panel.warning.isVisible()
    assert not panel.tree.rows["shape", 1].icon(NAME).isNull()

    panel.stages.setCurrentIndex(3)
    click(qtbot, panel.rerun)
    settle(fitted)
    after = fitted.face.result
    assert after.stages[2] is before.stages[2]
    assert next(step for step in after.history if step.stage == 3).parameters.identity.shape[
        1
    ] == pytest.approx(9)
    qtbot.waitUntil(lambda: not panel.rerun.isVisible())


def test_a_locked_value_is_held_by_the_next_fit(qtbot, fitted, panel, settle):
    lock, tree = ("light_direction", 0), panel.tree
    edit(qtbot, panel, lock, "-33")
    cell = tree.visualRect(tree.indexFromItem(tree.rows[lock], LOCK))
    click(qtbot, tree.viewport(), QPoint(cell.left() + 10, cell.center().y()))
    assert fitted.face.locked == {lock: -33}
    fitted.fitting.update()
    settle(fitted)
    assert fitted.face.result.parameters.light.angles[0] == -33
    panel.unlock.trigger()
    assert tree.rows[lock].checkState(LOCK) == Qt.CheckState.Unchecked
    assert fitted.fitting.plan.stale is not None
