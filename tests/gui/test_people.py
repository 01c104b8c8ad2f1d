import json
import shlex
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from symgui.api.fitter import fit_together
from symgui.fitting.pipeline import fit_views
from symgui.gui.dialogs import export
from symgui.gui.dialogs.evaluation.side_by_side import SideBySide
from symgui.gui.panels.runs.sweep_dialog import SweepDialog
from symgui.gui.people.strip import ViewStrip
from symgui.landmarks.anchors import Anchor
from symgui.project.people import joint_results
from symgui.results import contact_sheet
from tests.gui.visitors import sitter, write_views
from tests.gui.work import hurry, weigh

_LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def photos(data, tmp_path):
    return write_views(data, tmp_path / "photos", "005")


@pytest.fixture
def person(session, settle, photos):
    """The session, with three photos of one person, of which only the first has been visited."""
    hurry(session)
    session.importer.open(photos)
    settle(session)
    session.people.join(photos)
    return session


@pytest.fixture
def head(person, settle):
    person.fitting.start()
    settle(person)
    return person


@pytest.fixture
def strip(qtbot, session):
    qtbot.addWidget(strip := ViewStrip(session))
    return strip


def results(session):
    return joint_results(session.document, session.people.views)


def shape(result):
    return result.parameters.identity.shape


def nudge(session):
    tip = session.face.anchors["nose_tip"]
    moved = {**session.face.anchors, "nose_tip": Anchor(tip.x + 6, tip.y)}
    session.edit_face("Move anchor", lambda face: replace(face, anchors=moved))


def test_selected_photos_become_one_head_that_is_saved_and_can_be_undone(
    window, session, settle, photos, make_session, tmp_path
):
    hurry(session)
    session.importer.open(photos)
    settle(session)
    images, strip = window.workspaces.panel("Images"), window.workspaces.panel("Comparison").strip
    assert not (strip.isVisible() or images.group.isVisible())
    images.list.clearSelection()
    session.actions.named("Same Person").trigger()
    assert "two or more" in session.messages.pop()
    images.list.selectAll()
    QTest.mouseClick(images.group, _LEFT)
    session.actions.named("Fit").trigger()
    settle(session)
    assert len(results(session)) == 3 and session.fitting.plan.stale is None and not session.messages
    assert strip.isVisible() and images.model.person(2) == 1
    yaws = [card.view.yaw for card in strip.cards]
    assert yaws[2] < -25 < yaws[0] < 25 < yaws[1]
    assert all(card.lines[1].startswith("L1 ") for card in strip.cards)

    texture = session.display.texture
    session.display.seek(2)
    QTest.mouseClick(strip.cards[1], _LEFT)
    settle(session)
    assert session.path == photos[1] and session.display.texture is texture
    assert session.display.step is session.face.result.history[2]
    convergence = window.workspaces.panel("Convergence")
    convergence.by_view.trigger()
    assert list(convergence.legend.step.costs) == ["View 1", "View 2", "View 3"]
    assert convergence.legend.step.total == pytest.approx(session.display.step.total)

    QTest.mouseClick(strip.cards[1].used, _LEFT)
    assert session.path == photos[0] and session.fitting.plan.stale.stage == 0
    session.project.save_as(project := tmp_path / "people.symgui")
    settle(session)
    again = make_session()
    again.importer.open([project])
    settle(again)
    assert again.people.members == session.people.members and len(again.people.views) == 2

    session.store.undo_stack.undo()
    assert session.fitting.plan.stale is None
    session.store.undo_stack.undo()
    settle(session)
    assert not strip.isVisible() and "fitted together" in session.fitting.plan.stale.reason
    assert not np.array_equal(session.display.texture, texture)


