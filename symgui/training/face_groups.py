"""Learns how fitted shapes go with ancestry, sex and age: `python -m symgui.training.face_groups FAIRFACE`.

A caricature leaves these directions alone. They are kept as offsets of the anchors, which every model has.
"""

import csv
import io
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.io.atomic import write_atomically
from symgui.io.photo.file import read_photo
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.model.morphable import MorphableModel
from symgui.model.pca import combine
from symgui.model_store.library import load_model
from symgui.presentation.likeness import GROUPS_FILE
from symgui.resources import resource_path
from symgui.training.calibration.crowd import AGES

_WIDEST_YAW = 30.0
Labels = Mapping[str, str]


def labelled(fairface: Path, learnt_from: bool = True) -> list[Labels]:
    """Photos with an even number are learnt from, and the others are left for measuring."""
    rows = csv.DictReader((fairface / "labels.csv").read_text("utf-8").splitlines())
    return [row for row in rows if (int(Path(row["file"]).stem) % 2 == 0) == learnt_from]


def fitted_shape(model: MorphableModel, path: Path) -> Array | None:
    """(K,), or None if the photo has no face that looks roughly ahead."""
    face = detect_largest_face(photo := read_photo(path))
    if face is None or abs(face.angles[0]) > _WIDEST_YAW:
        return None
    # The last stage changes only the regions, which a caricature leaves alone.
    request = FitRequest.of(model, photo, face.anchors())
    return fit(replace(request, last_stage=len(request.inputs.recipe.stages) - 2)).parameters.identity.shape


def memberships(rows: Sequence[Labels]) -> Array:
    """(n, G) of 0 and 1: FairFace's seven groups, then female, baby, child and old."""
    races = sorted({row["race"] for row in rows})
    return np.array(
        [
            [row["race"] == race for race in races]
            + [row["gender"] == "Female"]
            + [row["age"] in AGES[age] for age in ("baby", "child", "old")]
            for row in rows
        ],
        float,
    )


def groups_file(model: MorphableModel, rows: Sequence[Labels], shapes: Sequence[Array]) -> bytes:
    """One regression of the shape on all the labels."""
    effects = np.linalg.lstsq(memberships(rows), np.array(shapes), rcond=None)[0]
    offsets = np.stack([model.anchors.of(combine(model.shape.basis, each)) for each in effects], axis=-1)
    np.savez(content := io.BytesIO(), names=model.anchor_names, offsets=offsets.astype(np.float32))
    return content.getvalue()


def main(fairface: Path) -> None:
    model = load_model()
    fits = [(row, fitted_shape(model, fairface / row["file"])) for row in labelled(fairface)]
    rows, shapes = zip(*(each for each in fits if each[1] is not None), strict=True)
    write_atomically(resource_path(GROUPS_FILE), groups_file(model, rows, shapes))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
