import shutil
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt

import symgui
from symgui.analysis.truth import Truth
from symgui.fitting.pipeline import fit
from symgui.gui.dialogs.evaluation.comparison import ComparisonDialog
from symgui.gui.dialogs.evaluation.side_by_side import SideBySide
from symgui.model.pairs import spread_pairs
from tests.gui.panels import click, show
from tests.gui.work import hurry, jobs_held_part_way, portraits


@pytest.fixture
def dialog(qtbot, session, tmp_path, monkeypatch):
    # Worker processes take longer to start than these few fits do to run.
    monkeypatch.setattr("symgui.evaluation.bench.usual_jobs", lambda _: 1)
    hurry(session)
    dialog = show(qtbot, ComparisonDialog(session, None), (1240, 670))
    dialog.form.out.setText(str(tmp_path / "report"))
    return dialog


def column(table, number):
    return [table.topLevelItem(row).text(number) for row in range(table.topLevelItemCount())]


def test_a_variant_is_compared_by_true_error_and_a_click_opens_both_fits(
    qtbot, session, dialog, settle, tmp_path
):
    runner, findings = dialog.runner, dialog.findings
    assert "Open some photos" in runner.status.text()
    paths = portraits(tmp_path / "photos", 3)
    session.importer.open(paths)
    settle(session)
    session.edit("", lambda document: document.with_truths(dict.fromkeys(paths, Truth(light=(10, 20)))))
    session.edit_face("", lambda face: replace(face, excluded=((100, 110, 12),)))
    paths[2].write_bytes(b"torn")
    assert not runner.go.isEnabled()
    click(qtbot, dialog.form.add)
    with jobs_held_part_way():
        click(qtbot, runner.go)
        qtbot.waitUntil(lambda: runner.progress.value() > 0)
        click(qtbot, runner.go)
    settle(session)
    assert runner.status.text().startswith("Stopped") and runner.outcome is None
    click(qtbot, runner.go)
    settle(session)

    assert "2 fits failed" in runner.status.text()
    assert findings.sides[1].currentText() == "default-edited, shape_prior x 0.5"
    assert "Light error (degrees): too few people" in findings.headline.text()
    assert column(findings.photos, 0)[0].startswith(f"{paths[2].name}: A failed: is not a readable")
    rises = list(map(float, column(findings.photos, 3)[1:]))
    assert rises == sorted(rises, reverse=True)
    findings.photos.sortByColumn(0, Qt.SortOrder.AscendingOrder)
    assert column(findings.photos, 0)[:2] == [path.name for path in paths[:2]]
    as_in_window = fit(session.fitting.plan.request()).parameters.to_plain()
    assert runner.outcome.rows[0].record().result.parameters.to_plain() == as_in_window

    click(qtbot, findings.plot.viewport(), findings.plot.place_of(1))
    settle(session)
    both = dialog.findChild(SideBySide)
    assert paths[1].name in both.windowTitle() and all(view.picture for row in both.views for view in row)
    assert [column(both.figures, side)[0] for side in (1, 2)] == [
        column(findings.photos, side)[1] for side in (1, 2)
    ]
    assert "Stage 4: shape prior" in column(both.settings, 0)
    both.stages.setCurrentIndex(2)
    settle(session)
    assert column(both.figures, 1)[0] != column(findings.photos, 1)[1]
    both.close()

    shutil.copy(paths[0], paths[1])
    click(qtbot, findings.plot.viewport(), findings.plot.place_of(1))
    settle(session)
    assert "has changed since it was fitted" in runner.status.text()

    findings.measures.setCurrentItem(findings.measures.topLevelItem(1))
    assert findings.plot.points[:, 0].tolist() == [row.figures["l1"] for row in runner.outcome.rows[:4:2]]


def test_a_folder_with_no_photos_gets_a_message(qtbot, session, dialog, settle, tmp_path):
    (tmp_path / "empty").mkdir()
    dialog.form.photos.setText(str(tmp_path / "empty"))
    dialog.form.pairs.tick("none", "none")
    click(qtbot, dialog.runner.go)
    settle(session)
    assert "holds no photos" in dialog.runner.status.text()


def test_the_window_shows_a_commands_results_without_fitting_again(qtbot, session, dialog, settle, tmp_path):
    portraits(tmp_path / "photos", 1)
    found = symgui.compare(
        tmp_path / "photos", tmp_path / "report", session.document.recipe, pairs=["default", "none"]
    )
    dialog.form.photos.setText(str(tmp_path / "photos"))
    dialog.form.pairs.tick("none", "none")
    click(qtbot, dialog.runner.go)
    settle(session)
    assert [row.figures["seconds"] for row in dialog.runner.outcome.rows] == [
        row.figures["seconds"] for row in found.rows
    ]


def test_two_models_on_one_mesh_keep_the_projects_pairs_and_are_both_drawn(qtbot, opened, dialog, settle):
    pairs = spread_pairs(opened.model, 30)
    opened.edit("", lambda document: replace(document, pairs=pairs))
    dialog.form.models.tick("built-in-shaded", "built-in-shaded")
    click(qtbot, dialog.runner.go)
    settle(opened)
    assert [row.record().result.inputs.pairs for row in dialog.runner.outcome.rows] == [pairs, pairs]
    dialog.findings.photos.setCurrentItem(dialog.findings.photos.topLevelItem(0))
    qtbot.keyClick(dialog.findings.photos, Qt.Key.Key_Return)
    assert not dialog.runner.progress.isVisible()
    settle(opened)
    both = dialog.findChild(SideBySide)
    both.stages.setCurrentIndex(0)
    settle(opened)
    assert column(both.settings, 0) == ["Model"] and all(view.picture for row in both.views for view in row)
