import csv
import json
import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import msgspec
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit

from symgui.analysis.truth import Truth
from symgui.fitting.pipeline import fit
from symgui.fitting.recipe_edits import symmetry_pair, with_weight
from symgui.fitting.recipes import RECIPES
from symgui.gui.dialogs.evaluation.side_by_side import SideBySide
from symgui.gui.panels.runs import command
from symgui.gui.panels.runs.panel import RunsPanel
from symgui.gui.panels.runs.sweep_dialog import SweepDialog
from symgui.io.samples import sample_portrait
from symgui.io.shell import shell_line
from symgui.io.stamp import stamp_of
from symgui.model.pairs import spread_pairs
from tests.gui.panels import click, show, type_in
from tests.gui.work import hurry


@pytest.fixture
def panel(qtbot, session):
    hurry(session, 2)
    return show(qtbot, RunsPanel(session), (900, 600))


def rows_of(table):
    items = [table.topLevelItem(row) for row in range(table.topLevelItemCount())]
    return {item.text(0): (item.text(1), item.text(2)) for item in items}


def select(qtbot, table, row):
    click(qtbot, table.viewport(), table.visualItemRect(table.topLevelItem(row)).center())


def test_runs_are_kept_shown_compared_used_and_removed(qtbot, panel, fitted, settle):
    first, l1, table = fitted.face.result, fitted.display.assessment.l1, panel.table
    on_skin = fitted.display.assessment.l1_visible
    panel.keep.trigger()
    fitted.edit("", lambda document: replace(document, recipe=with_weight(document.recipe, 4, "pixels", 3)))
    fitted.fitting.update()
    settle(fitted)
    panel.keep.trigger()
    settle(fitted)
    assert list(rows_of(table)) == ["Current result", "default", "Stage 5: pixel colour 3"]
    assert rows_of(table)["default"][0] == f"{l1:.2f}"
    second_l1 = fitted.display.assessment.l1

    select(qtbot, table, 1)
    assert fitted.display.result is first
    panel.compare.trigger()
    settle(fitted)
    dialog = panel.findChild(SideBySide)
    usual = first.recipe.stages[4].weights["pixels"]
    assert rows_of(dialog.settings) == {"Stage 5: pixel colour": (f"{usual:g}", "3")}
    assert rows_of(dialog.figures)["L1"] == (f"{l1:.2f}", f"{second_l1:.2f}")
    assert all(view.picture for row in dialog.views for view in row)
    dialog.close()

    panel.rename.trigger()
    type_in(qtbot, table.findChild(QLineEdit), "<b>mine")
    qtbot.waitUntil(lambda: fitted.face.runs[0].name == "<b>mine")
    panel.use.trigger()
    assert fitted.face.result is first
    assert fitted.face.verdict.l1 == on_skin
    assert fitted.document.recipe == first.recipe
    panel.remove.trigger()
    assert [run.name for run in fitted.face.runs] == ["Stage 5: pixel colour 3"]
    fitted.store.undo_stack.undo()
    assert len(rows_of(table)) == 3


def test_one_button_fits_with_and_without_symmetry(opened, panel, settle):
    opened.edit("", lambda document: replace(document, recipe=RECIPES["paper-no-symmetry"]))
    panel.symmetry.trigger()
    settle(opened)
    with_it, without = (run.result for run in opened.face.runs)
    assert with_it.recipe.stages == RECIPES["paper"].stages
    assert without.recipe.stages == RECIPES["paper-no-symmetry"].stages
    assert with_it.stages[2].albedo_asymmetry < without.stages[2].albedo_asymmetry
    dialog = panel.findChild(SideBySide)
    assert list(rows_of(dialog.settings)) == ["Stage 3: symmetry"]
    dialog.stages.setCurrentIndex(2)
    settle(opened)
    asymmetries = tuple(f"{100 * result.stages[2].albedo_asymmetry:.2f}" for result in (with_it, without))
    assert rows_of(dialog.figures)["Albedo asymmetry (%)"] == asymmetries


def test_sweeps_and_symmetry_keep_a_start_that_was_edited(qtbot, panel, fitted, settle):
    edited = fitted.display.parameters.with_blocks({"light_direction": np.array([-70.0, 10])})
    fitted.fitting.start(2, start=edited)
    settle(fitted)
    fitted.fitting.start(4)  # A rerun of a later stage must not forget it either.
    settle(fitted)
    present = fitted.face.result.parameters.to_plain()
    assert present != fit(fitted.fitting.plan.request()).parameters.to_plain()

    panel.symmetry.trigger()
    settle(fitted)
    with_it, without = (run.result for run in fitted.face.runs)
    assert with_it.parameters.to_plain() == present and without.restart[1] is edited

    panel.sweep.trigger()
    dialog = panel.findChild(SweepDialog)
    dialog.count.setValue(3)
    for stage, term in ((2, "symmetry"), (3, "pixels"), (1, "anchors")):
        dialog.stages.setCurrentIndex(stage)
        dialog.terms.setCurrentIndex(dialog.terms.findData(term))
        click(qtbot, dialog.go)
        settle(fitted)
        assert dialog.sweep.points[1][0].parameters.to_plain() == present
        assert ("changes nothing" in dialog.remark.text()) == (stage == 1)


