"""The real file dialog, answered as a user would."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit

from symgui.errors import InputError
from symgui.gui.dialogs.files import ask_save_path
from tests.faces_on_file import blank_photo
from tests.gui.work import answer


@pytest.fixture
def ask(session, tmp_path):
    def typed(name):
        def accept():
            dialog = QApplication.activeModalWidget()
            dialog.findChild(QLineEdit).setText(str(tmp_path / name))
            dialog.accept()

        QTimer.singleShot(0, accept)
        return ask_save_path(session, None, "Save", "story.webp", "Animations (*.webp *.gif)")

    return typed


@pytest.mark.parametrize(
    ("typed", "saved"), [("a", "a.webp"), ("a.GIF", "a.GIF"), ("a.v2", "a.v2.webp"), ("a 1.5", "a 1.5.webp")]
)
def test_a_dot_in_a_name_is_not_taken_for_its_ending(ask, tmp_path, typed, saved):
    assert ask(typed) == tmp_path / saved


@pytest.mark.parametrize("button", ["Replace", "Cancel"])
def test_the_file_with_the_added_ending_is_not_replaced_unasked(ask, tmp_path, monkeypatch, button):
    (earlier := tmp_path / "a.v2.webp").touch()
    answer(monkeypatch, button)
    assert ask("a.v2") == (earlier if button == "Replace" else None)


@pytest.mark.parametrize(("photo", "typed"), [("a.png", "a.png"), ("texture.png", "mesh.obj")])
def test_no_answer_replaces_a_photo_of_the_project(session, tmp_path, monkeypatch, photo, typed):
    session.edit("Add", lambda document: document.with_photos([blank_photo(tmp_path / photo)]))
    monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
    monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(tmp_path / typed)])
    with pytest.raises(InputError, match=f"{photo}: is an input"):
        ask_save_path(session, None, "Save", typed, "Any (*.png *.obj)")
