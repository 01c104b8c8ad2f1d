import json

import numpy as np
import pytest
import trimesh
from typer.testing import CliRunner

from symgui.cli.main import app
from symgui.io.models.native import write_model
from symgui.io.samples import sample_portrait


def run(*arguments):
    result = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def test_the_mean_face_has_its_landmarks_on_it(tmp_path, model):
    run("models", "mean", "--out", tmp_path)
    mesh = trimesh.load(tmp_path / "mesh.obj", process=False)
    assert np.ptp(mesh.vertices, axis=0) == pytest.approx(np.ptp(model.shape.mean, axis=0), abs=0.01)
    points = np.array(json.loads((tmp_path / "mean.json").read_text())["landmarks_3d"])
    assert points.shape == (68, 3) and 80 < points[45, 0] - points[36, 0] < 100
    assert trimesh.proximity.closest_point_naive(mesh, points[::17])[1].max() < 0.01


def test_install_then_fit_by_name_and_redraw(tmp_path, small_model):
    write_model(tmp_path / "Small.symmodel", small_model)
    assert "Mirror map" in run("models", "install", tmp_path / "Small.symmodel")
    listed = run("models", "list")
    assert all(
        words in listed for words in ("built-in\n", "small\n", "12 shape", "install ict-facekit", "apply at")
    )
    run("fit", sample_portrait(), "--model", "small", "--out", tmp_path)
    folder = tmp_path / sample_portrait().stem
    fit = json.loads((folder / "fit.json").read_text())
    assert fit["model"]["hash"] == small_model.digest and len(fit["stages"]) == 5 and fit["l1"] < 20
    run("render", folder / "fit.json", "--out", tmp_path / "again.png")
    assert (tmp_path / "again.png").read_bytes() == (folder / "reconstruction.png").read_bytes()
