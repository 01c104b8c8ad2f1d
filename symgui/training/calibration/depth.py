"""Real faces' depth, from joint fits of the London people's five views."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from symgui.arrays import Array
from symgui.fitting.pipeline import fit_views
from symgui.fitting.request import FitRequest
from symgui.io.photo.file import read_photo
from symgui.landmarks.anchors import Anchors, anchors_from_points
from symgui.landmarks.detector.faces import detect_largest_face
from symgui.landmarks.schemes import IBUG68
from symgui.model.morphable import MorphableModel
from symgui.model.pca import Pca, combine
from symgui.photo.photo import Photo
from symgui.render.scene import Scene
from symgui.runtime.progress import Report
from symgui.training.calibration.albedo_bias import colour_residuals, corrected_albedo
from symgui.training.calibration.learning_recipe import JOINT
from symgui.training.london import Person, ibug_from_template

_MEAN_TRUST = 0.6
"""How far the mean moves towards these people's. They are young, and mostly of one ancestry."""
_TRUST = 0.4
"""The share of the covariance that comes from these people; the rest stays the draft's."""


def side_views(person: Person) -> list[Path]:
    """Both profiles and both three-quarter views, without a smile. Some people have none."""
    return sorted((person.photo.parents[1] / "views").glob(f"{person.name}_0[1245].jpg"))


def joint_fit(
    model: MorphableModel, person: Person, sides: Sequence[tuple[Photo, Anchors]]
) -> list[tuple[Photo, Scene]]:
    """One head for a person's frontal photo, which comes first, and their side views."""
    views = [
        (read_photo(person.photo), anchors_from_points(IBUG68, ibug_from_template(person.template))),
        *sides,
    ]
    requests = [FitRequest.of(model, photo, anchors, JOINT) for photo, anchors in views]
    fits = zip(requests, fit_views(requests), strict=True)
    return [(request.photo, Scene(model, result.parameters)) for request, result in fits]


def fit_people(draft: MorphableModel, people: Sequence[Person], report: Report) -> tuple[Pca, list[Array]]:
    """The albedo that suits all five views, and each person's shape coefficients (K,)."""
    shapes, residuals = [], np.zeros((draft.vertex_count, 4))
    for index, person in enumerate(people):
        report("Fitting the side views", index / len(people))
        photos = map(read_photo, side_views(person))
        sides = [(photo, face.anchors()) for photo in photos if (face := detect_largest_face(photo))]
        views = joint_fit(draft, person, sides)
        shapes.append(views[0][1].parameters.identity.shape)
        residuals += sum(colour_residuals(*view) for view in views)
    return corrected_albedo(draft, residuals), shapes


def learn_depth(basis: Array, shapes: Sequence[Array]) -> tuple[Array, Array]:
    """From the draft's `basis` and the people's shapes: the mean's move (V, 3), and new factors (V, 3, n)."""
    average = np.mean(shapes, axis=0)
    offsets = np.array(shapes) - _MEAN_TRUST * average
    covariance = (1 - _TRUST) * np.eye(len(average)) + _TRUST * offsets.T @ offsets / len(offsets)
    return combine(basis, _MEAN_TRUST * average), combine(basis, np.linalg.cholesky(covariance))
