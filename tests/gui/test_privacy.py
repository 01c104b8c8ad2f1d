"""What is removed leaves the disk, and a visitor's face is kept only on request."""

import sqlite3
from contextlib import closing

import pytest
from PySide6.QtGui import QGuiApplication, QImage

from symgui.io.photo.file import read_photo
from symgui.io.samples import sample_portrait
from tests.gui.work import hurry, place, portraits


@pytest.fixture
def picture(tmp_path):
    return read_photo(portraits(tmp_path / "source", 1)[0])


def rows(project, table):
    with closing(sqlite3.connect(project)) as database:
        return database.execute(f"SELECT * FROM {table}").fetchall()


def test_a_removed_photos_fit_and_name_leave_the_file_once_undo_is_gone(session, settle, tmp_path):
    hurry(session)
    session.importer.open(photos := portraits(tmp_path / "shoot", 2))
    session.project.save_as(project := tmp_path / "p.symgui")
    settle(session)
    session.fitting.start()
    settle(session)
    session.project.flush()
    ((_, fit),) = rows(project, "fits")
    session.importer.remove(photos[:1])
    session.project.flush()
    assert len(rows(project, "fits")) == 1
    session.close()
    content = project.read_bytes()
    assert not rows(project, "fits") and b"face 0" not in content and b"face 1" in content
    assert not any(fit[start : start + 32] in content for start in range(0, len(fit) - 32, 1000))


@pytest.mark.parametrize(
    ("then", "stays"), [("keep", 1), ("remove", 0), ("undo", 0), ("remove from copy", 1)]
)
def test_a_pasted_picture_is_deleted_with_its_last_project(
    session, settle, picture, home, tmp_path, then, stays
):
    session.importer.open_pixels(picture)
    settle(session)
    for name in ("first", "second") if then == "remove from copy" else ():
        session.project.save_as(tmp_path / name)
        settle(session)
    if then == "undo":
        session.store.undo_stack.undo()
    elif then != "keep":
        session.importer.remove([session.path])
    session.project.flush()
    assert len(list(home.glob("pictures/*"))) == 1
    session.close()
    assert len(list(home.glob("pictures/*"))) == stays
    assert len(list(home.glob("untitled/*"))) == (then == "keep")


@pytest.mark.parametrize("saved", [False, True])
def test_a_webcam_shot_is_kept_only_if_it_is_saved(opened, settle, picture, home, tmp_path, saved):
    hurry(opened)
    opened.project.save_as(project := tmp_path / "p.symgui")
    opened.importer.open_pixels(picture, "Webcam", fit=True, keep=False)
    settle(opened)
    place(opened, 100.0)
    if saved:
        opened.importer.save_unsaved(opened.path, tmp_path / "me.png")
        settle(opened)
        assert opened.path.name == "me.png" and opened.display.result is not None
    opened.close()
    assert (len(rows(project, "photos")), len(rows(project, "fits"))) == (1 + saved, saved)
    assert not list(home.glob("pictures/*")) and b"Webcam" not in project.read_bytes()


def test_the_kiosk_shows_no_earlier_visitor_and_none_can_be_pasted_back(
    start_kiosk, session, settle, picture
):
    hurry(session)
    session.importer.open([sample_portrait()])
    session.importer.open_pixels(picture)
    settle(session)
    session.importer.open_pixels(picture, "Webcam", keep=False)
    before, clipboard = list(session.document.photos), QGuiApplication.clipboard()
    clipboard.setImage(QImage(str(sample_portrait())))
    kiosk = start_kiosk()
    settle(kiosk.session)
    assert list(kiosk.session.document.photos) == [sample_portrait()] and not clipboard.mimeData().hasImage()
    clipboard.setImage(QImage(str(sample_portrait())))
    kiosk.session.actions.named("Paste Photo").trigger()
    assert len(kiosk.session.document.photos) == 2 and not clipboard.mimeData().hasImage()
    settle(kiosk.session)
    kiosk.leave()
    settle(session)
    assert list(session.document.photos) == before and session.photo is picture


@pytest.mark.parametrize("removed", [False, True])
def test_a_copied_commands_file_goes_with_its_photo(window, fitted, settle, home, removed):
    fitted.actions.named("Copy as Command").trigger()
    settle(fitted)
    (earlier := home / "commands" / "earlier.json").write_text('{"format": 1, "identity": [0.5]}')
    if removed:
        fitted.importer.remove([fitted.path])
    window.close()
    fitted.close()
    assert len(list(home.glob("commands/*/*.json"))) == (not removed)
    assert earlier.read_text() == '{"format":1}'