def test_a_correction_in_one_view_refits_the_head_in_all(head, settle, photos):
    before = results(head)
    head.select(photos[1])
    nudge(head)
    head.select(photos[2])
    assert head.fitting.plan.stale.reason == f"the anchors have changed in {photos[1].name}"
    head.fitting.set_live(True)
    head.select(photos[0])
    settle(head)
    assert head.fitting.plan.stale is None and len(results(head)) == 3
    assert not np.array_equal(shape(results(head)[0]), shape(before[0]))

    kept = results(head)[2].stages[2]
    weigh(head, 3, "pixels", 3.0)
    settle(head)
    assert results(head)[2].stages[2] is kept
    whole = fit_views(list(head.fitting.plan.requests().values()))
    assert [each.parameters.to_plain() for each in whole] == [
        each.parameters.to_plain() for each in results(head)
    ]


def test_a_joint_fit_pauses_in_every_view_and_reruns_from_edited_values(qtbot, person, settle, photos):
    settle(person)
    person.fitting.step_iteration()
    qtbot.waitUntil(lambda: person.fitting.state == "paused")
    first = person.display.step
    person.select(photos[2])
    assert person.fitting.state == "paused"
    assert person.display.step.total == first.total and person.display.step is not first
    person.fitting.step_stage()
    qtbot.waitUntil(lambda: person.fitting.state == "paused" and person.display.step.stage == 1)
    person.fitting.stop()
    settle(person)
    assert [each.stopped for each in results(person)] == [True] * 3 and person.fitting.plan.next_stage == 1

    start = person.face.result.parameters
    edited = replace(start, identity=replace(start.identity, albedo=start.identity.albedo + 1))
    person.fitting.start(1, 1, edited)
    settle(person)
    assert all((each.parameters.identity.albedo == 1).all() for each in results(person)) and results(person)


def test_going_to_another_person_ends_a_paused_fit(qtbot, person, settle, photos):
    settle(person)
    person.people.separate(photos[:1])
    person.fitting.step_iteration()
    qtbot.waitUntil(lambda: person.fitting.state == "paused")
    person.select(photos[1])
    qtbot.waitUntil(lambda: person.fitting.state == "idle")
    assert person.document.photos[photos[0]].faces[0].result.stopped and person.face.fit is None


def test_photos_that_change_on_disk(head, settle, photos, strip, data):
    renamed = photos[1].rename(photos[1].with_name("renamed.png"))
    head.fitting.start()
    settle(head)
    assert [ref.photo for ref in head.people.views] == [photos[0], renamed, photos[2]] and results(head)

    renamed.unlink()
    before = head.face.result
    head.fitting.start()
    settle(head)
    assert (
        head.face.result is before
        and "renamed.png" in head.messages[-1]
        and "Leave it out" in head.messages[-1]
    )
    assert strip.advice.text().startswith("renamed.png")

    head.people.leave_out(head.people.members[1], True)
    cv2.imwrite(str(photos[2]), sitter(data, "017", "right"))
    head.fitting.start()
    settle(head)
    assert head.face.result.view_count == 1 and head.fitting.plan.stale is None
    assert f"fitted without {photos[2].name}" in head.messages[-1]


def test_views_with_no_face_several_faces_or_bad_anchors(session, settle, photos, strip, data):
    hurry(session)
    cv2.imwrite(str(photos[0]), np.full((90, 90, 3), 128, np.uint8))
    other = np.pad(sitter(data, "017", "ahead", 260), ((50, 50), (0, 0), (0, 0)), "edge")
    cv2.imwrite(str(photos[2]), np.hstack([other, sitter(data, "005", "right")]))
    session.importer.open(photos)
    settle(session)
    session.people.join(photos)
    session.fitting.start()
    settle(session)
    assert session.path == photos[1] and len(results(session)) == 2
    assert any("several faces" in message for message in session.messages)
    assert photos[0].name in session.messages[-1] and "no face" in strip.advice.text()

    session.select(photos[2], 1)
    assert not session.people.members
    session.people.join([photos[2]])
    assert session.face_ref in session.people.members and len(session.people.members) == 3
    session.edit_face("", lambda face: replace(face, anchors=dict.fromkeys(face.anchors, Anchor(9.0, 9.0))))
    session.select(photos[1])
    session.fitting.start()
    settle(session)
    assert session.messages[-1].startswith(photos[2].name) and "leave it out" in session.messages[-1]


