from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from symgui.io.project.records import pack_entry, unpack_entry
from symgui.landmarks.anchors import Anchor
from symgui.project.change import Reversal, compare, with_consequences
from symgui.project.document import Document, Entry, Face, Marking
from symgui.project.remarks import filter_for, filters_of, mentions, signed, ticked

PHOTO = Path("/a.jpg")
FACE = Face({"nose_tip": Anchor(1, 2)}, id="1", label="Control", note="Beard hides the jaw")


def test_the_checker_goes_with_the_tick_and_comes_back_with_undo():
    face = ticked(FACE, "Ana")
    assert abs(datetime.fromisoformat(face.checked_at) - datetime.now(UTC)) < timedelta(minutes=1)
    assert ticked(face, "Ben").checker == "Ana"
    before = Document({PHOTO: Entry((face,))})
    after = before.with_faces(PHOTO, [replace(face, anchors={"nose_tip": Anchor(5, 2)})])
    after = with_consequences(before, after, change := compare(before, after))
    (edited,) = after.photos[PHOTO].faces
    assert (edited.checker, edited.checked_at, edited.label) == ("", "", "Control")
    assert Reversal.of(before, after, change).apply(after) == before


def test_remarks_and_a_second_set_are_stored():
    face = replace(ticked(FACE, "Ana"), independent={}, settled=("nose_tip",))
    entry = Entry((face,), second=(Marking(FACE.anchors, "Ben"),))
    assert unpack_entry(pack_entry(entry), "", None) == entry


def test_photos_are_found_by_label_note_and_checker():
    marked, plain = Entry((ticked(FACE, ""),)), Entry()
    document = signed(Document({PHOTO: marked, Path("/b.jpg"): plain}), "Ana")
    marked = document.photos[PHOTO]
    assert filters_of(document) == ["checked by Ana", "label: Control", "with a note"]
    assert all(filter_for(key)(marked) and not filter_for(key)(plain) for key in filters_of(document))
    assert not filter_for("label: Con")(marked)
    assert all(mentions(PHOTO, marked, part) for part in ("ana", "beard", "control", "a.j"))
    assert not mentions(PHOTO, plain, "beard")
