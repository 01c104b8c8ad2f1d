"""The photos' own albedo, by one weighted least-squares solve for its logarithm over all views.

Each view gives a data term, and a mirror term from its other side. The model gives a prior. Each term weighs
the differences along the mesh's edges, which carry the detail and leave no seam, and weakly the values
themselves, which carry the tone. The prior's differences are the smoothness. The grain between the vertices
has no neighbours to agree with, so its solution is a weighted mean at each texel.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from symgui.appearance.eyes import with_dark_pupils
from symgui.appearance.mirror import borrowed_share, pair_weights, partners
from symgui.appearance.prior import prior_for
from symgui.appearance.reading import read_view
from symgui.appearance.teeth import with_clean_teeth
from symgui.appearance.view import View
from symgui.arrays import Array, smoothstep
from symgui.mesh.poisson import solve_poisson
from symgui.mesh.surface import SurfacePoints
from symgui.model.morphable import REGIONS, MorphableModel
from symgui.model.smoothing import blur, neighbours, vertex_areas
from symgui.render.colour import TOE
from symgui.runtime.kernels import kernel

_BROAD, _TONE_ERROR = 20.0, 0.05
"""Millimetres over which errors go together, and how far even a good reading's tone is off on that scale."""
_TONE_WEIGHT = 0.3
"""The pair weight at which the other side's tone counts half as much as a vertex's own."""
_CHOICE, _FEATHER = 8.0, 2.5
"""Millimetres: the sigmas of the choice of a view, and of its seam."""
_NEGLIGIBLE = 0.03
"""A share of the grain that is not worth reading."""


@dataclass(frozen=True, eq=False)
class Albedo:
    smooth: Array
    """(V, 3) the log albedo, less what the `pictures` add."""
    pictures: Sequence[Array]
    places: Array
    """(n, V, 3) each vertex's column and row in each log picture, and the picture's share of its grain."""

    def at(self, points: SurfacePoints) -> Array:
        """(n, 3) sRGB, from 0 to about 1."""
        logs = points.of(self.smooth)
        for picture, places in zip(self.pictures, self.places, strict=True):
            _add_grain(logs, points.corners, points.weights, places, picture)
        return np.maximum(cv2.exp(logs.reshape(1, -1)).reshape(-1, 3) - np.float32(TOE), 0)

    def at_vertices(self) -> Array:
        return np.minimum(self.at(SurfacePoints.at_vertices(np.arange(len(self.smooth)))), 1)


def recover_albedo(model: MorphableModel, views: Sequence[View]) -> Array:
    """(V, 3) sRGB, 0 to 1. What the photos hide comes from the paired side, or else from the model."""
    return solve_albedo(model, views, 2.0).at_vertices()


def solve_albedo(model: MorphableModel, views: Sequence[View], density: float) -> Albedo:
    """With a grain of up to `density` pixels to the millimetre."""
    scenes = [view.scene(model) for view in views]
    pictures, *readings = zip(*map(read_view, scenes, views, [density] * len(views)), strict=True)
    places, levels, albedos, precisions, grain_precisions, merits, marks = map(np.array, readings)
    shares, partner = _view_shares(model, merits), partners(model)
    paired = pair_weights(model, views[0].pairs) * (1 - (shares * marks).sum(axis=0))[partner] ** 2
    borrowed = borrowed_share(model, (shares * merits).sum(axis=0), paired)

    def both(own: Array, factor: Array | float = 1, mirrored: Array | float = 1) -> Array:
        """From the views' values (n, V, ...) to those of their data terms and then their mirror terms."""
        return np.vstack([own * factor, own[:, partner] * mirrored])

    prior, deviation = prior_for(scenes[0], albedos, precisions)
    stiffness, lent = deviation**-2, borrowed * np.minimum(paired, 1)
    on_slopes, on_grain = (both(shares * each, 1 - borrowed, lent) for each in (precisions, grain_precisions))
    on_tone = both(1 / (1 / precisions + _TONE_ERROR**2), mirrored=paired / (paired + _TONE_WEIGHT))
    smooth = solve_poisson(
        neighbours(model),
        np.vstack([prior[None], both(albedos)]),
        np.vstack([stiffness, on_slopes]),
        np.vstack([stiffness, on_tone]) * vertex_areas(model) / _BROAD**2,
    )
    smooth, grainy = with_clean_teeth(scenes[0], with_dark_pupils(scenes[0], smooth))
    # Rounded towards all or nothing, since a faint copy of a sharp edge still shows.
    parts = smoothstep(on_grain / (stiffness + on_grain.sum(axis=0)), _NEGLIGIBLE, 1 - _NEGLIGIBLE)
    parts *= grainy
    smooth -= np.einsum("nv,nvc->vc", parts, both(levels))
    return Albedo(smooth, 2 * pictures, np.dstack([both(places), parts]).astype(np.float32))


def _view_shares(model: MorphableModel, merits: Array) -> Array:
    """(n, V), summing to one: whose detail each vertex takes.

    Views miss each other by a millimetre, so an average would show each line twice. The best view leads, and
    the others fill its gaps. One view leads for both eyes, which must look one way, and one for the mouth.
    """
    if len(merits) == 1:
        return np.ones_like(merits)
    best = blur(model, merits.T, _CHOICE).argmax(axis=1)
    for region in ("eyes", "mouth"):
        feature = model.regions[:, REGIONS.index(region)] > 0.5
        best[feature] = (merits[:, feature] @ vertex_areas(model)[feature]).argmax()
    odds = ((blur(model, np.eye(len(merits))[best], _FEATHER).T + _NEGLIGIBLE) * merits) ** 2
    return odds / odds.sum(axis=0)


@kernel("f4[:, ::1], i4[:, ::1], f4[:, ::1], f4[:, ::1], f4[:, :, ::1]", fastmath=True)
def _add_grain(logs: Array, corners: Array, weights: Array, places: Array, picture: Array) -> None:
    """Adds each point's share of the `picture`, read bilinearly, to `logs`."""
    zero, last_y, last_x = np.float32(0), np.float32(len(picture) - 1), np.float32(picture.shape[1] - 1)
    for i in range(len(logs)):
        a, b, c = np.uint32(corners[i, 0]), np.uint32(corners[i, 1]), np.uint32(corners[i, 2])
        wa, wb, wc = weights[i, 0], weights[i, 1], weights[i, 2]
        share = wa * places[a, 2] + wb * places[b, 2] + wc * places[c, 2]
        if share > 0:
            x = min(max(wa * places[a, 0] + wb * places[b, 0] + wc * places[c, 0], zero), last_x)
            y = min(max(wa * places[a, 1] + wb * places[b, 1] + wc * places[c, 1], zero), last_y)
            x0, y0, x1, y1 = np.uint32(x), np.uint32(y), np.uint32(np.ceil(x)), np.uint32(np.ceil(y))
            across, down = x - np.float32(x0), y - np.float32(y0)
            for k in range(3):
                above = picture[y0, x0, k] + across * (picture[y0, x1, k] - picture[y0, x0, k])
                below = picture[y1, x0, k] + across * (picture[y1, x1, k] - picture[y1, x0, k])
                logs[i, k] += share * (above + down * (below - above))
