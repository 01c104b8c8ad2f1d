import io
import pickle
import struct
import zipfile
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest

from symgui.errors import InputError
from symgui.io.models.formats import read_raw
from symgui.model.pca import Pca
from tests import model_files as files
from tests.fuzz_models import WRITERS, fuzz

TRUTH = files.random_model()


def refusal(path):
    with pytest.raises(InputError) as caught:
        read_raw(path)
    message = str(caught.value)
    assert message.startswith(str(path)) and "\n" not in message
    return message.removeprefix(str(path))


@pytest.mark.parametrize("name", WRITERS)
def test_a_cut_or_wrong_file(tmp_path, name):
    path = WRITERS[name](tmp_path / name, TRUTH)
    whole = path.read_bytes()
    for content in (whole[: len(whole) // 2], whole[:-40], b""):
        path.write_bytes(content)
        assert "cut short" in refusal(path)
    path.write_bytes(b"<html>Please log in</html>" * 20)
    refusal(path)


@pytest.mark.parametrize("name", [*WRITERS, "ict"])
def test_nan_and_stray_triangles(tmp_path, name):
    write, mean = WRITERS.get(name, files.write_ict), TRUTH.shape.mean.copy()
    mean[3, 1] = np.nan
    assert "NaN" in refusal(write(tmp_path / name, replace(TRUTH, shape=Pca(mean, TRUTH.shape.basis))))
    stray = replace(TRUTH, triangles=TRUTH.triangles + 1, uvs=None)
    assert "out of the range" in refusal(write(tmp_path / name, stray))


@pytest.mark.parametrize("name", WRITERS)
def test_a_basis_for_another_mesh(tmp_path, name):
    other = files.random_model(vertices=13)
    mixed = replace(TRUTH, shape=Pca(TRUTH.shape.mean, other.shape.basis), expressions=other.expressions)
    assert "basis has the size" in refusal(WRITERS[name](tmp_path / name, mixed))


def test_colours_for_another_mesh(tmp_path):
    mixed = replace(TRUTH, albedo=files.random_model(vertices=13).albedo)
    assert "colour model has 13 vertices" in refusal(files.write_basel_mat(tmp_path / "m.mat", mixed))


def test_headers_that_claim_more_than_the_file_holds(tmp_path):
    (tmp_path / "m.bin").write_bytes(struct.pack("<Iii", 1, 2**31 - 1, 2**31 - 1))
    assert "should take" in refusal(tmp_path / "m.bin")

    with h5py.File(tmp_path / "m.h5", "w") as file:
        file.create_dataset("shape/model/mean", (3 * 10**7,), "f4")
    assert "header claims" in refusal(tmp_path / "m.h5")

    (tmp_path / "m.pkl").write_bytes(b"\x80\2}r" + struct.pack("<I", 2**32 - 1) + b".")
    assert "no array v_template" in refusal(tmp_path / "m.pkl")

    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(
        header, {"descr": "<f4", "fortran_order": False, "shape": (10**7, 3)}
    )
    with zipfile.ZipFile(tmp_path / "m.npz", "w") as archive:
        archive.writestr("v_template.npy", header.getvalue())
    assert "header claims" in refusal(tmp_path / "m.npz")

    whole = files.write_basel_mat(tmp_path / "m.mat", TRUTH).read_bytes()
    (tmp_path / "m.mat").write_bytes(whole.replace(struct.pack("<ii", 36, 4), struct.pack("<ii", 10**8, 199)))
    assert "header claims" in refusal(tmp_path / "m.mat")


def test_a_matlab_array_of_an_unknown_type(tmp_path):
    whole = files.write_basel_mat(tmp_path / "m.mat", TRUTH).read_bytes()
    (tmp_path / "m.mat").write_bytes(whole.replace(b"shapeMU\0\7\0", b"shapeMU\0\7\x55"))
    assert "damaged" in refusal(tmp_path / "m.mat")


def test_an_incomplete_ict_folder(tmp_path):
    folder = files.write_ict(tmp_path / "ict", TRUTH)
    (folder / "jawOpen.obj").write_text("v 0 0 0\n")
    assert "jawOpen.obj has 1 vertices" in refusal(folder)
    (folder / "identity001.obj").unlink()
    assert "identity001.obj is missing" in refusal(folder)


def test_nothing_in_a_model_is_run(tmp_path):
    class Touch:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    (tmp_path / "m.pkl").write_bytes(pickle.dumps({"v_template": Touch()}))
    assert "nothing was run" in refusal(tmp_path / "m.pkl")
    np.savez(tmp_path / "m.npz", v_template=np.array([Touch()]))
    assert "not an array of numbers" in refusal(tmp_path / "m.npz")
    assert not (tmp_path / "ran").exists()


def test_an_h5_file_does_not_read_other_files(tmp_path):
    other = files.write_basel_h5(tmp_path / "other.h5", TRUTH)
    with h5py.File(tmp_path / "m.h5", "w") as file:
        file["shape"] = h5py.ExternalLink(str(other), "shape")
    assert "another file" in refusal(tmp_path / "m.h5")


@pytest.mark.parametrize("name", WRITERS)
def test_damaged_files_are_read_or_refused(tmp_path, name):
    assert fuzz(tmp_path / name, rounds=6 if name.endswith(".mat") else 25) > 0
