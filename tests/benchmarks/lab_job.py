"""A lab's job in the real window: python -m tests.benchmarks.lab_job [--no-learning] [--out DIR].

A scheme of 24 points with two curves is marked on 30 London photos. The right places are the set's own,
shifted by a made-up convention. The simulated annotator drags until no point is more than 5% of the pupil
distance off, and presses Enter. Then a second annotator's project is opened, the ten widest disagreements
are settled, and one tps file is written and read back. Needs a display.
"""

import argparse
import os
import shutil
import tempfile
import traceback
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from symgui.annotation.curves import evened, path_of, path_through, spaced_along
from symgui.annotation.scheme_edits import FEATURES, with_curve_along
from symgui.gui.anchors.export_dialog import ExportDialog, ask_to_export
from symgui.gui.anchors.scheme_change import use_scheme
from symgui.gui.anchors.second import open_second_set
from symgui.gui.app import run_window
from symgui.io.project.file import ProjectFile
from symgui.landmarks.anchors import anchor_points, anchors_from_points
from symgui.landmarks.scheme import Curve, Place, Scheme
from symgui.linking.reading import read_beside, read_faces
from symgui.project.document import Document, Entry, Face
from symgui.project.own_schemes import with_own_scheme
from symgui.results.agreement_report import AgreementReport
from symgui.training.london import TEST_PEOPLE
from tests.gui.annotator import Annotator, Key
from tests.gui.work import run_events, wait_for_quiet, wait_until

SETTLED, MOST_DRAGS = 10, 40
TOLERANCE, SECOND_HAND = 0.05, 0.015
"""In pupil distances: how far off a point may be, and the deviation of the second annotator's points."""
QTEST = ("mousePress", "mouseMove", "mouseRelease", "keyClick")
BUILT_IN = ("right_pupil", "left_pupil", "nose_base", "right_mouth_corner", "left_mouth_corner")
OWN = {
    "nasion": (("right_nose_side_1", "left_nose_side_1"), (0, -0.08)),
    "right_alare": (("right_nose_wing",), (-0.06, 0)),
    "left_alare": (("left_nose_wing",), (0.06, 0)),
    "right_brow_peak": (("right_brow_top_2",), (0, -0.07)),
    "left_brow_peak": (("left_brow_top_2",), (0, -0.07)),
}
"""The set's points that each lies between, and the lab's shift in pupil distances, which the scheme lacks."""
CURVES = {"jaw": (9, (0, -0.06)), "hairline": (5, (0, 0.06))}


def london_photos():
    """No builder saw the last ten. The first ten are left out of the outer points alone."""
    folder = Path(os.environ.get("SYMGUI_DATA", "../shared/data")) / "london" / "neutral"
    unseen = [folder / f"{person}_03.jpg" for person in TEST_PEOPLE]
    others = [photo for photo in sorted(folder.glob("*.jpg")) if photo not in unseen]
    return [*unseen[10:20], *others[:10], *unseen[:10]]


def lab_scheme(model):
    places = {name: Place(dict.fromkeys(near, 1 / len(near))) for name, (near, _) in OWN.items()}
    scheme = Scheme("Lab", (*BUILT_IN, *OWN), places=places)
    for name, (count, _) in CURVES.items():
        scheme = with_curve_along(scheme, model, Curve(name, FEATURES[name]), count)
    return scheme


def pupil_distance(face):
    return np.linalg.norm(np.subtract(*anchor_points(face, BUILT_IN[:2])))


def right_places(scheme, template):
    size = pupil_distance(template)
    points = [*anchor_points(template, BUILT_IN)]
    points += [
        anchor_points(template, near).mean(axis=0) + np.multiply(by, size) for near, by in OWN.values()
    ]
    for name, (count, by) in CURVES.items():
        path = path_through(anchor_points(template, FEATURES[name]), closed=False)
        points += [*spaced_along(path, count) + np.multiply(by, size)]
    return anchors_from_points(scheme.names, np.array(points))


def points_off(anchors, right):
    gaps = np.linalg.norm(anchor_points(anchors, right) - anchor_points(right), axis=1) / pupil_distance(
        right
    )
    return {name: gap for name, gap in zip(right, gaps, strict=True) if gap > TOLERANCE}


