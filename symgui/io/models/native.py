"""The `.symmodel` file: a zip of plain NumPy arrays and a JSON header, listed in docs/built-in-model.md."""

import hashlib
import zipfile
from collections.abc import Mapping
from pathlib import Path

import msgspec
import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from symgui.arrays import Array
from symgui.errors import InputError
from symgui.io.atomic import atomic_path
from symgui.mesh.surface import SurfacePoints
from symgui.model.morphable import REGIONS, Expressions, MorphableModel, Part
from symgui.model.pca import Pca

SUFFIX = ".symmodel"
FORMAT = 1
LARGEST_BYTES = 4 * 2**30
"""The most that a file's arrays may take once unpacked: some ten times the largest public model."""


class _Version(msgspec.Struct):
    format: int


class _Header(_Version):
    name: str
    digest: str
    source: str
    licence: str
    expression_names: tuple[str, ...]
    expressions_one_sided: bool
    anchor_names: tuple[str, ...]
    edge_lengths: tuple[int, ...]


def write_model(path: Path, model: MorphableModel, refinement: sparse.csr_array | None = None) -> None:
    """Store `model` exactly, or compactly if `refinement` is given.

    `refinement` (V, C) makes every shape component and expression from its values at C control points. Only
    those values are then stored, in 16 bits, and the albedo components in 8. A model with an empty digest
    gets the hash of its stored arrays.
    """
    curves = model.edge_curves or (model.anchors[:0],)
    arrays = {
        "shape_mean": model.shape.mean,
        "shape_basis": model.shape.basis,
        "albedo_mean": model.albedo.mean,
        "albedo_basis": model.albedo.basis,
        "expression_basis": model.expressions.basis,
        "expression_deviations": model.expressions.deviations,
        "triangles": model.triangles,
        "uvs": model.uvs,
        "mirror": model.mirror,
        "parts": model.parts,
        "face_mask": model.face_mask,
        "regions": model.regions,
        "anchor_corners": model.anchors.corners,
        "anchor_weights": model.anchors.weights,
        "edge_corners": np.concatenate([curve.corners for curve in curves]),
        "edge_weights": np.concatenate([curve.weights for curve in curves]),
    }
    if refinement is not None:
        arrays |= _compacted(model, refinement)
    arrays = {name: np.ascontiguousarray(values) for name, values in arrays.items()}
    header = _Header(
        FORMAT, model.name, model.digest or _hash(arrays), model.source, model.licence,
        model.expressions.names, model.expressions.one_sided, model.anchor_names,
        tuple(len(curve) for curve in model.edge_curves),
    )  # fmt: skip
    arrays["header"] = np.frombuffer(msgspec.json.encode(header), np.uint8)
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        (np.savez if refinement is None else np.savez_compressed)(file, allow_pickle=False, **arrays)


def read_model(path: Path) -> MorphableModel:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_BYTES:
                raise ValueError(f"it unpacks to more than {LARGEST_BYTES >> 30} GB")
            arrays = {
                Path(name).stem: np.lib.format.read_array(archive.open(name), allow_pickle=False)
                for name in archive.namelist()
            }
        header = arrays.pop("header").tobytes()
        if (version := msgspec.json.decode(header, type=_Version).format) != FORMAT:
            raise InputError(f"{path}: is a model of format {version}; this symgui reads format {FORMAT}")
        return _assembled(msgspec.json.decode(header, type=_Header), arrays)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error
    except KeyError as error:
        raise InputError(f"{path}: is not a symgui model: it has no {error.args[0]}") from error
    except InputError:
        raise
    except Exception as error:  # zipfile, zlib, numpy and msgspec each have their own.
        raise InputError(f"{path}: is not a symgui model, or is damaged: {error}") from error


def _hash(arrays: Mapping[str, Array]) -> str:
    digest = hashlib.sha256()
    for values in arrays.values():
        digest.update(values.tobytes())
    return digest.hexdigest()


