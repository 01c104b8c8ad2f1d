"""Frame rates of the 3D viewer and of Present, pick times, and the time from a drop to the turning face.

Needs a display, for example `xvfb-run -s "-screen 0 1920x1080x24" python -m tests.benchmarks.viewer`. Set
SYMGUI_NO_OPENGL=1 for the CPU painter. Frames count when they have been painted in the real window.
"""

import gc
import os
import statistics
import tempfile
import time
from itertools import count
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from rich.console import Console
from rich.table import Table

from symgui.io.folders import data_folder

SECONDS = 2.0
WINDOWS = ((1366, 768), (1920, 1080))


def pause(seconds):
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


def wait(condition):
    deadline = time.perf_counter() + 120
    while not condition():
        if time.perf_counter() > deadline:
            raise TimeoutError
        pause(0.005)


def frames(view, shown, change=None, seconds=SECONDS):
    """Distinct pictures painted a second, the processor time of each, and the window's longest stall."""
    pictures, ticks, steps = [], [time.perf_counter()], count()
    paint = view.paintEvent

    def counting(event):
        paint(event)
        if not pictures or pictures[-1] is not shown():
            pictures[-1:] = [None] * bool(pictures) + [shown()]

    def tick():
        ticks.append(time.perf_counter())
        if change:
            change(next(steps))

    view.paintEvent = counting
    mouse = QTimer(interval=8, timerType=Qt.TimerType.PreciseTimer)
    mouse.timeout.connect(tick)
    began = time.process_time()
    mouse.start()
    pause(seconds)
    mouse.stop()
    spent = time.process_time() - began
    view.paintEvent = paint
    return len(pictures) / seconds, 1000 * spent / len(pictures), 1000 * np.diff(ticks).max()


def rate(view, shown, change=None):
    figures = frames(view, shown, change)
    pause(0.5)
    return "{:.0f} /s, {:.0f} ms, {:.0f} ms".format(*figures)


def head_rate(view, change=None):
    return rate(view, lambda: view.frame, change)


def fit_workspace(window):
    from symgui.gui.pairs.tools import set_pairs
    from symgui.model.pairs import Pairs, mirror_pairs
    from symgui.project.pair_edits import whole_face

    session, model = window.session, window.session.model
    session.view.workspace = "Fit"
    view = window.workspaces.panel("3D Viewer").view
    pause(1)

    def orbit(step):
        view.steer(view.orbit.rotated(np.cos(step / 40), 0))

    yield "Orbit", head_rate(view, orbit)
    yield "Scrub", head_rate(view, lambda step: session.display.seek(step % len(session.display.history)))
    session.display.seek(None)
    window.workspaces.show_panel("Symmetry")
    face = whole_face(model)
    order = [*face.left, *np.setdiff1d(mirror_pairs(model, np.arange(model.vertex_count)).left, face.left)]
    many = mirror_pairs(model, np.array(order[:5000]))
    set_pairs(session, "Many", many)
    session.view.pair_tool, session.view.show_pairs = "pick", True
    yield "Orbit with 5,000 pairs", head_rate(view, orbit)

    view.reset_view()
    wait(lambda: view.settled)
    seen, left = view.frame.seen, np.array(face.left)
    for title, tool, pairs in (("Pick", "pick", Pairs()), ("Brush dab, 5,000 pairs", "erase", many)):
        session.view.pair_tool, times = tool, []
        for vertex in np.random.default_rng(0).choice(left[seen.facing[left] > 0.5], 20):
            set_pairs(session, "Start", pairs)
            pause(0.03)
            began = time.perf_counter()
            QTest.mouseClick(
                view, Qt.MouseButton.LeftButton, pos=QPoint(*seen.pixels[vertex].astype(int).tolist())
            )
            QApplication.processEvents()
            times.append(time.perf_counter() - began)
        yield f"{title}, with the repaint", f"{1000 * statistics.median(times):.0f} ms"
    set_pairs(session, "Default", None)
    session.view.pair_tool, session.view.show_pairs = None, False


def present_workspace(window):
    from symgui.gui.present.sun import circling

    window.session.view.workspace = "Present"
    present = window.workspaces.panel("Present")
    full_screen = window.session.actions.named("Full Screen")
    size = window.size()
    full_screen.trigger()
    window.resize(size)

    def chapter(title):
        present.show_chapter([chapter.title for chapter in present.chapters].index(title))
        pause(1)
        return present.page

    yield "Present: the turning face", head_rate(chapter("The face").head)
    yield "Present: the story", head_rate(chapter("How it works").head)
    play = chapter("Play")
    yield "Present: the light", head_rate(play.head, lambda step: play.move_light(circling(step / 200)))
    for name, dial in (
        ("smile", play.gestures["smile"]),
        ("caricature", play.likeness),
        ("morph", play.morph),
    ):
        play.reset()
        yield (
            f"Present: {name}",
            head_rate(play.head, lambda step, dial=dial: dial.slider.setValue(step % 200)),
        )
    relight = chapter("Relight")
    yield (
        "Present: relighting the photo",
        rate(
            relight.relit,
            lambda: relight.relit.portrait,
            lambda step: relight.move_light(circling(step / 200)),
        ),
    )
    present.show_chapter(0)
    full_screen.trigger()


def drop(window, path):
    """Seconds from the drop until the textured head has begun to turn."""
    present, content = window.workspaces.panel("Present"), QMimeData()
    content.setUrls([QUrl.fromLocalFile(path)])
    before, head, began = present.subject, present.face.head, time.perf_counter()
    button, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(50, 50), Qt.DropAction.CopyAction, content, button, keys))
    wait(lambda: present.subject not in (None, before) and head.frame and head.frame.shot.viewpoint.yaw != 0)
    return f"{time.perf_counter() - began:.2f} s"


def main(home):
    os.environ["SYMGUI_HOME"] = home
    from PIL import Image

    from symgui.gui.session.session import Session
    from symgui.gui.shell.warm_up import warm_up
    from symgui.gui.shell.window import MainWindow
    from symgui.io.samples import sample_portrait

    # As in the app itself.
    gc.disable()
    app, session = QApplication([]), Session(data_folder())
    session.fitting.set_live(False)
    session.playback.set_pace("Instant")
    session.view.workspace = "Present"
    window = MainWindow(session)
    window.setGeometry(0, 0, *WINDOWS[0])
    window.show()
    warm_up(session)
    wait(lambda: window.workspaces.built and not session.jobs.running)
    large = Path(home, "large.jpg")
    Image.open(sample_portrait()).convert("RGB").resize((3464, 3464), Image.Resampling.BICUBIC).save(large)
    drops = {"the sample": drop(window, sample_portrait()), "12 megapixels": drop(window, large)}

    rows = {}
    for size in WINDOWS:
        for measure in (fit_workspace, present_workspace):
            window.setGeometry(0, 0, *size)
            for name, figure in measure(window):
                rows.setdefault(name, []).append(figure)
    painter = window.workspaces.panel("3D Viewer").view.frame.painter
    table = Table("", *(f"{width} x {height}" for width, height in WINDOWS))
    table.title = f"{painter}: frames a second, processor time a frame, longest stall"
    for name, figures in rows.items():
        table.add_row(name, *figures)
    for name, figure in drops.items():
        table.add_row(f"Drop to turning face, {name}", figure, "")
    Console(width=110).print(table)
    window.close()
    session.close()
    app.processEvents()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
