"""Kills a process that is editing and saving a project, and measures how much of its work was lost.

The process writes the time into a new anchor at each edit, so the file itself shows what survived.
"""

import os
import random
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from symgui.io.project.file import ProjectFile
from symgui.landmarks.anchors import Anchor


def kill_once(folder, rng, once_saved=False):
    """Seconds of work lost. Raises if any project that was left cannot be read, or has a gap in its edits."""
    command = [sys.executable, "-m", "tests.gui.killed", str(folder), str(rng.random())]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=Path(__file__).parents[2]) as victim:
        began = float(victim.stdout.readline())
        deadline = time.monotonic() + 120
        while once_saved and victim.poll() is None and not any(folder.rglob("[!.]*.symgui")):
            assert time.monotonic() < deadline, "nothing was saved"
            time.sleep(0.05)
        time.sleep(rng.uniform(0, 3))
        victim.kill()
        killed = time.time()
    latest = 0.0
    for path in folder.rglob("[!.]*.symgui"):
        with closing(ProjectFile(path)) as file:
            faces = [entry.faces[0] for entry in file.read().photos.values()]
            assert all(face.result.stages for face in faces if face.fit)
        edits = sorted((face.anchors["chin"].y, face.anchors["chin"].x) for face in faces if face.anchors)
        numbers = [number for number, _ in edits]
        assert not numbers or numbers[-1] - numbers[0] == len(numbers) - 1, "a save was torn"
        latest = max([latest, *(moment for _, moment in edits)])
    return killed - max(latest, began)


def work_until_killed(folder, rng):
    from PySide6.QtCore import QTimer
    from PySide6.QtGui import QGuiApplication

    from symgui.gui.session.session import Session
    from symgui.project.document import FaceRef
    from symgui.project.stored_fit import StoredFit

    app = QGuiApplication(["symgui", "-platform", "offscreen"])
    with closing(
        ProjectFile(Path(__file__).parent / "projects" / "format-1.symgui", read_only=True)
    ) as sample:
        result = next(iter(sample.read().photos.values())).faces[0].result
    session = Session(folder / "home")
    session.detection.automatic = False
    session.notices.crashed.connect(lambda _: os._exit(1))
    session.importer.open([folder / "photos"])  # This takes up what the last victim left.
    count = None

    def edit():
        nonlocal count
        photos = session.document.photos
        if not photos or session.fitting.loading:
            return
        if count is None:
            count = int(max(entry.faces[0].anchors.get("chin", Anchor(0, 0)).y for entry in photos.values()))
            print(time.time(), flush=True)
        count += 1
        anchors, fit = {"chin": Anchor(time.time(), count)}, StoredFit.of(result) if count % 5 == 0 else None
        path = list(photos)[count % len(photos)]
        session.edit(
            "Edit",
            lambda document: document.with_face(
                FaceRef(path, "1"), lambda face: replace(face, anchors=anchors, fit=fit)
            ),
        )
        if rng.random() < 0.01:
            session.project.save_as(folder / "photos" / f"{rng.randrange(2)}.symgui")

    timer = QTimer(interval=10, timeout=edit)
    timer.start()
    app.exec()


if __name__ == "__main__":
    work_until_killed(Path(sys.argv[1]), random.Random(sys.argv[2]))
