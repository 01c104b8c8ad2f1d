"""Reruns and kept runs, in the real app.

Needs a display, for example `xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.inspection`.
"""

import os
import sys
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication
from rich.console import Console
from rich.table import Table

from symgui.gui.app import run_window
from tests.benchmarks.window import make_photos
from tests.benchmarks.window_scenes import megabytes, ready
from tests.gui.work import wait_for_quiet, weigh

KEPT_RUNS = 50


def reruns(session):
    full, same = session.face.result, 0
    for stage in range(len(full.stages)):
        session.fitting.start(stage)
        wait_for_quiet(session)
        again = session.face.result
        same += again is not full and again.parameters.to_plain() == full.parameters.to_plain()
    return f"identical from {same} of {len(full.stages)} stages"


def kept_runs(window):
    """Each is a whole fit of its own, and is listed with its figures."""
    session = window.session
    window.workspaces.show_panel("Runs")
    wait_for_quiet(session)
    before = megabytes()
    for run in range(KEPT_RUNS):
        weigh(session, 0, "anchors", 10.0 + run)
        session.fitting.start()
        wait_for_quiet(session)
        session.actions.named("Keep Run").trigger()
    wait_for_quiet(session)
    assert len(session.face.runs) == KEPT_RUNS
    return f"{megabytes() - before:.0f} MB more"


def report(window, photo):
    window.session.playback.set_pace("Instant")
    session = ready(window)
    session.fitting.set_live(False)
    session.importer.open([photo], fit=True)
    session.view.workspace = "Fit"
    wait_for_quiet(session)
    table = Table("On a 1350 px face", "")
    table.add_row("A rerun with nothing changed", reruns(session))
    table.add_row(f"{KEPT_RUNS} kept runs", kept_runs(window))
    Console(width=120).print(table)


def main(folder):
    def begin(window):
        try:
            report(window, folder / "face.jpg")
        except Exception:
            Console(stderr=True).print_exception()
            QApplication.exit(1)
        else:
            QApplication.exit()

    os.environ["SYMGUI_HOME"] = str(folder / "home")
    make_photos(folder)
    return run_window(begin)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
