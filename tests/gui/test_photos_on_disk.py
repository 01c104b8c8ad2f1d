"""Photos that are renamed, swapped or replaced behind the app's back keep the right person's points."""

import random
import shutil
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest
from PIL import Image

from symgui.gui.dialogs import export
from symgui.gui.panels.images.commands import check_and_advance
from symgui.io.stamp import stamp_of
from symgui.landmarks.anchors import Anchor
from symgui.linking.survey import survey
from symgui.project.document import Document, Face
from symgui.project.export_choice import EVERY_FACE, choose_faces
from symgui.project.relinking import with_moves, with_observations
from tests.gui.work import hurry, place, portraits

RELEASED = Path(__file__).parent / "projects" / "format-1.symgui"


def checked_against_disk(document, *surveys):
    for found in surveys or [survey(document.photos)]:
        found = found.still_true_of(document)
        document = with_moves(with_observations(document, found.observations), found)
    return document


@pytest.mark.parametrize("seed", range(30))
def test_after_any_renaming_each_picture_has_its_own_points_and_no_work_is_lost(tmp_path, seed):
    rng, paths = random.Random(seed), [tmp_path / f"{i}.jpg" for i in range(9)]
    document = Document().with_photos(paths[:5])
    for i, path in enumerate(paths[:5]):
        path.write_text(str(i))
        document = document.with_faces(path, [Face({"chin": Anchor(i, 0)}, checked=True)])
    document = checked_against_disk(document)
    for stranger in range(5, 9):
        there = rng.choice([path for path in paths if path.exists()])
        there.replace(rng.choice(paths)) if rng.random() < 0.75 else there.write_text(str(stranger))
    document = checked_against_disk(document, *[survey(document.photos)] * 2)  # Two checks may overlap.
    owners = {path: entry.faces[0] for path, entry in document.photos.items() if entry.is_marked}
    assert sorted(face.anchors["chin"].x for face in owners.values()) == [0, 1, 2, 3, 4]
    document = checked_against_disk(document)
    exported = choose_faces(document.photos, EVERY_FACE).faces
    pictures = {path: int(path.read_text()) for path in paths if path.exists()}
    assert {path: faces[0]["chin"].x for path, faces in exported.items() if path.exists()} == {
        path: person for path, person in pictures.items() if person < 5
    }


def test_a_change_of_a_few_pixels_in_a_file_of_the_same_size_is_noticed(tmp_path):
    path, image = tmp_path / "a.bmp", Image.new("RGB", (400, 400))
    image.save(path)
    before = stamp_of(path)
    image.putpixel((5, 5), (9, 9, 9))
    image.save(path)
    assert stamp_of(path) != before


@pytest.fixture
def study(session, settle, tmp_path):
    """Three photos, each fitted and checked. The first is on show."""
    hurry(session)
    session.importer.open(photos := portraits(tmp_path / "study", 3))
    settle(session)
    session.batch.fit_all()
    settle(session)
    for _ in photos:
        check_and_advance(session)
        settle(session)
    session.select(photos[0])
    settle(session)
    return photos


def spoil(photo):
    Image.open(photo).transpose(Image.Transpose.FLIP_LEFT_RIGHT).save(photo)


def test_fit_all_notices_a_photo_that_is_not_on_show_and_does_not_fit_its_old_points(session, study, settle):
    spoil(study[2])
    fit = session.document.photos[study[2]].faces[0].fit
    session.batch.fit_all()
    settle(session)
    face = session.document.photos[study[2]].faces[0]
    assert face.outdated and not face.checked and face.fit is fit and len(face.anchors) == 68
    assert "face 2.png has changed" in session.messages[0]
    assert list(choose_faces(session.document.photos, EVERY_FACE).faces) == study[:2]
    session.select(study[2])
    settle(session)
    assert session.display.result is None
    session.detection.detect()
    settle(session)
    assert not session.face.outdated and session.face.anchors != face.anchors


@pytest.mark.parametrize("act", ["fit", "export"])
def test_the_photo_on_show_is_checked_before_it_is_used(session, study, settle, monkeypatch, act):
    monkeypatch.setattr(export, "ask_save_path", lambda *_: pytest.fail("The old fit was offered."))
    fit = session.face.fit
    spoil(study[0])
    session.fitting.start() if act == "fit" else export.export_dialog(session, None, "obj")
    settle(session)
    assert session.face.outdated and session.face.fit is fit and "has changed" in session.messages[0]


def test_mere_proposals_are_made_again_for_a_new_picture(session, settle, tmp_path):
    session.importer.open(photos := portraits(tmp_path, 2))
    settle(session)
    before = session.face.anchors
    spoil(photos[0])
    session.fitting.start(last_stage=0)
    settle(session)
    assert session.face.anchors != before and session.face.result.anchors == session.face.anchors
    assert not session.messages


@pytest.mark.parametrize("opened", ["project", "folder"])
def test_a_renamed_photo_is_found_by_its_content(session, study, settle, make_session, opened):
    folder = study[0].parent
    session.project.save_as(folder / "study.symgui")
    settle(session)
    face = session.document.photos[study[1]].faces[0]
    session.close()
    renamed = study[1].rename(folder / "visit 2.png")
    again = make_session()
    again.importer.open([folder / "study.symgui" if opened == "project" else folder])
    settle(again)
    assert list(again.document.photos) == [study[0], renamed, study[2]] and not again.messages
    assert replace(again.document.photos[renamed].faces[0], fit=None) == replace(face, fit=None)


def test_a_photo_that_is_renamed_while_the_window_is_open_is_followed(session, study, settle):
    session.select(study[2])
    settle(session)
    place(session, 42.0)
    session.select(study[0])
    renamed = study[2].rename(study[2].with_name("other.png"))
    session.select(study[2])
    settle(session)
    assert session.path == renamed and session.photo and session.face.anchors["nose_tip"].x == 42.0
    assert not session.messages


def test_a_released_project_is_migrated_whole(make_session, settle, tmp_path):
    """Its photos are known by an older checksum, its faces have no ids, and one photo has been renamed."""
    first = portraits(tmp_path, 2)[0]
    project = Path(shutil.copy(RELEASED, tmp_path))
    with closing(sqlite3.connect(project)) as database, database:
        assert database.execute("PRAGMA user_version").fetchone() == (1,)
        # A PNG's bytes depend on zlib's version, so the copy is given this one's stamp, by format 1's rule.
        content = first.read_bytes()
        checksum = zlib.crc32(content[: 1 << 15] + content[len(content) // 2 :][: 1 << 15])
        new = f"{len(content)}-{checksum:08x}"
        old, faces = database.execute("SELECT stamp, faces FROM photos WHERE position = 0").fetchone()
        faces = zlib.compress(zlib.decompress(faces).replace(*map(msgspec.msgpack.encode, (old, new))))
        database.execute("UPDATE photos SET stamp = ?, faces = ? WHERE position = 0", (new, faces))
    first = first.rename(tmp_path / "renamed.png")
    seen = []
    for _ in range(2):
        session = make_session()
        session.detection.automatic = False
        session.importer.open([project])
        settle(session)
        entry = session.document.photos[first]
        face = entry.faces[0]
        assert face.checked and not face.outdated and entry.stamp == stamp_of(first)
        assert entry.current_fit(face) and len(face.result.stages) == 5 and face.runs[0].result.history
        seen.append((face.id, face.anchors, face.excluded, face.locked, session.document.pairs))
        session.close()
    assert seen[0] == seen[1]
    assert all("face model" in message for message in session.messages)  # Its model was never released.
