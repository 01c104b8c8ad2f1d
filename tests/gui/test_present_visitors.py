"""Groups, the live mirror, another try, and being forgotten."""

import gc
import weakref

import cv2
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from symgui.gui.present import camera as cameras
from symgui.gui.present import mirror
from symgui.io.video_file import Frame
from symgui.photo.photo import Photo
from tests.clips import write_clip
from tests.gui.test_present import chapter, drop, next_subject
from tests.gui.visitors import Camera, sitter
from tests.gui.work import answer, hurry, place

LEFT = Qt.MouseButton.LeftButton


def as_photo(pixels):
    return Photo(np.ascontiguousarray(pixels[..., ::-1]))


@pytest.fixture
def family(data):
    """BGR: a parent, a smaller face beside them, and a passer-by far behind."""
    pixels = np.full((360, 760, 3), 230, np.uint8)
    pixels[:, :360] = sitter(data, "017", "ahead")
    pixels[140:, 360:580] = sitter(data, "044", "ahead", 220)
    pixels[:110, 640:750] = sitter(data, "005", "ahead", 110)
    return pixels


def test_a_group_gets_a_head_each_and_a_click_chooses_one(qtbot, window, present, settle, family):
    hurry(session := window.session, 3)
    session.importer.open_pixels(as_photo(family), fit=True)
    parent = next_subject(qtbot, present)
    qtbot.waitUntil(lambda: sum(bool(seat.subject) for seat in present.face.group.seats.values()) == 2)
    first, second = present.face.group.seats.values()
    assert len(session.entry.faces) == 3 and first.subject is parent and first.x() < second.x()
    assert present.face.photo.portrait.box[2] > 520

    QTest.mouseClick(second, LEFT)
    child = next_subject(qtbot, present, parent)
    assert child is second.subject and second.chosen and not first.chosen and not session.fitting.running

    play = chapter(present, "Play")
    settle(session)
    thumbnail = play.partners.thumbnails[parent.ref]
    QTest.mouseClick(thumbnail, LEFT)
    play.morph.slider.setValue(play.morph.slider.maximum())
    assert not thumbnail.image.isNull() and (play.figure.texture == parent.texture).all()


def test_the_mirror_copies_the_camera_and_a_clip_and_lets_both_go(
    qtbot, window, present, settle, data, monkeypatch, tmp_path
):
    hurry(session := window.session)
    session.importer.open_pixels(as_photo(sitter(data, "017", "ahead")), fit=True)
    subject, camera = next_subject(qtbot, present), Camera(sitter(data, "045", "left"))
    monkeypatch.setattr(cameras, "open_camera", lambda: camera)
    monkeypatch.setattr(mirror, "may_have_camera", lambda: True)

    def yaw():
        frame = present.mirror.head.frame
        return frame.seen.parameters.camera.angles[0] if frame else 0

    QTest.mouseClick(present.face.mirror, LEFT)
    qtbot.waitUntil(lambda: yaw() < -20)
    assert (
        present.has_visitor and present.mirror.head.scene.parameters.identity is subject.parameters.identity
    )

    write_clip(clip := tmp_path / "turned.mp4", [camera.pixels] * 3)
    drop(present.mirror, clip)
    qtbot.waitUntil(lambda: yaw() > 20)
    assert camera.released and not present.has_visitor

    (text := tmp_path / "text.mp4").write_text("not a video")
    drop(present.mirror, text)
    settle(session)
    assert "text.mp4" in present.page.caption.text()
    present.mirror.start(clip)
    present.leave()
    settle(session)
    assert present.page is present.face and len(session.document.photos) == 1


def test_a_doubted_shot_offers_another_try(qtbot, window, present, data, monkeypatch):
    hurry(session := window.session, 3)
    blurred = cv2.GaussianBlur(sitter(data, "017", "ahead"), (0, 0), 4)
    session.importer.open_pixels(as_photo(blurred), "Webcam", fit=True, keep=False)
    next_subject(qtbot, present)
    assert "blurry" in present.face.caption.text() and present.face.retry.isVisible()
    monkeypatch.setattr(cameras, "open_camera", lambda: Camera(blurred))
    QTest.mouseClick(present.face.retry, LEFT)
    assert present.page is present.webcam


@pytest.mark.parametrize("at_kiosk", [False, True])
def test_forget_me_leaves_nothing_in_memory_or_on_disk(
    qtbot, window, present, start_kiosk, settle, family, home, at_kiosk
):
    hurry(window.session)
    present = start_kiosk().pages if at_kiosk else present
    session = present.face.session
    settle(session)
    resident = present.subject
    session.importer.open_pixels(as_photo(family), fit=True)
    next_subject(qtbot, present, resident)
    for index in (*range(len(present.chapters)), 0):
        present.show_chapter(index)
        settle(session)
    session.project.flush()
    people = [seat.subject for seat in present.face.group.seats.values()]
    traces = [
        weakref.ref(trace) for each in people for trace in (each.photo.pixels, each.result, each.texture)
    ]
    assert len(people) == 2 and len(list(home.glob("pictures/*"))) == (not at_kiosk)
    del people

    QTest.mouseClick(present.bar.forget, LEFT)
    settle(session)

    def is_gone():
        """A frame that was being drawn holds its texture until it is done."""
        qtbot.wait(200)
        gc.collect()
        assert [type(trace()) for trace in traces if trace() is not None] == []

    qtbot.waitUntil(is_gone)
    assert not session.store.undo_stack.count() and not list(home.glob("pictures/*"))
    assert not any(path.name.startswith("Pasted") for path in session.document.photos)
    assert all(path.stat().st_size < 50_000 for path in home.rglob("*.symgui"))


def test_forget_me_asks_before_it_drops_work(opened, window, present, monkeypatch):
    place(opened, 200.0)
    asked = answer(monkeypatch, "Cancel")
    QTest.mouseClick(present.bar.forget, LEFT)
    assert asked and opened.path and opened.store.undo_stack.count()


def test_a_visitor_saves_one_page_and_only_where_the_owner_allows(
    qtbot, window, present, start_kiosk, settle, monkeypatch, tmp_path
):
    hurry(window.session)
    (folder := tmp_path / "heads").mkdir()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    window.session.actions.named("Let Kiosk Visitors Save").trigger()
    pages = start_kiosk().pages
    next_subject(qtbot, pages)
    page = chapter(pages, "Take it home")
    assert not list(folder.iterdir())
    for _ in range(2):
        QTest.mouseClick(page.buttons["webhead"], LEFT)
        settle(page.session)
    (saved,) = folder.iterdir()
    assert saved.stem in page.headline.text() and saved.read_text().startswith("<!doctype html>")


def test_the_mirror_follows_no_frame_that_it_could_not_draw(
    qtbot, window, present, settle, data, monkeypatch
):
    hurry(session := window.session)
    session.importer.open_pixels(as_photo(sitter(data, "017", "ahead")), fit=True)
    next_subject(qtbot, present)
    monkeypatch.setattr(mirror, "may_have_camera", lambda: False)
    QTest.mouseClick(present.face.mirror, LEFT)
    page, frame = present.mirror, Frame(0, 0.0, as_photo(sitter(data, "045", "left")))
    for _ in range(2):
        page.head.set_orbit(page.head.orbit)
    page.copy(frame)
    settle(session)
    assert page.pose is None
    qtbot.waitUntil(lambda: page.head.settled)
    page.copy(frame)
    qtbot.waitUntil(lambda: page.pose is not None)
