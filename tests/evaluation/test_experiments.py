import csv
import re
from xml.etree import ElementTree

import msgspec
import pytest
from PIL import Image
from typer.testing import CliRunner

from symgui.cli.main import app
from symgui.derive.corrections import Corrections
from symgui.errors import Cancelled, InputError
from symgui.evaluation import records
from symgui.evaluation.experiments import evaluate
from symgui.fitting.recipes import RECIPES
from symgui.io.models.install import shelve
from symgui.io.models.store import write_corrections
from symgui.io.recipe_file import write_recipe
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
    return folder


def test_a_stopped_run_resumes_and_reports_true_figures(folder, tmp_path, monkeypatch):
    fits, real_fit = [], records.fit
    monkeypatch.setattr(records, "fit", lambda request: fits.append(1) or real_fit(request))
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
    assert [score.shot.path.name for score in evaluation.failures] == ["ann_-30.png"]

    page = evaluation.page.read_text(encoding="utf-8")
    assert "ann_-30.png" in page
    assert "<quick>" not in page
    assert [address[:5] for address in re.findall(r'(?:src|href)="([^"]*)', page)] == ["data:"]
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
