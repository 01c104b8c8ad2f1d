"""Nothing that may be the user's is replaced, and our own untouched results are."""

import json
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from PIL import Image
from typer.testing import CliRunner

import symgui
from symgui.api import fitter
from symgui.cli.main import app
from symgui.io.samples import sample_portrait
from symgui.model_store.install import shelve
from symgui.results.fit_folder import FIT_NAMES


@pytest.fixture(scope="module")
def face():
    return symgui.fit_photo(sample_portrait())


@pytest.fixture(autouse=True)
def fits(face, monkeypatch, tmp_path):
    """The photos here all have the portrait's pixels, so one fit serves. Lists those asked for."""
    asked = []
    monkeypatch.setattr(
        fitter, "fit_views", lambda *_: asked.append(1) or [replace(face.result, seconds=len(asked))]
    )
    monkeypatch.chdir(tmp_path)
    shutil.copy(sample_portrait(), "a.png")
    return asked


def run(*arguments):
    """What went wrong, if anything did."""
    result = CliRunner().invoke(app, list(map(str, arguments)))
    return f"{result.stderr} {result.exception!r}" if result.exit_code else ""


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def another_photo(path):
    with Image.open(sample_portrait()) as portrait:
        portrait.save(path, compress_level=0)


FIT = ("fit", "a.png", "--out", "out")


@pytest.mark.parametrize(
    ("command", "mine"),
    [
        (FIT, "a/mesh.obj"),
        (FIT, "a/fit.json"),
        (("export", "a.png", "--out", "out/head.obj"), "head.mtl"),
        (("export", "a.png", "--out", "out", "--kind", "obj"), "texture.png"),
        (("export", ".", "--out", "out", "--kind", "mask"), "a/mask.png"),
        (("export", ".", "--out", "out/sheet.html"), "sheet.csv"),
        (("models", "mean", "--out", "out"), "mesh.obj"),
        (("demo", "--out", "out"), "comparison.png"),
    ],
)
def test_a_users_file_or_an_edited_one_needs_replace(tmp_path, fits, monkeypatch, command, mine):
    monkeypatch.setattr("symgui.gui.display_check.has_display", lambda: False)
    (path := tmp_path / "out" / mine).parent.mkdir(parents=True)
    path.write_text("mine")
    assert f"{path.name}: is there already" in run(*command)
    assert contents(tmp_path / "out") == {path: b"mine"} and not fits
    assert not run(*command, "--replace") and not run(*command)
    path.write_bytes(path.read_bytes() + b"\n")
    before = contents(tmp_path / "out")
    assert f"{path.name}: is there already" in run(*command)
    assert contents(tmp_path / "out") == before


def test_a_named_picture_is_replaced_but_an_input_never_is(tmp_path):
    (tmp_path / "mask.png").write_text("mine")
    assert not run("export", "a.png", "--out", "mask.png")
    shutil.copy("a.png", "texture.png")
    assert "texture.png: is an input" in run("export", "texture.png", "--out", "mesh.obj", "--replace")
    assert not run("landmarks", "detect", "a.png", "--out", "a.csv")
    assert "a.csv: is an input" in run(
        "export", "a.png", "--kind", "contact-sheet", "--out", "a.html", "--replace"
    )


def test_the_fit_given_to_like_is_kept(tmp_path):
    assert not run(*FIT)
    before = contents(tmp_path / "out/a")
    for _ in range(2):
        assert not run(*FIT, "--like", "out/a/fit.json", "--replace")
    assert contents(tmp_path / "out/a") == before
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a", "a-2"]
    with pytest.raises(symgui.InputError, match="is an input"):
        symgui.fit_photo("a.png", like="out/a/fit.json").save("out/a", replace=True)


@pytest.mark.parametrize("command", [FIT, ("export", ".", "--out", "out", "--kind", "mask")])
def test_another_photo_at_the_same_path_gets_its_own_folder(tmp_path, command):
    assert not run(*command)
    before = contents(tmp_path / "out/a")
    another_photo("a.png")
    assert not run(*command, "--replace") and not run(*command)
    assert contents(tmp_path / "out/a") == before
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a", "a-2"]


def test_save_knows_the_photo_that_was_fitted_and_not_the_one_now_at_its_path():
    first = symgui.fit_photo("a.png")
    another_photo("a.png")
    first.save("out")
    with pytest.raises(symgui.InputError, match="is there already"):
        symgui.fit_photo("a.png").save("out")


def test_runs_that_share_a_folder_all_keep_their_results(tmp_path):
    (tmp_path / "other").mkdir()
    another_photo("other/a.png")
    runs = [symgui.fit_many(photo, "out") for photo in ("a.png", "a.png", "other/a.png")]
    with ThreadPoolExecutor(3) as threads:
        reports = list(threads.map(next, runs))
    assert [report.error for report in reports] == [None] * 3
    assert sorted(report.folder.name for report in reports) == ["a", "a-2", "a-3"]
    for report in reports:
        assert json.loads((report.folder / "fit.json").read_text())["seconds"] == report.seconds


def test_a_file_that_appears_during_the_work_is_kept(face, tmp_path):
    with pytest.raises(symgui.InputError, match=r"mask\.png: is there already"):
        face.export(tmp_path, "mask", on_progress=lambda *_: (tmp_path / "mask.png").write_text("mine"))
    assert (tmp_path / "mask.png").read_text() == "mine"


@pytest.mark.parametrize("edited", [None, *FIT_NAMES])
def test_a_fit_from_another_computer_is_replaced_only_if_untouched(face, tmp_path, home, edited):
    face.save(folder := tmp_path / "out/a")
    shutil.rmtree(home)
    if edited:
        (folder / edited).write_bytes((folder / edited).read_bytes() + b" ")
        others = " (with 1 more)" if edited == "texture.png" else ""  # The GLB is known by that texture.
        assert f"{edited}: is there already{others}, so" in run(*FIT)
    else:
        assert not run(*FIT)
        assert json.loads((folder / "fit.json").read_text())["seconds"] == 1


def test_fitting_again_works_where_the_apps_folder_cannot_be_made(home):
    home.write_text("a file")
    assert not run(*FIT) and not run(*FIT)


def test_models_build_replaces_no_model_unasked(tmp_path, small_model):
    assert "is the shipped model" in run("models", "build", "--data", tmp_path)
    (tmp_path / "london/neutral").mkdir(parents=True)
    (tmp_path / "lab.symmodel").write_text("mine")
    shelve(small_model, "lab")
    for arguments in (
        ("--out", "lab.symmodel"),
        ("scans", "--out", "lab.symmodel"),
        ("scans", "--name", "lab"),
    ):
        assert "lab.symmodel: is there already" in run("models", "build", "--data", tmp_path, *arguments)
