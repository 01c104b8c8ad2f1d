"""The contour edge term."""

import numpy as np

from symgui.arrays import Array
from symgui.mesh.sampling import grid_sampling
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.topology import inner_edges
from symgui.mesh.vectors import unit
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.render.scene import Scene
from symgui.terms.edges import EdgeTerm

_SPACING = 3.5
"""Millimetres between points."""
_BEYOND_THE_FACE = 4
"""Rings of vertices around the face region that may hold its contour."""
_STEP_OUT, _LEAST_DROP = 2.5, 12.0
"""Millimetres. Just outside a true contour the surface lies far behind; outside a lid's crease, not."""


class ContourEdgeTerm(EdgeTerm):
    title = "Contour edges"
    description = (
        "The silhouette of the cheeks, chin and nose should lie on edges in the photo, at three scales."
    )

    def edge_points(self, scene: Scene) -> tuple[SurfacePoints, Array]:
        points, normals, behind = occluding_contour(scene)
        true = np.flatnonzero(behind > _LEAST_DROP)
        kept = true[grid_sampling(points[true].of(scene.rotated)[:, :2], _SPACING)]
        return points[kept], normals[kept]


def occluding_contour(scene: Scene, step_out: float = _STEP_OUT) -> tuple[SurfacePoints, Array, Array]:
    """Where the face turns away, the outward normals (n, 2) in the photo, and the drop in depth just outside.

    The drop (n,) is infinite against the background, and negative where the point is itself hidden.
    """
    ends = _contour_edges(scene.model)
    turning = np.flatnonzero((scene.facing.take(ends[0]) > 0) != (scene.facing.take(ends[1]) > 0))
    start, end = ends[:, turning]
    # The exact place on each mesh edge where the surface turns away, so that the points move smoothly.
    share = scene.facing[start] / (scene.facing[start] - scene.facing[end])
    points = SurfacePoints(np.column_stack([start, end, end]), np.column_stack([1 - share, share, 0 * share]))
    normals = unit(points.of(scene.rotated_normals)[:, :2] * (1, -1))
    outside = points.of(scene.pixels) + normals * (step_out * scene.parameters.camera.scale)
    return points, normals, scene.depth_buffer.depth_at(outside) - points.of(scene.depth)


@once_per_model
def _contour_edges(model: MorphableModel) -> Array:
    """(2, n) ends of the skin's edges on and around the face. The mesh's own border is no contour."""
    ends = inner_edges(model.triangles)
    near = model.face_mask.copy()
    for _ in range(_BEYOND_THE_FACE):
        near[ends[near[ends].any(axis=1)]] = True
    return np.ascontiguousarray(ends[(near & (model.parts == Part.SKIN))[ends].all(axis=1)].T)
