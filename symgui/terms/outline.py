"""The outline term: a turned face's brow, nose, lips and chin against the background."""

import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.mesh.sampling import grid_sampling
from symgui.mesh.surface import SurfacePoints
from symgui.photo.boundary import OFFSETS, find_boundary
from symgui.render.scene import Scene
from symgui.terms.contour_edges import occluding_contour
from symgui.terms.edges import Correspondences, EdgeTerm

_SPACING, _FEWEST_COUNTED = 2.5, 80
"""Millimetres between points, and how many the mean is taken over at least."""
_YAWS = (12.0, 32.0)
"""Degrees over which the term fades in. From the front, the outline is that of hair, ears and neck."""
_ABOVE_BROWS, _BEHIND_CHIN = 12.0, 20.0
"""Millimetres, past which hair and collars are too common."""
_STEP_OUT = 1.0
_NOISE = 0.6
"""Millimetres: how close to the head's silhouette a point must be, and a clear boundary's noise."""


class OutlineTerm(EdgeTerm):
    title = "Outline"
    description = "On a turned face, the brow, nose, lips and chin should end where the background begins."

    def edge_points(self, scene: Scene) -> tuple[SurfacePoints, Array]:
        if not _strength(scene):
            return SurfacePoints.joined([]), np.empty((0, 2))
        points, normals, behind = occluding_contour(scene, _STEP_OUT)
        model, camera = scene.model, scene.parameters.camera
        brow, chin = model.anchor_points(("left_brow_3", "chin")).of(model.shape.mean)
        places = points.of(model.shape.mean)
        forwards = normals @ (camera.rotation[:2, 2] * (1, -1))
        in_front = (forwards > 0.5) | (places[:, 2] > chin[2] - _BEHIND_CHIN)
        kept = np.flatnonzero(np.isinf(behind) & in_front & (places[:, 1] < brow[1] + _ABOVE_BROWS))
        kept = kept[grid_sampling(points[kept].of(scene.rotated)[:, :2], _SPACING)]
        kept = kept[np.argsort(places[kept, 1] + 0.2 * places[kept, 2])]
        return points[kept], normals[kept]

    def match(self, scene: Scene, pixels: Array, normals: Array) -> Correspondences:
        if not len(pixels):
            return Correspondences(np.empty(0, int), pixels, np.empty(0), 1.0)
        scale = self.observed.scale
        lines = pixels[:, None] + normals[:, None] * (OFFSETS * scale)[:, None]
        outside = np.isinf(scene.depth_buffer.depth_at(lines))
        offsets, spreads = find_boundary(self.observed.pyramid[0], lines, outside)
        targets = pixels + normals * (offsets * scale)[:, None]
        # A photo's pixel may be larger than the noise.
        noises = np.sqrt((_NOISE**2 + spreads**2) * scale**2 + 0.3**2)
        weight = _strength(scene) / max(len(pixels), _FEWEST_COUNTED)
        return Correspondences(np.arange(len(pixels)), targets, noises, weight)


def _strength(scene: Scene) -> float:
    camera = scene.parameters.camera
    x, _, z = camera.eye @ camera.rotation
    return float(smoothstep(np.abs(np.degrees(np.arctan2([x], z))), *_YAWS)[0])
