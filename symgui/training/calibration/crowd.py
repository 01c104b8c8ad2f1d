"""What everyday photos of all ages teach: how children and old people differ, and what a smile does.

Each age is fitted around MakeHuman's guess at it. The mean of those fits is right in what photos show, and
keeps the guess for what they do not. Identity cannot depend on expression, so whatever part of the fitted
shapes goes with the smile belongs in its blend shapes.
"""

import csv
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.errors import InputError
from symgui.fitting.pipeline import fit
from symgui.fitting.request import FitRequest
from symgui.io.photo.file import read_photo
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel
from symgui.model.pca import Pca, combine
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.training.calibration.aged_skin import skin_pattern
from symgui.training.calibration.learning_recipe import LEARNING

AGES = {
    "baby": ("0-2",),
    "child": ("3-9",),
    "adult": ("20-29", "30-39", "40-49"),
    "old": ("60-69", "more than 70"),
}
"""FairFace's bands."""
SMILES = ("smile", "grin")
_MOST_PHOTOS = 50
_WIDEST_YAW = 40.0
_RIDGE = 2.0
"""Each slope is held back as by two full smiles that changed nothing."""
_SMILE_REACH = (65.0, 50.0, 70.0)
"""Millimetres from the upper lip. What seems to go with a smile farther away is chance."""


@dataclass(frozen=True, eq=False)
class Crowd:
    ages: dict[str, Array]
    """(V, 3) from an adult to each of `AGES`."""
    smiles: Array
    """(V, 3, 2) what each of `SMILES` lacks."""


def photos_of(fairface: Path, age: str, learnt_from: bool = True) -> list[Path]:
    """Those with an even number are learnt from, and the others are left for measuring."""
    try:
        rows = list(csv.DictReader((fairface / "labels.csv").read_text("utf-8").splitlines()))
    except OSError as error:
        raise InputError(f"{fairface}: should hold FairFace's photos and labels.csv") from error
    paths = [fairface / row["file"] for row in rows if row["age"] in AGES[age]]
    return [path for path in paths if (int(path.stem) % 2 == 0) == learnt_from]


def fit_age(draft: MorphableModel, guess: Array, paths: list[Path]) -> list[tuple[Parameters, Array]]:
    """Fits of `draft` with its mean moved by `guess` (V, 3), each with its photo's `skin_pattern`."""
    model = replace(draft, shape=Pca(draft.shape.mean + guess, draft.shape.basis))
    requests = (
        FitRequest.of(model, photo, face.anchors(), LEARNING)
        for photo in map(read_photo, paths)
        if (face := detect_largest_face(photo))
    )
    fits = ((request, fit(request).parameters) for request in requests)
    kept = (
        (found, skin_pattern(request, Scene(model, found)))
        for request, found in fits
        if abs(found.camera.angles[0]) < _WIDEST_YAW
    )
    return list(islice(kept, _MOST_PHOTOS))


def learn_crowd(draft: MorphableModel, guesses: dict[str, Array], fits: dict[str, list[Parameters]]) -> Crowd:
    """One regression of the shape on the age and the smile."""
    everyone = [one for age in AGES for one in fits[age]]
    membership = np.repeat(np.eye(len(AGES)), [len(fits[age]) for age in AGES], axis=0)
    smiling = [draft.expressions.names.index(name) for name in SMILES]
    design = np.hstack([membership, [one.expression[smiling] for one in everyone]])
    penalty = np.diag([0] * len(AGES) + [_RIDGE] * len(SMILES))
    effects = np.linalg.solve(
        design.T @ design + penalty, design.T @ [one.identity.shape for one in everyone]
    )
    moves = combine(draft.shape.basis, effects.T)
    means = {age: guesses[age] + moves[..., index] for index, age in enumerate(AGES)}
    from_lip = draft.shape.mean - draft.anchor_points(["upper_lip_top"]).of(draft.shape.mean)
    smiles = moves[..., len(AGES) :] * smoothstep(lengths(from_lip / _SMILE_REACH), 1.5, 0.9)[:, None, None]
    return Crowd({age: mean - means["adult"] for age, mean in means.items()}, smiles)
