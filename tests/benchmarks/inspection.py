"""Scrubbing, kept runs and reruns in the real window, and what drawing a running fit costs.

Needs a display, for example `xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.inspection`.
`viewer` has the picks and the 5,000 pairs. Memory is read from /proc, so that row needs Linux.
"""

import gc
import os
import resource
import statistics
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication
from rich.console import Console
from rich.table import Table

from tests.benchmarks.viewer import WINDOWS, pause, rate, wait

KEPT_RUNS = 50
REPEATS = 5


def settle(session):
    pause(0.3)
    wait(lambda: not (session.jobs.running or session.fitting.busy))


def scrubbing(window):
    """Every view follows; the frames counted are the comparison's, which is the slowest to arrive."""
    session, panel = window.session, window.workspaces.panel("Comparison")
    slider = window.workspaces.panel("Convergence").timeline.slider

    def scrub():
        return rate(
            panel.views.photo,
            lambda: panel.views.frame,
            lambda step: slider.setValue(step % slider.maximum()),
        )

    yield "Scrubbing", scrub()
    for layers in (("anchors",), ("wireframe",), ("robust", "texture_matches", "contour_matches")):
        for name in layers:
            panel.layer_actions[name].trigger()
        settle(session)
        yield f"  with {', '.join(layers)}", scrub()
        session.actions.named("No Layers").trigger()
    session.display.seek(None)


def live_views(session):
    from symgui.fitting.pipeline import fit

    ratios = []
    for _ in range(REPEATS):
        alone = fit(session.fitting.request()).seconds
        session.fitting.start()
        settle(session)
        ratios.append(session.face.result.seconds / alone)
    return f"{statistics.median(ratios):.2f} times ({min(ratios):.2f} to {max(ratios):.2f})"


def reruns(session):
    full, same = session.face.result, []
    for stage in range(len(full.stages)):
        session.fitting.start(stage)
        settle(session)
        same.append(
            session.face.result is not full
            and session.face.result.parameters.to_plain() == full.parameters.to_plain()
        )
    return f"identical from {sum(same)} of {len(same)} stages"


def resident_megabytes():
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def kept_runs(window):
    """Each is a whole fit of its own, and has been listed with its figures."""
    from symgui.fitting.recipe_edits import with_weight

    session = window.session
    window.workspaces.show_panel("Runs")
    before = resident_megabytes()
    for run in range(KEPT_RUNS):
        recipe = with_weight(session.document.recipe, 0, "anchors", 10 + run)
        session.edit("Weigh", lambda document, recipe=recipe: replace(document, recipe=recipe))
        session.fitting.start()
        settle(session)
        session.actions.named("Keep Run").trigger()
    settle(session)
    assert len(session.face.runs) == KEPT_RUNS
    return f"{resident_megabytes() - before:.0f} MB more"


def main(home):
    os.environ["SYMGUI_HOME"] = home
    from PIL import Image

    from symgui.gui.session import Session
    from symgui.gui.shell.window import MainWindow
    from symgui.io.samples import sample_portrait

    # As in the app itself.
    sys.setswitchinterval(0.0005)
    gc.disable()
    app, session = QApplication([]), Session()
    session.fitting.set_live(False)
    window = MainWindow(session)
    window.show()
    wait(lambda: window.workspaces.built)
    large = Path(home, "large.jpg")
    Image.open(sample_portrait()).convert("RGB").resize((3464, 3464), Image.Resampling.BICUBIC).save(large)
    session.intake.open([large], fit=True)
    wait(lambda: session.face.fit)
    session.view.workspace = "Fit"

    rows = {}
    for size in WINDOWS:
        window.setGeometry(0, 0, *size)
        settle(session)
        for name, figure in (
            *scrubbing(window),
            ("A fit with all views live, against none", live_views(session)),
        ):
            rows.setdefault(name, []).append(figure)
    rows["A rerun with nothing changed"] = [reruns(session)]
    rows[f"{KEPT_RUNS} kept runs"] = [kept_runs(window)]
    table = Table("", *(f"{width} x {height}" for width, height in WINDOWS))
    table.title = "A 12 megapixel photo. Scrubbing: frames a second, processor time a frame, longest stall"
    for name, figures in rows.items():
        table.add_row(name, *figures)
    Console(width=120).print(table)
    window.close()
    session.close()
    app.processEvents()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
