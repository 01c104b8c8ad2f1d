import json
import subprocess
import sys
from dataclasses import replace
from functools import partial

import h5py
import numpy as np
import pytest
from scipy.io import loadmat

from symgui.io.models.formats import locate, read_raw
from symgui.io.models.obj import parse_obj
from symgui.io.models.pickles import read_pickled_arrays
from tests import model_files as files

TRUTH = files.random_model()
LAYOUTS = {
    "basel.mat": (files.write_basel_mat, {"albedo"}),
    "packed.mat": (partial(files.write_basel_mat, compressed=True), {"albedo"}),
    "basel.h5": (files.write_basel_h5, {"albedo", "expressions"}),
    "statismo-0.8.H5": (partial(files.write_basel_h5, scaled=True), {"albedo", "expressions"}),
    "v1.bin": (partial(files.write_eos, version=1), {"albedo", "uvs"}),
    "v2.bin": (partial(files.write_eos, version=2), {"albedo", "uvs", "expressions"}),
    "v3.bin": (partial(files.write_eos, version=3, modes=True), {"albedo", "uvs", "expressions"}),
    "v4.bin": (files.write_eos, {"albedo", "uvs", "expressions"}),
    "FaceXModel": (files.write_ict, {"uvs", "expressions"}),
    "gnm.npz": (files.write_gnm, {"uvs", "expressions"}),
    "flame.npz": (files.write_flame, {"expressions"}),
    **{f"flame-{n}.pkl": (partial(files.write_flame, protocol=n), {"expressions"}) for n in (0, 2, 4, 5)},
}


