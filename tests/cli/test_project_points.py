"""`landmarks convert` on a project, which runs the export dialog's code."""

import csv
from contextlib import closing

import numpy as np
import pytest

from symgui.annotation.anchor_moves import AnchorFitter
from symgui.io.project.file import ProjectFile
from symgui.io.stamp import file_state, stamp_of
from symgui.landmarks.anchors import anchor_points, anchors_at
from symgui.landmarks.catalogue import SCHEMES
from symgui.landmarks.schemes import IBUG68
from symgui.landmarks.specimen import Specimen
from symgui.linking.reading import read_all
from symgui.project.document import Document, Entry, Face
from symgui.render.camera import Camera
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from tests.faces_on_file import SIZE, blank_photo

SPECIMEN = Specimen("=F 12", ("scar",), 0.25, "mm")


@pytest.fixture
def truth(model):
    """Every scheme's points on the mean face, turned."""
    scene = Scene(model, Parameters.mean(model, Camera.framing(model.shape.mean, SIZE, (20, 5, 0))))
    names = [name for scheme in SCHEMES.values() for name in scheme.names]
    return anchors_at(AnchorFitter(model, SIZE, {}).locate(scene, names), "placed", ())


@pytest.fixture
def project(tmp_path, truth):
    anchors = {name: truth[name] for name in IBUG68 if name != "nose_bridge_2"}
    face = Face(anchors, True, checker="Zoë", checked_at="2026-01-02T10:00+00:00", label="+1", note="a,\nb")
    faces = {"a": [Face(anchors), face], "b": [face], "c": [Face(anchors)], "replaced": [face]}
    photos = {}
    for name, held in faces.items():
        photo = blank_photo(tmp_path / f"{name}.png")
        photos[photo] = Entry(tuple(held), stamp_of(photo), True, file_state(photo))
    blank_photo(photo, (310, 400))
    document = Document(photos).with_specimens({tmp_path / "a.png": SPECIMEN})
    with closing(ProjectFile.create(tmp_path / "p.symgui", document)) as file:
        before = file.path.read_bytes()
        yield file.path
        assert file.path.read_bytes() == before


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("key", ["csv", "csv-wide"])
def test_a_table_has_the_checked_faces_with_their_remarks_in_the_scales_units(project, truth, run, key):
    out = project.with_name("out.csv")
    status, said = run("landmarks", "convert", project, out, "--to", key, "--scaled")
    assert status == 1 and "Face 1 of b.png is not written: it has no scale" in said
    assert "2 faces not checked" in said and "before the photo changed: replaced.png" in said
    row = rows_of(out)[0]
    expected = {"photo": "a.png", "face": "2", "id": "'=F 12", "unit": "mm", "checked_by": "Zoë"}
    assert row.items() >= {**expected, "label": "'+1", "note": "a,\nb"}.items()
    assert float(row.get("x") or row["right_jaw_1_x"]) == pytest.approx(truth["right_jaw_1"].x / 4, abs=1e-4)
    (sheet,) = read_all(out)
    assert (sheet.specimen, sheet.numbers, len(sheet.faces[0])) == (SPECIMEN, (2,), 67)
    np.testing.assert_allclose(anchor_points(sheet.faces[0]), anchor_points(truth, sheet.faces[0]), atol=1e-3)


def test_another_schemes_points_are_estimated_and_a_gap_stays_a_gap(project, truth, run):
    out, options = project.with_name("out"), ("--scheme", "wflw-98", "--faces", "all", "--per-photo")
    status, said = run("landmarks", "convert", project, out, "--to", "tps", *options)
    assert not status and "Estimated from the 3D face" in said
    assert sorted(file.name for file in out.iterdir()) == ["a.tps", "b.tps", "c.tps"]
    (sheet,) = read_all(out / "a.tps")
    assert sheet.specimen == SPECIMEN and len(sheet.faces) == 2
    face = sheet.faces[1]
    assert list(face) == [name for name in SCHEMES["wflw-98"].names if name != "nose_bridge_2"]
    assert np.abs(anchor_points(face) - anchor_points(truth, face)).max() < 1
