import csv
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt

from symgui.fitting.recipe_edits import with_weight
from symgui.gui import theme
from symgui.gui.panels.convergence.panel import ConvergencePanel
from symgui.model.morphable import REGIONS
from tests.gui.panels import click, pixels_of, show
from tests.gui.work import hurry


@pytest.fixture(autouse=True)
def short_stages(session):
    hurry(session, 2)


@pytest.fixture
def panel(qtbot, fitted, settle):
    panel = show(qtbot, ConvergencePanel(fitted))
    qtbot.waitUntil(panel.plot.isVisible)
    settle(fitted)
    return panel


def test_each_stage_plots_its_terms_and_says_why_it_stopped(qtbot, fitted, panel):
    result = fitted.display.result
    for stage, summary in enumerate(result.stages):
        click(qtbot, panel.tabs, panel.tabs.tabRect(stage + 1).center())
        rows = [row for row, step in enumerate(result.history) if step.stage == stage]
        accepted = [result.history[row] for row in rows if result.history[row].accepted]
        assert 10**panel.plot.total.ys == pytest.approx([step.total for step in accepted])
        for term, curve in panel.plot.curves.items():
            costs = [step.costs[term] for step in accepted if step.costs.get(term)]
            assert 10**curve.ys == pytest.approx(costs)
        assert list(panel.plot.rebinds.getData()[0]) == [row for row in rows if result.history[row].rebound]
        assert summary.stop in panel.status.text().lower()
        assert fitted.display.parameters.to_plain() == summary.parameters.to_plain()
    assert tuple(name for _, name in panel.plot.damping.getAxis("bottom")._tickLevels[0]) == REGIONS


def test_a_rejected_step_is_marked_and_kept_out_of_the_curve(qtbot, fitted, panel):
    result = fitted.display.result
    history = [replace(step, accepted=True) for step in result.history]
    history[2] = replace(history[2], accepted=False, costs={"anchors": 1e9})
    fitted.display.show_result(replace(result, history=tuple(history)))
    qtbot.waitUntil(lambda: list(panel.plot.rejections.getData()[0]) == [2])
    assert 2 not in panel.plot.total.xs
    panel.timeline.slider.setValue(2)
    assert "iteration 2" in panel.status.text()
    assert "rejected" in panel.status.text()


def test_the_timeline_scrubs_steps_plays_and_exports(qtbot, fitted, panel, settle, tmp_path, monkeypatch):
    display = fitted.display
    click(qtbot, panel.plot.viewport(), QPoint(round(panel.plot.x_of(9)), 40))
    assert display.parameters is display.history[9].parameters
    cursor = (pixels_of(panel.plot)[6] == theme.colour("accent").getRgb()[:3]).all(axis=1)
    assert np.flatnonzero(cursor).mean() == pytest.approx(panel.plot.x_of(9), abs=1)
    qtbot.keyClick(panel.timeline.slider, Qt.Key.Key_Right)
    fitted.actions.named("Next Iteration").trigger()
    assert panel.legend.step is display.history[11]

    panel.timeline.slider.setSliderDown(True)
    for row in range(len(display.history) - 3):
        panel.timeline.slider.setValue(row)
    panel.timeline.slider.setSliderDown(False)
    assert display.position == len(display.history) - 4
    seen, last = [], len(display.history) - 1
    display.changed.connect(lambda: seen.append(panel.timeline.row))
    fitted.actions.named("Play Iterations").trigger()
    qtbot.waitUntil(lambda: fitted.playback.state == "off")
    assert seen[:-1] == [row for row, step in enumerate(display.history) if step.accepted and row >= last - 2]
    assert display.is_final

    monkeypatch.setattr("symgui.gui.dialogs.view_files.ask_save_path", lambda *_: tmp_path / "curves.csv")
    panel.export.trigger()
    settle(fitted)
    rows = list(csv.DictReader((tmp_path / "curves.csv").read_text().splitlines()))
    assert [float(row["total"]) for row in rows] == [step.total for step in display.history]
    assert (rows[0]["pixels"], rows[-1]["stage"], rows[-1]["region"]) == ("", "5", "rest")


def test_a_stale_result_is_marked_and_reruns_from_the_changed_stage(qtbot, fitted, panel, settle):
    before = fitted.face.result
    assert not panel.stale.isVisible()
    fitted.edit("", lambda document: replace(document, recipe=with_weight(document.recipe, 4, "pixels", 7)))
    assert panel.stale.isVisible()
    assert "stage 5" in panel.stale.text()
    click(qtbot, panel.stale)
    settle(fitted)
    assert not panel.stale.isVisible()
    assert fitted.face.result.stages[3] is before.stages[3]
    assert fitted.face.result.stages[4].cost != before.stages[4].cost


def test_stepping_and_rerunning_give_the_full_runs_result(qtbot, fitted, panel, settle):
    full, controls, fitting = fitted.face.result, panel.controls, fitted.fitting
    for count in (1, 2):
        controls.one_iteration.trigger()
        qtbot.waitUntil(
            lambda count=count: fitting.state == "paused" and len(fitted.display.history) == count
        )
    assert controls.pause.isChecked()
    controls.one_stage.trigger()
    qtbot.waitUntil(lambda: fitting.state == "paused" and fitted.display.step.stage == 1)
    controls.pause.trigger()
    settle(fitted)
    stepped = fitted.face.result
    controls.reruns[3].trigger()
    settle(fitted)
    assert len({id(full), id(stepped), id(fitted.face.result)}) == 3
    for result in (stepped, fitted.face.result):
        assert result.parameters.to_plain() == full.parameters.to_plain()
        assert np.array_equal([step.total for step in result.history], [step.total for step in full.history])
