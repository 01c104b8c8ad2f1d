import json
import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

from symgui.cli.main import app
from symgui.errors import InputError
from symgui.io.landmarks.scheme_file import load_scheme
from symgui.io.photo.file import read_photo
from symgui.io.samples import sample_portrait
from symgui.landmarks.anchors import anchor_points
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.schemes import IBUG68
from symgui.linking.reading import read_all, read_faces
from tests.faces_on_file import blank_photo


def landmarks(*arguments):
    return CliRunner().invoke(app, ["landmarks", *map(str, arguments)], catch_exceptions=False)


def test_detect_writes_the_detectors_points(tmp_path):
    assert landmarks("detect", sample_portrait(), "--out", tmp_path / "a.pts").exit_code == 0
    expected = anchor_points(detect_largest_face(read_photo(sample_portrait())).anchors())
    np.testing.assert_allclose(
        np.loadtxt(tmp_path / "a.pts", skiprows=3, max_rows=68), expected + 0.5, atol=1e-3
    )


def test_a_photo_without_a_face_does_not_stop_a_folder(tmp_path):
    shutil.copy(sample_portrait(), tmp_path / "b.jpg")
    blank_photo(tmp_path / "a.png")
    outcome = landmarks("detect", tmp_path, "--out", tmp_path / "all.csv")
    assert (outcome.exit_code, outcome.stderr) == (1, f"symgui: {tmp_path / 'a.png'}: no face was found\n")
    assert [(sheet.photo.name, len(sheet.faces[0])) for sheet in read_all(tmp_path / "all.csv")] == [
        ("b.jpg", 68)
    ]


def test_a_chain_of_conversions_away_from_the_photo_changes_nothing(data, tmp_path):
    first = source = data / "landmarks/pts/einstein.pts"
    for name, *options in (
        ["a.tps"],
        ["b.ljson"],
        ["c.tlms"],
        ["d.json"],
        ["e.json", "--to", "COCO"],
        ["f.csv"],
        ["g.pts"],
    ):
        assert landmarks("convert", source, tmp_path / name, *options).stderr == ""
        source = tmp_path / name
    assert "shapes" in json.loads((tmp_path / "d.json").read_text())
    np.testing.assert_allclose(
        anchor_points(*read_faces(source)), anchor_points(*read_faces(first)), atol=1e-3
    )


def test_convert_names_what_is_lost(tmp_path):
    rows = [f"{name},{index + 1},{index % 7}" for index, name in enumerate((*IBUG68, "mole"))]
    (tmp_path / "a.csv").write_text("\n".join(rows))
    outcome = landmarks("convert", tmp_path / "a.csv", tmp_path / "a.pts")
    assert outcome.exit_code == 0
    assert outcome.stderr.endswith("a.pts: cannot hold these points: mole\n")


def test_between_one_file_and_a_folder(data, tmp_path):
    many = data / "landmarks/dlib/training_with_face_landmarks.xml"
    with pytest.raises(InputError, match="holds one photo, but there are 4"):
        landmarks("convert", many, tmp_path / "a.pts")
    landmarks("convert", many, tmp_path / "each", "--to", "pts")
    assert len(list(tmp_path.glob("each/*.pts"))) == 18
    with pytest.raises(InputError, match="is there already"):
        landmarks("convert", many, tmp_path / "each", "--to", "pts")
    assert landmarks("convert", many, tmp_path / "each", "--to", "pts", "--replace").exit_code == 0
    landmarks("convert", many, tmp_path / "one.json", "--photo", many.with_name("2008_001009.jpg"))
    assert len(read_faces(tmp_path / "one.json")) == 2
    landmarks("convert", data / "landmarks/five-point", tmp_path / "all.xml")
    assert [sheet.photo.name for sheet in read_all(tmp_path / "all.xml")] == sorted(
        photo.name for photo in (data / "landmarks/five-point").glob("*.png")
    )


def test_a_scheme_is_made_from_a_labs_file_and_then_reads_proposes_and_fits(tmp_path, run):
    photo, toml = shutil.copy(sample_portrait(), tmp_path / "a.jpg"), tmp_path / "lab.toml"
    face = detect_largest_face(read_photo(photo)).anchors()
    fixed = [IBUG68[index] for index in (54, 30, 36, 57, 48, 45, 39, 42)]
    points = anchor_points(face, (*fixed, *IBUG68[2:15])) + np.array([0, 1])
    rows = [f"{x} {read_photo(photo).size[1] - y}" for x, y in points]
    (tmp_path / "a.tps").write_text("\n".join(["LM=8", *rows[:8], "CURVES=1", "POINTS=13", *rows[8:]]))
    assert landmarks("scheme", photo, "--out", toml).exit_code == 0
    scheme = load_scheme(toml)
    partners = [scheme.names.index(scheme.partner(name)) for name in scheme.names]
    assert partners == [4, 1, 5, 3, 0, 2, 7, 6, *range(20, 7, -1)]
    assert [place.fitted for place in scheme.places.values()] == [True] * 8 + [False] * 13

    assert landmarks("detect", photo, "--scheme", toml, "--out", tmp_path / "b.pts").exit_code == 0
    (proposed,) = read_faces(tmp_path / "b.pts", photo, toml)
    assert np.abs(anchor_points(proposed) - points).max() < 2
    options = ("--landmarks", tmp_path / "b.pts", "--out", tmp_path / "fits")
    assert "--scheme" in run("fit", photo, *options)[1]
    assert not run("fit", photo, *options, "--scheme", toml)[0]
    assert len(json.loads((tmp_path / "fits/a/fit.json").read_text())["own_points"]) == 8


def test_detect_learns_unknown_points_from_a_folder(tmp_path):
    (lab := tmp_path / "lab").mkdir()
    shutil.copy(sample_portrait(), lab / "a.png")
    face = detect_largest_face(read_photo(sample_portrait()))
    marks = anchor_points(face.anchors())[[8, 36, 45, 30, 48, 54, 19]] + (0, 6)
    (lab / "a.tem").write_text("7\n" + "".join(f"{x} {y}\n" for x, y in marks))
    outcome = landmarks("detect", sample_portrait(), "--learn-from", lab, "--out", tmp_path / "b.tem")
    assert (outcome.exit_code, outcome.stderr) == (0, "")
    np.testing.assert_allclose(np.loadtxt(tmp_path / "b.tem", skiprows=1, max_rows=7), marks, atol=2)
    with pytest.raises(InputError, match="is not a folder"):
        landmarks("detect", sample_portrait(), "--learn-from", lab / "a.tem", "--out", tmp_path / "c.tem")
