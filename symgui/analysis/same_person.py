"""Whether the views of a joint fit show one person.

What the fit leaves unexplained, such as moles, pores and the hairs of the brows, is the person's own, and so
recurs from view to view. Between two people it does not, and the fit lies half way, so their residuals
correlate at about zero or less.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from symgui.analysis.identity import FrontalMap, band_pass
from symgui.appearance.view import View
from symgui.arrays import Array, smoothstep
from symgui.model.morphable import MorphableModel
from symgui.render.colour import LUMINANCE
from symgui.render.scene import Scene

_BANDS = ((0.7, 2.0), (1.2, 4.0))
"""Millimetres: the sigmas of each difference of Gaussians."""
_LEAST_CORRELATION = 0.06
_FURTHEST_APART = np.cos(np.radians(62))
"""Views further apart than this, such as the front and a profile, correlate alike for one person and two."""
_LEAST_OVERLAP = 2500
"""Square millimetres that two views must both show, for their correlation to say anything."""


def residual_correlations(model: MorphableModel, views: Sequence[View]) -> Array:
    """(n, n) from -1 to 1, or NaN where two views show too little in common."""
    seen, details = map(np.array, zip(*(_residual(model, view) for view in views), strict=True))
    energies = np.einsum("ibp,jp->ij", details**2, seen)
    weighted = details * seen[:, None] ** 0.5
    correlations = np.einsum("ibp,jbp->ij", weighted, weighted)
    correlations /= np.sqrt(energies * energies.T) + 1e-9
    towards = np.array([view.parameters.camera.rotation[2] for view in views])
    comparable = (seen @ seen.T > _LEAST_OVERLAP) & (towards @ towards.T > _FURTHEST_APART)
    return np.where(comparable, correlations, np.nan)


def same_person(correlations: Array) -> Array:
    """(n, n) bool. Row i rules out the views that can be compared with view i's group, and are not in it."""
    groups = _average_linkage(correlations)
    together = groups[:, None] == groups
    compared = together @ np.isfinite(correlations) @ together
    return together | ~compared


def _average_linkage(correlations: Array) -> Array:
    """A label for each view. One link is not enough, as strangers at one angle share the model's errors."""
    groups = np.arange(len(correlations))
    while True:
        members = (groups[:, None] == np.arange(len(groups))).astype(float)
        sums, counts = (
            members.T @ each @ members for each in (np.nan_to_num(correlations), np.isfinite(correlations))
        )
        means = np.triu(sums / np.maximum(counts, 1), 1)
        if means.max() <= _LEAST_CORRELATION:
            return groups
        kept, merged = np.unravel_index(means.argmax(), means.shape)
        groups[groups == merged] = kept


def _residual(model: MorphableModel, view: View) -> tuple[Array, Array]:
    """Flat frontal maps: how well each pixel is seen, and the residual's detail in each band."""
    # The regions' own coefficients are left out, since they would absorb what the views have in common.
    identity = view.parameters.identity
    whole = replace(
        identity, region_shape=0 * identity.region_shape, region_albedo=0 * identity.region_albedo
    )
    scene = Scene(model, replace(view.parameters, identity=whole))
    front = FrontalMap(scene, view.photo, view.visibility)
    seen = (front.seen * smoothstep(front.raster.interpolate(scene.facing), 0.2, 0.5)).clip(0)
    residual = front.log_grey - front.log(front.raster.interpolate(scene.colours @ LUMINANCE))
    return seen.ravel(), np.array([band_pass(residual, seen, *band).ravel() for band in _BANDS])
