"""An ICT-FaceKit folder: a neutral mesh, and one whole mesh for each identity mode and expression."""

import json
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.io.models.obj import parse_obj, parse_vertices, read_text
from symgui.io.models.raw import BadModel, RawModel, blend_shapes, linear_model
from symgui.landmarks.schemes import IBUG68
from symgui.runtime.progress import Report

NEUTRAL = "generic_neutral_mesh.obj"
TABLES = "vertex_indices.json"
_MILLIMETRES = 10
_FULL_COUNT, _OPAQUE_COUNT = 26_719, 24_591
"""The last vertices are tear film, eye shadows and lash cards, which only make sense half transparent."""


def model_folder(path: Path) -> Path | None:
    """The folder of meshes, given itself, one of its files, or the repository that holds it."""
    candidates = (path, path / "FaceXModel") if path.is_dir() else (path.parent,)
    return next((folder for folder in candidates if (folder / NEUTRAL).is_file()), None)


def model_files(folder: Path) -> list[Path]:
    """Every file that `read_ict` may read."""
    return sorted([*folder.glob("[!.]*.obj"), *folder.glob(TABLES)], key=lambda file: file.name)


def read_ict(folder: Path, report: Report) -> RawModel:
    try:
        neutral = parse_obj(read_text(folder / NEUTRAL))
    except BadModel as fault:
        raise BadModel(f"{NEUTRAL}: {fault}") from fault
    tables = json.loads(read_text(folder / TABLES)) if (folder / TABLES).exists() else {}
    others = [file.stem for file in model_files(folder) if file.name not in (NEUTRAL, TABLES)]
    identities = [stem for stem in others if stem.startswith("identity")]
    if not identities:
        raise BadModel("it has no shape components: identity000.obj and the rest are missing")
    expressions = tables.get("expressions", [stem for stem in others if stem not in identities])
    stems = [*(f"identity{i:03}" for i in range(len(identities))), *expressions]
    if missing := [stem for stem in stems if stem not in others]:
        raise BadModel(f"{missing[0]}.obj is missing")

    count = _OPAQUE_COUNT if len(neutral.vertices) == _FULL_COUNT else len(neutral.vertices)
    offsets = {}
    for done, stem in enumerate(stems):
        report("Reading the meshes", done / len(stems))
        offsets[stem] = _offset(folder / f"{stem}.obj", neutral.vertices)[:count] * _MILLIMETRES
    basis = np.stack([offsets.pop(stem) for stem in identities], axis=2)
    kept = (neutral.triangles < count).all(axis=1)
    return RawModel(
        "ICT-FaceKit, by the USC Institute for Creative Technologies",
        "MIT",
        linear_model("shape", neutral.vertices[:count] * _MILLIMETRES, basis),
        neutral.triangles[kept],
        expressions=blend_shapes({_arkit_name(stem): offsets[stem] for stem in offsets}) if offsets else None,
        uvs=None if neutral.uvs is None else neutral.uvs[kept],
        anchors=dict(zip(IBUG68, map(int, tables.get("idx_to_landmark_verts", ())), strict=False)),
    )


def _offset(file: Path, neutral: Array) -> Array:
    try:
        vertices = parse_vertices(read_text(file))[:, :3]
    except BadModel as fault:
        raise BadModel(f"{file.name}: {fault}") from fault
    if len(vertices) != len(neutral):
        raise BadModel(f"{file.name} has {len(vertices)} vertices, but {NEUTRAL} has {len(neutral)}")
    return vertices - neutral


def _arkit_name(stem: str) -> str:
    """ARKit's spelling, by which other tools and our own controls know an expression."""
    return stem.replace("_L", "Left").replace("_R", "Right")
