import csv
import re
import shutil
from xml.etree import ElementTree

import msgspec
import pytest
from PIL import Image
from typer.testing import CliRunner

from symgui.cli.main import app
from symgui.errors import Cancelled, InputError
from symgui.evaluation import trials
from symgui.evaluation.experiments import evaluate
from symgui.fitting.recipes import RECIPES
from symgui.io.recipe_file import write_recipe
from symgui.model_import.corrections import Corrections
from symgui.model_store.install import shelve
from symgui.model_store.store import write_corrections
from tests.rendered import rendered_face

PATTERN = "{person}_{azimuth}"
QUICK = msgspec.structs.replace(RECIPES["default"], name="=<quick>", stages=RECIPES["default"].stages[:3])


@pytest.fixture(scope="module")
def folder(model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("people")
    for seed, person in enumerate(("ann", "bob&co")):
        for azimuth in (0, 60):
            face = rendered_face(model, seed, angles=(0, 0, 0), light=(azimuth, 0))
            Image.fromarray(face.photo.pixels).save(folder / f"{person}_{azimuth}.png")
    (folder / "ann_-30.png").write_text("not a photo")
    shutil.copy(folder / "ann_60.png", folder / "ann-left.png")
    return folder


def test_a_stopped_run_resumes_and_reports_true_figures(folder, tmp_path, monkeypatch):
    fits, real_fit = [], trials.fit_views
    monkeypatch.setattr(trials, "fit_views", lambda requests, **_: fits.append(1) or real_fit(requests))
    options = {"recipes": [QUICK], "pattern": PATTERN, "jobs": 1}
    with pytest.raises(Cancelled):
        evaluate(folder, tmp_path, **options, should_stop=lambda: len(fits) == 3)
    assert [path.name for path in tmp_path.iterdir()] == ["fits"]

    evaluation = evaluate(folder, tmp_path, **options)
    assert len(fits) == 4
    figures = {key: estimates[QUICK.name].value for key, estimates in evaluation.summary.overall.items()}
    assert figures["rank1_identity"] == pytest.approx(200 / 3)
    assert figures["light_error"] < 12
    assert figures["albedo_drift"] < 0.5
    assert figures["relighting"] > 30
    assert figures["failed"] == pytest.approx(100 / 3) and figures["rank1_identity_hard"] == 100
    assert [score.shot.path.name for score in evaluation.failures] == ["ann_-30.png"]

    page = evaluation.page.read_text(encoding="utf-8")
    assert "ann_-30.png" in page
    assert "<quick>" not in page
    assert not re.search(r'(?:src|href)="|base64', page) and (tmp_path / "figure1-examples.png").is_file()
    assert "2 of 3" in page and "ann-left.png" in page and str(folder) not in page
    assert "=<quick>" in "".join(ElementTree.parse(tmp_path / "figure2-l1.svg").getroot().itertext())
    with (tmp_path / "photos.csv").open(encoding="utf-8") as file:
        assert [row["recipe"] for row in csv.DictReader(file)] == ["'=<quick>"] * 5

    for record in (tmp_path / "fits").iterdir():
        record.write_bytes(record.read_bytes()[:500])
    only_bob = evaluate(folder, tmp_path, **options, people="bob&co")
    assert len(fits) == 7
    assert "1 probes of 1 people, against a gallery of 2" in only_bob.description


def test_the_command_fits_in_worker_processes(folder, tmp_path):
    write_recipe(tmp_path / "quick.toml", QUICK)
    arguments = ["--pattern", PATTERN, "--recipe", tmp_path / "quick.toml", "--people", "bob&co", "--jobs", 2]
    result = CliRunner().invoke(app, list(map(str, ["evaluate", folder, "--out", tmp_path, *arguments])))
    assert result.exit_code == 0, result.output
    assert "rank1_identity,'=<quick>,,100.0" in (tmp_path / "summary.csv").read_text(encoding="utf-8")


def test_the_command_names_what_it_left_out_and_spares_the_users_table(folder, tmp_path):
    write_recipe(tmp_path / "quick.toml", msgspec.structs.replace(QUICK, stages=QUICK.stages[:1]))
    arguments = ["evaluate", folder, "--out", tmp_path, "--pattern", PATTERN, "--people", "ann", "--jobs", 1]
    arguments = [*map(str, arguments), "--recipe", str(tmp_path / "quick.toml")]
    for name in ("summary.csv", "relighting.svg"):
        (tmp_path / name).write_text("mine")
    assert "summary.csv: is there already" in str(CliRunner().invoke(app, arguments).exception)
    assert (tmp_path / "summary.csv").read_text() == "mine" and not (tmp_path / "fits").exists()
    result = CliRunner().invoke(app, [*arguments, "--replace"])
    assert result.exit_code == 1 and "1 of 2" in result.stdout
    assert "ann-left.png: was not used" in result.stderr and "ann_-30.png" in result.stderr


def test_a_few_probes_get_no_verdict(folder, tmp_path):
    recipes = [
        msgspec.structs.replace(QUICK, name=name, stages=QUICK.stages[:count])
        for name, count in (("default", 1), ("lit", 3))
    ]
    evaluation = evaluate(folder, tmp_path, recipes=recipes, pattern=PATTERN, jobs=1)
    assert evaluation.summary.difference("light_error", "lit", "default").interval[1] < 0
    page = evaluation.page.read_text(encoding="utf-8")
    assert "too few people to say" in page and not re.search("better|worse|no clear", page)


def test_two_recipes_of_one_name_are_refused(folder, tmp_path):
    impostor = msgspec.structs.replace(QUICK, name="paper")
    with pytest.raises(InputError, match="is named 'paper'"):
        evaluate(folder, tmp_path, recipes=["paper", impostor], pattern=PATTERN)


def test_correcting_the_model_makes_the_fits_anew(folder, small_model, tmp_path):
    shelve(small_model, "small")
    recipe = msgspec.structs.replace(QUICK, stages=QUICK.stages[:1])
    options = {"recipes": [recipe], "pattern": PATTERN, "people": "bob&co", "model": "small", "jobs": 1}
    evaluate(folder, tmp_path, **options)
    write_corrections(small_model.digest, Corrections({"nose_tip": 0}))
    evaluate(folder, tmp_path, **options)
    assert len(list((tmp_path / "fits").iterdir())) == 2 * 3
