"""A model from the user's own registered meshes: section 2 of the paper."""

from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.io.models.mesh_file import list_meshes, read_mesh
from symgui.io.models.raw import MOST_COMPONENTS, RawModel, check_size
from symgui.io.text_file import error_context
from symgui.mesh.alignment import align
from symgui.mesh.topology import find_edges, half_edges
from symgui.model.morphable import MorphableModel
from symgui.model.pca import Pca
from symgui.model_import.complete import complete
from symgui.runtime.progress import Report, unreported, within


def build_from_meshes(
    folder: Path, name: str, template: MorphableModel, components: int = 199, report: Report = unreported
) -> MorphableModel:
    """Every mesh must have the same vertices in the same order. Poses may differ; units may not.

    Albedo is learnt from the meshes that have colours, or carried over from `template`, the built-in model.
    """
    files = list_meshes(folder)
    if len(files) < 2:
        raise InputError(f"{folder}: has {len(files)} OBJ or PLY meshes; a model needs two or more")
    first = read_mesh(files[0])
    with error_context(folder):
        check_size("its meshes", (len(files), *first.vertices.shape))
    shapes, colours = [], []
    for done, file in enumerate(files):
        report("Reading the meshes", 0.4 * done / len(files))
        mesh = read_mesh(file)
        if len(mesh.vertices) != len(first.vertices):
            raise InputError(
                f"{file}: has {len(mesh.vertices)} vertices, but {files[0].name} has {len(first.vertices)}; "
                "the meshes must be registered to one another"
            )
        if not _mostly_same(mesh.triangles, first.triangles):
            raise InputError(
                f"{file}: joins its vertices otherwise than {files[0].name}, so they are not registered"
            )
        if not 0.5 < (size := _size(mesh.vertices) / _size(first.vertices)) < 2:
            raise InputError(
                f"{file}: is {size:.3g} times the size of {files[0].name}; all need the same unit"
            )
        shapes.append(mesh.vertices)
        colours += [] if mesh.colours is None else [mesh.colours]

    report("Learning the components", 0.4)
    shape = _learn(_without_poses(shapes), components)
    if not shape.count:
        raise InputError(f"{folder}: all its meshes have the same shape")
    albedo = _learn(colours, components) if colours else None
    source = f"Built from {len(files)} meshes, {len(colours)} of them coloured"
    raw = RawModel(source, "That of the meshes", shape, first.triangles, albedo, uvs=first.uvs)
    with error_context(folder):
        return complete(raw, template, name, report=within(report, 0.5, 1))


def _size(vertices: Array) -> float:
    return max(float(np.sqrt(vertices.var(axis=0, dtype=float).sum())), 1e-12)


def _mostly_same(triangles: Array, others: Array) -> bool:
    """Exporters differ in how they order faces and split quads, so only the shared edges count."""
    return bool(np.mean(find_edges(others, *half_edges(triangles)) >= 0) > 0.6)


def _without_poses(shapes: list[Array]) -> list[Array]:
    """Generalised Procrustes alignment without scaling, since size belongs to the person."""
    mean = shapes[0]
    for _ in range(2):
        shapes = [
            (shape - shape.mean(axis=0)) @ align(shape, mean).rotation.T + mean.mean(axis=0)
            for shape in shapes
        ]
        mean = np.mean(shapes, axis=0)
    return shapes


def _learn(samples: list[Array], components: int) -> Pca:
    stack = np.array(samples, dtype=float)
    mean = stack.mean(axis=0)
    offsets = (stack - mean).reshape(len(stack), -1)
    variances, mixes = np.linalg.eigh(offsets @ offsets.T)
    kept = np.flatnonzero(variances > 1e-10 * np.sum(mean**2))[::-1][: min(components, MOST_COMPONENTS)]
    basis = offsets.T @ mixes[:, kept] / np.sqrt(max(len(stack) - 1, 1))
    return Pca(mean.astype(np.float32), basis.reshape(len(mean), 3, len(kept)).astype(np.float32))
