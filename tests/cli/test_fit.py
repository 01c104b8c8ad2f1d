"""`symgui fit` and `symgui render`, and the API that they share."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import trimesh
from PIL import Image

import symgui
from symgui.io.landmarks.sheet import Sheet
from symgui.io.samples import sample_portrait
from symgui.linking.writing import write_landmarks
from symgui.results.fit_folder import photo_folders


@pytest.fixture(scope="module")
def face():
    return symgui.fit_photo(sample_portrait())


@pytest.fixture(scope="module")
def folder(face, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    face.save(folder)
    return folder


def read(folder):
    return json.loads((folder / "fit.json").read_text())


def test_the_files_agree_with_each_other(folder):
    fit = read(folder)
    assert (folder / "fit.json").stat().st_size < 200_000
    assert (fit["format"], len(fit["stages"]), fit["doubts"]) == (1, 5, [])
    assert set(fit["stages"][0]) == {"name", "iterations", "cost", "seconds", "stop", "albedo_asymmetry"}
    assert np.linalg.norm(fit["light"]["direction"]) == pytest.approx(1)

    seen = np.column_stack([fit["landmarks_3d"], np.ones(68)]) @ np.array(fit["camera"]).T
    assert np.abs(seen[:, :2] / seen[:, 2:] - fit["landmarks"]).max() < 0.01
    mesh = trimesh.load_mesh(folder / "mesh.obj", process=False)
    assert trimesh.proximity.closest_point_naive(mesh, fit["landmarks_3d"][::5])[1].max() < 0.02

    drawn = np.array(Image.open(folder / "reconstruction.png")).astype(int)
    photo = np.array(Image.open(sample_portrait()).convert("RGB"))
    assert fit["l1"] == pytest.approx(np.abs(drawn[..., :3] - photo)[drawn[..., 3] == 255].mean())
    assert fit["l1_visible"] < 10  # `l1` also counts her fringe, which the fit leaves out.


def test_render_redraws_the_reconstruction_exactly(run, folder, tmp_path):
    assert run("render", folder / "fit.json", "--out", tmp_path / "again.png") == (0, "")
    assert (tmp_path / "again.png").read_bytes() == (folder / "reconstruction.png").read_bytes()


def test_a_batch_gives_the_apis_numbers_and_outlives_bad_photos(folder, tmp_path):
    photos = tmp_path / "photos"
    photos.mkdir()
    shutil.copy(sample_portrait(), photos / "ä b.png")
    Image.open(sample_portrait()).save(photos / "ä b.bmp")
    (photos / "broken.jpg").write_bytes(b"\xff\xd8 no")
    Image.new("RGB", (200, 200)).save(photos / "empty.png")
    program = "import sys; from symgui.cli.main import main\n"
    program += "try: main()\nfinally: assert 'PySide6' not in sys.modules"
    command = [sys.executable, "-c", program, "fit", photos, "--out", tmp_path / "out", "--jobs", "2"]
    ended = subprocess.run(command, capture_output=True, encoding="utf-8")

    assert ended.returncode == 1
    broken, empty = sorted(ended.stderr.splitlines())
    assert "broken.jpg" in broken
    assert "empty.png: no face was found" in empty
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["ä b", "ä b-2"]
    for fitted in (tmp_path / "out").iterdir():
        for key in ("parameters", "l1", "identity"):
            assert read(fitted)[key] == read(folder)[key]


def test_like_reproduces_a_fit_and_its_settings(face, tmp_path):
    anchors = dict(list(face.result.anchors.items())[17:])
    first = symgui.fit_photo(sample_portrait(), anchors, "paper")
    first.save(tmp_path)
    again = symgui.fit_photo(sample_portrait(), like=tmp_path / "fit.json")
    assert again.parameters.to_plain() == first.parameters.to_plain() != face.parameters.to_plain()


def test_a_landmark_file_beside_the_photo_is_used_and_blamed(run, face, tmp_path):
    photo = shutil.copy(sample_portrait(), tmp_path / "a.png")
    in_line = {name: symgui.Anchor(anchor.x, 100.0) for name, anchor in face.result.anchors.items()}
    write_landmarks(tmp_path / "a.pts", [Sheet(photo, [in_line])])
    status, errors = run("fit", photo, "--out", tmp_path / "out")
    assert status == 1
    assert errors.count("\n") == 1
    assert "a.pts: the anchors lie on one line" in errors
    assert not any((tmp_path / "out").iterdir())


def test_an_output_folder_that_cannot_be_made_is_one_line(run, tmp_path):
    (tmp_path / "file").touch()
    status, errors = run("fit", sample_portrait(), "--out", tmp_path / "file" / "out")
    assert (status, errors.count("\n")) == (1, 1)
    assert "cannot be written" in errors


def test_another_photos_earlier_fit_is_not_overwritten(folder, tmp_path):
    stem = sample_portrait().stem
    shutil.copytree(folder, tmp_path / "out" / stem)
    Image.new("RGB", (9, 9)).save(other := tmp_path / f"{stem}.png")
    assert photo_folders([other], tmp_path / "out")[0].folder.name == f"{stem}-2"
    assert photo_folders([sample_portrait()], tmp_path / "out")[0].folder.name == stem


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda fit: fit.update(format=2), "format 2"),
        (lambda fit: fit.pop("parameters"), "parameters"),
        (lambda fit: fit["parameters"].pop("light"), "light"),
        (lambda fit: fit["parameters"]["identity"]["shape"].pop(), "shape has"),
        (lambda fit: fit["parameters"]["camera"].update(size=[10**6, 10**6]), "impossible size"),
        (lambda fit: fit["parameters"]["camera"].update(scale="big"), "not a symgui fit"),
        (lambda fit: fit["model"].update(hash="0" * 64), "model"),
    ],
)
def test_a_damaged_fit_file_is_refused_with_the_cause(run, folder, tmp_path, spoil, cause):
    spoil(fit := read(folder))
    (tmp_path / "fit.json").write_text(json.dumps(fit))
    status, errors = run("render", tmp_path / "fit.json", "--out", tmp_path / "out.png")
    assert (status, errors.count("\n")) == (1, 1)
    assert "fit.json" in errors
    assert cause in errors
    assert not (tmp_path / "out.png").exists()


def test_help_loads_nothing_heavy():
    program = "import sys, symgui.cli.main; sys.exit(bool({'numpy', 'rich', 'PySide6'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