def test_somebody_else_is_pointed_out_and_left_out(session, settle, data, tmp_path, strip):
    photos = [
        *write_views(data, tmp_path, "005", ["ahead", "left"], 675),
        *write_views(data, tmp_path, "045", ["ahead"], 675),
    ]
    session.importer.open(photos)
    settle(session)
    session.people.join(photos)
    session.fitting.start()
    settle(session)
    assert f"somebody else: {photos[2].name}." in strip.advice.text()
    assert [bool(card.view.doubts) for card in strip.cards] == [False, False, True]
    hurry(session)
    strip.cards[2].used.click()
    session.fitting.start(last_stage=0)
    settle(session)
    assert len(results(session)) == 2 and strip.cards[2].lines[1] == "left out"
    assert not any("somebody else" in doubt for doubt in session.face.verdict.doubts)


def test_fit_all_fits_a_person_jointly_and_only_once(session, settle, photos, data):
    hurry(session)
    session.detection.automatic = False
    session.importer.open([*write_views(data, photos[0].parent, "017", ["ahead"]), *photos])
    settle(session)
    session.people.join(photos)
    session.select(next(iter(session.document.photos)))
    session.batch.fit_all()
    settle(session)
    faces = [entry.faces[0] for entry in session.document.photos.values()]
    assert [face.result.view_count for face in faces] == [1, 3, 3, 3] and all(face.verdict for face in faces)
    session.batch.fit_all()
    settle(session)
    assert [entry.faces[0].fit for entry in session.document.photos.values()] == [face.fit for face in faces]


def test_runs_sweeps_and_commands_are_of_the_joint_fit(window, head, settle, photos):
    runs = window.workspaces.panel("Runs")
    runs.symmetry.trigger()
    settle(head)
    window.findChild(SideBySide).close()
    assert [run.result.view_count for run in head.face.runs] == [3, 3]
    head.kept_runs.adopt(head.face.runs[1].result)
    settle(head)
    assert head.fitting.plan.stale is None and len(head.display.head.fits) == 3

    runs.sweep.trigger()
    sweep = window.findChild(SweepDialog)
    sweep.count.setValue(2)
    sweep.go.click()
    settle(head)
    sweep.plot.chosen.emit(0)
    assert len(head.display.head.fits) == 3
    sweep.use.click()
    sweep.close()
    assert head.fitting.plan.stale is None and results(head)[0] is sweep.sweep.points[0][0]

    runs.command.trigger()
    settle(head)
    words = shlex.split(QGuiApplication.clipboard().text())
    assert words[1:7] == ["fit", *map(str, photos), "--together", "--like"]
    again = fit_together(words[2:5], like=words[7])
    assert [face.parameters.to_plain() for face in again] == [
        each.parameters.to_plain() for each in results(head)
    ]
    assert "parameters" not in json.loads(Path(words[7]).read_text())
    head.importer.remove(photos[2:])
    head.project.new()
    assert not Path(words[7]).exists()


def test_exports_have_the_shared_texture_and_can_be_neutral(head, settle, monkeypatch, tmp_path):
    monkeypatch.setattr(export, "ask_save_path", lambda *_: tmp_path / "head.obj")
    export.export_dialog(head, None, "neutral")
    settle(head)
    lines = (tmp_path / "head.obj").read_text().splitlines()
    vertices = np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float)
    scene = head.display.scene
    assert np.abs(vertices - scene.neutral).max() < 0.01 < np.abs(vertices - scene.vertices).max()
    assert len(head.display.head.fits) == 3
    assert np.array_equal(cv2.imread(str(next(tmp_path.glob("head*.png"))))[..., ::-1], head.display.texture)

    textures = []
    monkeypatch.setattr(
        contact_sheet,
        "portrait",
        lambda face, side, yaw: textures.append(face.texture) or face.texture[:side, :side],
    )
    monkeypatch.setattr(export, "ask_save_path", lambda *_: tmp_path / "sheet.html")
    export.contact_sheet_dialog(head, None)
    settle(head)
    assert [np.array_equal(texture, head.display.texture) for texture in textures] == [True] * 3
