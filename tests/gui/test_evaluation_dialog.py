import pytest
from PIL import Image

from symgui.gui.dialogs.evaluation.dialog import EvaluationDialog
from tests.gui.panels import click, show
from tests.gui.work import answer, jobs_held_part_way
from tests.rendered import rendered_face


@pytest.fixture
def dialog(qtbot, session, tmp_path, monkeypatch):
    # Worker processes take longer to start than these few fits do to run.
    monkeypatch.setattr("symgui.evaluation.bench.usual_jobs", lambda _: 1)
    dialog = show(qtbot, EvaluationDialog(session, None))
    assert not dialog.runner.go.isEnabled()
    (tmp_path / "photos").mkdir()
    qtbot.keyClicks(dialog.form.entries["folder"], str(tmp_path / "photos"))
    qtbot.keyClicks(dialog.form.entries["out"], str(tmp_path / "report"))
    return dialog


def test_an_evaluation_is_cancelled_resumed_and_lists_its_failures(
    qtbot, session, dialog, settle, model, tmp_path, monkeypatch
):
    for light, angles in (("front", (0, 0)), ("side", (40, 0))):
        face = rendered_face(model, angles=(0, 0, 0), light=angles, size=(240, 240))
        Image.fromarray(face.photo.pixels).save(tmp_path / "photos" / f"ann_{light}.png")
    (tmp_path / "photos" / "ann_torn.png").write_bytes(b"not a picture")
    qtbot.keyClicks(dialog.form.entries["pattern"], "{person}_{light}")
    qtbot.keyClicks(dialog.form.entries["gallery"], "front")
    for name in ("paper", "paper-no-symmetry"):
        dialog.form.recipes[name].setChecked(False)

    with jobs_held_part_way():
        click(qtbot, dialog.runner.go)
        qtbot.waitUntil(lambda: dialog.runner.progress.value() > 0)
        click(qtbot, dialog.runner.go)
    settle(session)
    assert dialog.runner.status.text().startswith("Stopped")
    assert not (tmp_path / "report" / "report.html").exists()

    (table := tmp_path / "report" / "summary.csv").write_text("mine")
    answer(monkeypatch, "Cancel")
    click(qtbot, dialog.runner.go)
    settle(session)
    assert table.read_text() == "mine" and "summary.csv" in dialog.runner.status.text()

    answer(monkeypatch, "Replace")
    click(qtbot, dialog.runner.go)
    settle(session)
    assert table.read_text().startswith("metric")
    assert dialog.runner.outcome.page.is_file()
    assert dialog.runner.open_report.isEnabled()
    assert dialog.table.headerItem().text(1) == "default"
    failures = dialog.table.topLevelItem(dialog.table.topLevelItemCount() - 1)
    assert failures.child(0).text(0).startswith("ann_torn.png")


def test_a_folder_with_no_such_photos_gets_a_message(qtbot, session, dialog, settle, tmp_path):
    click(qtbot, dialog.runner.go)
    settle(session)
    assert str(tmp_path / "photos") in dialog.runner.status.text()
    assert dialog.runner.go.text() == "&Evaluate"
    assert dialog.runner.outcome is None
