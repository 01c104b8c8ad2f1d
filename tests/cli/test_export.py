import shutil

import pytest
from typer.testing import CliRunner

from symgui.api.fitter import fit_photo
from symgui.cli.main import app
from symgui.errors import InputError
from symgui.io.samples import sample_portrait
from tests.faces_on_file import blank_photo


def export(*arguments):
    return CliRunner().invoke(app, ["export", *map(str, arguments)], catch_exceptions=False)


def test_an_earlier_fit_is_exported_as_it_was(tmp_path):
    fit_photo(sample_portrait(), recipe="paper").save(tmp_path / "fit")
    outcome = export(sample_portrait(), "--like", tmp_path / "fit/fit.json", "--out", tmp_path / "a.glb")
    assert outcome.stdout == f"{tmp_path / 'a.glb'}\n"
    assert (tmp_path / "a.glb").read_bytes() == (tmp_path / "fit/mesh.glb").read_bytes()


def test_a_photo_that_fails_does_not_stop_a_folder(tmp_path):
    blank_photo(tmp_path / "in/a.png")
    shutil.copy(sample_portrait(), tmp_path / "in/b.v2.jpg")
    outcome = export(
        tmp_path / "in", "--out", tmp_path / "out", "--kind", "mask", "--kind", "relit", "--light", -40, 10
    )
    assert (outcome.exit_code, outcome.stderr.count("\n"), "a.png: no face" in outcome.stderr) == (1, 1, True)
    written = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("out/*/*"))
    assert written == ["out/b.v2/mask.png", "out/b.v2/relit.jpg"]
    with pytest.raises(InputError, match="several photos"):
        export(tmp_path / "in", "--out", tmp_path / "a.glb")
