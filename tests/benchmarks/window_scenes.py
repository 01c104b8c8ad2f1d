"""What `window.py` measures. Each scene runs in a process of its own, inside the real app."""

import json
import os
import re
import statistics
import sys
import time
import traceback
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from unittest import mock

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from symgui.gui.app import run_window
from symgui.io.samples import sample_portrait
from symgui.project.document import Entry
from symgui.project.stored_fit import StoredFit
from tests.benchmarks.viewer import frames
from tests.gui.drawn import painted_parameters, steps_among
from tests.gui.work import place, run_events, wait_for_quiet, wait_until, weigh


def megabytes(kind="VmRSS"):
    """Resident, with the shared libraries, once the garbage has been collected."""
    run_events(450)
    return int(re.search(rf"{kind}:\s+(\d+) kB", Path("/proc/self/status").read_text())[1]) * 1024 / 1e6


def seconds(act, done=lambda: True):
    began = time.perf_counter()
    act()
    wait_until(done)
    return time.perf_counter() - began


@contextmanager
def longest_stall(figures, name):
    """The longest time for which the event loop did not turn."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    yield
    run_events(100)
    timer.stop()
    figures[name] = max(later - earlier for earlier, later in pairwise(ticks))


def ready(window):
    wait_until(lambda: window.workspaces.built)
    wait_for_quiet(window.session)
    return window.session


def start(window, folder):
    wait_until(window.windowHandle().isExposed)
    window.repaint()
    figures = {"usable": time.time() - float(os.environ["STARTED"])}
    wait_until(lambda: window.workspaces.built)
    return figures | {"built": time.time() - float(os.environ["STARTED"])}


def first_fit(window, folder):
    """To the fit's figures. The steps are not played, since that takes a few seconds on purpose."""
    window.session.playback.set_pace("Instant")
    window.files.open([folder / "face.jpg"])
    wait_until(lambda: window.session.display.assessment)
    return {"first fit": time.time() - float(os.environ["STARTED"]), "first peak": megabytes("VmHWM")}


def timeline(window, folder):
    """Frames a second in the comparison, and processor milliseconds for each, by layer. Every view follows.

    The slider moves by one iteration every 8 ms, from the first to the last and round again. Kept frames
    are thrown away, so that each is drawn as on the first pass.
    """
    session, figures = ready(window), {}
    session.playback.set_pace("Instant")
    session.view.workspace = "Fit"
    session.importer.open([folder / "face.jpg"], fit=True)
    wait_for_quiet(session)
    panel, slider = (
        window.workspaces.panel("Comparison"),
        window.workspaces.panel("Convergence").timeline.slider,
    )

    def scrub(step):
        panel.renders._drafts.clear()
        slider.setValue(step % slider.maximum())

    slider.setSliderDown(True)
    for name in sys.argv[3:] or ("no layer", *panel.layer_actions):
        session.actions.named("No Layers").trigger()
        if name in panel.layer_actions:
            panel.layer_actions[name].trigger()
        wait_for_quiet(session)
        figures[name] = frames(panel.views.photo, lambda: panel.views.frame, scrub, seconds=1.5)[:2]
    return figures


def big_folder(window, folder):
    session, figures = ready(window), {}
    session.view.workspace = "Annotate"
    figures["folder"] = seconds(lambda: session.importer.open([folder / "many"]), lambda: session.photo)
    wait_for_quiet(session)
    return figures | {"folder memory": megabytes()}


def next_photo(window, folder):
    session, near, far = ready(window), [], []
    session.view.workspace = "Annotate"
    session.importer.open([folder / "large"])
    for times, offset in [(near, 1)] * 5 + [(far, -3), (far, 3)] * 2:
        wait_for_quiet(session)
        shown = seconds(lambda offset=offset: session.selection.move(offset), lambda: session.photo)
        times.append(shown + seconds(window.repaint))
    return {"next": statistics.median(near), "jump": statistics.median(far)}


def drag(window, folder):
    """Each update is a mouse move, the refit of the 3D face, the edit, and the repaint of the window."""
    session, figures, button = ready(window), {}, Qt.MouseButton.LeftButton
    session.view.workspace = "Annotate"
    session.importer.open([folder / "large.jpg"])
    panel = window.workspaces.panel("Photo")
    for scheme in ("ibug-68", "webmorph-189"):
        wait_for_quiet(session)
        panel.schemes.setCurrentIndex(panel.schemes.findData(scheme))
        panel.schemes.activated.emit(panel.schemes.currentIndex())
        run_events(1000)
        wait_for_quiet(session)
        corner = session.face.anchors["left_mouth_corner"]
        start = QPoint(*panel.view.projection.to_widget((corner.x, corner.y)).astype(int).tolist())
        QTest.mousePress(panel.view, button, pos=start)
        began, used, steps = time.perf_counter(), time.process_time(), [*range(3, 33), *range(31, 1, -1)]
        for step in steps:
            QTest.mouseMove(panel.view, start + QPoint(step, -step))
            QApplication.processEvents()
        figures[f"drag {scheme}"] = len(steps) / (time.perf_counter() - began)
        figures[f"drag time {scheme}"] = (time.process_time() - used) / len(steps)
        QTest.mouseRelease(panel.view, button, pos=start)
        assert session.face.anchors["left_mouth_corner"].x > corner.x
    return figures


