import re

import cv2
import numpy as np
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel

from symgui.gui.dialogs import export
from symgui.gui.present import camera as cameras
from symgui.io.export.glb import glb_bytes
from symgui.io.export.picture_file import png_bytes
from symgui.io.photo.file import read_photo
from symgui.io.samples import sample_portrait
from symgui.photo.photo import Photo
from symgui.render.scene import Scene
from tests.gui.heads import drag_through, finished
from tests.gui.work import start_autosave
from tests.rendered import rendered_face


def drop(window, path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(path)])
    button, keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(50, 50), Qt.DropAction.CopyAction, content, button, keys))


def next_subject(qtbot, present, before=None):
    qtbot.waitUntil(lambda: present.subject not in (None, before))
    return present.subject


def chapter(present, title):
    tab = next(tab for tab in present.bar.tabs if tab.text() == title)
    QTest.mouseClick(tab, Qt.MouseButton.LeftButton)
    assert present.page.title == title
    return present.page


def worded(present):
    return [
        widget
        for kind in (QLabel, QAbstractButton)
        for widget in present.findChildren(kind)
        if widget.isVisible() and widget.text()
    ]


def test_a_drop_turns_the_face_and_the_keys_walk_through_plain_chapters(
    qtbot, window, present, settle, monkeypatch, tmp_path
):
    drop(window, sample_portrait())
    subject, head = next_subject(qtbot, present), present.face.head
    present.advance(1.5)
    finished(qtbot, head)
    assert head.frame.shot.look.look.texture is subject.texture
    assert abs(head.frame.shot.viewpoint.yaw) > 15

    qtbot.waitUntil(window.isActiveWindow)
    for index, page in enumerate(present.chapters):
        assert present.page is page
        settle(window.session)
        for widget in worded(present):
            assert not re.search(r"[0-9\u0370-\u03ff]", widget.text())
            if isinstance(widget, QLabel) and widget.wordWrap():
                assert widget.heightForWidth(widget.width()) <= widget.height(), widget.text()
            else:
                assert widget.sizeHint().width() <= widget.width(), widget.text()
        QTest.keyClick(present.focusWidget(), Qt.Key.Key_PageDown if index % 2 else Qt.Key.Key_Right)

    QTest.keyClick(present.focusWidget(), Qt.Key.Key_2)
    QTest.keyClick(present.focusWidget(), Qt.Key.Key_I)
    story = present.page
    QTest.keyClick(present.focusWidget(), Qt.Key.Key_Space)
    present.advance(1)
    assert story.seconds == 0
    assert "Stage 1" in present.figures.text()
    headlines = []
    for _ in range(5):
        QTest.keyClick(present.focusWidget(), Qt.Key.Key_Period)
        present.advance(60)
        assert not story.playing
        headlines.append(story.headline.text())
    assert len(set(headlines)) == 5
    assert story.head.scene.parameters is subject.parameters
    QTest.keyClick(present.focusWidget(), Qt.Key.Key_Comma)
    assert story.headline.text() == headlines[3]

    monkeypatch.setattr(export, "ask_save_path", lambda *_: tmp_path / "mine.glb")
    QTest.mouseClick(chapter(present, "Take it home").buttons["glb"], Qt.MouseButton.LeftButton)
    settle(window.session)
    assert (tmp_path / "mine.glb").read_bytes().startswith(b"glTF")


