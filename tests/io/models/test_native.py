import pickle
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from symgui.errors import InputError
from symgui.io.models.native import read_model, write_model
from symgui.mesh.surface import SurfacePoints
from symgui.model.morphable import Expressions, MorphableModel
from symgui.model.normals import mean_normals
from symgui.model.pca import Pca

COUNT = 12
REFINEMENT = sparse.csr_array(np.vstack([np.eye(6), (np.eye(6) + np.roll(np.eye(6), 1, axis=1)) / 2]))


@pytest.fixture
def small():
    rng = np.random.default_rng(0)

    def values(*shape):
        return rng.normal(size=shape).astype(np.float32)

    def refined(components):
        return (REFINEMENT @ values(6, 3 * components)).reshape(COUNT, 3, -1).astype(np.float32)

    points = SurfacePoints.at_vertices(np.arange(5))
    return MorphableModel(
        "small", "", "made up", "none",
        Pca(values(COUNT, 3), refined(4)), Pca(values(COUNT, 3), values(COUNT, 3, 2)),
        Expressions(("größer",), refined(1), np.ones(1), one_sided=False),
        np.arange(COUNT, dtype=np.int32).reshape(-1, 3), values(4, 3, 2), np.arange(COUNT, dtype=np.int32),
        np.zeros(COUNT, np.uint8), np.ones(COUNT, bool), values(COUNT, 4), tuple("abcde"), points,
        (points[:2], points[2:]),
    )  # fmt: skip


def stored(model, path, refinement=None):
    write_model(path, model, refinement)
    return read_model(path)


def test_a_model_comes_back_exactly(small, tmp_path):
    again = stored(small, tmp_path / "a.symmodel")
    assert np.array_equal(again.shape.basis, small.shape.basis)
    assert np.array_equal(again.albedo.basis, small.albedo.basis)
    assert np.array_equal(again.uvs, small.uvs)
    assert (again.expressions.names, again.expressions.one_sided) == (("größer",), False)
    assert [curve.corners[:, 0].tolist() for curve in again.edge_curves] == [[0, 1], [2, 3, 4]]


def test_a_model_may_lack_expressions_and_edges(small, tmp_path):
    bare = replace(small, expressions=Expressions((), np.zeros((COUNT, 3, 0)), np.zeros(0)), edge_curves=())
    again = stored(bare, tmp_path / "a.symmodel")
    assert again.expressions.basis.shape == (COUNT, 3, 0)
    assert again.edge_curves == ()


def test_a_compact_model_comes_back_closely(small, tmp_path):
    again = stored(small, tmp_path / "a.symmodel", REFINEMENT)
    assert again.shape.basis == pytest.approx(small.shape.basis, abs=1e-4)
    assert again.expressions.basis == pytest.approx(small.expressions.basis, abs=1e-4)
    assert again.albedo.basis == pytest.approx(small.albedo.basis, abs=0.02)


def test_the_digest_follows_the_content_unless_one_is_given(small, tmp_path):
    other = replace(small, shape=Pca(small.shape.mean + 1, small.shape.basis))
    first, same, changed, given = (
        stored(model, tmp_path / f"{index}.symmodel").digest
        for index, model in enumerate((small, small, other, replace(small, digest="abc")))
    )
    assert (tmp_path / "0.symmodel").read_bytes() == (tmp_path / "1.symmodel").read_bytes()
    assert first == same != changed
    assert given == "abc"


@pytest.mark.parametrize(
    ("name", "change", "cause"),
    [
        ("triangles", lambda values: values + 1, "triangles has an entry outside"),
        ("triangles", lambda values: values.astype(float), "triangles holds float64"),
        ("refinement_columns", lambda values: values + 6, "refinement_columns has an entry outside"),
        ("shape_mean", lambda values: values * np.nan, "not a number"),
        ("albedo_basis", lambda values: values[1:], "albedo_basis holds"),
        ("mirror", lambda values: values.astype(object), "allow_pickle"),
        ("uvs", None, "has no uvs"),
        ("header", lambda _: np.frombuffer(b'{"format": 2}', np.uint8), "format 2"),
    ],
)
def test_a_wrong_array_is_named(small, tmp_path, name, change, cause):
    write_model(path := tmp_path / "a.symmodel", small, REFINEMENT)
    with np.load(path) as archive:
        arrays = dict(archive)
    values = arrays.pop(name)
    with path.open("wb") as file:
        np.savez(file, **arrays, **({name: change(values)} if change else {}))
    with pytest.raises(InputError, match=cause):
        read_model(path)


def test_a_damaged_file_is_refused_or_still_right(small, tmp_path):
    whole = stored(small, path := tmp_path / "a.symmodel", REFINEMENT)
    content, rng, refused = path.read_bytes(), np.random.default_rng(0), 0
    for place in rng.integers(len(content), size=200):
        path.write_bytes(content[:place] + rng.bytes(1) + content[place + 1 :])
        try:
            assert np.array_equal(read_model(path).shape.basis, whole.shape.basis)
        except InputError as error:
            refused += str(path) in str(error)
    assert refused > 100


def test_another_zip_is_not_a_model(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.symmodel", "w") as archive:
        archive.writestr("notes.txt", "hello")
    with pytest.raises(InputError, match="not a symgui model"):
        read_model(path)


def test_a_pickled_model_leaves_its_derived_values_behind(model):
    normals = mean_normals(model)
    copy = pickle.loads(pickle.dumps(model))
    assert model.derived and not copy.derived
    assert np.array_equal(mean_normals(copy), normals)
