from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication

from symgui.fitting.recipe_edits import with_weight
from symgui.fitting.recipes import RECIPES
from symgui.gui.panels.weights.panel import WeightsPanel
from symgui.gui.widgets.number_entry import parse_number
from symgui.io.recipe_file import load_recipe
from symgui.terms.catalogue import TERMS
from tests.gui.panels import click, show, type_in
from tests.level_term import write_level_term

DEFAULT = RECIPES["default"]


@pytest.fixture
def panel(qtbot, session):
    panel = show(qtbot, WeightsPanel(session), (340, 900))
    click(qtbot, panel.tabs, panel.tabs.tabRect(2).center())
    return panel


def tick(qtbot, box):
    click(qtbot, box, QPoint(8, box.height() // 2))


def test_every_setting_of_a_stage_can_be_changed_saved_and_reset(
    qtbot, session, panel, tmp_path, monkeypatch
):
    form = panel.form
    assert list(form.rows) == list(TERMS)
    type_in(qtbot, form.rows["pixels"].entry, "1.2345e-5")
    type_in(qtbot, form.numbers["iterations"], "3")
    type_in(qtbot, form.numbers["albedo_fraction"], "0,45")
    type_in(qtbot, form.numbers["tolerance"], "-1")
    for box in (
        form.rows["symmetry"].switch,
        form.rows["highlights"].switch,
        form.blocks["gain"],
        form.regions,
    ):
        tick(qtbot, box)
    tick(qtbot, form.options["clipping"])
    tick(qtbot, form.losses["pixels"])

    recipe, usual = session.document.recipe, DEFAULT.stages[2]
    stage = recipe.stages[2]
    assert (stage.weights["pixels"], stage.iterations, stage.albedo_fraction) == (1.2345e-5, 3, 0.45)
    assert stage.tolerance == usual.tolerance
    assert set(stage.active_weights) ^ set(usual.active_weights) == {"symmetry", "highlights"}
    assert set(stage.free) ^ set(usual.free) == {"gain"}
    assert stage.regions
    assert recipe.options.clipping != DEFAULT.options.clipping
    assert DEFAULT.losses.keys() - recipe.losses.keys() == {"pixels"}
    assert recipe.stages[3] == DEFAULT.stages[3]
    assert panel.recipes.currentText() == "default (edited)"

    panel.reset_stage.trigger()
    assert session.document.recipe.stages == DEFAULT.stages
    panel.reset_all.trigger()
    assert session.document.recipe == DEFAULT
    session.store.undo_stack.undo()
    session.store.undo_stack.undo()
    assert form.rows["pixels"].entry.text() == "1.2345e-05"

    monkeypatch.setattr("symgui.gui.panels.weights.panel.ask_save_path", lambda *_: tmp_path / "default.toml")
    session.actions.named("Save Recipe As").trigger()
    assert load_recipe(tmp_path / "default.toml").stages == recipe.stages
    assert panel.recipes.currentText() == "default.toml"
    qtbot.keyClick(panel.recipes, Qt.Key.Key_Home)
    assert session.document.recipe == DEFAULT


def test_switching_a_setting_back_leaves_the_recipe_unedited(qtbot, session, panel):
    for box in (panel.form.rows["symmetry"].switch, panel.form.blocks["gain"], panel.form.blocks["rotation"]):
        tick(qtbot, box)
        assert session.document.recipe != DEFAULT
        tick(qtbot, box)
        assert session.document.recipe == DEFAULT


def test_a_slider_is_logarithmic_a_drag_is_one_undo_step_and_the_wheel_leaves_it(qtbot, session, panel):
    row = panel.form.rows["pixels"]
    type_in(qtbot, row.entry, "100")
    qtbot.keyClick(row.slider, Qt.Key.Key_PageDown)
    assert session.document.recipe.stages[2].weights["pixels"] == 10
    steps = session.store.undo_stack.count()
    row.slider.setSliderDown(True)
    for _ in range(3):
        row.slider.setValue(row.slider.value() - row.slider.pageStep())
    row.slider.setSliderDown(False)
    buttons, keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    wheel = QWheelEvent(
        QPointF(5, 5), QPointF(), QPoint(), QPoint(0, 120), buttons, keys, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(row.slider, wheel)
    assert session.document.recipe.stages[2].weights["pixels"] == 0.01
    assert session.store.undo_stack.count() == steps + 1


def test_undo_works_from_a_box_whose_number_has_been_entered(qtbot, session, panel):
    panel.addAction(session.actions.add("Edit", "Undo", "", session.store.undo_stack.undo, key="Ctrl+Z"))
    entry = panel.form.rows["pixels"].entry
    panel.activateWindow()
    entry.setFocus()
    qtbot.waitUntil(entry.hasFocus)
    type_in(qtbot, entry, "7")
    assert session.document.recipe != DEFAULT
    qtbot.keyClick(entry, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert session.document.recipe == DEFAULT
    assert entry.text() != "7"


def test_an_invalid_recipe_file_is_refused_naming_the_key(session, panel, tmp_path, monkeypatch):
    path = tmp_path / "bad.toml"
    path.write_text('[[stages]]\nname = "Pose"\nfree = ["rotation"]\nweights = {anchers = 1}\n')
    monkeypatch.setattr("symgui.gui.panels.weights.panel.ask_open_path", lambda *_: path)
    session.actions.named("Open Recipe").trigger()
    assert "anchers" in session.messages[0]
    assert session.document.recipe == DEFAULT


def test_shares_are_those_of_the_shown_iteration(fitted, panel):
    row = next(row for row, step in enumerate(fitted.display.history) if step.stage == 2)
    fitted.display.seek(row)
    step = fitted.display.step
    shares = {term: row.bar.share for term, row in panel.form.rows.items() if row.bar.share is not None}
    assert shares == pytest.approx({term: cost / step.total for term, cost in step.costs.items()})


@pytest.mark.parametrize(("text", "number"), [(" 2.5 ", 2.5), ("2,5", 2.5), ("0,001", 0.001), ("1E3", 1000)])
def test_numbers_as_people_type_them(text, number):
    assert parse_number(text, 0, 1e6) == number


@pytest.mark.parametrize("text", ["", "nan", "inf", "-1", "two", "1,000", "1,2,3"])
def test_what_is_not_one_clear_number_is_refused(text):
    with pytest.raises(ValueError, match=r"[Tt]ype"):
        parse_number(text, 0, 1e6)


def test_an_own_term_is_shown_unloaded_and_fitted_once_its_file_is_named(
    qtbot, opened, settle, tmp_path, own_terms
):
    opened.edit("Weigh", lambda now: replace(now, recipe=with_weight(now.recipe, 3, "level", 1e6)))
    panel = show(qtbot, WeightsPanel(opened))
    assert panel.form.rows["level"].switch.text() == "level (not loaded)"
    opened.fitting.start()
    settle(opened)
    assert "Load Terms" in opened.messages[0]

    panel.load_terms(write_level_term(tmp_path))
    assert panel.form.rows["level"].switch.text() == "Level"
    opened.fitting.start()
    settle(opened)
    assert opened.display.parameters.light.angles[1] == pytest.approx(0, abs=0.1)