def test_a_sweep_leads_with_the_true_error(qtbot, panel, opened, settle):
    opened.edit("", lambda document: document.with_truths({opened.path: Truth(light=(0, 90))}))
    panel.sweep.trigger()
    dialog = panel.findChild(SweepDialog)
    dialog.count.setValue(2)
    click(qtbot, dialog.go)
    settle(opened)
    assert dialog.figure.currentText() == "Light error (degrees)"
    elevations = [result.parameters.light.angles[1] for result, _ in dialog.sweep.points]
    assert dialog.plot.points.getData()[1] == pytest.approx(90 - np.array(elevations))


def test_no_stage_of_the_baseline_uses_symmetry():
    with_it, without = symmetry_pair(RECIPES["default"])
    assert with_it == RECIPES["default"]
    assert not any("symmetry" in stage.active_weights for stage in without.stages)


def test_a_sweep_plots_real_fits_and_a_click_shows_one(qtbot, panel, fitted, settle, tmp_path, monkeypatch):
    panel.sweep.trigger()
    dialog = panel.findChild(SweepDialog)
    dialog.stages.setCurrentIndex(4)
    dialog.terms.setCurrentIndex(dialog.terms.findData("pixels"))
    dialog.count.setValue(3)
    click(qtbot, dialog.go)
    settle(fitted)
    assert np.diff(np.log10(dialog.sweep.weights)) == pytest.approx([2, 2])
    errors = dialog.plot.points.getData()[1]
    assert errors[0] > errors[1] == fitted.display.assessment.l1

    click(qtbot, dialog.plot.viewport(), dialog.plot.place_of(2))
    shown = fitted.display.result
    assert shown.recipe.stages[4].weights["pixels"] == dialog.sweep.weights[2]
    alone = fit(fitted.fitting.plan.request().with_inputs(recipe=shown.recipe))
    assert shown.parameters.to_plain() == alone.parameters.to_plain()
    qtbot.keyClick(dialog.plot, Qt.Key.Key_Left)
    assert dialog.chosen == 1

    monkeypatch.setattr("symgui.gui.dialogs.view_files.ask_save_path", lambda *_: tmp_path / "sweep.csv")
    dialog.save_table.click()
    settle(fitted)
    rows = csv.DictReader((tmp_path / "sweep.csv").read_text().splitlines())
    assert [float(row["L1"]) for row in rows] == list(errors)
    dialog.close()
    assert fitted.display.result is fitted.face.result


@pytest.mark.skipif(os.name == "nt", reason="runs a POSIX shell")
def test_the_copied_command_reproduces_an_edited_rerun(session, panel, settle, tmp_path):
    photo = tmp_path / "it's $(touch oops) `a` é;.png"
    shutil.copy(sample_portrait(), photo)
    session.importer.open([photo])
    settle(session)
    tip = session.face.anchors["nose_tip"]
    anchors = {
        **session.face.anchors,
        "nose_tip": msgspec.structs.replace(tip, x=tip.x + 1.2345, origin="placed"),
    }
    changes = {"anchors": anchors, "excluded": ((tip.x, tip.y - 20, 9.0),), "locked": {("gamma", 0): 2.0}}
    session.edit_face("", lambda face: replace(face, **changes))
    recipe, pairs = (
        with_weight(session.document.recipe, 2, "symmetry", 1 / 3),
        spread_pairs(session.model, 30),
    )
    session.edit("", lambda document: replace(document, recipe=recipe, pairs=pairs))
    session.fitting.start(last_stage=2)
    settle(session)
    session.fitting.start(
        3, 3, session.display.parameters.with_blocks({"light_direction": np.array([40, 0])})
    )
    settle(session)
    panel.command.trigger()
    settle(session)

    subprocess.run(["sh", "-c", QGuiApplication.clipboard().text()], cwd=tmp_path, check=True)
    (written,) = tmp_path.glob("fit-*/*/fit.json")
    assert json.loads(written.read_text())["parameters"] == session.face.result.parameters.to_plain()
    assert not (tmp_path / "oops").exists()
    (settings,) = (session.project.home / "commands" / stamp_of(photo)).iterdir()
    assert (
        not {"identity", "coefficients", "parameters", "landmarks_3d"}
        & json.loads(settings.read_text()).keys()
    )


def test_the_settings_of_a_plain_rerun_do_not_describe_the_face(panel, fitted, settle):
    fitted.fitting.start(3)
    settle(fitted)
    assert fitted.face.result.restart
    panel.command.trigger()
    settle(fitted)
    (settings,) = (fitted.project.home / "commands").glob("*/*")
    assert '"identity"' not in settings.read_text()


def test_the_packaged_app_on_windows_names_its_console_program(monkeypatch):
    packaged = SimpleNamespace(frozen=True, platform="win32", executable="app/symgui.exe")
    monkeypatch.setattr(command, "sys", packaged)
    assert Path(command._program()) == Path("app/symgui-cli.exe")


def test_powershell_quoting_doubles_every_kind_of_single_quote():
    assert (
        shell_line(["C:\\a b\\symgui", "it's $x \u2019"], windows=True)
        == "& 'C:\\a b\\symgui' 'it''s $x \u2019\u2019'"
    )
