"""Small photos, quick recipes and edits for tests of the session."""

import os
import time
from contextlib import contextmanager
from dataclasses import replace
from unittest import mock

import msgspec
from PIL import Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QMessageBox

from symgui.gui.session.jobs import Job
from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import Anchor

PATIENCE_SECONDS = 60
"""Only a test that fails waits this long. In a fresh clone any wait may include numba's compiling."""


def run_events(milliseconds):
    """Unlike QTest.qWait, this lets other Python threads run meanwhile."""
    loop = QEventLoop()
    # PySide leaks a little for each method that it connects, which the memory benchmark would count.
    QTimer.singleShot(milliseconds, lambda: loop.quit())
    loop.exec()


def wait_until(done):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not done():
        assert time.monotonic() < deadline, "waited too long"
        run_events(2)


def wait_for_quiet(session):
    wait_until(
        lambda: not (session.jobs.running or session.fitting.busy or session.playback.state == "playing")
    )


@contextmanager
def jobs_held_part_way():
    """A job that has made some progress waits to be cancelled, so that it cannot end before the test acts."""
    progress = Job.progress

    def held(job, *how_far):
        if job.done > 0:
            assert job._cancelled.wait(PATIENCE_SECONDS)
        progress(job, *how_far)

    with mock.patch.object(Job, "progress", held):
        yield


def start_autosave(session):
    """As if its delay had passed."""
    session.project.findChild(QTimer).timeout.emit()


def answer(monkeypatch, text):
    """Press the button with this text in every question. Returns the list of the questions that were put."""
    asked = []

    def press(box):
        asked.append(box.text())
        next(button for button in box.buttons() if text in button.text().replace("&", "")).click()

    monkeypatch.setattr(QMessageBox, "exec", press)
    return asked


def portraits(folder, count):
    """Crops of the sample's face, each a different file."""
    folder.mkdir(parents=True, exist_ok=True)
    with Image.open(sample_portrait()) as image:
        for i in range(count):
            image.convert("RGB").crop((120 + i, 10, 330, 240)).save(
                folder / f"face {i}.png", compress_level=1
            )
    return [folder / f"face {i}.png" for i in range(count)]


def hurry(session, iterations=1):
    """Cut every stage short, for tests that are not about how good the fit is."""
    recipe = session.document.recipe
    stages = tuple(msgspec.structs.replace(stage, iterations=iterations) for stage in recipe.stages)
    session.record(lambda document: replace(document, recipe=msgspec.structs.replace(recipe, stages=stages)))


def place(session, x, name="nose_tip", merge=None):
    def placed(face):
        return replace(face, anchors={**face.anchors, name: Anchor(x, 125.0)})

    session.edit_face("Move anchor", placed, merge)


def weigh(session, stage, term, weight):
    def weighed(document):
        old = document.recipe.stages[stage]
        new = msgspec.structs.replace(old, weights={**old.weights, term: weight})
        return replace(document, recipe=document.recipe.with_stage(stage, new))

    session.edit("Change weight", weighed)


@contextmanager
def bound_by_permissions():
    """Root can write to read-only folders, so it steps down for a while."""
    is_root = os.getuid() == 0
    if is_root:
        os.setresuid(65534, 65534, 0)
    try:
        yield
    finally:
        if is_root:
            os.setresuid(0, 0, 0)
