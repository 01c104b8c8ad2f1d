"""Work is never hidden or lost: not by other windows, other folders, locks, models or quitting."""

import os
import sqlite3
import threading
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import numpy as np
import pytest

from symgui.errors import InputError
from symgui.gui.session.autosave import Autosave
from symgui.gui.session.project_lock import ProjectLock
from symgui.io.project.file import ProjectFile, database_uri
from symgui.landmarks.anchors import anchor_points
from symgui.model.pairs import Pairs
from symgui.project.document import Document, ModelRecord
from tests.gui.work import answer, hurry, place, portraits, start_autosave


def is_free(project):
    try:
        ProjectLock(project).release()
    except InputError:
        return False
    return True


@pytest.fixture
def photos(tmp_path):
    return portraits(tmp_path / "shoot", 3)


@pytest.fixture
def colleague(make_session, settle, photos):
    """Another window, with a point placed on the first photo."""
    other = make_session()
    other.detection.automatic = False
    other.importer.open([photos[0].parent])
    settle(other)
    place(other, 42.5)
    other.project.flush()
    return other


@pytest.mark.parametrize("case", ["second window", "saved elsewhere", "one photo", "one renamed photo"])
def test_work_on_the_same_photos_is_offered(window, session, settle, colleague, photos, tmp_path, case):
    opened = photos[0].parent if case in ("second window", "saved elsewhere") else photos[0]
    if case == "saved elsewhere":
        colleague.project.save_as(tmp_path / "documents" / "study.symgui")
        settle(colleague)
    if case != "second window":
        colleague.close()
    if case == "one renamed photo":
        opened = opened.rename(tmp_path / "renamed.png")
    session.importer.open([opened])
    settle(session)
    bar = window.earlier_work
    assert bar.isVisible() and "1 photo marked" in bar.projects.currentText()
    bar.accept.click()
    settle(session)
    assert session.face.anchors["nose_tip"].x == 42.5 and len(session.document.photos) == 3
    assert session.photo is not None and not bar.isVisible()


def test_a_rescue_copy_is_offered_with_its_project(window, session, settle, colleague, tmp_path, monkeypatch):
    colleague.project.save_as(project := tmp_path / "study.symgui")
    settle(colleague)
    os.utime(project, (time.time() - 60,) * 2)
    with monkeypatch.context() as patch:
        patch.setattr(ProjectFile, "save", lambda *_: (_ for _ in ()).throw(InputError("the disk is full")))
        place(colleague, 7.0)
        colleague.close()
    session.importer.open([project])
    settle(session)
    assert session.face.anchors["nose_tip"].x == 42.5
    window.earlier_work.accept.click()
    settle(session)
    assert session.face.anchors["nose_tip"].x == 7.0


def test_other_photos_bring_no_offer(window, session, settle, colleague, tmp_path):
    session.importer.open(portraits(tmp_path / "other", 5)[3:])
    settle(session)
    assert not window.earlier_work.isVisible()


def test_a_lock_lapses_if_it_is_empty_or_its_computer_has_stopped_renewing_it(tmp_path):
    project, lock = tmp_path / "p.symgui", tmp_path / "p.symgui.lock"
    lock.write_text("")
    assert is_free(project)
    lock.write_text("4242\nsymgui\nanother-computer\nanother-machine\nanother-boot\n")
    assert not is_free(project)
    os.utime(lock, (time.time() - 600,) * 2)
    assert is_free(project)


def test_a_live_windows_lock_holds_however_old_it_is(tmp_path):
    held = ProjectLock(project := tmp_path / "p.symgui")
    os.utime(f"{project}.lock", (0, 0))
    assert not is_free(project) and held.renew()
    assert Path(f"{project}.lock").stat().st_mtime > 0


def test_a_window_whose_lock_was_taken_over_writes_to_a_copy(colleague, settle, tmp_path):
    colleague.project.save_as(project := tmp_path / "study.symgui")
    settle(colleague)
    content = project.read_bytes()
    Path(f"{project}.lock").write_text("4242\nsymgui\nanother-computer\n")
    place(colleague, 7.0)
    colleague.project.flush()
    assert project.read_bytes() == content and "Your work is safe" in colleague.messages[0]


@pytest.mark.skipif(os.name == "nt", reason="two leading slashes stand in for a share")
def test_sqlite_takes_the_address_of_a_project_on_a_windows_share(tmp_path):
    ProjectFile.create(path := tmp_path / "a #1?%.symgui", Document()).close()
    on_share = PureWindowsPath(f"/{path}")
    assert on_share.drive.startswith("\\\\")
    with closing(sqlite3.connect(f"{database_uri(on_share)}?mode=ro", uri=True)) as database:
        assert database.execute("SELECT count(*) FROM project").fetchone() == (1,)
    assert database_uri(PureWindowsPath(r"Z:\my study\p.symgui")) == "file:///Z:/my%20study/p.symgui"


def test_pairs_and_own_points_come_back_with_their_model_after_reopening(tmp_path):
    first, second = ModelRecord("built-in", "a" * 64), ModelRecord("other", "b" * 64)
    picked = Document(pairs=Pairs((1,), (2,), (0.5,)), own_points={"mole": 7}, model=first)
    away = picked.with_model(second)
    assert away.pairs is None and not away.own_points
    ProjectFile.create(tmp_path / "p.symgui", replace(away, own_points={"mole": 3})).close()
    with closing(ProjectFile(tmp_path / "p.symgui")) as file:
        back = file.read().with_model(first)
    assert (back.pairs, back.own_points) == (picked.pairs, {"mole": 7})
    assert back.with_model(second).own_points == {"mole": 3}


@pytest.mark.parametrize("choice", ["Quit When Done", "Cancel"])
def test_quitting_during_an_export_asks_and_can_wait(window, session, settle, monkeypatch, tmp_path, choice):
    may_end = threading.Event()
    session.jobs.run(
        "Exporting", lambda job: (may_end.wait(60), job.check(), (tmp_path / "a").touch()), writes=True
    )
    asked = answer(monkeypatch, choice)
    window.close()
    was_open = window.isVisible()
    may_end.set()
    settle(session)
    assert was_open and "Exporting" in asked[0] and (tmp_path / "a").exists()
    assert window.isVisible() == (choice == "Cancel")


def test_not_saved_goes_away_once_it_is_saved(window, opened, settle, monkeypatch):
    place(opened, 9.0)
    with monkeypatch.context() as patch:
        patch.setattr(Autosave, "save", lambda _: (_ for _ in ()).throw(InputError("the disk is full")))
        start_autosave(opened)
        settle(opened)
        assert window.message_bar.isVisible() and window.statusBar().saved.text() == "Not saved"
    start_autosave(opened)
    settle(opened)
    assert not window.message_bar.isVisible() and "Not saved" not in window.statusBar().saved.text()


def test_ranking_leaves_out_what_was_brushed_out(session, settle, photos):
    hurry(session)
    session.importer.open(photos[:2])
    settle(session)
    session.batch.fit_all()
    settle(session)
    scores = []
    for discs in ((), ((*np.mean(anchor_points(session.face.anchors), axis=0), 30.0),)):
        session.edit_face("Exclude", lambda face, discs=discs: replace(face, excluded=discs))
        session.batch.rank_by_similarity()
        settle(session)
        scores.append(session.queue.similarities[photos[1]])
    assert scores[1] < scores[0] - 0.05
