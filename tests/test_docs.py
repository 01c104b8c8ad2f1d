"""The manual's examples run, its commands parse, and its links lead somewhere."""

import csv
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer
from PIL import Image

import symgui
from symgui.cli.main import app, main, with_command
from symgui.io.samples import sample_portrait
from symgui.terms.catalogue import TERMS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = ("symgui/terms/level_light.py", "symgui/io/landmarks/nxy.py")


def blocks(page, language=r"\w*"):
    return re.findall(
        rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE
    )


def commands(page):
    lines = "".join(blocks(page)).replace("\\\n", " ").splitlines()
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("symgui ")]


@pytest.fixture
def with_photos(tmp_path, monkeypatch):
    (tmp_path / "photos").mkdir()
    for name in ("photo.jpg", "photos/one.jpg"):
        Image.open(sample_portrait()).convert("RGB").save(tmp_path / name, quality=95)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def test_the_api_examples_run(with_photos):
    names = {"__name__": "__main__"}
    exec("\n".join(blocks(ROOT / "docs" / "api.md", "python")), names)
    assert names["report"].error is None
    assert names["face"].parameters.identity.region_shape.any()
    assert names["rebuilt"] == pytest.approx(names["face"].vertices, abs=1e-3)
    assert all(
        (with_photos / name).is_file() for name in ("face.ply", "fits/photo/fit.json", "fits/one/mesh.glb")
    )


def test_the_command_line_examples_run(with_photos, monkeypatch):
    for arguments in commands(ROOT / "docs" / "command-line.md"):
        monkeypatch.setattr(sys, "argv", ["symgui", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        assert ended.value.code == 0, arguments
    assert (with_photos / "again.png").read_bytes() == (
        with_photos / "fits/photo/reconstruction.png"
    ).read_bytes()


def test_the_example_goes_from_an_own_term_to_a_verdict(tmp_path):
    script = blocks(ROOT / "docs" / "method-api.md", "python")[0]
    (tmp_path / "above.py").write_text(script, encoding="utf-8")
    printed = subprocess.check_output([sys.executable, "above.py"], cwd=tmp_path, text=True)
    change, low, high = map(float, re.findall(r"[-+]?\d+\.\d+", printed))
    assert low < change < high
    rows = list(
        csv.DictReader((tmp_path / "report/compare.csv").read_text(encoding="utf-8-sig").splitlines())
    )
    assert len(rows) == 16 and not any(row["failure"] for row in rows)


def test_the_other_method_examples_run_on_public_names_alone(with_photos, own_terms):
    names, page = {"__name__": "__main__"}, blocks(ROOT / "docs" / "method-api.md", "python")
    exec("\n".join(page[1:]), names)
    assert list(names["held"].parameters.light.angles) == [30, 10]
    assert names["other"].parameters.identity.shape[0] == 1.5
    text = "\n".join(page)
    assert set(re.findall(r"^(?:import|from) (\S+)", text, re.MULTILINE)) == {"numpy", "symgui"}
    assert set(re.findall(r"symgui\.(\w+)", text)) <= set(symgui.__all__) and "._" not in text.replace(
        ".__init__", ""
    )


def test_a_term_and_a_landmark_format_each_take_one_file_and_one_line(tmp_path):
    page, package = ROOT / "docs" / "architecture.md", tmp_path / "symgui"
    shutil.copytree(ROOT / "symgui", package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "resources", tmp_path / "resources")
    tables = ("terms/catalogue.py", "io/landmarks/formats.py")
    for file, table, code, line in zip(
        EXAMPLES, tables, blocks(page, "python"), blocks(page, "text"), strict=True
    ):
        (tmp_path / file).write_text(code, encoding="utf-8")
        source = (package / table).read_text(encoding="utf-8")
        (package / table).write_text(source.replace("\n}\n", f"\n{line}}}\n", 1), encoding="utf-8")
    (tmp_path / "a.csv").write_text("name,x,y\nnose_tip,10.5,20.5\nchin,11.5,40.5\n")

    def run(*arguments):
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, text=True)

    run("-m", "symgui", "landmarks", "convert", "a.csv", "b.nxy")
    assert (tmp_path / "b.nxy").read_text() == "nose_tip 10.0 20.0\nchin 11.0 40.0\n"
    script = (
        "import symgui; from symgui.terms.catalogue import TERMS; "
        "print(symgui.read_faces('b.nxy')[0]['chin'].y, TERMS['level_light'].title)"
    )
    assert run("-c", script).strip() == "40.5 Level light"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_files_that_a_page_names_exist(page):
    text = page.read_text(encoding="utf-8")
    named = set(re.findall(r"`([\w/]+\.py)\b", text)) - {*EXAMPLES, "above.py"}
    named |= {f"{name.replace('.', '/')}.py" for name in re.findall(r"python -m (tests[\w.]+\w)", text)}
    roots = [ROOT, ROOT / "symgui", ROOT / "symgui" / "training", ROOT / "packaging"]
    assert [name for name in named if not any((root / name).is_file() for root in roots)] == []


def test_every_equation_that_is_cited_is_printed():
    text = " ".join(page.read_text(encoding="utf-8") for page in PAGES)
    cited = {
        number for pair in re.findall(r"Eq\. (\d+)(?: (?:to|and) (\d+))?", text) for number in pair if number
    }
    printed = re.findall(
        r"^\| (\d+) \|.*`", (ROOT / "docs" / "method.md").read_text(encoding="utf-8"), re.MULTILINE
    )
    assert cited - set(printed) == set()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_parse_and_links_resolve(page):
    for arguments in map(with_command, commands(page)):
        command = typer.main.get_group(app)
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        command.make_context("symgui", arguments)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_method_page_explains_every_term():
    text = (ROOT / "docs" / "method.md").read_text(encoding="utf-8")
    assert [name for name in TERMS if f"`{name}`" not in text] == []
