import shutil

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from symgui.gui.anchors import loading, saving
from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.schemes import FIVE_POINT, IBUG68, SHORT
from symgui.linking.reading import read_faces
from symgui.results.points import PointOptions
from tests.gui.annotator import LEFT, Annotator, Held, Key
from tests.gui.work import answer
from tests.rendered import locate_anchors, rendered_face


@pytest.fixture
def user(qtbot, window, session, settle):
    return Annotator(qtbot, window, session, settle)


@pytest.fixture
def portraits(tmp_path):
    (tmp_path / "photos").mkdir()
    return [shutil.copy(sample_portrait(), tmp_path / "photos" / f"{name}.png") for name in "ab"]


def test_dragging_places_a_point_and_the_untouched_ones_follow(user):
    user.open(sample_portrait())
    before, steps = user.anchors, user.session.store.undo_stack.count()
    user.drag(user.at("chin"), target := user.at("chin") + np.array([0, 5]))
    assert user.at("chin") == pytest.approx(target, abs=0.3)
    assert user.anchors["chin"].origin == "placed"
    assert user.anchors["left_jaw_8"].origin != "placed"
    assert user.anchors["left_jaw_8"].y > before["left_jaw_8"].y + 0.5
    chin = user.anchors["chin"]
    user.drag(user.at("left_jaw_8"), user.at("left_jaw_8") + np.array([0, 4]))
    assert user.anchors["chin"] == chin
    assert user.session.store.undo_stack.count() == steps + 2
    for _ in range(2):
        user.key(Key.Key_Z, Held.ControlModifier)
    assert user.anchors == before


def test_a_box_selects_a_group_to_move_hide_and_delete(user):
    user.open(sample_portrait())
    user.key(Key.Key_O)
    before, eye = user.anchors, [name for name in IBUG68 if name.startswith("right_eye")]
    points = anchor_points(before, eye)
    user.drag(points.min(axis=0) - (4, 2), points.max(axis=0) + 2)
    assert user.annotation.selected == eye
    user.drag(points[0], points[0] + (-3, 2))
    assert anchor_points(user.anchors, eye) == pytest.approx(points + np.array([-3, 2]), abs=0.3)
    assert [name for name in before if before[name] != user.anchors[name]] == eye
    user.key(Key.Key_H)
    assert [name for name, anchor in user.anchors.items() if anchor.hidden] == eye
    user.key(Key.Key_Delete)
    assert user.prompt == "6 of 68 points are missing."
    user.key(Key.Key_R, Held.ShiftModifier)
    assert tuple(user.anchors) == IBUG68
    assert anchor_points(user.anchors, eye) == pytest.approx(points, abs=3)


def test_a_stray_point_and_swapped_sides_are_pointed_out_and_mended(user):
    user.open(sample_portrait())
    user.key(Key.Key_O)
    before = user.anchors
    user.key(Key.Key_X, Held.ShiftModifier)
    assert user.prompt == "Left and right are swapped on 58 points."
    user.qtbot.mouseClick(user.panel.prompt.buttons[0], LEFT)
    user.rest()
    assert user.anchors == before
    home = user.at("left_eye_inner")
    user.drag(home, home + np.array([0, 12]))
    assert user.prompt.startswith("Far from the 3D face: left eye inner")
    user.key(Key.Key_Escape)
    user.key(Key.Key_W)
    user.key(Key.Key_S, Held.ShiftModifier)
    assert user.at("left_eye_inner") == pytest.approx(home, abs=2)


def test_w_visits_each_doubtful_point_once_though_corrections_change_the_order(user):
    user.open(sample_portrait())
    user.key(Key.Key_O)
    strays = {"left_eye_inner", "right_mouth_corner"}
    for name in strays:
        user.drag(user.at(name), user.at(name) + np.array([0, 14]))
    user.key(Key.Key_Escape)
    visited = []
    for _ in range(4):
        user.key(Key.Key_W)
        visited += user.annotation.selected
        user.key(Key.Key_S, Held.ShiftModifier)
    assert set(visited[:2]) == strays
    assert len(set(visited)) == 4


def test_a_queue_is_worked_with_the_keys_alone(user, portraits):
    user.open(*portraits)
    start = user.at(IBUG68[1])
    for key, modifier in (
        *[(Key.Key_Tab, Held.NoModifier)] * 2,
        (Key.Key_Right, Held.NoModifier),
        (Key.Key_Right, Held.AltModifier),
        (Key.Key_Up, Held.ShiftModifier),
    ):
        user.key(key, modifier)
    assert user.at(IBUG68[1]) - start == pytest.approx((1.1, -10))
    corrected = anchor_points(user.anchors)
    user.key(Key.Key_Return)
    assert user.session.path == portraits[1]
    assert user.session.document.photos[portraits[0]].faces[0].checked
    user.key(Key.Key_C, Held.ShiftModifier)
    assert anchor_points(user.anchors) == pytest.approx(corrected)
    user.key(Key.Key_T)
    for moves in ([Key.Key_Left], [Key.Key_Right] * 6, [Key.Key_Left] * 3 + [Key.Key_Down] * 6):
        for key in moves:
            user.qtbot.keyClick(user.view, key, Held.ShiftModifier)
        mouth = user.annotation.aim
        user.key(Key.Key_Return)
    assert user.at("upper_lip_bottom") == pytest.approx(mouth)
    assert not user.session.face.checked