def _compacted(model: MorphableModel, refinement: sparse.csr_array) -> dict[str, Array]:
    solve = splu((refinement.T @ refinement).astype(float).tocsc()).solve

    def at_controls(basis: Array) -> Array:
        flat = solve(refinement.T @ basis.reshape(len(basis), -1).astype(float))
        return flat.reshape(len(flat), *basis.shape[1:])

    return {
        "refinement_weights": refinement.data.astype(np.float32),
        "refinement_columns": refinement.indices.astype(np.int32),
        "refinement_starts": refinement.indptr.astype(np.int32),
        **_quantised("shape_basis", at_controls(model.shape.basis), np.int16),
        **_quantised("expression_basis", at_controls(model.expressions.basis), np.int16),
        **_quantised("albedo_basis", model.albedo.basis, np.int8),
    }


def _quantised(name: str, basis: Array, kind: type[np.signedinteger]) -> dict[str, Array]:
    steps = (np.abs(basis).max(axis=(0, 1)).clip(1e-12) / np.iinfo(kind).max).astype(np.float32)
    return {name: np.rint(basis / steps).astype(kind), f"{name}_steps": steps}


def _assembled(header: _Header, arrays: Mapping[str, Array]) -> MorphableModel:
    def take(name: str, kind: type, *shape: int | None, below: int | None = None) -> Array:
        """The named array, checked against `shape` (None is any length) and, for indices, their bound."""
        values = arrays[name]
        fits = values.ndim == len(shape) and all(
            wanted in (None, length) for wanted, length in zip(shape, values.shape, strict=True)
        )
        if not fits or not np.can_cast(values.dtype, np.int64 if below else float):
            raise ValueError(f"{name} holds {values.dtype} of shape {values.shape}")
        if below and values.size and not 0 <= values.min() <= values.max() < below:
            raise ValueError(f"{name} has an entry outside 0 to {below - 1}")
        values = np.ascontiguousarray(values, dtype=kind)
        if not np.isfinite(values).all():
            raise ValueError(f"{name} has an entry that is not a number")
        return values

    def basis(name: str, components: int | None = None, refined: bool = False) -> Array:
        refined = refined and "refinement_starts" in arrays
        values = take(name, np.float32, None if refined else count, 3, components)
        if f"{name}_steps" in arrays:
            values *= take(f"{name}_steps", np.float32, values.shape[2])
        if not refined:
            return values
        weights = take("refinement_weights", np.float32, None)
        columns = take("refinement_columns", np.int32, len(weights), below=max(len(values), 1))
        starts = take("refinement_starts", np.int32, count + 1, below=len(weights) + 1)
        refinement = sparse.csr_array((weights, columns, starts), shape=(count, len(values)))
        refinement.check_format()
        return (refinement @ values.reshape(len(values), -1)).reshape(count, 3, values.shape[2])

    def points(name: str, length: int) -> SurfacePoints:
        corners = take(f"{name}_corners", np.int32, length, 3, below=count)
        return SurfacePoints(corners, take(f"{name}_weights", np.float32, length, 3))

    mean = take("shape_mean", np.float32, None, 3)
    count, expressions = len(mean), len(header.expression_names)
    if count < 3 or not arrays["triangles"].size:
        raise ValueError("it has no mesh")
    triangles = take("triangles", np.int32, None, 3, below=count)
    return MorphableModel(
        name=header.name,
        digest=header.digest,
        source=header.source,
        licence=header.licence,
        shape=Pca(mean, basis("shape_basis", refined=True)),
        albedo=Pca(take("albedo_mean", np.float32, count, 3), basis("albedo_basis")),
        expressions=Expressions(
            header.expression_names,
            basis("expression_basis", expressions, refined=True),
            take("expression_deviations", float, expressions),
            header.expressions_one_sided,
        ),
        triangles=triangles,
        uvs=take("uvs", np.float32, len(triangles), 3, 2),
        mirror=take("mirror", np.int32, count, below=count),
        parts=take("parts", np.uint8, count, below=len(Part)),
        face_mask=take("face_mask", bool, count),
        regions=take("regions", np.float32, count, len(REGIONS)),
        anchor_names=header.anchor_names,
        anchors=points("anchor", len(header.anchor_names)),
        edge_curves=points("edge", sum(header.edge_lengths)).split(header.edge_lengths),
    )
