"""Loading and saving landmarks in the window: the right face, nothing unasked, and no surprises."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from symgui.annotation.landmark_fit import anchors_on_mesh
from symgui.gui.anchors import loading, saving, scheme_files
from symgui.gui.anchors.export_dialog import ExportDialog
from symgui.gui.anchors.scheme_change import use_scheme
from symgui.gui.anchors.scheme_dialog import SchemeDialog
from symgui.io.landmarks.sheet import Sheet
from symgui.io.photo.file import read_photo
from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import Anchor, anchor_points
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.scheme import Scheme
from symgui.landmarks.schemes import SHORT, WEBMORPH189
from symgui.landmarks.specimen import Specimen
from symgui.linking.reading import read_faces
from symgui.linking.writing import write_landmarks
from symgui.project import anchor_edits
from symgui.project.export_choice import EVERY_FACE
from symgui.project.own_schemes import with_own_scheme
from symgui.render.scene import Scene
from symgui.results.points import PointOptions
from tests.gui.annotator import Annotator
from tests.gui.work import answer, place, portraits, wait_for_quiet


@pytest.fixture
def user(qtbot, window, session, settle):
    return Annotator(qtbot, window, session, settle)


@pytest.fixture
def couple(session, settle, tmp_path):
    half = np.array(Image.open(sample_portrait()))[:256, 100:356]
    Image.fromarray(np.hstack([half, half])).save(tmp_path / "two.png")
    session.importer.open([tmp_path / "two.png"])
    settle(session)
    return session


def table(path, face, anchors, shift=2):
    rows = [f"two.png,{face},{name},{at.x + shift},{at.y}" for name, at in anchors.items()]
    path.write_text("\n".join(["photo,face,name,x,y", *rows]))
    return path


def check(session):
    session.edit_face("Check", lambda face: replace(face, checked=True))


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize("index", [0, 1])
def test_a_files_face_goes_to_the_face_that_it_lies_on(couple, settle, tmp_path, number, index):
    before = couple.entry.faces
    loading.load_for_all(couple, [table(tmp_path / "theirs.csv", number, before[index].anchors)])
    settle(couple)
    after = couple.entry.faces
    assert len(after) == 2 and after[1 - index] == before[1 - index] and after[index].id == before[index].id
    assert anchor_points(after[index].anchors) == pytest.approx(
        anchor_points(before[index].anchors) + np.array([2, 0])
    )


def test_a_load_asks_before_it_changes_checked_or_placed_points(couple, settle, tmp_path, monkeypatch):
    place(couple, couple.face.anchors["nose_tip"].x + 1)
    file = table(tmp_path / "theirs.csv", 1, couple.face.anchors)
    for choice, words in (
        ("Cancel", "1 checked or placed point on"),
        ("Change", "68 checked or placed points"),
    ):
        before, asked = couple.face, answer(monkeypatch, choice)
        loading.load_for_photo(couple, file)
        settle(couple)
        assert words in asked[0] and (couple.face == before) == (choice == "Cancel")
        assert not couple.face.checked
        check(couple)
    loading.load_for_photo(couple, file)
    settle(couple)
    assert len(asked) == 1 and couple.face.checked


@pytest.mark.parametrize(
    "edit",
    [
        lambda face: replace(face, anchors={**face.anchors, "chin": Anchor(1, 2)}),
        lambda face: replace(face, anchors=anchor_edits.hide(face.anchors, ["chin"], True)),
        lambda face: replace(face, anchors=anchor_edits.remove(face.anchors, ["chin"])),
        lambda face: replace(face, excluded=((1.0, 2.0, 3.0),)),
    ],
)
def test_any_change_to_a_checked_face_takes_its_tick_back_until_it_is_undone(opened, edit):
    check(opened)
    opened.edit_face("Edit", edit)
    assert not opened.face.checked
    opened.store.undo_stack.undo()
    assert opened.face.checked


def test_detect_keeps_placed_points(opened, settle):
    detected = opened.face.anchors
    place(opened, 200.0)
    opened.edit_face(
        "Delete", lambda face: replace(face, anchors=anchor_edits.remove(face.anchors, ["chin"]))
    )
    opened.detection.detect()
    settle(opened)
    assert list(opened.face.anchors.items()) == list({**detected, "nose_tip": Anchor(200.0, 125.0)}.items())


def test_delete_in_the_list_of_photos_deletes_the_point(user, tmp_path):
    user.open(*portraits(tmp_path, 2))
    user.annotation.select("chin")
    photos = user.window.workspaces.panel("Images").list
    photos.setFocus()
    user.qtbot.keyClick(photos, Qt.Key.Key_Delete)
    assert len(user.session.document.photos) == 2 and "chin" not in user.anchors
    user.qtbot.keyClick(photos, Qt.Key.Key_Delete, Qt.KeyboardModifier.ControlModifier)
    assert len(user.session.document.photos) == 1


def test_a_scheme_is_edited_saved_and_opened_in_its_dialog(session, settle, tmp_path, monkeypatch):
    dialog = SchemeDialog(session, session.model, None)
    for vertex in (10, 20, 30):
        dialog.pick(vertex)
    dialog.remove.click()
    assert dialog.applied_to(session.document).own_points == {"point_1": 10, "point_2": 20}
    for row, column, text in ((2, 0, "pro nasale"), (5, 1, "point_2"), (5, 2, "A mole"), (6, 0, "point_1")):
        dialog.points.item(row, column).setText(text)
    assert (
        dialog.problem.text() == "The name point_1 is taken." and dialog.points.item(6, 0).text() == "point_2"
    )
    dialog.points.selectRow(6)
    dialog.mover.click()
    dialog.pick(40)
    made, buttons = dialog.scheme, {button.text(): button for button in dialog.findChildren(QPushButton)}
    assert (made.partner("point_2"), made.notes["point_1"]) == ("point_1", "A mole")
    assert dialog.renames == {"nose_tip": "pro_nasale"}
    assert dialog.applied_to(session.document).own_points["point_2"] == 40
    for asking in ("ask_save_path", "ask_open_path"):
        monkeypatch.setattr(scheme_files, asking, lambda *_: tmp_path / "lab.toml")
    for text in ("&Save…", "&Remove", "&Open…"):
        buttons[text].click()
    settle(session)
    assert dialog.scheme == made
    dialog.deleteLater()


@pytest.mark.parametrize(("choice", "sizes"), [("Remove Those", [12, 12]), ("Only This Face", [68, 12])])
def test_a_new_scheme_converts_all_faces_or_is_labelled_mixed(user, tmp_path, monkeypatch, choice, sizes):
    user.open(*portraits(tmp_path, 2))
    user.key(Qt.Key.Key_Return)
    answer(monkeypatch, choice)
    wait_for_quiet(user.session)
    before = user.session.document
    user.use_scheme("short")
    assert [len(entry.faces[0].anchors) for entry in user.session.document.photos.values()] == sizes
    assert tuple(user.anchors) == SHORT and ("Mixed" in user.panel.schemes.currentText()) == (68 in sizes)
    user.session.store.undo_stack.undo()
    wait_for_quiet(user.session)  # The checked face teaches the other one again.
    assert user.session.document == before


def test_save_for_all_says_what_it_writes_and_writes_all_that_it_can(user, tmp_path):
    user.open(*(photos := portraits(tmp_path / "shoot", 5)))
    user.key(Qt.Key.Key_Return)
    user.annotation.select("chin")
    user.key(Qt.Key.Key_Delete)
    user.key(Qt.Key.Key_Return)
    session = user.session
    for which, words, numbers in (
        (None, ["Writes 1 face", "Leaves out 1 face not checked: face 2.png", "2 photos not yet shown"], [0]),
        (EVERY_FACE, ["Writes 4 faces", "3 faces of those chosen: not checked"], [0, 2, 3, 4]),
    ):
        session.actions.named("Export Points").trigger()
        user.rest()
        dialog, out = user.window.findChildren(ExportDialog)[-1], tmp_path / f"{which}"
        dialog.folder.setText(str(out))
        dialog.format.setCurrentIndex(dialog.format.findData("pts"))
        if which:
            dialog.which.setCurrentIndex(dialog.which.findData(which))
        user.rest()
        assert all(part in dialog.summary.text() for part in [*words, "face 1.png is not written"])
        dialog.save.click()
        user.rest()
        user.focus()
        assert sorted(path.stem for path in out.iterdir()) == [photos[i].stem for i in numbers]


def test_a_file_that_another_program_has_changed_is_noticed(opened, settle, tmp_path, monkeypatch):
    photos, session = portraits(tmp_path / "shoot", 2), opened
    anchors = anchor_edits.shift(session.face.anchors, dict.fromkeys(session.face.anchors, (-120, -10)))
    for photo in photos:
        write_landmarks(photo.with_suffix(".pts"), [Sheet(photo, [anchors])])
        session.importer.open([photo])
        settle(session)
    theirs = {**anchors, "chin": Anchor(5.0, 6.0)}
    write_landmarks(photos[0].with_suffix(".pts"), [Sheet(photos[0], [theirs])], replace=True)
    session.select(photos[0])
    settle(session)
    assert "face 0.pts, beside face 0.png, has other points" in session.messages[0]
    asked = answer(monkeypatch, "Only the Unchanged")
    saving.save(
        session,
        photos[0].parent,
        {photo: [{**anchors, "chin": Anchor(7.0, 8.0)}] for photo in photos},
        PointOptions("pts"),
    )
    settle(session)
    (line,) = (line for line in asked[0].splitlines() if "another program" in line)
    assert line.endswith(": face 0.pts")
    assert [read_faces(photo.with_suffix(".pts"), photo)[0]["chin"].x for photo in photos] == [5.0, 7.0]


def test_the_export_adds_fitted_points_while_they_are_up_to_date(fitted, settle, qtbot, tmp_path):
    dialog = ExportDialog(fitted, None)
    qtbot.addWidget(dialog)
    dialog.folder.setText(str(tmp_path))
    dialog.fitted.click()
    settle(fitted)
    assert "Writes 1 face to 1 file: landmarks.csv" in dialog.summary.text() and not dialog.units.isEnabled()
    dialog.save.click()
    settle(fitted)
    written = np.loadtxt(tmp_path / "landmarks.csv", delimiter=",", skiprows=1, usecols=(-3, -2, -1))
    scene = Scene(fitted.model, fitted.face.result.parameters)
    assert written == pytest.approx(anchors_on_mesh(scene, list(fitted.face.anchors)), abs=1e-3)
    place(fitted, 200.0)
    dialog = ExportDialog(fitted, None)
    qtbot.addWidget(dialog)
    dialog.fitted.click()
    settle(fitted)
    assert "No 3D points" in dialog.summary.text()


def test_a_file_in_another_scheme_brings_its_scale_and_a_way_on(user, tmp_path):
    (photo,) = portraits(tmp_path, 1)
    face = detect_largest_face(read_photo(photo)).anchors(WEBMORPH189)
    write_landmarks(photo.with_suffix(".tps"), [Sheet(photo, [face], specimen=Specimen("F 12", scale=0.5))])
    user.open(photo)
    assert user.session.entry.specimen == Specimen("F 12", scale=0.5)
    assert "WebMorph-189, and the project iBUG-68" in user.panel.prompt.words.text()
    user.panel.prompt.buttons[0].click()
    user.rest()
    assert user.panel.schemes.currentText() == "WebMorph-189"


def test_a_file_of_unknown_points_is_read_once_its_scheme_is_in_use(user, tmp_path, model):
    (photo,), names = portraits(tmp_path, 1), SHORT[3:]
    rows = anchor_points(detect_largest_face(read_photo(photo)).anchors(names))
    np.savetxt(photo.with_suffix(".pts"), rows, header="{", footer="}", comments="")
    user.open(photo)
    assert "needs its scheme" in user.panel.prompt.words.text()
    use_scheme(user.annotation, with_own_scheme(user.session.document, Scheme("Lab", names), model))
    user.qtbot.waitUntil(lambda: tuple(user.anchors) == names)
