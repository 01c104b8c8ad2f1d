"""Writes a `RawModel` (millimetres, our axes) in each of the other tools' layouts."""

import json
import pickle
import struct
import sys
import types
from unittest import mock

import h5py
import numpy as np
from scipy import sparse
from scipy.io import savemat

from symgui.io.models.raw import RawModel, blend_shapes
from symgui.model.pca import Pca


def random_model(vertices=12, shapes=4, seed=0):
    """Numbers for a reader to get right. It is no face."""
    random = np.random.default_rng(seed)

    def draw(*shape, scale):
        return (scale * random.standard_normal(shape)).astype(np.float32)

    triangles = np.array([(i, i + 1, i + 2) for i in range(vertices - 2)], np.int32)
    return RawModel(
        "",
        "",
        Pca(draw(vertices, 3, scale=50), draw(vertices, 3, shapes, scale=2)),
        triangles,
        Pca(0.5 + draw(vertices, 3, scale=0.1), draw(vertices, 3, 3, scale=0.02)),
        blend_shapes({"jawOpen": draw(vertices, 3, scale=3), "mouthSmileLeft": draw(vertices, 3, scale=3)}),
        random.random((vertices, 2)).astype(np.float32)[triangles],
    )


def stranger(model, spacing=3.0, seed=1, shapes=12):
    """A face-only mesh of one of `model`'s people, with other vertices, no eyeballs and no symmetry.

    It is a height field seen from the front, as a scanner gives. Also returns that person's anchors (n, 3).
    """
    from scipy.spatial import Delaunay

    from symgui.mesh.raster import rasterise

    random = np.random.default_rng(seed)
    person = model.shape.sample(0.8 * random.standard_normal(model.shape.count))
    low, high = person[model.face_mask].min(axis=0)[:2], person[model.face_mask].max(axis=0)[:2]
    size = np.ceil((high - low) * 4).astype(int)
    raster = rasterise(
        (person[:, :2] - low) * 4, -person[:, 2], model.triangles, tuple(size), perspective=False
    )
    grid = np.stack(np.meshgrid(*(np.arange(4, n - 4, 4 * spacing) for n in size)), axis=-1).reshape(-1, 2)
    x, y = (grid + random.uniform(-spacing, spacing, grid.shape)).astype(int).T
    inside = raster.interpolate(model.face_mask)[y, x] > 0.5
    points = raster.surface[np.searchsorted(raster.covered, (y * size[0] + x)[inside])]
    vertices = points.of(person)
    triangles = Delaunay(vertices[:, :2]).simplices.astype(np.int32)
    short = np.ptp(vertices[triangles][..., :2], axis=1).max(axis=1) < 3 * spacing
    raw = RawModel("", "", Pca(vertices, points.of(model.shape.basis[..., :shapes])), triangles[short])
    return raw, model.anchors.of(person)


def _orthonormal(basis):
    flat = basis.reshape(3 * len(basis), -1)
    lengths = np.linalg.norm(flat, axis=0)
    return flat / lengths, lengths


def write_basel_mat(path, raw, compressed=False):
    found = {"tl": (raw.triangles[:, ::-1] + 1).astype(float)}
    for name, pca, unit in (("shape", raw.shape, 1000), ("tex", raw.albedo, 255)):
        columns, deviations = _orthonormal(pca.basis)
        found |= {
            f"{name}MU": unit * pca.mean.reshape(-1, 1),
            f"{name}PC": columns,
            f"{name}EV": unit * deviations[:, None],
        }
    savemat(path, found | {"notes": "text", "parts": {"nose": 1}}, do_compression=compressed)
    return path


def write_basel_h5(path, raw, scaled=False, landmarks=()):
    groups = {"shape": raw.shape, "color": raw.albedo}
    if raw.expressions:
        groups["expression"] = Pca(np.zeros_like(raw.shape.mean), raw.expressions.basis)
    with h5py.File(path, "w") as file:
        for name, pca in groups.items():
            columns, deviations = _orthonormal(pca.basis)
            file[f"{name}/model/mean"] = pca.mean.ravel()
            file[f"{name}/model/pcaBasis"] = columns * deviations if scaled else columns
            file[f"{name}/model/pcaVariance"] = deviations**2
            file[f"{name}/representer/cells"] = raw.triangles.T
        points = [{"id": name, "coordinates": raw.shape.mean[vertex].tolist()} for name, vertex in landmarks]
        file["metadata/landmarks/json"] = np.array([json.dumps(points).encode() + b"\0"])
    return path


