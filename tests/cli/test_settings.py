"""The model and the anchors that the user names are the ones that a fit uses."""

import json
import shutil
from dataclasses import replace

import pytest

import symgui
from symgui.io.samples import sample_portrait
from symgui.model_store.install import shelve


@pytest.fixture(scope="module")
def earlier(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    symgui.fit_photo(sample_portrait(), recipe="paper").save(folder)
    return folder / "fit.json"


@pytest.mark.parametrize("by_name", [True, False])
def test_a_given_model_overrides_that_of_an_earlier_fit(earlier, small_model, by_name):
    shelve(small_model, "small")
    face = symgui.fit_photo(sample_portrait(), model="small" if by_name else small_model, like=earlier)
    assert (face.result.model_digest, face.result.recipe.name) == (small_model.digest, "paper")
    assert max(face.result.inputs.pairs.left) < small_model.vertex_count


def test_an_earlier_fit_is_not_repeated_with_other_corrections_in_silence(small_model, tmp_path):
    shelve(small_model, "small")
    first = symgui.fit_photo(sample_portrait(), model=replace(small_model, corrections="abc"))
    first.save(tmp_path)
    assert json.loads((tmp_path / "fit.json").read_text())["model"]["corrections"] == "abc"
    with pytest.raises(symgui.InputError, match="corrections to the model small are not those"):
        symgui.fit_photo(sample_portrait(), like=tmp_path / "fit.json")
    again = symgui.fit_photo(sample_portrait(), model="small", like=tmp_path / "fit.json")
    assert "The present ones were used" in again.notes[0]
    assert again.parameters.to_plain() == first.parameters.to_plain()


@pytest.mark.parametrize("name", ["small", "built-in"])
def test_the_output_folder_may_be_named_after_the_model(small_model, tmp_path, monkeypatch, name):
    shelve(small_model, "small")
    monkeypatch.chdir(tmp_path)
    (report,) = symgui.fit_many([sample_portrait()], name, model=name)
    assert report.error is None
    assert json.loads((report.folder / "fit.json").read_text())["model"]["reference"] == name


def test_one_photos_anchors_are_not_laid_on_a_whole_folder(earlier, tmp_path):
    for name in ("a.png", "b.png"):
        shutil.copy(sample_portrait(), tmp_path / name)
    with pytest.raises(symgui.InputError, match="has the anchors of one photo"):
        symgui.fit_many([tmp_path], tmp_path / "out", like=earlier)


def test_a_batch_takes_a_lone_folder_and_refuses_an_empty_one(tmp_path):
    with pytest.raises(symgui.InputError, match="holds no photos"):
        symgui.fit_many(str(tmp_path), tmp_path / "out")
    (tmp_path / "a.png").touch()
    assert [report.photo for report in symgui.fit_many(str(tmp_path), tmp_path / "out")] == [
        tmp_path / "a.png"
    ]


def test_an_earlier_fit_with_an_unknown_term_is_refused(earlier, tmp_path):
    record = json.loads(earlier.read_text())
    record["recipe"]["stages"][0]["weights"]["level_light"] = 1
    (tmp_path / "fit.json").write_text(json.dumps(record))
    with pytest.raises(symgui.InputError, match="has the term level_light"):
        symgui.fit_photo(sample_portrait(), like=tmp_path / "fit.json")
