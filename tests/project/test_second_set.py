import csv
from dataclasses import replace
from functools import partial
from pathlib import Path

import pytest

from symgui.errors import InputError
from symgui.io.project.file import ProjectFile
from symgui.io.stamp import stamp_of
from symgui.landmarks.anchors import Anchor
from symgui.linking.second_set import read_second_set
from symgui.project.change import compare, with_consequences
from symgui.project.document import Document, Entry, Face, FaceRef, Marking
from symgui.project.proposals import Found, with_found
from symgui.project.second_set import (
    compared,
    marked_blind,
    seen_blind,
    settle,
    with_blindness,
    with_second_set,
)
from symgui.results.agreement_report import AgreementReport

REF = FaceRef(Path("/a.jpg"), "1")


def points(x, origin="placed"):
    return {"chin": Anchor(x, 100, origin), "nose_tip": Anchor(x, 0, origin)}


def edit(before, change, *arguments):
    after = change(before, *arguments)
    return with_consequences(before, after, compare(before, after))


def on_face(document, **values):
    return edit(document, Document.with_face, REF, lambda face: replace(face, **values))


def with_second(*faces, blind=False):
    document = Document({REF.photo: Entry(faces)}, blind=blind)
    return edit(document, with_second_set, {REF.photo: [Marking(points(904), "B"), Marking(points(4), "B")]})


def means(document):
    return [face.mean for face in compared(document.photos[REF.photo])]


def test_nothing_done_after_seeing_the_others_points_improves_the_figures():
    opened = with_second(Face(points(0), checked=True, id="1"), Face(points(902), id="2"))
    assert means(opened) == [4, 2]
    settled = opened
    for choice, x in (("theirs", 4), ("mean", 2), ("mine", 0)):
        decide = partial(settle, theirs=points(4), names=["chin"], choice=choice)
        settled = edit(settled, Document.with_face, REF, decide)
        assert (settled.face(REF).anchors["chin"].x, settled.face(REF).checked) == (x, True)
    blind = edit(on_face(edit(opened, with_blindness, True), anchors=points(3)), with_blindness, False)
    removed = on_face(edit(opened, with_second_set, {}), anchors=points(3))
    reopened = edit(removed, with_second_set, {REF.photo: opened.photos[REF.photo].second})
    table = AgreementReport.of(opened).table()
    for document in (settled, on_face(opened, anchors=points(3)), blind, reopened):
        assert AgreementReport.of(document).table() == table
    overall = next(csv.DictReader(table.splitlines()))
    assert (overall["level"], overall["unit"], overall["n"], overall["mean"]) == ("all", "px", "4", "3.0")


def test_a_face_counts_only_if_it_was_finished_blind_and_is_no_copy():
    proposal = Face(points(1, "detected"), id="1")
    assert means(with_second(proposal)) == means(on_face(with_second(proposal), checked=True)) == []
    assert means(on_face(with_second(proposal, blind=True), anchors=points(0))) == [4]
    copied = with_second(Face(points(4), id="1"))
    assert "2 are left out" in AgreementReport.of(copied).summary()
    entry = edit(copied, with_blindness, True).photos[REF.photo]
    assert seen_blind(entry.faces[0], entry) == {}
    face = marked_blind(entry.faces[0], {"chin": Anchor(0, 100)}, entry, [*points(0)])
    assert [*seen_blind(face, entry)] == ["chin"] and face.independent is None


def test_a_colleagues_photos_are_found_by_content_then_by_name(tmp_path):
    ours = [tmp_path / name for name in ("renamed.jpg", "resaved.png", "unchecked.jpg")]
    for photo in ours:
        photo.write_text(photo.name)
    swayed = Face(points(9), checked=True, checker="Ben", independent=points(1))
    theirs = {
        Path("/far/resaved.jpg"): Entry((Face(points(2)),), stamp="f" * 64),
        Path("/far/old name.jpg"): Entry((swayed,), stamp=stamp_of(ours[0])),
        Path("/far/renamed.jpg"): Entry((Face(points(3)),), stamp="e" * 64),
        Path("/far/unchecked.jpg"): Entry((Face(points(3, "detected")),)),
    }
    ProjectFile.create(file := tmp_path / "lab.symgui", Document(theirs)).close()
    before, document = file.read_bytes(), Document().with_photos(ours)
    markings, remarks = read_second_set([file], document, lambda *_: None)
    assert markings == {ours[0]: [Marking(points(1), "Ben")], ours[1]: [Marking(points(2), "lab")]}
    assert "1 of its faces" in remarks[0] and "resaved.png is matched by name" in remarks[1]
    assert file.read_bytes() == before
    with pytest.raises(InputError, match="by itself"):
        read_second_set([file, ours[0]], document, lambda *_: None)


def test_a_file_beside_a_photo_is_not_shown_to_one_who_works_blind():
    for blind, seen in ((True, {}), (False, points(4))):
        document = with_found(
            Document(blind=blind).with_photos([REF.photo]), REF.photo, Found([Face(points(4))])
        )
        assert seen_blind(document.face(REF), document.photos[REF.photo]) == seen
