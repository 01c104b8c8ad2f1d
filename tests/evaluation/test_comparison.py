import csv
import json
import os
import re
import shutil
from dataclasses import replace

import msgspec
import pytest
from PIL import Image
from typer.testing import CliRunner

import symgui
from symgui.api import code_mark
from symgui.cli.main import app
from symgui.evaluation import bench, trials
from symgui.evaluation.cases import find_cases, project_cases
from symgui.evaluation.variants import named_recipe, plan_variants, scaled
from symgui.fitting.recipe_edits import with_weight
from symgui.fitting.recipes import RECIPES
from symgui.io.pairs_file import write_pairs
from symgui.io.recipe_file import write_recipe
from symgui.mesh.vectors import degrees_between
from symgui.model.pairs import spread_pairs
from symgui.model_store.install import shelve
from symgui.project.document import Document, Face
from symgui.terms.catalogue import TERMS
from tests.rendered import rendered_face

DEFAULT = RECIPES["default"]
QUICK = msgspec.structs.replace(
    DEFAULT,
    name="quick",
    stages=tuple(msgspec.structs.replace(stage, iterations=2) for stage in DEFAULT.stages[:3]),
)
NAMES = ("=1+1 &lt;i.png" if os.name == "nt" else "=1+1 <img src=x>.png", "b.png")
HALVED = {"shape_prior": 0.5}


@pytest.fixture(scope="module")
def faces(model):
    return [rendered_face(model, seed, light=(40, 10), size=(240, 240)) for seed in range(2)]


@pytest.fixture
def folder(faces, tmp_path):
    (folder := tmp_path / "photos").mkdir()
    for name, face in zip(NAMES, faces, strict=True):
        Image.fromarray(face.photo.pixels).save(folder / name)
    return folder


@pytest.fixture
def fits(monkeypatch):
    made, real_fit = [], trials.fit_views
    monkeypatch.setattr(trials, "fit_views", lambda requests, **_: made.append(1) or real_fit(requests))
    return made


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