def close(found, wanted):
    np.testing.assert_allclose(found, wanted, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_millimetres_and_deviations(tmp_path, name):
    write, holds = LAYOUTS[name]
    raw = read_raw(write(tmp_path / name, TRUTH))
    assert {part for part in ("albedo", "uvs", "expressions") if getattr(raw, part) is not None} == holds
    close(raw.shape.mean, TRUTH.shape.mean)
    close(raw.shape.basis[..., :4], TRUTH.shape.basis)
    assert raw.shape.basis.dtype == np.float32 and raw.shape.basis.flags.c_contiguous
    assert np.array_equal(raw.triangles, TRUTH.triangles)
    if "albedo" in holds:
        close(raw.albedo.sample(np.ones(3)), TRUTH.albedo.sample(np.ones(3)))
    if "uvs" in holds:
        close(raw.uvs, TRUTH.uvs)
    if "expressions" in holds:
        close(raw.expressions.basis, TRUTH.expressions.basis)
        assert raw.expressions.one_sided == (raw.expressions.names == TRUTH.expressions.names)


def test_basel_as_matlab_saves_it_with_v73(tmp_path):
    variables = loadmat(files.write_basel_mat(tmp_path / "old.mat", TRUTH))
    with h5py.File(tmp_path / "new.mat", "w", userblock_size=512) as file:
        file.update(
            {name: values.T for name, values in variables.items() if name.startswith(("shape", "tl"))}
        )
    close(read_raw(tmp_path / "new.mat").shape.basis, TRUTH.shape.basis)


def test_an_array_as_python_2_pickled_it(tmp_path):
    kind = b"cnumpy\ndtype\n(S'u1'\nI0\nI1\ntR(I3\nS'|'\nNNNI-1\nI-1\nI0\ntb"
    empty = b"cnumpy.core.multiarray\n_reconstruct\n(cnumpy\nndarray\n(I0\ntS'b'\ntR"
    (tmp_path / "old.pkl").write_bytes(
        b"(dS'f'\n" + empty + b"(I1\n(I2\nt" + kind + b"I00\nS'\\xff\\x80'\ntbs."
    )
    assert read_pickled_arrays(tmp_path / "old.pkl", ["f"])["f"].tolist() == [255, 128]


def test_named_positions_become_vertices(tmp_path):
    landmarks = [("center.nose.tip", 3), ("left.eye.corner_outer", 7), ("left.ear.helix.top", 1)]
    raw = read_raw(files.write_basel_h5(tmp_path / "basel.h5", TRUTH, landmarks=landmarks))
    assert raw.anchors == {"nose_tip": 3, "left_eye_outer": 7}


def test_eos_table_may_name_the_models_own_landmarks(tmp_path):
    (tmp_path / "ibug_to_4dfm.txt").write_text(
        '\ufeff[landmark_mappings]\r\n31 = "nose.tip"\r\n9 = 2\r\n', "utf-8"
    )
    assert read_raw(files.write_eos(tmp_path / "4dfm_head.bin", TRUTH)).anchors == {"nose_tip": 5, "chin": 2}


def test_gnm_keeps_its_mirror_table(tmp_path):
    mirror = np.arange(12)[::-1]
    assert np.array_equal(
        read_raw(files.write_gnm(tmp_path / "g.npz", replace(TRUTH, mirror=mirror))).mirror, mirror
    )


def test_an_ict_folder_is_found_from_above_or_by_a_file(tmp_path):
    folder = files.write_ict(tmp_path / "FaceXModel", TRUTH)
    (folder / "._identity000.obj").write_bytes(b"\0\5")
    (folder / "vertex_indices.json").write_text(json.dumps({"idx_to_landmark_verts": [4] * 68}))
    assert {locate(path)[0] for path in (tmp_path, folder, folder / "jawOpen.obj")} == {folder}
    assert read_raw(folder).anchors["left_mouth_corner"] == 4


def test_obj_with_quads_tabs_comments_and_backward_indices():
    mesh = parse_obj(
        "v 0 0 0 255 0 0\r\n v\t1 0 0 0 255 0 # x\r\nv 1 1 0 0 0 255\nv 0 1 0 0 0 0\nf -4//1 2//1 3//1 -1//1"
    )
    assert mesh.triangles.tolist() == [[0, 1, 2], [0, 2, 3]]
    assert mesh.colours[1].tolist() == [0, 1, 0] and mesh.uvs is None


def test_real_surrey(data):
    raw = read_raw(locate(data / "models" / "surrey")[0])
    assert raw.shape.basis.shape == (3448, 3, 63) and len(raw.triangles) == 6736 and raw.albedo is None
    assert raw.expressions.names == ("anger", "disgust", "fear", "happiness", "sadness", "surprise")
    points = {name: raw.shape.mean[vertex] for name, vertex in raw.anchors.items()}
    assert points["left_eye_outer"][0] - points["right_eye_outer"][0] == pytest.approx(92.4, abs=0.1)
    assert raw.shape.mean[:, 2].max() - points["nose_tip"][2] < 0.1
    v_of = dict(zip(raw.triangles.ravel(), raw.uvs[..., 1].ravel(), strict=True))
    assert v_of[raw.anchors["nose_tip"]] > v_of[raw.anchors["chin"]]


@pytest.mark.parametrize(("name", "vertices", "modes"), [("random-l4", 1529, 19), ("random-momo", 25, 10)])
def test_real_statismo(data, name, vertices, modes):
    path = data / "models" / "statismo" / f"{name}.h5"
    raw = read_raw(path)
    assert raw.shape.basis.shape == raw.albedo.basis.shape == (vertices, 3, modes)
    with h5py.File(path) as file:
        close((raw.shape.basis**2).sum(axis=(0, 1)), file["shape/model/pcaVariance"][()])
    if name == "random-l4":
        assert np.abs(raw.shape.mean[raw.anchors["left_eye_outer"]] - (43.4, 32.5, 86.5)).max() < 5
    else:
        assert len(raw.expressions.names) == 10


def test_a_script_without_a_main_guard_reads_a_matlab_file_once(tmp_path):
    files.write_basel_mat(tmp_path / "m.mat", TRUTH)
    script = tmp_path / "script.py"
    script.write_text(
        "from pathlib import Path\nfrom symgui.io.models.formats import read_raw\n"
        "print('reading')\nprint(read_raw(Path(__file__).with_name('m.mat')).shape.count)\n"
    )
    printed = subprocess.check_output([sys.executable, script], text=True)
    assert printed.split() == ["reading", str(TRUTH.shape.count)]