def write_eos(path, raw, version=4, modes=False):
    """Version 1 leaves the expressions out. With `modes` they are written as a PCA."""

    def matrix(values):
        values = values.reshape(len(values), -1) if values.size else np.zeros((0, 0))
        return struct.pack("<ii", *values.shape) + values.astype("<f4").tobytes("F")

    def items(values, dtype):
        return struct.pack("<Q", len(values)) + np.asarray(values).astype(dtype).tobytes()

    def text(name):
        return struct.pack("<Q", len(name)) + name.encode()

    def block(pca):
        if pca is None:
            return 3 * matrix(np.zeros(0)) + items([], "<i4")
        columns, deviations = _orthonormal(pca.basis)
        return (
            matrix(pca.mean.ravel()) + matrix(columns) + matrix(deviations**2) + items(raw.triangles, "<i4")
        )

    parts = [struct.pack("<I", version), block(raw.shape), block(raw.albedo)]
    if version >= 2 and raw.expressions is None:
        parts += [b"\1"]
    elif version >= 2 and modes:
        parts += [b"\0", struct.pack("<i", 0), block(Pca(0 * raw.shape.mean, raw.expressions.basis))]
    elif version >= 2:
        parts += [b"\0", struct.pack("<iQ", 1, len(raw.expressions.names))]
        parts += [
            text(name) + matrix(raw.expressions.basis[..., i].ravel())
            for i, name in enumerate(raw.expressions.names)
        ]
    if version >= 3:
        parts += [b"\0", struct.pack("<Q", 1), text("nose.tip"), struct.pack("<i", 5)]
    uvs = np.zeros((0 if raw.uvs is None else len(raw.shape.mean), 2))
    if raw.uvs is not None:
        uvs[raw.triangles] = raw.uvs * (1, -1) + (0, 1)
    parts += [items(uvs, "<f8"), items([], "<i4") if version >= 4 else b""]
    path.write_bytes(b"".join(parts))
    return path


def write_obj(path, vertices, triangles, colours=None, uvs=None, header=""):
    rows = vertices if colours is None else np.hstack([vertices, colours])
    lines = [header, *("v " + " ".join(f"{value:.6f}" for value in row) for row in rows.tolist())]
    if uvs is None:
        lines += [f"f {a} {b} {c}" for a, b, c in (triangles + 1).tolist()]
    else:
        lines += [f"vt {u:.7f} {v:.7f}" for u, v in uvs.reshape(-1, 2).tolist()]
        lines += [
            f"f {a}/{3 * t + 1} {b}/{3 * t + 2} {c}/{3 * t + 3}"
            for t, (a, b, c) in enumerate((triangles + 1).tolist())
        ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n")
    return path


def write_ict(folder, raw):
    offsets = {f"identity{i:03}": raw.shape.basis[..., i] for i in range(raw.shape.count)}
    names = [name.replace("Left", "_L") for name in raw.expressions.names] if raw.expressions else []
    offsets |= {name: raw.expressions.basis[..., i] for i, name in enumerate(names)}
    for stem, offset in {"generic_neutral_mesh": 0, **offsets}.items():
        write_obj(folder / f"{stem}.obj", (raw.shape.mean + offset) / 10, raw.triangles, uvs=raw.uvs)
    (folder / "vertex_indices.json").write_text(json.dumps({"expressions": names}))
    return folder


def write_gnm(path, raw):
    found = {
        "template_vertex_positions": raw.shape.mean / 1000,
        "vertex_identity_basis": np.moveaxis(raw.shape.basis, 2, 0) / 1000,
        "expression_basis": raw.expressions and np.moveaxis(raw.expressions.basis, 2, 0) / 1000,
        "triangles": raw.triangles,
        "triangle_uvs": raw.uvs,
        "mirror_indices": raw.mirror,
        "vertex_group_names": np.array(["skin"]),
    }
    np.savez(path, **{name: values for name, values in found.items() if values is not None})
    return path


def write_flame(path, raw, protocol=2):
    """The identity components are padded with zeros to FLAME's 300."""
    identity = np.pad(raw.shape.basis, ((0, 0), (0, 0), (0, 300 - raw.shape.count)))
    found = {
        "v_template": raw.shape.mean.astype(float) / 1000,
        "shapedirs": np.asfortranarray(np.concatenate([identity, raw.expressions.basis], axis=2), float)
        / 1000,
        "f": raw.triangles.astype(np.uint32),
    }
    if path.suffix == ".npz":
        np.savez(path, **found, bs_style=np.array("lbs", dtype=object))
        return path
    chumpy = types.ModuleType("chumpy.ch")
    chumpy.Ch = type("Ch", (), {"__module__": "chumpy.ch"})
    wrapped = chumpy.Ch()
    vars(wrapped).update(x=found["shapedirs"], _dirty_vars={"x"}, _itr=None)
    with mock.patch.dict(sys.modules, {"chumpy": chumpy, "chumpy.ch": chumpy}):
        content = found | {
            "shapedirs": wrapped,
            "J_regressor": sparse.csc_matrix(np.eye(3)),
            "bs_style": "lbs",
        }
        path.write_bytes(pickle.dumps(content, protocol))
    return path
