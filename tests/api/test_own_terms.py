import json
import subprocess
import sys

import numpy as np
import pytest

import symgui
from symgui import InputError
from symgui.io.samples import sample_portrait
from symgui.terms.catalogue import TERMS
from tests.level_term import write_level_term

pytestmark = pytest.mark.usefixtures("own_terms")


@pytest.fixture(scope="module")
def face():
    return symgui.fit_photo(sample_portrait(), last_stage="Light")


def levelled():
    return symgui.edit_recipe("default", ["Light", "All"], weights={"level": 1e4}, iterations=3)


@pytest.mark.parametrize("slope", [-1.0, 0.0, 1.1])
def test_the_check_names_the_block_of_a_wrong_jacobian(face, tmp_path, slope):
    symgui.load_terms(write_level_term(tmp_path, slope))
    with pytest.raises(InputError, match=r"Level: .* by light_direction \(\d+%\)$"):
        symgui.check_jacobian("level", face)


def test_the_check_passes_a_shipped_term_on_a_real_fit(face):
    assert 0 < symgui.check_jacobian("pixels", face)["shape"] < 0.02


def test_a_stage_that_a_wrong_jacobian_stops_says_so(face, tmp_path):
    symgui.load_terms(write_level_term(tmp_path, -1.0))
    stop = face.resume("All", levelled(), last_stage="All").result.stages[-1].stop
    assert stop.startswith("accepted no step") and "Jacobian" in stop


def test_a_fit_is_examined_and_reported_without_its_term(face, tmp_path):
    symgui.load_terms(write_level_term(tmp_path))
    stored = face.resume("All", levelled())
    del TERMS["level"]
    assert stored.assessment.l1 < face.assessment.l1
    assert np.isfinite(stored.covariance("All").of("light_direction")).all()
    assert "level 10000" in stored.export(tmp_path / "report.html", "report")[0].read_text(encoding="utf-8")
    with pytest.raises(InputError, match="'level' is unknown"):
        stored.resume("All")


def test_workers_run_the_code_that_was_loaded_and_a_stored_fit_runs_none(tmp_path):
    symgui.load_terms(file := write_level_term(tmp_path))
    file.write_text("raise SystemExit")
    for name in "ab":
        (tmp_path / f"{name}.png").write_bytes(sample_portrait().read_bytes())
    reports = list(symgui.fit_many(tmp_path, tmp_path / "fits", recipe=levelled(), jobs=2))
    assert [report.error for report in reports] == [None, None]
    text = (fit := tmp_path / "fits/a/fit.json").read_text()
    assert json.loads(text)["light"]["angles"][1] == pytest.approx(0, abs=0.1)
    assert "level.py" not in text

    del TERMS["level"]
    with pytest.raises(InputError, match=r"has the term level.*--terms"):
        symgui.fit_photo(tmp_path / "a.png", like=fit)
    write_level_term(tmp_path)
    command = ["fit", "a.png", "--like", str(fit), "--terms", "level.py", "--out", "again"]
    subprocess.run([sys.executable, "-m", "symgui", *command], cwd=tmp_path, check=True)
    assert (
        json.loads((tmp_path / "again/a/fit.json").read_text())["parameters"]
        == json.loads(text)["parameters"]
    )


def test_a_class_that_no_worker_could_import_keeps_the_batch_in_this_process(tmp_path):
    class Local(TERMS["light_prior"]):
        pass

    symgui.register_term("level", Local)
    for name in "ab":
        (tmp_path / f"{name}.png").write_bytes(sample_portrait().read_bytes())
    reports = symgui.fit_many(tmp_path, tmp_path / "fits", recipe=levelled(), jobs=2)
    assert [report.error for report in reports] == [None, None]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("x = 1", "registers no term"),
        ("x = 1\n1 / 0", "line 2: ZeroDivisionError"),
        ("def (", "SyntaxError"),
        ("import symgui; symgui.register_term('pixels', symgui.Term)", "cannot name a term"),
    ],
)
def test_a_faulty_file_of_terms_says_what_is_wrong(tmp_path, source, cause):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=f"mine.py: .*{cause}"):
        symgui.load_terms(tmp_path / "mine.py")
