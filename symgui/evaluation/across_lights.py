"""How true the recovered albedo and a relit photo are, judged by photos of one person under other lights."""

import numpy as np

from symgui.appearance.albedo import recover_albedo
from symgui.appearance.relight import Relighting, bare_skin
from symgui.appearance.view import View, observe_face
from symgui.arrays import Array
from symgui.fitting.result import FitResult
from symgui.mesh.sampling import farthest_point_sampling
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.photo.photo import Photo
from symgui.render.colour import LUMINANCE
from symgui.render.picture import render
from symgui.render.scene import Scene
from symgui.runtime.one_core import one_core


@once_per_model
def _even_vertices(model: MorphableModel) -> Array:
    face = np.flatnonzero(model.face_mask & (model.parts != Part.MOUTH_INSIDE))
    return face[farthest_point_sampling(model.shape.mean[face], 3000)]


@one_core()
def skin_samples(model: MorphableModel, photo: Photo, result: FitResult) -> Array:
    """(2, n) brightness of the recovered albedo and of the photo, evenly over the face. NaN where unseen."""
    scene, chosen = Scene(model, result.parameters), _even_vertices(model)
    observed = observe_face(scene, photo)
    albedo = recover_albedo(model, [View.of(model, photo, result)])[chosen]
    values = np.array([albedo, observed.colours.sample(scene.pixels[chosen])[0]]) @ LUMINANCE
    seen = scene.visible[chosen] & observed.usable(scene.pixels[chosen])
    return np.where(seen, values, np.nan).astype(np.float32)


def drifts(probe: Array, gallery: Array) -> tuple[float, float]:
    """From two `skin_samples`: how far the albedos differ, and how far the photos do.

    Each is the mean absolute difference after the one gain that makes it least, over the gallery's mean.
    """
    both = ~np.isnan(probe[0] + gallery[0])
    if not both.any():
        return np.nan, np.nan
    return _drift(probe[0, both], gallery[0, both]), _drift(probe[1, both], gallery[1, both])


def _drift(probe: Array, gallery: Array) -> float:
    probe = np.maximum(probe, 1e-4)
    gain = np.quantile(gallery / probe, 0.5, weights=probe, method="inverted_cdf")
    return float(np.abs(gain * probe - gallery).mean() / max(gallery.mean(), 1e-4))


def relighting_errors(
    model: MorphableModel, front: Photo, result: FitResult, real: Photo, direction: Array
) -> Array:
    """L1 over the face from the `real` photo under `direction`: of `front` relit, and of `front` unchanged.

    Only the fitted light's direction changes. The photos must be aligned, so other sizes give NaN.
    """
    parameters = result.parameters
    face = render(model, parameters)[..., 3] > 0
    if front.size != real.size or not face.any():
        return np.full(2, np.nan)
    view = View.of(model, front, result)
    relighting = Relighting(model, front, parameters, recover_albedo(model, [view]), bare_skin(model, view))
    relit = relighting.under(parameters.light.towards(direction))
    return np.array(
        [np.abs(pixels[face] - real.pixels[face].astype(float)).mean() for pixels in (relit, front.pixels)]
    )
