"""Fits and a project of the sample portrait, and a model, exactly as version 0.1.0 stored them."""

import json
import shutil
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import symgui
from symgui.analysis.metrics import compare
from symgui.cli.main import app
from symgui.fitting.recipe import OPTION_DESCRIPTIONS, upgraded_recipe
from symgui.io.models.native import read_model, write_model
from symgui.io.project.file import ProjectFile
from symgui.io.samples import sample_portrait
from symgui.model_store.library import find_model
from symgui.render.scene import Scene
from symgui.results.earlier_fit import read_fit

RELEASED = Path(__file__).with_name("released")
MODEL = RELEASED / "small.symmodel"


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def test_the_model_opens_whole(tmp_path):
    write_model(tmp_path / "again.symmodel", read_model(MODEL))
    with np.load(MODEL) as stored, np.load(tmp_path / "again.symmodel") as again:
        assert [name for name in stored if not np.array_equal(stored[name], again[name])] == []


@pytest.mark.parametrize(("name", "model"), [("built-in", None), ("small", MODEL)])
def test_a_fit_opens_whole_draws_and_repeats(tmp_path, name, model):
    fit, option = RELEASED / f"{name}.json", ["--model", model] if model else []
    stored = json.loads(fit.read_text())
    assert read_fit(fit, model)[1].to_plain() == stored["parameters"]

    run("render", fit, "--out", tmp_path / "drawn.png", *option)
    drawn = np.array(Image.open(tmp_path / "drawn.png")).astype(int)
    difference = np.abs(drawn[..., :3] - np.array(Image.open(sample_portrait()).convert("RGB")))
    assert difference[drawn[..., 3] == 255].mean() == pytest.approx(stored["l1"], abs=0.01)

    run("fit", sample_portrait(), "--like", fit, "--out", tmp_path, *option)
    again = json.loads((tmp_path / "portrait/fit.json").read_text())
    assert again["model"]["hash"] == stored["model"]["hash"]
    for key in ("anchors", "pairs", "own_points", "excluded", "locked", "restart"):
        assert again[key] == stored[key]
    recipe = upgraded_recipe(stored["recipe"])
    assert again["recipe"] == {
        **recipe,
        "options": dict.fromkeys(OPTION_DESCRIPTIONS, False) | recipe["options"],
    }
    # Another processor rounds otherwise, and the fit then ends a little way off.
    assert again["l1"] == pytest.approx(stored["l1"], rel=0.05)


def test_a_fit_moves_to_the_new_model_with_its_pairs(tmp_path):
    stored = json.loads((RELEASED / "built-in.json").read_text())
    run(
        "fit",
        sample_portrait(),
        "--like",
        RELEASED / "built-in.json",
        "--model",
        "built-in",
        "--out",
        tmp_path,
    )
    again = json.loads((tmp_path / "portrait/fit.json").read_text())
    assert again["model"]["hash"] == symgui.load_model().digest != stored["model"]["hash"]
    assert (again["pairs"], again["own_points"]) == (stored["pairs"], stored["own_points"])


def test_a_project_opens_whole_on_its_own_model():
    with closing(ProjectFile(RELEASED / "portrait.symgui", read_only=True)) as file:
        document = file.read()
        (face,) = next(iter(document.photos.values())).faces
        result, kept = face.result, face.runs[0].result
    model, photo = (
        find_model(document.model.source, document.model.digest),
        symgui.read_photo(sample_portrait()),
    )
    assert model.digest != symgui.load_model().digest
    assert (len(document.pairs), document.own_points, len(kept.stages)) == (20, {"nose_tip": 4604}, 2)
    assert result.suits(model, photo) and kept.suits(model, photo)
    assert compare(Scene(model, result.parameters), photo.pixels).l1 == pytest.approx(11.16, abs=0.01)


def test_an_imported_model_is_derived_again_under_the_same_digest(data):
    digest = "253515bee5e89d3d6f9284a352e0419a82c5a94c70c2e772bf1683f568df1894"
    assert find_model(data / "models/surrey/sfm_shape_3448.bin", digest).digest == digest


def test_a_models_folder_stays_out_of_the_files_and_is_still_found(tmp_path, monkeypatch):
    (private := tmp_path / "patient-smith").mkdir()
    model, photo = shutil.copy(MODEL, private), shutil.copy(sample_portrait(), private)
    stored = json.loads((RELEASED / "small.json").read_text())
    stored["model"]["reference"] = model
    (private / "earlier.json").write_text(json.dumps(stored))

    face = symgui.fit_photo(photo, like=private / "earlier.json")
    face.save(out := tmp_path / "out")
    face.export(out, "report", "ply", "stl")
    assert np.isfinite(face.head.albedo).all(), "one of this model's vertices is in no triangle"
    (private / "bad.pts").write_text("no points")
    symgui.contact_sheet(sample_portrait(), out, landmarks=private / "bad.pts")
    assert "bad.pts" in (out / "contact-sheet.csv").read_text("utf-8")
    assert [path.name for path in out.iterdir() if b"patient-smith" in path.read_bytes()] == []

    run("render", out / "fit.json", "--out", tmp_path / "again.png")
    assert (tmp_path / "again.png").read_bytes() == (out / "reconstruction.png").read_bytes()
    assert symgui.fit_photo(photo, like=out / "fit.json").parameters.to_plain() == face.parameters.to_plain()
    monkeypatch.setenv("SYMGUI_HOME", str(tmp_path / "another computer"))
    with pytest.raises(symgui.InputError, match=r"small\.symmodel.*give --model"):
        run("render", out / "fit.json", "--out", tmp_path / "again.png")
