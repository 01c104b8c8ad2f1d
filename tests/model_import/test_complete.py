from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from symgui.io.models.formats import locate, read_raw
from symgui.io.models.raw import BadModel
from symgui.landmarks.schemes import ALL_NAMES, IBUG68
from symgui.mesh.topology import border_loops
from symgui.mesh.triangle_mesh import TriangleMesh
from symgui.model.pca import Pca
from symgui.model_import.complete import complete
from symgui.model_import.mirror import mirror_map
from symgui.model_import.mirror_quality import mirror_quality
from symgui.model_import.placing import place
from symgui.model_import.uvs import overlap, usable_uvs
from tests import model_files as files

INNER = IBUG68[27:]


@pytest.fixture(scope="module")
def stranger(model):
    return files.stranger(model)


def anchor_gaps(model, names, places):
    return np.linalg.norm(model.anchor_points(names).of(model.shape.mean) - places, axis=1)


def test_a_bare_mesh_gets_all_that_a_fit_needs_and_a_wrong_table_is_ignored(model, stranger):
    raw, anchors = stranger
    derived = complete(replace(raw, anchors={name: 7 * i for i, name in enumerate(INNER)}), model, "stranger")
    assert np.array_equal(derived.shape.mean, raw.shape.mean)
    assert set(derived.anchor_names) >= set(ALL_NAMES) and len(derived.edge_curves) == len(model.edge_curves)
    assert anchor_gaps(derived, INNER, anchors[[model.anchor_names.index(name) for name in INNER]]).mean() < 2
    places = ("left_pupil", "nose_tip", "lower_lip_bottom", "right_jaw_5")
    assert derived.anchor_points(places).of(derived.regions).argmax(axis=1).tolist() == [0, 1, 2, 3]
    np.testing.assert_allclose(derived.regions.sum(axis=1), 1, atol=1e-4)
    pupil, cheek = (
        derived.anchor_points(["left_pupil", "left_cheekbone_2"]).of(derived.albedo.mean).mean(axis=1)
    )
    assert pupil < 0.7 * cheek
    assert derived.face_mask.mean() > 0.85
    assert mirror_quality(derived).mean_gap < 2.5
    covered, twice = overlap(derived.uvs)
    assert covered > 0.6 and twice < 1e-3 and 0 <= derived.uvs.min() <= derived.uvs.max() <= 1


@pytest.mark.parametrize(
    ("angles", "unit", "tolerance"), [((90, 0, 180), 1e-3, 0.01), ((50, 130, -35), 0.037, 9)]
)
def test_other_axes_units_and_winding(model, stranger, angles, unit, tolerance):
    raw, matrix = stranger[0], unit * Rotation.from_euler("xyz", angles, degrees=True).as_matrix()
    shape = Pca(raw.shape.mean @ matrix.T + 900 * unit, matrix @ raw.shape.basis)
    placed, _ = place(replace(raw, shape=shape, triangles=raw.triangles[:, ::-1]), model)
    shifts = placed.shape.mean - raw.shape.mean
    assert np.abs(shifts - shifts.mean(axis=0)).max() < tolerance and np.abs(shifts).max() < 40
    assert np.abs(placed.shape.basis - raw.shape.basis).max() < tolerance / 10
    assert np.array_equal(placed.triangles, raw.triangles)


def test_an_egg_is_no_face(model):
    import trimesh

    egg = trimesh.creation.icosphere(3)
    shape = Pca(np.float32(egg.vertices * (75, 110, 90)), np.ones((len(egg.vertices), 3, 1), np.float32))
    with pytest.raises(BadModel, match="does not look like a face"):
        place(replace(files.random_model(), shape=shape, triangles=np.int32(egg.faces)), model)


def test_topology_gives_the_mirror_of_a_lopsided_head(model):
    person = model.shape.sample(1.5 * np.random.default_rng(0).standard_normal(model.shape.count))
    found = mirror_map(TriangleMesh(person + np.float32([0.7, 0, 0]), model.triangles))
    assert np.mean(found == model.mirror) > 0.99


@pytest.mark.parametrize("own", ["none", "tiles", "collapsed"])
def test_a_whole_head_gets_a_layout_without_overlaps(model, own):
    skin = TriangleMesh(model.shape.mean, model.triangles)
    tiles = model.uvs + model.parts[model.triangles[:, :1, None]]
    uvs = {"none": None, "tiles": tiles, "collapsed": 0 * model.uvs}[own]
    found = usable_uvs(
        skin, uvs, np.ones(len(model.triangles)), model.shape.mean[model.face_mask].mean(axis=0)
    )
    covered, twice = overlap(found)
    assert covered > 0.3 and twice < 1e-3 and 0 <= found.min() <= found.max() <= 1


def test_surrey_with_its_tables_withheld(model, data):
    folder = data / "models" / "surrey"
    raw = read_raw(locate(folder)[0])
    surrey = complete(replace(raw, anchors={}), model, "surrey")
    names = [name for name in IBUG68 if name in raw.anchors]
    assert anchor_gaps(surrey, names, raw.shape.mean[[raw.anchors[name] for name in names]]).mean() < 3
    assert np.mean(surrey.mirror[:845] == np.loadtxt(folder / "sfm_reference_symmetry.txt") - 1) >= 0.99
    assert np.array_equal(surrey.shape.basis, raw.shape.basis) and np.array_equal(
        surrey.shape.mean, raw.shape.mean
    )
    assert (len(border_loops(raw.triangles)), len(border_loops(surrey.triangles))) == (2, 1)
    assert overlap(surrey.uvs[len(raw.uvs) :])[0] > 0.005 and overlap(surrey.uvs)[1] < 1e-4
    np.testing.assert_allclose(surrey.uvs[: len(raw.uvs)], raw.uvs, atol=1e-6)
