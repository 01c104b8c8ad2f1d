"""The texture edge term."""

import numpy as np

from symgui.arrays import Array
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.vectors import unit
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.render.scene import Scene
from symgui.terms.edges import EdgeTerm


class TextureEdgeTerm(EdgeTerm):
    title = "Texture edges"
    description = (
        "The outlines of the lids, lips and brows should lie on edges in the photo, at three scales."
    )

    def edge_points(self, scene: Scene) -> tuple[SurfacePoints, Array]:
        points, before, after = _curves(scene.model)
        pixels = points.of(scene.pixels)
        normals = unit(pixels[after] - pixels[before])[:, ::-1] * (1, -1)
        # These points lie on the very border between parts, so only depth can say whether they are hidden.
        seen = points.of(scene.depth) < scene.depth_buffer.depth_at(pixels) + 5
        seen &= scene.model.parts[points.nearest_vertices()] != Part.MOUTH_INSIDE
        return points[seen], normals[seen]


@once_per_model
def _curves(model: MorphableModel) -> tuple[SurfacePoints, Array, Array]:
    """All the edge points, with the index of each one's neighbours on its curve."""
    counts = np.array([len(curve) for curve in model.edge_curves], dtype=int)
    ends = np.cumsum(counts)
    own = np.arange(counts.sum())
    before, after = (
        np.maximum(own - 1, np.repeat(ends - counts, counts)),
        np.minimum(own + 1, np.repeat(ends - 1, counts)),
    )
    return SurfacePoints.joined(model.edge_curves), before, after
