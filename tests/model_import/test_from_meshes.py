import numpy as np
import pytest
import trimesh
from PIL import Image
from scipy.spatial.transform import Rotation

from symgui.errors import InputError
from symgui.io.models.mesh_file import read_mesh
from symgui.mesh.alignment import align
from symgui.model_import.from_meshes import build_from_meshes
from tests.model_files import random_model, write_obj


def test_the_model_spans_its_meshes_whatever_their_poses(tmp_path, small_model, model):
    random = np.random.default_rng(0)
    people = [small_model.shape.sample(random.standard_normal(12)) for _ in range(5)]
    skins = [small_model.albedo.mean.clip(0, 1) * tone for tone in (0.5, 0.6, 0.8, 1.0)]
    for i, person in enumerate(people[:4]):
        posed = Rotation.from_rotvec(0.3 * i * random.standard_normal(3)).apply(person) + 20 * i
        write_obj(tmp_path / f"person {i}" / "mesh.obj", posed / 1000, small_model.triangles, skins[i])
    trimesh.Trimesh(people[4] / 1000, small_model.triangles, process=False).export(tmp_path / "z.PLY", "ply")

    built = build_from_meshes(tmp_path, "mine", model)
    assert (built.shape.count, built.albedo.count) == (4, 1)
    assert np.abs(built.shape.mean - np.mean(people, axis=0)).max() < 5
    np.testing.assert_allclose(built.albedo.mean, np.mean(skins, axis=0), atol=1e-4)
    basis, scores = built.shape.basis.reshape(-1, 4), []
    for person in people:
        rotated = (person - person.mean(axis=0)) @ align(person, built.shape.mean).rotation.T
        offsets = (rotated + built.shape.mean.mean(axis=0) - built.shape.mean).ravel()
        scores.append(np.linalg.lstsq(basis, offsets)[0])
        assert np.abs(basis @ scores[-1] - offsets).max() < 0.05
    np.testing.assert_allclose(np.std(scores, axis=0, ddof=1), 1, atol=0.01)


def test_colours_from_a_texture_and_from_a_ply(tmp_path):
    vertices, triangles, colours = np.eye(3), np.array([[0, 1, 2]]), np.eye(3, dtype=np.uint8) * 255
    Image.fromarray(np.array([[colours[0], colours[1]], [colours[2], colours[2]]])).save(
        tmp_path / "my skin.png"
    )
    (tmp_path / "m.mtl").write_text("newmtl skin\r\nmap_Kd my skin.png\r\n")
    write_obj(
        tmp_path / "m.obj",
        vertices,
        triangles,
        uvs=np.array([[(0, 1), (1, 1), (0.2, 0.2)]]),
        header="mtllib m.mtl",
    )
    trimesh.Trimesh(vertices, triangles, vertex_colors=colours, process=False).export(tmp_path / "m.ply")
    for name in ("m.obj", "m.ply"):
        assert np.array_equal(read_mesh(tmp_path / name).colours, np.eye(3))


@pytest.mark.parametrize(
    ("second", "cause"),
    [
        (None, "two or more"),
        (lambda v, t: (v[:-1], t[:-1]), "b.obj: has 11 vertices"),
        (lambda v, t: (v, t * 5 % 12), "b.obj: joins its vertices otherwise"),
        (lambda v, t: (v * np.nan, t), "b.obj: .* NaN"),
        (lambda v, t: (v + 1, t), "same shape"),
        (lambda v, t: (v * 1000, t), "b.obj: .* times the size"),
    ],
)
def test_meshes_that_make_no_model(tmp_path, model, second, cause):
    raw = random_model()
    write_obj(tmp_path / "a.obj", raw.shape.mean, raw.triangles)
    if second:
        write_obj(tmp_path / "b.obj", *second(raw.shape.mean, raw.triangles))
    with pytest.raises(InputError, match=cause):
        build_from_meshes(tmp_path, "mine", model)
