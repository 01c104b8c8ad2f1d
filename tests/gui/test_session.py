import threading
from dataclasses import replace

import pytest

from symgui.errors import InputError
from symgui.fitting.pipeline import fit
from symgui.model.pairs import spread_pairs
from symgui.project.document import ModelRecord
from tests.gui.work import hurry, place, portraits, weigh


@pytest.fixture
def two(session, settle, tmp_path):
    """Two photos, the first on show with its anchors, and a quick recipe."""
    hurry(session)
    session.importer.open(portraits(tmp_path, 2))
    settle(session)
    return session


def same_values(a, b):
    return a.parameters.to_plain() == b.parameters.to_plain()


def pause_at_start(session, qtbot):
    session.fitting.step_iteration()
    qtbot.waitUntil(lambda: session.fitting.state == "paused")


def test_a_drag_is_one_step_and_undo_shows_the_photo_that_it_changes(two):
    first, detected, steps = two.path, two.face.anchors, two.store.undo_stack.count()
    for x in (1.0, 2.0, 3.0):
        place(two, x, merge="drag")
    two.end_gesture()
    place(two, 4.0, merge="drag")
    assert two.store.undo_stack.count() == steps + 2
    two.selection.move(1)
    two.store.undo_stack.undo()
    assert (two.path, two.face.anchors["nose_tip"].x) == (first, 3.0)
    two.store.undo_stack.undo()
    assert two.face.anchors == detected
    two.store.undo_stack.redo()
    assert two.face.anchors["nose_tip"].x == 3.0


def test_a_result_is_stale_from_the_first_stage_affected_and_a_rerun_matches_a_full_run(two, settle):
    two.fitting.start()
    settle(two)
    first = two.display.result
    assert two.fitting.plan.stale is None and two.face.verdict.l1 == two.display.assessment.l1_visible
    assert two.display.texture.shape == (1024, 1024, 3)
    weigh(two, 3, "pixels", 77.0)
    assert two.fitting.plan.stale.stage == 3
    two.edit("Pairs", lambda document: replace(document, pairs=spread_pairs(two.model, 50)))
    symmetric = ["symmetry" in stage.active_weights for stage in two.document.recipe.stages]
    assert two.fitting.plan.stale.stage == symmetric.index(True) > 0
    two.fitting.update()
    settle(two)
    assert two.face.result.stages[0] is first.stages[0]
    assert same_values(two.face.result, fit(two.fitting.plan.request()))
    place(two, 100.0)
    assert two.fitting.plan.stale.stage == 0
    two.store.undo_stack.undo()
    assert two.fitting.plan.stale is None


def test_stepping_shows_one_iteration_at_a_time_and_stop_keeps_the_state(two, qtbot, settle):
    pause_at_start(two, qtbot)
    pause_at_start(two, qtbot)
    assert [(step.stage, step.iteration) for step in two.display.history] == [(0, 0), (0, 1)]
    two.fitting.step_stage()
    qtbot.waitUntil(lambda: two.fitting.state == "paused")
    assert two.display.step.stage == 1
    shown = two.display.parameters
    two.fitting.stop()
    settle(two)
    assert two.face.result.stopped and two.fitting.plan.next_stage == 1
    assert two.face.result.parameters.camera.angles == pytest.approx(shown.camera.angles)
    two.display.seek(0)
    assert two.display.parameters is two.face.result.history[0].parameters


def test_live_refit_ends_on_the_newest_change_and_can_be_switched_off(two, settle):
    two.fitting.set_live(True)
    two.fitting.start()
    weigh(two, 4, "pixels", 50.0)
    weigh(two, 4, "pixels", 60.0)
    settle(two)
    assert two.face.result.recipe.stages[4].weights["pixels"] == 60.0
    two.fitting.set_live(False)
    weigh(two, 4, "pixels", 70.0)
    settle(two)
    assert two.fitting.plan.stale.stage == 4


def test_a_fit_lands_on_its_own_photo_after_the_user_has_moved_on(two, settle):
    first = two.path
    two.fitting.start()
    two.selection.move(1)
    settle(two)
    assert two.display.parameters is None and two.face.fit is None
    assert len(two.document.photos[first].faces[0].result.stages) == 5


def test_too_few_anchors_give_a_message_and_a_failed_status(two, settle):
    two.edit_face("Delete", lambda face: replace(face, anchors=dict(list(face.anchors.items())[:2])))
    two.fitting.start()
    settle(two)
    assert two.face.status == "failed" and two.messages[0].startswith("face 0.png")
    place(two, 5.0)
    assert two.face.status == "proposed"


def test_an_exception_in_the_worker_is_reported_and_the_next_fit_works(
    two, make_session, settle, monkeypatch
):
    with monkeypatch.context() as patch:
        patch.setattr("symgui.gui.session.heavy.fit_views", lambda *_: 1 / 0)
        two.fitting.start()
        settle(two)
    assert isinstance(make_session.crashes.pop(), ZeroDivisionError) and two.fitting.state == "idle"
    two.fitting.start(last_stage=0)
    settle(two)
    assert two.face.status == "fitted"


def test_closing_during_a_paused_fit_keeps_it(two, make_session, qtbot, settle, tmp_path):
    two.project.save_as(tmp_path / "p.symgui")
    settle(two)
    pause_at_start(two, qtbot)
    two.close()
    again = make_session()
    again.importer.open([tmp_path / "p.symgui"])
    settle(again)
    assert again.face.result.stopped


def test_of_jobs_with_one_key_only_the_newest_reports(session, settle):
    release, outcomes, ends = threading.Event(), [], []
    for number in range(3):
        session.jobs.run(
            "", lambda _, number=number: release.wait(60) and number, outcomes.append,
            on_end=lambda number=number: ends.append(number), key="one",
        )  # fmt: skip
    release.set()
    settle(session)
    assert outcomes == [2] and sorted(ends) == [0, 1, 2]


def test_model_loads_that_overtake_each_other_end_with_a_model(make_session, settle):
    session = make_session()
    for _ in range(3):
        session.models.reload()
    assert session.fitting.loading
    settle(session)
    assert session.model is not None and not session.models.problem


def test_a_project_whose_model_is_missing_keeps_its_anchors_and_says_what_it_needs(two, settle, tmp_path):
    anchors = two.face.anchors
    two.record(lambda document: replace(document, model=ModelRecord(str(tmp_path / "bfm.h5"), "f" * 64)))
    settle(two)
    assert two.model is None and "bfm.h5" in two.messages[0] and "Open Model" in two.messages[0]
    with pytest.raises(InputError, match="bfm"):
        two.batch.fit_all()
    two.models.use("built-in")
    settle(two)
    assert two.face.anchors == anchors and two.document.model == ModelRecord("built-in", two.model.digest)