def table(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_its_figures_are_those_of_separate_fits(folder, faces, tmp_path):
    first, second = sorted(folder.iterdir())
    (folder / "truth.csv").write_text("photo,person,azimuth,elevation\nb.png,@bob,40,10\n")
    write_recipe(tmp_path / "quick.toml", QUICK)
    halved = with_weight(QUICK, 1, "shape_prior", QUICK.stages[1].weights["shape_prior"] / 2)
    write_recipe(tmp_path / "half.toml", halved)
    options = "--recipe", tmp_path / "quick.toml", "--scale", "shape_prior=0.5", "--jobs", 2
    result = run("compare", folder, "--out", tmp_path / "out", *options)
    assert result.exit_code == 0, result.output
    assert "Light error (degrees): too few people to say" in result.stdout

    rows = table(tmp_path / "out" / "compare.csv")
    assert [row["recipe"] for row in rows] == ["quick", "quick, shape_prior x 0.5"] * 2
    assert [(row["photo"], row["person"]) for row in rows[::2]] == [
        (f"'{first.name}",) * 2,
        ("b.png", "'@bob"),
    ]
    for row, recipe in zip(rows[2:], ("quick", "half"), strict=True):
        assert (
            run("fit", second, "--recipe", tmp_path / f"{recipe}.toml", "--out", tmp_path / recipe).exit_code
            == 0
        )
        alone = json.loads((tmp_path / recipe / "b" / "fit.json").read_text())
        for key in ("l1", "l1_visible", "albedo_asymmetry"):
            assert float(row[key]) == alone[key]
        assert float(row["l1_nose"]) == alone["region_l1"]["nose"] and row["doubts"] == " ".join(
            alone["doubts"]
        )
        missed = degrees_between(alone["light"]["direction"], faces[1].truth.light.direction)
        assert float(row["light_degrees"]) == pytest.approx(missed)
    assert rows[2]["l1"] != rows[3]["l1"] and rows[0]["light_degrees"] == ""

    page = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "=1+1 &" in page and not re.search(r'<img|<script|(?:src|href)="|base64', page)
    assert str(tmp_path) not in page and "rewards the wrong fit" in page


def test_a_stopped_run_resumes_and_a_failure_is_listed(folder, tmp_path, fits):
    (folder / "torn.png").write_text("not a photo")
    options = {"recipes": QUICK, "scale": HALVED, "jobs": 1}
    with pytest.raises(symgui.Cancelled):
        symgui.compare(folder, tmp_path / "out", **options, should_stop=lambda: bool(fits))
    assert len(fits) == 2 and [path.name for path in (tmp_path / "out").iterdir()] == ["fits"]

    steps = []
    found = symgui.compare(
        folder, tmp_path / "out", **options, on_progress=lambda *step: steps.append(step[:2])
    )
    assert len(fits) == 4 and steps[-1] == (6, 6) and len(repr(found)) < 300
    assert [row.case.name for row in found.failures] == ["torn.png"] * 2
    assert found.summary.table()[1] == ["Photos fitted", "2 of 3", "2 of 3"]
    assert found.lead == "l1" and "No truth is attached" in found.caution
    assert table(tmp_path / "out" / "compare.csv")[-1]["failure"] == found.failures[0].failure
    assert str(folder) not in found.page.read_text(encoding="utf-8")

    (edited := tmp_path / "out" / "compare.csv").write_text("mine")
    with pytest.raises(symgui.InputError, match="--replace"):
        symgui.compare(folder, tmp_path / "out", **options)
    assert edited.read_text() == "mine"
    symgui.compare(folder, tmp_path / "out", **options, replace=True)
    assert len(table(edited)) == 6 and len(fits) == 4


def test_a_comparison_in_which_everything_fails_is_still_reported(tmp_path):
    (tmp_path / "torn.png").write_text("not a photo")
    result = run(
        "compare", tmp_path / "torn.png", "--recipe", "paper", "--recipe", "default", "--out", tmp_path
    )
    assert result.exit_code == 1 and "Failed fits: 2 of 2" in result.stdout and "torn.png" in result.stderr
    assert [row["l1"] for row in table(tmp_path / "compare.csv")] == ["", ""]


def test_models_and_pairs_are_combined(folder, small_model, model, tmp_path):
    shelve(small_model, "small")
    options = {"models": ["built-in", "small"], "pairs": ["default", "none"], "jobs": 1}
    found = symgui.compare(folder / "b.png", tmp_path, QUICK, **options)
    assert found.variants == [
        f"{name}, pairs: {pairs}" for name in (model.name, "small") for pairs in ("default", "none")
    ]
    alone = [
        symgui.fit_photo(folder / "b.png", recipe=recipe, model=name).assessment.l1
        for name in options["models"]
        for recipe in (QUICK, QUICK.without_term("symmetry"))
    ]
    assert [row.figures["l1"] for row in found.rows] == pytest.approx(alone, abs=0.01)
    assert len({row.figures["l1"] for row in found.rows}) == 4


def test_a_record_is_known_by_the_contents_of_its_inputs_and_of_the_code(
    folder, model, tmp_path, monkeypatch
):
    def key(photo, recipe=QUICK, pairs=None, **changes):
        (case,) = find_cases(photo)
        return next(
            bench.Bench(tmp_path, plan_variants([recipe], pairs=[pairs])).files(replace(case, **changes))
        )

    def change_a_byte(path):
        before, content = path.stat(), path.read_bytes()
        path.unlink()
        path.write_bytes(content[:-2] + b"7" + content[-1:])
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))

    photo = shutil.copy(folder / "b.png", tmp_path / "moved.png")
    keys = [key(photo)]
    assert keys == [key(folder / "b.png")] == [key(photo, truth=symgui.Truth("ann"))]
    keys.append(key(photo, with_weight(QUICK, 0, "anchors", 3)))
    keys.append(key(photo, face=Face(excluded=((1, 2, 3),))))
    keys.append(key(photo, truth=symgui.Truth(light=(1, 2))))
    for count in (5, 6):
        write_pairs(tmp_path / "pairs.csv", spread_pairs(model, count), model)
        keys.append(key(photo, pairs=tmp_path / "pairs.csv"))
    (points := tmp_path / "moved.pts").write_text("version: 1\nn_points: 1\n{\n1 2\n}\n")
    (scan := tmp_path / "scan.obj").write_text("v 1 2 3\n")
    for path in (points, photo, scan):
        keys.append(key(photo, truth=symgui.Truth(scan=scan)))
        change_a_byte(path)
    keys.append(key(photo, truth=symgui.Truth(scan=scan)))

    (source := tmp_path / "package/__init__.py").parent.mkdir()
    (resource := tmp_path / "shipped/weights").parent.mkdir()
    monkeypatch.setattr("symgui.__file__", str(source))
    monkeypatch.setattr(code_mark, "resource_path", lambda: resource.parent)
    for path, text in ((source, "a = 1"), (source, "a = 2"), (resource, "1"), (resource, "2")):
        path.write_text(text)
        monkeypatch.setattr(bench, "_CODE", code_mark.code_mark())
        keys.append(key(photo))
    assert len(set(keys)) == len(keys)


