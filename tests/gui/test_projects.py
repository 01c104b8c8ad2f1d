import shutil
import sqlite3
import sys
import tempfile
import threading
from contextlib import closing
from pathlib import Path

import pytest

from symgui.errors import InputError
from symgui.gui.session.autosave import Autosave
from symgui.gui.session.session import Session
from symgui.io.photo.file import read_photo
from symgui.io.project.file import ProjectFile
from tests.gui.work import bound_by_permissions, hurry, place, portraits, start_autosave

posix_only = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's users and limits")


@pytest.fixture
def reopen(make_session, settle):
    def open_in_new_session(*paths):
        session = make_session()
        session.detection.automatic = False
        session.importer.open(paths)
        settle(session)
        return session

    return open_in_new_session


@pytest.fixture
def marked(reopen, tmp_path):
    """An untitled project of a folder of two photos, with one point placed."""
    portraits(tmp_path / "shoot", 2)
    session = reopen(tmp_path / "shoot")
    place(session, 42.5)
    return session


@pytest.fixture
def project(marked, settle, tmp_path):
    """The same, saved in its folder and closed."""
    marked.project.save_as(tmp_path / "shoot" / "p.symgui")
    settle(marked)
    marked.close()
    return tmp_path / "shoot" / "p.symgui"


def point(session):
    return session.face.anchors["nose_tip"].x


def on_disk(path):
    with closing(ProjectFile(path, read_only=True)) as file:
        return next(iter(file.read().photos.values())).faces[0].anchors["nose_tip"].x


def test_edits_reach_the_file_by_themselves(project, reopen, qtbot):
    session = reopen(project)
    place(session, 7.0)
    qtbot.waitUntil(lambda: session.project.saved)
    assert on_disk(project) == 7.0


@pytest.mark.parametrize("moved", [False, True])
def test_untitled_work_comes_back_with_its_folder(marked, reopen, tmp_path, moved):
    marked.close()
    folder = (tmp_path / "shoot").rename(tmp_path / "élsewhere 顔") if moved else tmp_path / "shoot"
    session = reopen(folder)
    assert point(session) == 42.5 and session.photo is not None
    assert session.model is not None and not session.models.problem
    assert list(session.document.photos) == sorted(folder.iterdir())


def test_a_new_project_starts_afresh_and_lists_the_old_one(marked, settle, tmp_path):
    marked.project.new()
    marked.importer.open([tmp_path / "shoot"])
    settle(marked)
    assert not marked.face.anchors and list(marked.project.recent().values()) == ["shoot (untitled)"]


def test_a_mere_look_leaves_no_project_behind(reopen, home, tmp_path):
    reopen(*portraits(tmp_path, 1)).close()
    assert list((home / "untitled").iterdir()) == []


def test_a_project_moves_with_its_photos_or_without_them(project, reopen, tmp_path):
    alone = reopen(Path(shutil.copy(project, tmp_path / "alone.symgui")))
    assert alone.photo is not None and point(alone) == 42.5
    moved = reopen(project.parent.rename(tmp_path / "moved") / project.name)
    assert moved.path.parent == tmp_path / "moved" and point(moved) == 42.5 and not moved.messages


def test_opening_a_folder_opens_the_project_in_it(project, reopen):
    assert reopen(project.parent).project.path == project


def test_a_missing_photo_keeps_its_anchors_and_can_be_located(project, reopen, settle, tmp_path):
    (tmp_path / "attic").mkdir()
    (project.parent / "face 0.png").rename(tmp_path / "attic" / "face 0.png")
    session = reopen(project)
    assert session.photo is None and "face 0.png" in session.messages[0] and point(session) == 42.5
    session.importer.locate(tmp_path / "attic")
    settle(session)
    assert session.path.parent.name == "attic" and session.photo is not None and point(session) == 42.5


def test_a_replaced_photo_is_noticed(project, reopen):
    shutil.copy(project.parent / "face 1.png", project.parent / "face 0.png")
    session = reopen(project)
    assert "face 0.png has changed" in session.messages[0] and point(session) == 42.5


def test_a_second_window_works_on_a_copy(project, reopen):
    first, second = reopen(project), reopen(project)
    assert "another window" in second.messages[0] and point(second) == 42.5
    for session, x in ((first, 1.0), (second, 2.0)):
        place(session, x)
        session.close()
    assert on_disk(project) == 1.0
    assert [on_disk(path) for path in first.project.recent() if path != project] == [2.0]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda content: content[:63] + b"\x03" + content[64:], "newer symgui"),
        (lambda content: content[:5000], "is damaged"),
        (lambda content: b"x,y\n1,2\n", "not a symgui project"),
        (lambda content: b"", "not a symgui project"),
    ],
)
def test_a_project_that_cannot_be_read_is_refused_and_left_untouched(project, reopen, spoil, cause):
    project.write_bytes(content := spoil(project.read_bytes()))
    listing = sorted(project.parent.iterdir())
    session = reopen(project)
    session.close()
    assert cause in session.messages[0] and project.name in session.messages[0]
    assert project.read_bytes() == content and sorted(project.parent.iterdir()) == listing


