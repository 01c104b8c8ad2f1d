"""Watching a fit: the display is paced apart from the solver."""

import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from symgui.fitting.pipeline import fit_views
from symgui.gui.session import playback
from symgui.gui.session.session import Session
from tests.gui.drawn import painted_parameters, steps_among
from tests.gui.panels import click, pixels_of
from tests.gui.work import hurry, weigh


@pytest.fixture
def held(qtbot, window, opened, settle, monkeypatch):
    """The solver has finished, and the playback is still at the first step."""
    monkeypatch.setitem(playback.PACES, "Normal", (100_000, 100_000))
    hurry(opened, 2)
    opened.playback.set_pace("Normal")
    opened.actions.named("Fit").trigger()
    qtbot.waitUntil(lambda: opened.display.texture is not None and opened.display.position == 0)
    return opened


def test_every_accepted_step_is_painted_in_order_in_both_views(window, opened, settle, monkeypatch):
    monkeypatch.setitem(playback.PACES, "Normal", (1, 1))  # Far quicker than the views can draw.
    opened.playback.set_pace("Normal")
    weights, hints, shared = window.workspaces.panel("Stage weights"), [], set()
    opened.display.changed.connect(lambda: hints.append((opened.display.step, window.toolbar.hint.text())))
    opened.display.changed.connect(lambda: shared.add(weights.stage))
    settle(opened)
    with painted_parameters(window) as painted:
        window.toolbar.buttons["Fit"].click()
        settle(opened)
    history = opened.face.result.history
    accepted = [row for row, step in enumerate(history) if step.accepted]
    assert len(accepted) > 20 and opened.display.is_final and shared == set(range(5))
    assert steps_among(painted["comparison"], history) == steps_among(painted["viewer"], history) == accepted
    for row in accepted:
        stage = history[row].stage
        name = f"Stage {stage + 1} of 5: {opened.document.recipe.stages[stage].name}"
        assert any(step is history[row] and hint.startswith(name) for step, hint in hints)


@pytest.mark.parametrize("how", ["key", "picture", "button", "workspace"])
def test_the_result_is_there_at_once_and_the_rest_can_be_skipped(qtbot, window, held, how):
    assert held.face.verdict and held.actions.named("Several at Once").isEnabled()
    assert held.playback.state == "playing" and not held.display.is_final
    if how == "key":
        QTest.keyClick(window.windowHandle(), Qt.Key.Key_Space)
    elif how == "workspace":
        held.view.workspace = "Present"
    else:
        views = window.workspaces.panel("Comparison").views
        click(qtbot, views.reconstruction if how == "picture" else window.toolbar.buttons["Skip"])
    assert held.playback.state == "off" and held.display.is_final


def test_an_edit_does_not_wait_and_its_live_refit_is_not_played(held, settle):
    held.fitting.set_live(True)
    weigh(held, 4, "pixels", 60.0)
    settle(held)
    assert held.display.is_final and held.display.result.recipe.stages[4].weights["pixels"] == 60.0


def test_step_by_step_waits_for_the_user_and_is_remembered(qtbot, window, opened, home):
    hurry(opened, 2)
    opened.actions.named("Step by step").trigger()
    opened.fitting.start()
    qtbot.waitUntil(lambda: opened.playback.state == "paused" and not opened.fitting.busy)
    history = opened.face.result.history
    assert opened.display.position == 0
    opened.actions.named("One Iteration").trigger()
    qtbot.waitUntil(lambda: opened.playback.state == "paused")
    assert opened.display.position == next(row for row, step in enumerate(history) if row and step.accepted)
    opened.preferences.flush()
    again = Session(home)
    again.close()
    assert again.playback.pace == "Step by step"


def test_a_slow_fit_is_shown_as_it_runs(qtbot, window, opened, settle, monkeypatch):
    go_on = threading.Event()

    def slow(requests, report, should_stop):
        return fit_views(
            requests, lambda steps: (report(steps), steps[0].stage == 0 or go_on.wait(60)), should_stop
        )

    monkeypatch.setattr("symgui.gui.session.heavy.fit_views", slow)
    hurry(opened)
    opened.playback.set_pace("Fast")
    opened.fitting.start()
    qtbot.waitUntil(lambda: window.toolbar.hint.text().startswith("Stage 2 of 5"))
    assert opened.fitting.running
    go_on.set()
    settle(opened)
    assert opened.display.is_final


def test_fit_in_annotate_shows_its_result(window, opened, settle):
    hurry(opened)
    opened.view.workspace = "Annotate"
    window.toolbar.buttons["Fit"].click()
    settle(opened)
    assert window.workspaces.panel("Comparison").views.reconstruction.isVisible() and opened.display.is_final


def test_the_head_is_clay_until_the_light_is_fitted(qtbot, window, opened, settle):
    views, head = window.workspaces.panel("Comparison").views, window.workspaces.panel("3D Viewer").view
    for in_clay in (True, True, False):
        opened.actions.named("One Stage").trigger()
        settle(opened)
        qtbot.waitUntil(lambda: head.settled)
        for view in (views.reconstruction, head):
            pixels = pixels_of(view)
            middle = pixels[view.height() // 2 - 15 :, view.width() // 2 - 15 :][:30, :30].mean(axis=(0, 1))
            assert middle.min() > 80 and (np.ptp(middle) < 25) == in_clay
