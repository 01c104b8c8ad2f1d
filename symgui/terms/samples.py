"""The vertices at which the model is compared with the photo's colours."""

import numpy as np
from scipy import sparse

from symgui.arrays import Array
from symgui.mesh.sampling import farthest_point_sampling
from symgui.mesh.surface import SurfacePoints
from symgui.model.morphable import REGIONS, MorphableModel, Part, once_per_model
from symgui.model.normals import model_tangents
from symgui.render.camera import Camera
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene

SAMPLE_COUNT = 2400
_LEAST_SHARE = 0.25
"""A region is fitted to the samples where it has at least this weight."""


@once_per_model
def sample_vertices(model: MorphableModel, region: int | None) -> Array:
    """Spread over all of the face that some view shows, and denser on its features.

    On a symmetric mesh each is followed by its partner, so that a photo and its mirror image are read alike.
    """
    if region is not None:
        everywhere = sample_vertices(model, None)
        return everywhere[model.regions[everywhere, region] > _LEAST_SHARE]
    seen = np.zeros(model.vertex_count, bool)
    for angles in ((0, 0, 0), (-35, -15, 0), (35, -15, 0)):
        scene = Scene(model, Parameters.mean(model, Camera.framing(model.shape.mean, (512, 512), angles)))
        seen |= scene.visible & (scene.facing > 0.3)
    mean = model.shape.mean
    shown = (seen | seen[model.mirror]) & model.face_mask & (model.parts != Part.MOUTH_INSIDE)
    if not np.allclose(mean[model.mirror] * (-1, 1, 1), mean, atol=0.01):
        return _spread(model, np.flatnonzero(shown), SAMPLE_COUNT)
    left = _spread(model, np.flatnonzero(shown & (mean[:, 0] > mean[model.mirror, 0])), SAMPLE_COUNT // 2)
    return np.column_stack([left, model.mirror[left]]).ravel()


def _spread(model: MorphableModel, candidates: Array, count: int) -> Array:
    importance = 2 - model.regions[candidates, REGIONS.index("rest")]
    return np.sort(candidates[farthest_point_sampling(model.shape.mean[candidates], count, importance)])


@once_per_model
def sample_values(model: MorphableModel, region: int | None) -> sparse.csr_array:
    return SurfacePoints.at_vertices(sample_vertices(model, region)).as_matrix(model.vertex_count)


@once_per_model
def sample_frames(model: MorphableModel, region: int | None) -> sparse.csr_array:
    """Three rows for each sample: its position and its two tangents."""
    chosen = sample_vertices(model, region)
    stacked = sparse.vstack(
        [sample_values(model, region), *(rows[chosen] for rows in model_tangents(model))], "csr"
    )
    return stacked[np.arange(3 * len(chosen)).reshape(3, -1).T.ravel()]
