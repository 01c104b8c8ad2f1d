"""Real faces' depth, from joint fits of the London people's five views."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.fitting.pipeline import fit_views
from symgui.fitting.request import FitRequest
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import anchors_from_points
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import MorphableModel
from symgui.model.pca import combine
from symgui.training.calibration.learning_recipe import JOINT
from symgui.training.london import Person, ibug_from_template

_MEAN_TRUST = 0.6
"""How far the mean moves towards these people's. They are young, and mostly of one ancestry."""
_TRUST = 0.4
"""The share of the covariance that comes from these people; the rest stays the draft's."""


def side_views(person: Person) -> list[Path]:
    """Both profiles and both three-quarter views, without a smile. Some people have none."""
    return sorted((person.photo.parents[1] / "views").glob(f"{person.name}_0[1245].jpg"))


def joint_shape(draft: MorphableModel, person: Person) -> Array:
    """(K,) the coefficients that suit all of a person's photos."""
    marked = anchors_from_points(IBUG68, ibug_from_template(person.template))
    photos = [(read_photo(person.photo), marked)] + [
        (photo, face.anchors())
        for photo in map(read_photo, side_views(person))
        if (face := detect_largest_face(photo))
    ]
    requests = [FitRequest.of(draft, photo, anchors, JOINT) for photo, anchors in photos]
    return fit_views(requests)[0].parameters.identity.shape


def learn_depth(basis: Array, shapes: Sequence[Array]) -> tuple[Array, Array]:
    """From the draft's `basis` and `joint_shape`s: the mean's move (V, 3), and new factors (V, 3, n)."""
    average = np.mean(shapes, axis=0)
    offsets = np.array(shapes) - _MEAN_TRUST * average
    covariance = (1 - _TRUST) * np.eye(len(average)) + _TRUST * offsets.T @ offsets / len(offsets)
    return combine(basis, _MEAN_TRUST * average), combine(basis, np.linalg.cholesky(covariance))