def test_a_rotated_photo_with_no_proposal_is_marked_by_three_clicks_or_point_by_point(
    user, tmp_path, monkeypatch
):
    answer(monkeypatch, "Only This Face")
    user.open(sample_portrait())
    truth = user.anchors
    eyes = [
        anchor_points(truth, [f"{side}_eye_outer", f"{side}_eye_inner"]).mean(axis=0)
        for side in ("left", "right")
    ]
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.open(sample_portrait()).crop((0, 0, 400, 300)).rotate(90, expand=True).save(
        tmp_path / "side.jpg", exif=exif
    )
    user.session.detection.set_automatic(False)
    user.open(tmp_path / "side.jpg")
    assert user.prompt == "Click the centre of one eye (1 of 3)."
    for position in (*eyes, anchor_points(truth, ["upper_lip_bottom"])[0]):
        user.click(position)
    assert np.median(np.linalg.norm(anchor_points(user.anchors) - anchor_points(truth), axis=1)) < 5
    user.key(Key.Key_Z, Held.ControlModifier)
    user.use_scheme("five-point")
    user.key(Key.Key_P)
    clicks = [*eyes[::-1], *anchor_points(truth, FIVE_POINT[2:])]
    user.click((20, 20))
    user.key(Key.Key_Z, Held.ControlModifier)
    for position in clicks[:4]:
        user.click(position)
    assert user.prompt == "Left corner of the mouth (4 of 5 placed)"
    user.key(Key.Key_Return)  # Takes the 3D face's suggestion.
    assert anchor_points(user.anchors, FIVE_POINT[:4]) == pytest.approx(np.array(clicks[:4]), abs=0.5)
    assert user.at(FIVE_POINT[4]) == pytest.approx(clicks[4], abs=6)
    assert user.annotation.mode == "adjust"


def test_a_profile_is_marked_point_by_point_without_its_far_side(user, tmp_path, model, qtbot):
    face = rendered_face(model, angles=(88, 0, 0), light=(30, 15))
    Image.fromarray(face.photo.pixels).save(tmp_path / "profile.png")
    user.session.detection.set_automatic(False)
    user.open(tmp_path / "profile.png")
    user.use_scheme("short")
    user.key(Key.Key_P)
    assert user.prompt.endswith("Tab skips one that you cannot see")
    for _ in SHORT:
        if user.annotation.mode == "adjust":
            break
        if user.annotation.wanted.startswith("left_"):
            user.key(Key.Key_Tab)
        else:
            user.click(locate_anchors(model, face.truth, [user.annotation.wanted])[0])
            qtbot.waitUntil(lambda: len(user.anchors) < 5 or user.annotation.review() is not None)
    assert user.annotation.mode == "adjust"
    assert {name for name in SHORT if user.anchors[name].hidden} == {
        n for n in SHORT if n.startswith("left_")
    }


def test_each_of_several_faces_is_picked_by_a_click(user, tmp_path):
    half = np.array(Image.open(sample_portrait()))[:256, 100:356]
    Image.fromarray(np.hstack([half, half])).save(tmp_path / "two.png")
    user.open(tmp_path / "two.png")
    first, second = user.session.entry.faces
    user.click(anchor_points(second.anchors, ["nose_tip"])[0])
    assert user.session.face_index == 1
    user.key(Key.Key_Delete, Held.ShiftModifier)
    assert user.session.entry.faces == (first,)


def test_changing_the_scheme_keeps_what_was_placed_and_own_points_come_from_the_3d_face(user, model):
    user.open(sample_portrait())
    user.drag(user.at("left_jaw_3"), user.at("left_jaw_3") + np.array([2, 0]))
    before, jaw, tip = user.anchors, user.anchors["left_jaw_3"], user.at("nose_tip")
    user.use_scheme("short")
    assert tuple(user.anchors) == (*SHORT, "left_jaw_3")
    assert user.anchors["left_jaw_3"] == jaw
    user.key(Key.Key_Z, Held.ControlModifier)
    assert (user.session.document.scheme, user.anchors) == ("ibug-68", before)

    def pick():
        dialog = QApplication.activeModalWidget()
        try:
            user.qtbot.waitUntil(lambda: bool(dialog.face.frame and dialog.face.settled))
            spot = model.anchor_points(["nose_tip"]).of(dialog.face.frame.seen.pixels)[0]
            user.qtbot.mouseClick(dialog.face, LEFT, pos=QPoint(*spot.astype(int).tolist()))
            dialog.points.currentItem().setText("my mole")
        finally:
            dialog.accept()

    QTimer.singleShot(0, pick)
    user.use_scheme("")
    assert user.session.document.scheme_names == (*FIVE_POINT, "my_mole")
    assert user.at("my_mole") == pytest.approx(tip, abs=3)