def test_a_project_file_that_is_deleted_in_use_is_rescued(project, reopen):
    session = reopen(project)
    project.unlink()
    place(session, 9.0)
    session.project.flush()
    session.close()
    assert "Your work is safe" in session.messages[0] and point(reopen(project.parent)) == 9.0


@posix_only
def test_a_full_disk_loses_nothing(project, reopen):
    import resource

    session = reopen(project)
    place(session, 9.0)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (600, limits[1]))
    try:
        with pytest.raises(InputError, match="cannot be written"):
            session.project.flush()
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert on_disk(project) == 42.5 and not session.project.saved
    session.project.flush()
    assert on_disk(project) == 9.0


@posix_only
def test_a_read_only_folder_and_its_project_can_be_worked_on(project, settle):
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        folder = Path(shutil.copytree(project.parent, Path(name, "shoot")))
        folder.chmod(0o555)
        with bound_by_permissions():
            session, messages = Session(Path(name, "home")), []
            session.notices.failed.connect(messages.append)
            session.detection.automatic = False
            session.importer.open([folder / project.name])
            settle(session)
            place(session, 9.0)
            session.close()
        assert session.path.parent == folder and "this is a copy" in messages[0]
        assert on_disk(folder / project.name) == 42.5
        assert [on_disk(path) for path in Path(name, "home", "untitled").iterdir()] == [9.0]


def test_with_no_folder_of_its_own_the_app_objects_only_once_there_is_work(reopen, home, qtbot, tmp_path):
    home.write_text("A file is in the way.")
    session = reopen(*portraits(tmp_path / "shoot", 1))
    session.project.flush()
    assert not session.messages
    place(session, 9.0)
    qtbot.waitUntil(lambda: bool(session.messages))
    assert "not saved" in session.messages[0]
    session.project.save_as(tmp_path / "p.symgui")
    qtbot.waitUntil(lambda: not session.project.problem)
    assert on_disk(tmp_path / "p.symgui") == 9.0


def test_news_of_a_failed_autosave_that_comes_after_a_good_save_is_dropped(marked, settle, monkeypatch):
    tried = threading.Event()

    def fail(_):
        tried.set()
        raise InputError("the disk is full")

    with monkeypatch.context() as patch:
        patch.setattr(Autosave, "save", fail)
        start_autosave(marked)
        assert tried.wait(60)
    marked.project.flush()
    settle(marked)
    assert not marked.project.problem and not marked.messages


def test_fits_survive_saving_elsewhere_and_undo_and_old_ones_are_dropped(opened, reopen, settle, tmp_path):
    hurry(opened)
    for _ in range(3):
        opened.fitting.start(last_stage=0)
        settle(opened)
        opened.project.flush()
    values = opened.face.result.parameters.to_plain()
    opened.importer.remove([opened.path])
    opened.project.save_as(tmp_path / "p.symgui")
    settle(opened)
    opened.store.undo_stack.undo()
    opened.close()
    assert reopen(tmp_path / "p.symgui").face.result.parameters.to_plain() == values
    with closing(sqlite3.connect(tmp_path / "p.symgui")) as database:
        assert database.execute("SELECT count(*) FROM fits").fetchone() == (1,)


def test_a_session_with_no_home_writes_nothing(project, settle, tmp_path, monkeypatch):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    monkeypatch.chdir(tmp_path)
    before, session, messages = files(), Session(None), []
    session.notices.failed.connect(messages.append)
    hurry(session)
    session.importer.open([project.parent])
    settle(session)
    session.importer.open_pixels(read_photo(session.path), "Visitor", fit=True)
    session.preferences.remember("visitor", 1)
    settle(session)
    assert session.face.status == "fitted" and session.preferences.recall("visitor", 0) == 1
    start_autosave(session)
    session.project.save_as(tmp_path / "visitors.symgui")
    session.importer.open([project])
    settle(session)
    session.close()
    assert files() == before and len(messages) == 2 and all("kiosk" in message for message in messages)


def test_a_project_of_format_1_still_opens(reopen, tmp_path):
    session = reopen(Path(shutil.copy(Path(__file__).parent / "projects" / "format-1.symgui", tmp_path)))
    first, second = (entry.faces[0] for entry in session.document.photos.values())
    assert [path.name for path in session.document.photos] == ["face 0.png", "face 1.png"]
    assert len(first.anchors) == 68 and first.anchors["nose_tip"].x == 104.25 and first.checked
    assert first.excluded == ((60.0, 70.0, 5.0),) and first.locked == {("rotation", 2): 1.5}
    assert len(first.result.stages) == 5 and first.result.parameters.camera.angles[2] == 1.5
    assert first.runs[0].name == "Before" and first.runs[0].result.history[0].iteration == 0
    assert not second.anchors and len(session.document.pairs) == 20
    assert session.document.recipe.stages[3].weights["pixels"] == 123.0