def test_a_photo_that_is_swapped_during_the_run_leaves_no_record(folder, tmp_path):
    first, second = sorted(folder.iterdir())

    def swap(done, total, step):
        if step == bench.FITTING:
            shutil.copy(first, second)

    found = symgui.compare(second, tmp_path, QUICK, scale=HALVED, jobs=1, on_progress=swap)
    assert len(found.failures) == 2 and not list((tmp_path / "fits").iterdir())


def test_a_fit_with_an_own_term_is_never_reused(folder, tmp_path, fits, monkeypatch):
    monkeypatch.setitem(TERMS, "mine", TERMS["shape_prior"])
    for _ in range(2):
        symgui.compare(folder / "b.png", tmp_path, [QUICK, with_weight(QUICK, 1, "mine", 1)], jobs=1)
    assert len(fits) == 3


def test_an_unknown_term_is_refused_before_any_fit(folder, tmp_path):
    with pytest.raises(symgui.InputError, match="'mine' is unknown"):
        symgui.compare(folder, tmp_path / "out", [QUICK, with_weight(QUICK, 1, "mine", 1)])
    assert not (tmp_path / "out").exists()


def test_a_weight_is_scaled_in_all_stages_or_in_one():
    def weights(recipe):
        return [stage.active_weights.get("shape_prior") for stage in recipe.stages]

    assert weights(scaled(RECIPES["paper"], "Shape prior", 0.5)) == [None, 0.5, None, 0.5, 0.5]
    assert weights(scaled(RECIPES["paper"], "shape_prior@4", 3)) == [None, 1, None, 3, 1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "nothing differs"),
        ("--recipe paper --recipe PAPER", "nothing differs"),
        ("--scale shape_prior", "give a term and one factor"),
        ("--scale shape_prior=0,5", "give a term and one factor"),
        ("--scale shape_prior=nan", "is not a weight"),
        ("--scale shape_prior=-1", "is not a weight"),
        ("--scale shape=2", "has no such weight; it has anchors"),
        ("--scale shape_prior@1=2", "has no such weight in stage 1"),
        ("--scale shape_prior@9=2", "numbered 1 to 5"),
        ("--pairs none --pairs chin", "chin: is not a file of pairs"),
        (" ".join(f"--pairs {count}" for count in range(1, 66)), "65 variants"),
    ],
)
def test_a_bad_choice_is_refused_before_anything_is_written(folder, tmp_path, options, message):
    assert message in str(run("compare", folder, "--out", tmp_path / "out", *options.split()).exception)
    assert not (tmp_path / "out").exists()


def test_different_recipes_never_share_a_name(tmp_path):
    write_recipe(tmp_path / "mine.toml", with_weight(DEFAULT, 0, "anchors", 1))
    choices = [
        tmp_path / "mine.toml",
        with_weight(DEFAULT, 0, "anchors", 2),
        QUICK,
        with_weight(QUICK, 0, "anchors", 3),
    ]
    variants = plan_variants([named_recipe(choice) for choice in choices])
    assert [variant.name for variant in variants] == ["mine", "default-edited", "quick", "quick (2)"]


def test_copies_and_grouped_photos_are_one_person(folder, tmp_path):
    first, second = sorted(folder.iterdir())
    cases = find_cases([first, second, shutil.copy(second, tmp_path)])
    assert [case.name for case in cases[1:]] == ["photos/b.png", f"{tmp_path.name}/b.png"]
    assert cases[0].person != cases[1].person == cases[2].person
    document = Document().with_photos([first, second])
    for path in (first, second):
        document = document.with_faces(path, [Face(person="x")])
    assert len({case.person for case in project_cases(document, [first, second])}) == 1
