import multiprocessing

import pytest
from PIL import Image
from PySide6.QtCore import Qt

from symgui.io.landmarks.sheet import Sheet
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import Anchor
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.linking.writing import write_landmarks
from symgui.project.triage import status_of
from tests.gui.dying_worker import DyingWork
from tests.gui.work import hurry, portraits


@pytest.fixture
def folder(tmp_path):
    """Three faces, then a blank wall, a broken file and a stray one."""
    portraits(tmp_path / "shoot", 3)
    Image.new("RGB", (80, 60), "grey").save(tmp_path / "shoot" / "wall.png")
    (tmp_path / "shoot" / "zz.jpg").write_bytes(b"not a photo")
    (tmp_path / "shoot" / "Thumbs.db").write_bytes(b"")
    return tmp_path / "shoot"


def statuses(session):
    return [status_of(entry) for entry in session.document.photos.values()]


def test_the_queue_is_worked_with_one_key_a_photo(window, session, folder, settle, qtbot):
    session.view.workspace = "Annotate"
    session.importer.open([folder])
    for key in (Qt.Key.Key_Return, Qt.Key.Key_PageDown, Qt.Key.Key_Return, Qt.Key.Key_PageDown):
        settle(session)
        qtbot.keyClick(window.windowHandle(), key)
    settle(session)
    assert statuses(session) == ["checked", "proposed", "checked", "failed", "failed"]
    assert "zz.jpg" in window.message_bar.label.text() and window.message_bar.isVisible()

    panel = window.workspaces.panel("Images")
    session.actions.named("Least Trustworthy First").trigger()
    assert [path.stem for path in panel.model.paths[:3]] == ["wall", "zz", "face 1"]
    assert session.path.stem == "wall" and panel.count.text() == "1 of 5, 2 checked"
    qtbot.keyClicks(panel.search, "FACE")
    session.queue.arrange(status="not checked")
    assert [path.stem for path in panel.model.paths] == ["face 1"]
    qtbot.mouseClick(
        panel.list.viewport(),
        Qt.MouseButton.LeftButton,
        pos=panel.list.visualRect(panel.model.index(0)).center(),
    )
    assert session.path.stem == "face 1"
    session.actions.named("Remove from Project").trigger()
    assert len(session.document.photos) == 4 and (folder / "face 1.png").exists()


def test_a_landmark_file_beside_a_photo_wins_over_the_detector(session, settle, tmp_path):
    (photo,) = portraits(tmp_path, 1)
    anchors = {**detect_largest_face(read_photo(photo)).anchors(), "nose_tip": Anchor(99.0, 111.0)}
    write_landmarks(photo.with_suffix(".pts"), [Sheet(photo, [anchors])])
    session.importer.open([photo])
    settle(session)
    assert session.face.anchors["nose_tip"].x == pytest.approx(99.0) and session.face.confidence is None


def test_detect_all_outlives_a_dead_worker_and_finishes_on_a_second_try(session, folder, settle, monkeypatch):
    session.detection.automatic = False
    session.importer.open([folder])
    settle(session)
    with monkeypatch.context() as patch:
        patch.setattr("symgui.gui.session.heavy.PhotoWork", DyingWork)
        session.batch.detect_all()
        settle(session)
    died = [path.name for path, entry in session.document.photos.items() if "died" in entry.faces[0].failure]
    assert died == ["face 1.png"]
    session.batch.detect_all()
    settle(session)
    assert statuses(session) == ["proposed"] * 3 + ["failed"] * 2 and not multiprocessing.active_children()


def test_quitting_during_a_batch_ends_its_workers_and_keeps_what_they_did(
    session, make_session, settle, qtbot, tmp_path
):
    session.detection.automatic = False
    session.importer.open(portraits(tmp_path, 12))
    settle(session)
    with qtbot.waitSignal(session.face_changed):
        session.batch.detect_all()
    session.close()
    assert not multiprocessing.active_children()
    again = make_session()
    again.detection.automatic = False
    again.importer.open([tmp_path])
    settle(again)
    assert again.face.anchors == session.face.anchors != {}


def test_fit_all_gives_the_windows_own_numbers_and_photos_can_then_be_ranked(session, settle, tmp_path):
    hurry(session)
    first, second = portraits(tmp_path, 2)
    other = tmp_path / "stretched.png"
    Image.open(first).resize((250, 200)).convert("L").save(other)
    session.importer.open([other, second, first])
    settle(session)
    session.batch.fit_all()
    settle(session)
    assert statuses(session) == ["fitted"] * 3
    session.select(first)
    settle(session)
    from_batch, document = session.face.result, session.document
    session.notices.said.connect((remarks := []).append)
    session.batch.fit_all()
    settle(session)
    assert session.document is document
    assert remarks == ["There was nothing left to do. Skipped 3 whose fit is up to date."]
    session.fitting.start()
    settle(session)
    assert session.face.result.parameters.to_plain() == from_batch.parameters.to_plain()
    session.batch.rank_by_similarity()
    settle(session)
    assert session.queue.paths == [first, second, other]
