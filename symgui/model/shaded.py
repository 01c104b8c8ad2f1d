"""A model with side shading left in its albedo, as one that was learnt from lit scans has.

Stored fits count on these very components. Changing any number here needs another `MARK`, and this
derivation kept beside the new one.
"""

from dataclasses import replace

import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.model.pca import Pca

MARK = "-shaded"
"""Ends the name and the digest, so that the digest also says which model this one came from."""
NOTE = "Side shading is added to its albedo, to mimic a model learnt from lit scans. For experiments only"
DEVIATIONS = (0.1, 0.05, 0.05, 0.05, 0.05)
"""Of each mode over the face, as a share of the mean albedo."""
_TERMINATOR, _NOSE_WIDTH, _NOSE_LENGTH = 15.0, 12.0, 25.0
"""Millimetres."""


@once_per_model
def shaded(model: MorphableModel) -> MorphableModel:
    """Five smooth antisymmetric modes come first in the albedo's basis. All else is `model`'s own."""
    return replace(
        model,
        name=model.name + MARK,
        digest=model.digest + MARK,
        source=f"{NOTE}. {model.source}",
        albedo=Pca(model.albedo.mean, np.concatenate([_shading_modes(model), model.albedo.basis], axis=2)),
    )


def _shading_modes(model: MorphableModel) -> Array:
    """(V, 3, 5): left against right, its slopes across, up and back, and a ripple at the nose."""
    places = model.shape.mean.astype(float)
    x, y, z = (places - model.anchor_points(["nose_tip"]).of(places)[0] * (0, 1, 1)).T
    side = np.tanh(x / _TERMINATOR)
    ripple = x * np.exp(-0.5 * ((x / _NOSE_WIDTH) ** 2 + (y / _NOSE_LENGTH) ** 2))
    modes = model.albedo.mean[..., None] * np.column_stack([side, x, side * y, side * z, ripple])[:, None]
    # Gram-Schmidt over the face, by Cholesky's factor, whose signs unlike QR's are the same on every machine.
    on_face = modes[model.face_mask].reshape(-1, len(DEVIATIONS))
    orthonormal = modes @ np.linalg.inv(np.linalg.cholesky(on_face.T @ on_face)).T
    size = np.linalg.norm(model.albedo.mean[model.face_mask].astype(float))
    return (orthonormal * size * DEVIATIONS).astype(np.float32)