def test_playing_saving_what_was_made_and_relighting(
    qtbot, window, present, settle, model, monkeypatch, tmp_path
):
    session = window.session
    drop(window, sample_portrait())
    first = next_subject(qtbot, present)
    session.importer.open_pixels(rendered_face(model, 4, angles=(0, 0, 0), light=(60, 10)).photo)
    next_subject(qtbot, present, first)

    play = chapter(present, "Play")
    settle(session)
    start = finished(qtbot, play.head)
    drag_through(play.head, [play.sun.place, (play.head.width() / 2 - 240, play.head.height() / 2)])
    assert play.play.light[0] < -0.5
    pictures = [start, finished(qtbot, play.head)]
    for dial in (play.gestures["smile"], play.likeness, play.morph, play.components[3]):
        dial.slider.setValue(dial.slider.maximum())
        pictures.append(finished(qtbot, play.head))
        assert (np.abs(pictures[-1] - pictures[-2]) > 10).sum() > 1000
    assert (play.figure.texture == first.texture).all()
    assert chapter(present, "Take it home").head.scene.parameters is play.figure.parameters
    monkeypatch.setattr(export, "ask_save_path", lambda *_: tmp_path / "made.glb")
    QTest.mouseClick(present.page.buttons["glb"], Qt.MouseButton.LeftButton)
    settle(session)
    made, hair = Scene(model, play.figure.parameters), first.figure.hair
    expected = glb_bytes(model, made.vertices, made.normals, png_bytes(first.texture), hair)
    assert (tmp_path / "made.glb").read_bytes() == expected
    assert chapter(present, "Play").play.morph == 1
    drag_through(play.head, [(300, 300), (350, 300)])
    QTest.mouseClick(play.reset_button, Qt.MouseButton.LeftButton)
    assert (finished(qtbot, play.head) == start).all()

    relight = chapter(present, "Relight")

    def balance(x):
        drag_through(relight.relit, [(relight.relit.width() * x, relight.relit.height() / 2)] * 2)
        settle(session)
        picture = relight.relit.portrait.picture.pixels
        left, right = np.array_split(picture, 2, axis=1)
        return left.mean() / right.mean()

    assert balance(0.15) > 1.05 > 0.95 > balance(0.85)


def test_a_photo_with_no_face_is_explained_in_words(qtbot, window, present, settle):
    window.session.importer.open_pixels(Photo(np.full((200, 200, 3), 90, np.uint8)), fit=True)
    settle(window.session)
    qtbot.waitUntil(lambda: present.face.headline.text() == "No face was found")
    assert [tab.isEnabled() for tab in present.bar.tabs] == [True] + [False] * (len(present.chapters) - 1)


class Camera:
    def __init__(self, pixels):
        self.pixels, self.released = pixels, False

    def read(self):
        return self.pixels is not None, None if self.pixels is None else cv2.cvtColor(
            self.pixels, cv2.COLOR_RGB2BGR
        )

    def isOpened(self):
        return True

    def release(self):
        self.released = True


def test_a_missing_camera_is_explained_and_let_go(qtbot, window, present, settle, monkeypatch):
    camera = Camera(None)
    monkeypatch.setattr(cameras, "open_camera", lambda: camera)
    window.session.actions.named("Take a Photo").trigger()
    settle(window.session)
    assert "plugged in" in present.page.caption.text()
    assert camera.released


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_kiosk_loops_and_nothing_of_a_visitor_reaches_the_disk(
    qtbot, window, present, start_kiosk, settle, monkeypatch, tmp_path
):
    session = window.session
    for variable in ("HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "TMPDIR"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.chdir(tmp_path)
    drop(window, sample_portrait())
    resident = next_subject(qtbot, present)
    settle(session)
    kiosk = start_kiosk()
    session, present = kiosk.session, kiosk.pages
    resident = next_subject(qtbot, present)
    before = files_under(tmp_path)
    assert any(path.suffix == ".symgui" for path in before)

    QTest.keyClick(present, Qt.Key.Key_2, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(present, Qt.Key.Key_Escape)
    assert present.isVisible() and kiosk.isFullScreen()

    camera = Camera(np.ascontiguousarray(read_photo(sample_portrait()).pixels[:400, ::-1]))
    monkeypatch.setattr(cameras, "open_camera", lambda: camera)
    session.actions.named("Take a Photo").trigger()
    qtbot.waitUntil(present.webcam.take.isEnabled)
    QTest.mouseClick(present.webcam.take, Qt.MouseButton.LeftButton)
    present.advance(3)
    visitor = next_subject(qtbot, present, resident)
    assert (visitor.photo.pixels == camera.pixels).all()

    toured = []
    while present.subject is visitor and len(toured) < 100:
        toured.append(present.page.title)
        present.advance(5)
        settle(session)
    assert list(dict.fromkeys(toured)) == [page.title for page in present.chapters]
    assert next_subject(qtbot, present, visitor).result is resident.result
    assert camera.released
    assert not session.photos.unsaved and len(session.document.photos) == 1
    start_autosave(session)
    settle(session)
    assert files_under(tmp_path) == before

    QTest.keyClick(
        present, Qt.Key.Key_K, Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
    )
    settle(session := window.session)
    session.project.flush()
    assert window.isVisible()
    assert list(session.document.photos) == [sample_portrait().resolve()]
    assert not any(
        b"Webcam" in content or "Webcam" in path.name for path, content in files_under(tmp_path).items()
    )