def next_to_drag(anchors, right, scheme):
    """The worst point. On a curve, whichever is furthest from the line, or an end from its place."""
    off = points_off(anchors, right)
    worst = max(off, key=off.get)
    if curve := next((curve for curve in scheme.curves if worst in curve.points), None):
        points = anchor_points(anchors, curve.points)
        gaps = np.linalg.norm(points[:, None] - path_of(right, curve), axis=2).min(axis=1)
        gaps[[0, -1]] = np.linalg.norm(points - anchor_points(right, curve.points), axis=1)[[0, -1]]
        return curve.points[gaps.argmax()]
    return worst


def mark(user, right, scheme):
    """The points that were off, the drags, and the points that are still off."""
    before, drags = len(points_off(user.anchors, right)), 0
    while points_off(user.anchors, right) and drags < MOST_DRAGS:
        name = next_to_drag(user.anchors, right, scheme)
        user.drag(user.at(name), anchor_points(right, [name])[0])
        drags += 1
    left = len(points_off(user.anchors, right))
    user.key(Key.Key_Return)
    return before, drags, left


def write_second_project(path, scheme, rights):
    random, entries = np.random.default_rng(0), {}
    for photo, right in rights.items():
        points = anchor_points(right) + random.normal(0, SECOND_HAND * pupil_distance(right), (len(right), 2))
        anchors = evened(anchors_from_points(right, points), scheme.curves)
        entries[photo] = Entry((Face(anchors, checked=True, checker="Ben"),))
    ProjectFile.create(
        path, Document(entries, scheme=scheme.title, own_schemes={scheme.title: scheme})
    ).close()


def export(user, file, scheme):
    ask_to_export(user.session)
    user.rest()
    dialog = user.window.findChild(ExportDialog)
    dialog.format.setCurrentIndex(dialog.format.findData("tps"))
    user.rest()
    dialog.save.click()
    user.rest()
    for photo, entry in user.session.document.photos.items():
        (read,) = read_faces(file, photo, scheme)
        marked = anchor_points(entry.faces[0].anchors, scheme.names)
        assert np.allclose(anchor_points(read, scheme.names), marked, atol=1e-3)
    curved = file.read_text().count("CURVES=2")
    print(f"{file.name} has {curved} faces with two curves, and reads back the same.")


def settle(session):
    """Views start jobs a few turns of the event loop after a change."""
    for _ in range(3):
        run_events(5)
        wait_for_quiet(session)


def do_the_job(window, options, out):
    window.resize(1366, 768)
    wait_until(lambda: window.workspaces.built and window.session.model)
    session, scheme, rights = window.session, lab_scheme(window.session.model), {}
    session.preferences.remember("annotator/name", "Ana")
    session.learning.set_enabled(not options.no_learning)
    (out / "photos").mkdir()
    for number, photo in enumerate(london_photos()):
        copy = Path(shutil.copy(photo, out / "photos" / f"{number:02}-{photo.name}"))
        rights[copy] = right_places(scheme, read_beside(photo).faces[0])
    bot = SimpleNamespace(waitUntil=wait_until, **{name: getattr(QTest, name) for name in QTEST})
    user = Annotator(bot, window, session, settle)
    user.open(*rights)
    use_scheme(user.annotation, with_own_scheme(session.document, scheme, session.model))
    user.rest()
    counts = np.array([mark(user, rights[session.path], scheme) for _ in rights])
    assert all(entry.faces[0].checked for entry in session.document.photos.values())
    print("Drags on each photo:", *counts[:, 1])
    for title, part in (("First ten", counts[:10]), ("Last ten", counts[-10:])):
        print("{}: {} points off, {} drags, {} left off; 10 keys.".format(title, *part.sum(axis=0)))

    write_second_project(out / "ben.symgui", scheme, rights)
    open_second_set(user.annotation, [out / "ben.symgui"])
    user.rest()
    before = AgreementReport.of(session.document)
    for key in (Key.Key_D, *[Key.Key_3] * SETTLED):
        user.key(key)
    assert AgreementReport.of(session.document).table() == before.table()
    print(before.summary())
    export(user, out / "photos" / "landmarks.tps", scheme)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-learning", action="store_true", help="the control")
    parser.add_argument("--out", type=Path, help="a new folder in which to keep the work")
    options = parser.parse_args()

    def begin(window):
        try:
            do_the_job(window, options, out)
            QApplication.exit()
        except Exception:
            traceback.print_exc()
            QApplication.exit(1)

    with tempfile.TemporaryDirectory() as scratch:
        (out := (options.out or Path(scratch)).absolute()).mkdir(exist_ok=True)
        os.environ["SYMGUI_HOME"] = str(out / "home")
        return run_window(begin)


if __name__ == "__main__":
    raise SystemExit(main())