def test_the_brush_excludes_a_region_and_brightness_changes_only_the_view(user):
    user.open(sample_portrait())
    steps, pixels = user.session.store.undo_stack.count(), user.session.photo.pixels.copy()
    user.key(Key.Key_B)
    user.drag(start := user.at("right_brow_1"), end := user.at("left_brow_1"))
    discs = np.array(user.session.fitting.plan.request().inputs.excluded)
    assert discs[0, :2] == pytest.approx(start, abs=0.5)
    assert np.linalg.norm(discs[-1, :2] - end) < discs[-1, 2]
    assert user.session.store.undo_stack.count() == steps + 1
    plain = user.view.grab().toImage().pixelColor(20, 20)
    user.panel.tone.brightness.setValue(30)
    assert user.view.grab().toImage().pixelColor(20, 20).lightness() > plain.lightness() + 10
    assert (user.session.photo.pixels == pixels).all()


def test_the_include_brush_paints_over_the_exclude_brush_and_shows_what_is_left_out(user):
    user.open(sample_portrait())
    wall = QPoint(
        *user.view.projection.to_widget(2 * user.at(IBUG68[0]) - user.at("right_eye_outer"))
        .astype(int)
        .tolist()
    )
    plain = user.view.grab().toImage().pixelColor(wall)
    user.key(Key.Key_B)
    user.qtbot.waitUntil(lambda: user.annotation.visibility() is not None)
    tinted = user.view.grab().toImage().pixelColor(wall)
    assert tinted.blue() - tinted.red() > plain.blue() - plain.red() + 50
    stroke = user.at("right_brow_1"), user.at("left_brow_1")
    user.drag(*stroke)
    user.key(Key.Key_B, Held.ShiftModifier)
    user.drag(*stroke)
    inputs = user.session.fitting.plan.request().inputs
    assert inputs.included
    assert not inputs.excluded


def test_a_row_of_the_list_can_be_dragged_beside_the_fit(user):
    user.open(sample_portrait())
    user.session.view.workspace = "Fit"
    user.view = user.window.workspaces.panel("Comparison").views.photo
    user.rest()
    user.window.workspaces.panel("Anchors").table.selectRow(IBUG68.index("nose_tip"))
    user.rest()
    assert user.annotation.selected == ["nose_tip"]
    user.drag(user.at("nose_tip"), target := user.at("nose_tip") + np.array([4, 0]))
    assert user.at("nose_tip") == pytest.approx(target, abs=1)


def test_a_folder_is_saved_and_loaded_and_no_file_is_replaced_unasked(user, portraits, tmp_path, monkeypatch):
    user.open(*portraits)
    user.key(Key.Key_PageDown)
    session, out = user.session, tmp_path / "out"
    faces = {path: [entry.faces[0].anchors] for path, entry in session.document.photos.items()}
    out.mkdir()
    (out / "a.pts").write_text("theirs")
    for choice, written in (("Cancel", ["a.pts"]), ("Only the Others", ["a.pts", "b.pts"])):
        answer(monkeypatch, choice)
        saving.save(session, out, faces, PointOptions("pts"))
        user.rest()
        assert (sorted(path.name for path in out.iterdir()), (out / "a.pts").read_text()) == (
            written,
            "theirs",
        )
    saved = anchor_points(user.anchors)
    user.key(Key.Key_A, Held.ControlModifier)
    user.key(Key.Key_Delete)
    shutil.copy(out / "b.pts", out / "b.face2.pts")
    loading.load_for_all(session, sorted(out.iterdir()))
    user.rest()
    assert len(session.entry.faces) == 2
    assert anchor_points(user.anchors) == pytest.approx(saved, abs=0.01)
    assert len(session.messages) == 1 and "a.pts" in session.messages[0]
    answer(monkeypatch, "Replace")
    saving.save(session, out, faces, PointOptions("pts"))
    user.rest()
    assert tuple(read_faces(out / "a.pts", portraits[0])[0]) == IBUG68


def test_one_photo_is_saved_by_the_ending_typed_and_loaded_again(user, tmp_path, monkeypatch):
    user.open(sample_portrait())
    before, chosen = user.anchors, (str(tmp_path / "face.ljson"), "")
    for name in ("getSaveFileName", "getOpenFileName"):
        monkeypatch.setattr(QFileDialog, name, lambda *_: chosen)
    user.key(Key.Key_J, Held.ControlModifier)
    assert read_faces(tmp_path / "face.ljson", sample_portrait())
    user.key(Key.Key_Delete, Held.ShiftModifier)
    assert not user.anchors
    user.key(Key.Key_L, Held.ControlModifier)
    assert anchor_points(user.anchors, IBUG68) == pytest.approx(anchor_points(before), abs=0.01)
