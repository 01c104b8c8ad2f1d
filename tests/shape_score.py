"""The scanned head of the test data, and measures of shape that only tests use."""

import json
from pathlib import Path

import numpy as np
import trimesh

from symgui.analysis.shape_score import Scan
from symgui.arrays import Array
from symgui.landmarks.schemes import IBUG68
from symgui.mesh.alignment import align
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel, Part


def read_scan(folder: Path) -> Scan:
    mesh = trimesh.load(folder / "head.ply", process=False)
    landmarks = json.loads((folder / "truth.json").read_text(encoding="utf-8"))["landmarks_3d"]
    return Scan(np.array(mesh.vertices), np.array(mesh.faces), np.array(landmarks))


def shape_distance(model: MorphableModel, first: Array, second: Array) -> float:
    """The mean distance between two shapes' vertices over the face's skin, after a similarity alignment."""
    face = model.face_mask & (model.parts == Part.SKIN)
    return float(lengths(align(first[face], second[face]).apply(first[face]) - second[face]).mean())


def lid_gaps(model: MorphableModel, vertices: Array) -> Array:
    """(2,) millimetres between the lids of the right and the left eye."""
    heights = model.anchor_points(IBUG68).of(vertices)[:, 1]
    return (heights[[[37, 38], [43, 44]]] - heights[[[41, 40], [47, 46]]]).mean(axis=1)
