from dataclasses import replace

import numpy as np
import pytest

from symgui.gui.present import camera as cameras
from symgui.photo.photo import Photo
from symgui.project.people import joint_results
from symgui.project.proposals import propose_faces
from tests.clips import write_clip
from tests.gui.visitors import SHOTS, Camera, sitter
from tests.gui.work import answer, hurry, jobs_held_part_way, place


@pytest.fixture
def clip(data, tmp_path):
    write_clip(path := tmp_path / "turn.mp4", [sitter(data, "017", pose) for pose in SHOTS for _ in range(3)])
    return path


def pictures(home):
    return sorted((home / "pictures").glob("*"))


def test_a_clips_frames_are_one_person_and_keep_their_work(session, make_session, settle, clip, home):
    hurry(session, 3)
    session.importer.open([clip])
    settle(session)
    frames = list(session.document.photos)
    assert len(joint_results(session.document, session.people.views)) == len(frames) > 1
    assert sorted(frames) == pictures(home) and session.fitting.plan.stale is None and session.face.verdict
    place(session, 177.0)

    session.importer.open([renamed := clip.rename(clip.with_name("renamed.mp4"))])
    settle(session)
    assert list(session.document.photos) == frames and session.face.anchors["nose_tip"].x == 177
    session.close()

    later = make_session()
    later.importer.open([renamed])
    settle(later)
    assert list(later.document.photos) == frames and later.face.anchors["nose_tip"].x == 177
    later.importer.remove(frames)
    later.close()
    assert pictures(home) == []


@pytest.mark.parametrize("moved", [False, True])
def test_lost_frames_are_taken_from_the_clip_again_with_their_work(session, settle, clip, home, moved):
    hurry(session, 1)
    session.importer.open([clip])
    settle(session)
    frames = list(session.document.photos)
    place(session, 177.0)
    if moved:  # As in a project from another computer.
        theirs = {home / "theirs" / path.name: entry for path, entry in session.document.photos.items()}
        session.store.replace(replace(session.document, photos=theirs))
    for path in frames:
        path.unlink()
    session.select(list(session.document.photos)[-1])
    settle(session)
    session.select(next(iter(session.document.photos)))
    settle(session)
    assert session.photo is None

    session.importer.open([clip])
    settle(session)
    assert list(session.document.photos) == frames and pictures(home) == sorted(frames)
    assert session.photo and session.face.anchors["nose_tip"].x == 177 and not session.face.outdated


def test_bad_clips_are_refused_by_name_and_a_clip_can_be_cancelled(qtbot, session, settle, clip, home):
    write_clip(empty := clip.with_name("wall.mov"), [np.full((64, 64, 3), 90, np.uint8)] * 3)
    (text := clip.with_name("text.webm")).write_text("not a video")
    session.importer.open([empty, text])
    settle(session)
    assert "wall.mov: no face" in session.messages[0] and "text.webm: is not" in session.messages[1]
    with jobs_held_part_way():
        session.importer.open([clip, empty])
        qtbot.waitUntil(lambda: any(job.title == clip.name and job.done for job in session.jobs.running))
        next(job for job in session.jobs.running if job.title == clip.name).cancel()
        settle(session)
    assert not (session.document.photos or pictures(home) or session.footage.reading or session.messages[2:])


def test_the_kiosk_guides_a_visitor_and_holds_shots_and_frames_in_memory(
    qtbot, window, start_kiosk, settle, monkeypatch, data, home, clip
):
    hurry(window.session)
    kiosk = start_kiosk()
    session, pages, camera = kiosk.session, kiosk.pages, Camera(sitter(data, "045", "ahead"))
    monkeypatch.setattr(cameras, "open_camera", lambda: camera)

    def is_told(words):
        pages.advance(0.1)
        return words in pages.page.headline.text()

    session.actions.named("Take a Photo").trigger()
    qtbot.waitUntil(lambda: is_told("←  Turn your head to your left"))
    camera.pixels = sitter(data, "045", "left")
    qtbot.waitUntil(lambda: is_told("your right"))
    camera.pixels = sitter(data, "045", "right")
    qtbot.waitUntil(lambda: is_told("Shaping") or pages.page is not pages.webcam)
    settle(session)
    yaws = [view.result.parameters.camera.angles[0] for view in pages.subject.views]
    assert yaws[2] < -20 < yaws[0] < 20 < yaws[1] and camera.released

    kiosk.files.open([clip])
    settle(session)
    assert "frame" in session.path.name and pages.subject.views and not pictures(home)
    assert len(session.photos.unsaved) == 3 + len(pages.subject.views)


def test_guided_shots_are_not_saved_and_do_not_hold_up_quitting(
    window, session, settle, data, home, monkeypatch
):
    hurry(session)
    photos = [Photo(sitter(data, "005", pose)[..., ::-1].copy()) for pose in ("ahead", "left")]
    session.footage.add_shots([(photo, propose_faces(photo, session.document, None)[0]) for photo in photos])
    settle(session)
    asked = answer(monkeypatch, "Cancel")
    assert session.face.result.view_count == 2 and window.close() and not asked
    assert not pictures(home) and not session.project.untitled()