def watching(window, folder):
    """The sample's fit at the default pace. The clock stops when the result is in the document."""
    from symgui.fitting.pipeline import fit

    session, figures, runs = ready(window), {}, []
    session.view.workspace = "Fit"
    with longest_stall(figures, "stall: load"):
        session.importer.open([sample_portrait()])
        wait_for_quiet(session)
    # Nothing polls here: a timer in Python would take the interpreter's lock from the fit that it times.
    loop = QEventLoop()
    session.fitting.finished.connect(loop.quit)
    for _ in range(5):
        run_events(500)
        with painted_parameters(window) as painted:
            to_result = seconds(lambda: (session.fitting.start(), loop.exec()))
            run = {"played": to_result + seconds(lambda: wait_for_quiet(session))}
        history = session.face.result.history
        run |= {view: len(steps_among(each, history)) for view, each in painted.items()}
        run["accepted"] = sum(step.accepted for step in history)
        run_events(500)
        run["ratio"] = to_result / seconds(lambda: fit(session.fitting.plan.request()))
        runs.append(run)
    with longest_stall(figures, "stall: fit"):
        for _ in range(2):
            session.fitting.start()
            wait_for_quiet(session)
    figures |= {name: statistics.median(run[name] for run in runs) for name in ("ratio", "played")}
    return figures | {name: min(run[name] for run in runs) for name in ("accepted", *painted)}


def fitting(window, folder):
    from symgui.gui.dialogs.export import export_dialog

    session, figures = ready(window), {}
    session.playback.set_pace("Instant")
    session.importer.open([folder / "face.jpg"], fit=True)
    wait_for_quiet(session)
    with longest_stall(figures, "stall: save"):
        session.project.save_as(folder / f"{os.getpid()}.symgui")
        wait_for_quiet(session)
    with longest_stall(figures, "stall: export"):
        with mock.patch(
            "symgui.gui.dialogs.export.ask_save_path", return_value=folder / f"{os.getpid()}.glb"
        ):
            export_dialog(session, window, "glb")
        wait_for_quiet(session)
    figures["refit"] = seconds(
        lambda: weigh(session, 3, "pixels", 123.0), lambda: not session.fitting.plan.stale
    )
    wait_for_quiet(session)
    session.fitting.start()
    wait_until(lambda: session.fitting.history and session.fitting.history[-1].stage == 3)
    figures["stop"] = seconds(session.fitting.stop, lambda: not session.fitting.running)
    return figures


def mirror(window, folder):
    """A frame counts once the head has been painted in a new pose.

    For its processor time, each frame waits for the last, so that none is decoded or followed in vain.
    """
    from symgui.io.video_file import open_video
    from symgui.video.puppet import Puppeteer

    session, present, poses, loop = ready(window), window.workspaces.panel("Present"), set(), QEventLoop()
    session.view.workspace = "Present"
    session.importer.open([sample_portrait()], fit=True)
    wait_until(lambda: present.subject)
    wait_for_quiet(session)
    page, clip = present.mirror, folder / "visitor.mp4"

    def painted(*_):
        if (pose := page.head.frame.seen.parameters.camera.angles.tobytes()) not in poses:
            poses.add(pose)
            loop.quit()

    page.head.overlays.append(painted)
    with mock.patch("symgui.gui.present.mirror.may_have_camera", bool):
        present.use_mirror()
    page.start(clip)
    wait_until(lambda: len(poses) > 20)
    before = len(poses)
    figures = {"mirror": 1 / seconds(lambda: run_events(5000)) * (len(poses) - before)}
    assert page.pose.present
    session.jobs.cancel("camera")
    wait_for_quiet(session)
    with open_video(clip) as video:
        used, frames = time.process_time(), []
        for frame in video.frames(lambda *_: True):
            frames.append(frame)
            page.copy(frame._replace(seconds=time.monotonic()))
            loop.exec()
    figures["mirror time"] = (time.process_time() - used) / len(frames)
    used, puppeteer = time.process_time(), Puppeteer(session.model)
    assert all(puppeteer.add(frame).present for frame in frames)
    return figures | {"following": (time.process_time() - used) / len(frames)}


def memory(window, folder):
    session, sizes = ready(window), []
    session.playback.set_pace("Instant")
    session.importer.open([folder / "face.jpg"])
    for _ in range(102):
        wait_for_quiet(session)
        sizes.append((megabytes(), megabytes("RssAnon")) if len(sizes) in (1, 11, 101) else None)
        session.fitting.start()
    later = {"memory 10": sizes[11][0], "memory 100": sizes[101][0], "peak": megabytes("VmHWM")}
    return {"memory": sizes[1][0], "own": sizes[1][1]} | later


def big_project(window, folder):
    session, figures, path = ready(window), {}, folder / f"{os.getpid()}.symgui"
    session.fitting.set_live(False)
    session.importer.open([folder / "many"], fit=True)
    wait_for_quiet(session)
    face, stamp = session.face, session.entry.stamp
    entries = {
        photo: Entry((replace(face, fit=StoredFit.of(face.result, stamp)),), stamp, True)
        for photo in session.document.photos
    }
    session.record(lambda document: document.with_entries(entries))
    session.project.save_as(path)
    wait_for_quiet(session)
    session.project.new()
    wait_for_quiet(session)
    with longest_stall(figures, "stall: project"):
        figures["open"] = seconds(lambda: session.importer.open([path]), lambda: session.photo)
    wait_for_quiet(session)
    session.project.flush()  # The check of the photos has noted each file's size and time.
    place(session, 500.0)
    figures |= {"autosave": seconds(session.project.flush), "size": path.stat().st_size / 1e6}
    session.record(lambda document: document.with_photos(folder / f"{i}.jpg" for i in range(95_000)))
    session.project.flush()
    figures["edit"] = statistics.median(seconds(lambda x=x: place(session, 500.0 + x)) for x in range(1, 10))
    return figures


def run(window):
    try:
        window.resize(1366, 768)
        print(json.dumps(globals()[sys.argv[1]](window, Path(sys.argv[2]))), flush=True)
    except Exception:
        traceback.print_exc()
    QApplication.exit()


if __name__ == "__main__":
    run_window(run)
