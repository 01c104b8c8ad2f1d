"""A batch that is run again fits only what is missing or stale."""

import shutil

import pytest
from PIL import Image

import symgui
from symgui.api import batch, fitter
from symgui.io.samples import sample_portrait
from tests.level_term import write_level_term


@pytest.fixture(scope="module")
def face():
    return symgui.fit_photo(sample_portrait(), last_stage=0)


@pytest.fixture
def photos(tmp_path, monkeypatch, face):
    """Three photos. Each gets `face`, since only which are fitted is at issue."""
    (photos := tmp_path / "photos").mkdir()
    for shade, name in enumerate("abc"):
        Image.new("L", face.photo.size, shade).save(photos / f"{name}.png")
    files = batch.fit_files(tmp_path, face)
    fit = files[tmp_path / "fit.json"]

    def files_of(_, fitted, __):
        return {path: path.name for path in files} | {
            tmp_path / "fit.json": fit.replace(face.stamp, fitted.stamp)
        }

    def fit_one(_, photo):
        return symgui.FittedFace(face.model, face.photo, face.result, photo, joint=face.head)

    monkeypatch.setattr(batch, "fit_files", files_of)
    monkeypatch.setattr(fitter.Fitter, "fit_one", fit_one)
    return photos


def test_only_what_is_missing_or_stale_is_fitted_again(photos, face, tmp_path, monkeypatch, own_terms):
    def fitted(**settings):
        reports = list(symgui.fit_many(photos, tmp_path / "out", **settings))
        assert [report.l1 for report in reports] == [face.assessment.l1] * 3
        return "".join(report.photo.stem for report in reports if not report.skipped)

    next(symgui.fit_many(photos, tmp_path / "out"))
    assert fitted() == "bc"
    assert fitted(replace=True) == ""
    (tmp_path / "out/a/mesh.glb").unlink()
    (tmp_path / "out/b/mesh.obj").write_text("half")
    assert fitted(replace=True) == "ab"
    Image.new("L", face.photo.size, 9).save(photos / "c.png")
    symgui.write_landmarks(photos / "a.pts", [symgui.Sheet(photos / "a.png", [face.result.anchors])])
    assert fitted() == "ac"
    for settings in ({"recipe": "paper"}, {"model": "built-in-shaded"}, {"locks": {"expression": 0}}):
        assert fitted(**settings) == "abc"
    monkeypatch.setattr(batch, "code_mark", lambda: "another version")
    assert [fitted(), fitted()] == ["abc", ""]
    symgui.load_terms(write_level_term(tmp_path))
    assert [fitted(), fitted()] == ["abc", "abc"]


def test_the_command_says_what_it_skips_and_which_videos_it_passes_over(photos, tmp_path, run):
    (photos / "clip.MOV").touch()
    with pytest.warns(match="clip.MOV: is passed over"):
        next(symgui.fit_many(photos, tmp_path / "out"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("symgui.cli.fit.print", (lines := []).append, raising=False)
        status, errors = run("fit", photos, "--out", tmp_path / "out", "--jobs", 1)
    assert (status, errors.count("clip.MOV: is passed over")) == (0, 1)
    assert ["skipped" in line for line in lines if "L1" in line] == [True, False, False]


def test_an_export_of_several_photos_carries_on(tmp_path, run, monkeypatch, face):
    monkeypatch.setattr(fitter, "fit_views", lambda *_: [face.result])
    photos = [shutil.copy(sample_portrait(), tmp_path / f"{name}.png") for name in "ab"]

    def export(*options):
        assert run("export", *photos, "--kind", "mask", "--out", tmp_path / "out", *options)[0] == 0
        return [path.stat().st_ino for path in sorted(tmp_path.glob("out/*/*"))]

    assert export() == (first := export()) != export("--neutral") and len(first) == 2


def test_a_recipe_file_is_read_once(tmp_path):
    symgui.save_recipe(symgui.load_recipe("paper"), path := tmp_path / "recipe.toml")
    loaded = fitter.Fitter(recipe=path).load()
    path.unlink()
    assert loaded.prepare(sample_portrait()).requests[0].inputs.recipe == symgui.load_recipe("paper")
