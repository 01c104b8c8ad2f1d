"""Statismo's `.h5`, the layout of the Basel Face Models of 2017 and 2019."""

import json
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np

from symgui.arrays import Array
from symgui.io.landmarks.tlms import BASEL_NAMES
from symgui.io.models.basel_mat import LICENCE
from symgui.io.models.hdf5 import read_dataset
from symgui.io.models.raw import (
    BadModel,
    RawModel,
    deviations,
    expression_modes,
    linear_model,
    numbers,
    triangle_list,
)
from symgui.landmarks.schemes import IBUG68
from symgui.model.pca import Pca

# Basel's chin and nose wings are near iBUG's, but not near enough to pin a model's anchors on.
_SAME_POINTS = {
    theirs: ours
    for theirs, ours in BASEL_NAMES.items()
    if ours in IBUG68 and not ("chin" in theirs or "wing" in theirs)
}


def read_basel_h5(path: Path) -> RawModel:
    with h5py.File(path, "r") as file:
        shape = _read_pca(file, "shape", "shape")
        if shape is None:
            raise BadModel("it is no Basel 2017 or 2019 model: it has no shape/model/mean")
        triangles = triangle_list(_required(file, "shape/representer/cells").T, len(shape.mean))
        anchors = _read_anchors(file, shape.mean)
        albedo, modes = _read_pca(file, "color", "colour"), _read_pca(file, "expression", "expression")
    if modes is not None and modes.mean.shape == shape.mean.shape:
        shape = replace(shape, mean=shape.mean + modes.mean)
    expressions = None if modes is None else expression_modes(modes.basis)
    source = "Statismo file (Basel Face Model 2017 or 2019)"
    return RawModel(
        source, f"Its maker's terms. {LICENCE}", shape, triangles, albedo, expressions, anchors=anchors
    )


def _required(file: h5py.File, name: str) -> Array:
    values = read_dataset(file, name)
    if values is None:
        raise BadModel(f"it has no {name}")
    return values


def _read_pca(file: h5py.File, group: str, what: str) -> Pca | None:
    mean = read_dataset(file, f"{group}/model/mean")
    if mean is None:
        return None
    spread = deviations(what, _required(file, f"{group}/model/pcaVariance"))
    pca = linear_model(what, mean, _required(file, f"{group}/model/pcaBasis"), np.ones_like(spread))
    # Statismo 0.8 stores scaled columns and 0.9 unit ones. Setting each one's length suits both.
    lengths = np.sqrt(np.einsum("vck,vck->k", pca.basis, pca.basis, dtype=float))
    np.multiply(pca.basis, (spread.ravel() / np.maximum(lengths, 1e-20)).astype(np.float32), out=pca.basis)
    return pca


def _read_anchors(file: h5py.File, mean: Array) -> dict[str, int]:
    """The file gives positions on its reference mesh, which need not be the mean."""
    reference = read_dataset(file, "shape/representer/points")
    points = mean
    if reference is not None and reference.shape == mean.T.shape:
        points = numbers("the reference mesh", reference).T
    return {
        _SAME_POINTS[name]: int(np.linalg.norm(points - np.array(position, float), axis=1).argmin())
        for name, position in _landmark_positions(file).items()
        if name in _SAME_POINTS
    }


def _landmark_positions(file: h5py.File) -> dict[str, list[float] | list[str]]:
    if text := _read_text(file, "metadata/landmarks/json"):
        return {landmark["id"]: landmark["coordinates"] for landmark in json.loads(text)}
    rows = [line.split() for line in _read_text(file, "metadata/landmarks/text").splitlines()]
    return {row[0]: row[2:5] for row in rows if len(row) >= 5}


def _read_text(file: h5py.File, name: str) -> str:
    values = read_dataset(file, name)
    return "" if values is None or not values.size else bytes(values.flat[0]).decode().strip("\0 \n")
