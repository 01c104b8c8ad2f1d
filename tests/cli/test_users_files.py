"""Commands leave the user's own files alone, and cope with any name."""

import os
import shutil
import subprocess
import sys

import pytest
from typer.testing import CliRunner

import symgui
from symgui.cli.main import app, main
from symgui.io.atomic import write_atomically
from symgui.io.samples import sample_portrait
from symgui.linking.reading import assign_photos, files_beside
from tests.faces_on_file import SIZE, blank_photo, scattered_face


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


@pytest.fixture
def photo(tmp_path):
    return shutil.copy(sample_portrait(), tmp_path / "a.png")


def test_a_contact_sheet_replaces_only_its_own_table(photo, tmp_path):
    run("landmarks", "detect", photo, "--out", table := tmp_path / "study.csv")
    points = table.read_bytes()
    with pytest.raises(symgui.InputError, match=r"study\.csv: is an input"):
        run("export", tmp_path, "--landmarks", table, "--out", tmp_path / "study.html")
    assert table.read_bytes() == points
    for _ in range(2):
        run("export", tmp_path, "--landmarks", table, "--out", tmp_path / "sheet.html")


def test_no_command_writes_over_the_photo(photo, tmp_path):
    run("fit", photo, "--out", tmp_path)
    for command in (("landmarks", "detect", photo, "--to", "pts"), ("render", tmp_path / "a/fit.json")):
        with pytest.raises(symgui.InputError, match="never changed"):
            run(*command, "--out", photo)
    assert photo.read_bytes() == sample_portrait().read_bytes()


def test_converting_a_folder_keeps_every_face(tmp_path):
    photo, faces = blank_photo(tmp_path / "a.png"), [scattered_face(seed=seed) for seed in range(3)]
    symgui.write_landmarks(tmp_path, [symgui.Sheet(photo, faces)], "pts")
    run("landmarks", "convert", tmp_path, tmp_path / "all.csv")
    found = symgui.read_faces(tmp_path / "all.csv", photo)
    assert [face["chin"].x for face in found] == pytest.approx([face["chin"].x for face in faces], abs=1e-3)


def test_a_table_does_not_lend_one_photos_points_to_another_with_a_longer_name(tmp_path):
    (table := tmp_path / "all.csv").write_text("photo,name,x,y\nanna,chin,1,9\n")
    assert assign_photos(table, [tmp_path / "anna.png", tmp_path / "anna-2.png"])[0] == [
        tmp_path / "anna.png"
    ]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_table_in_another_encoding_is_reported_and_a_caption_is_not(tmp_path, encoding):
    photo = blank_photo(tmp_path / "a.png")
    (tmp_path / "a.txt").write_text("José", encoding)
    assert files_beside(photo) == []
    (tmp_path / "a.csv").write_text("photo,name,x,y\nJosé.png,chin,1,9\n", encoding)
    with pytest.raises(symgui.InputError, match=r"a\.csv: is not UTF-8"):
        symgui.fit_photo(photo)


@pytest.mark.parametrize("key", ["csv", "tps", "dlib", "coco", "labelme"])
def test_a_photo_whose_name_is_not_unicode_is_refused_by_formats_that_name_it(tmp_path, key):
    sheet = symgui.Sheet(tmp_path / "caf\udce9.png", [scattered_face()], SIZE)
    with pytest.raises(symgui.InputError, match="rename it"):
        symgui.write_landmarks(tmp_path / "out.x", [sheet], key)


def test_a_report_can_quote_a_name_that_is_not_unicode(tmp_path):
    write_atomically(tmp_path / "photos.csv", "caf\udce9.png")
    assert (tmp_path / "photos.csv").read_text() == "caf?.png"


def test_the_module_runs_and_prints_a_name_that_the_output_cannot_encode(tmp_path):
    symgui.write_landmarks(tmp_path / "a.pts", [symgui.Sheet(None, [scattered_face()])])
    done = subprocess.run(
        [sys.executable, "-m", "symgui", "landmarks", "convert", tmp_path / "a.pts", tmp_path / "顔.tem"],
        env={**os.environ, "PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.strip().endswith(rb"\u9854.tem")


@pytest.mark.parametrize(
    "arguments",
    [
        ["fit", "x" * 300 + ".png", "--out", "out"],
        ["export", "a.png", "--out", "x" * 300 + ".glb"],
        ["landmarks", "convert", "x" * 300 + ".pts", "a.tem"],
        ["fit", "a.png", "--out", "out", "--model", "~no-such-user/model.bin"],
    ],
)
def test_a_path_that_cannot_be_reached_gets_one_line(photo, monkeypatch, capsys, arguments):
    monkeypatch.chdir(photo.parent)
    monkeypatch.setattr(sys, "argv", ["symgui", *arguments])
    with pytest.raises(SystemExit) as ended:
        main()
    assert ended.value.code == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert max(arguments, key=len) in line


def test_a_folder_of_exports_may_have_a_dot_in_its_name(photo, tmp_path):
    run("export", tmp_path, "--kind", "mask", "--out", tmp_path / "run.v2")
    assert (tmp_path / "run.v2/a/mask.png").is_file()
