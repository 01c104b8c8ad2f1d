"""A model's mean face, as files that other tools can score."""

import json
from pathlib import Path

from symgui.io.export.obj import obj_text
from symgui.io.output import Output
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import MorphableModel


def write_mean_face(folder: Path, model: MorphableModel, replace: bool = False) -> None:
    """`mesh.obj`, and `mean.json` with the iBUG points on it."""
    landmarks = model.anchor_points(IBUG68).of(model.shape.mean).astype(float).round(4)
    record = {"model": {"name": model.name, "hash": model.digest}, "landmarks_3d": landmarks.tolist()}
    mesh = obj_text(model, model.shape.mean)
    files = {folder / "mesh.obj": mesh, folder / "mean.json": json.dumps(record) + "\n"}
    Output(tuple(files), model.digest, replace=replace).write(files)
