"""The photo's own albedo: its colours with the fitted shading divided out, completed by symmetry.

Colours here are encoded as a photo is. Under a power-law response, shading is a factor on encoded values too,
so the albedo is the model's, times the photo over the reconstruction.
"""

from dataclasses import dataclass

import numpy as np

from symgui.appearance.albedo_weights import (
    ViewBlur,
    bare_skin,
    beard_mask,
    face_core,
    glare,
    lighting_weights,
    occlusion_mask,
    thin_lines,
    view_blur,
    visibility_weights,
)
from symgui.appearance.mirror_merge import partners, side_weights
from symgui.appearance.shadow_marks import could_be_shading, shading_uncertainty, shadow_marks
from symgui.arrays import Array, smoothstep
from symgui.model.morphable import REGIONS, MorphableModel, Part
from symgui.model.smoothing import blur, broad_mean
from symgui.photo.photo import Photo
from symgui.photo.pyramid import face_pyramid
from symgui.render.colour import LUMINANCE, TOE, ColourTransform
from symgui.render.lamps import brightness
from symgui.render.scene import Scene
from symgui.terms.observations import Observations
from symgui.visibility.map import EVERYTHING, VisibilityMap

_GREYING = (0.75 * np.eye(3) + 0.25 * LUMINANCE[:, None]).astype(np.float32)
_WHITEST_TEETH = 0.92


def observe_face(scene: Scene, photo: Photo, visibility: VisibilityMap = EVERYTHING) -> Observations:
    """The photo around a fitted face."""
    middle, scale = scene.pixels[scene.model.face_mask].mean(axis=0), scene.parameters.camera.scale
    return Observations({}, scale, pyramid=face_pyramid(photo, middle, scale), visibility=visibility)


def exposure(colours: Array, colour: ColourTransform) -> Array:
    """Pixel values (..., 3) on the scale of `albedo + TOE`, so that light acts on them as a plain factor.

    Each channel is mixed with some grey. Otherwise division would amplify the noise of a channel that
    coloured light left dark.
    """
    lifted = np.maximum(colours - colour.offset.astype(np.float32), 0) + np.float32(TOE)
    return (lifted @ _GREYING) ** np.float32(colour.gamma / colour.albedo_gamma)


@dataclass(frozen=True, eq=False)
class Delighting:
    """For each vertex, what turns the photo's `exposure` there and at its partner into its albedo.

    `albedo + TOE` is `own * exposure + mirrored * exposure[partners] + rest`. All three are (V, 3), and
    smooth enough to be interpolated for a texture.
    """

    own: Array
    mirrored: Array
    rest: Array
    exposure: Array
    confidence: Array
    """(V,) from 0 to 1: how squarely, and in how good a light, the photo shows it."""

    def lifted(self, model: MorphableModel) -> Array:
        """(V, 3) `albedo + TOE`."""
        return self.own * self.exposure + self.mirrored * self.exposure[partners(model)] + self.rest


def delight(scene: Scene, observed: Observations, mirror: bool = True) -> Delighting:
    """Intrinsic decomposition with known shading. `residual` (V, 3) is log(photo / expected) throughout."""
    model, colour = scene.model, scene.parameters.colour
    colours = observed.colours.sample(scene.pixels)[0]
    exposed = exposure(colours, colour)
    fitted = _fitted_albedo(scene)
    seen = visibility_weights(scene, observed.visible(scene.pixels) > 0.5)
    nearby = view_blur(scene, seen)
    shading = _softened_at_eyes(model, exposure(np.minimum(scene.colours, 1), colour) / fitted, nearby)
    unshaded = np.log(exposed / shading)

    lit = lighting_weights(scene, colours, seen)
    is_skin, core = model.parts == Part.SKIN, face_core(model)
    reliable = seen * lit * is_skin * core + 1e-6

    # The fitted albedo bends towards hair, so off the core we expect the mean albedo in this complexion.
    plain = np.log(np.clip(model.albedo.mean, 0, 1) + np.float32(TOE))
    plain += np.average(np.log(fitted) - plain, 0, reliable)
    expected = plain + (np.log(fitted) - plain) * core[:, None]
    residual = unshaded - expected
    residual -= np.average(residual, 0, reliable)
    occluded = occlusion_mask(model, residual, seen, thin_lines(observed.colours, scene.pixels))
    expected += (plain - expected) * occluded[:, None]
    seen *= 1 - occluded
    lit *= 1 - 0.9 * is_skin * glare(model, residual, seen)

    # A beard is blotchy under any light, and no model can stand in for it.
    beard = beard_mask(model, unshaded - plain, seen * lit * is_skin)
    uncertainty = shading_uncertainty(scene, nearby) * (1 - 0.7 * beard)
    residual = unshaded - expected
    own_tone, tone = _tones(model, residual, seen * lit * is_skin * smoothstep(uncertainty, 0.5, 0.2), mirror)
    own_tone = own_tone + _rim_step(model, residual - own_tone, seen)
    detail = could_be_shading((residual - own_tone) @ LUMINANCE, uncertainty)
    # Where the light only grazes, blotches are the shape's errors. The pores and stubble on them are real.
    blotches = nearby(detail, 2.5) * smoothstep(uncertainty, 0.12, 0.35) * is_skin
    seen *= 1 - is_skin * shadow_marks(scene, nearby, uncertainty, detail)

    gain = np.exp(tone - own_tone - blotches[:, None]) / shading
    own_weight, mirror_weight, confidence = side_weights(scene, seen, lit, mirror)
    return Delighting(
        own=gain * own_weight[:, None],
        mirrored=gain[partners(model)] * mirror_weight[:, None],
        rest=_teeth_below_white(scene, np.exp(expected + tone)) * (1 - own_weight - mirror_weight)[:, None],
        exposure=exposed,
        confidence=confidence,
    )


def _softened_at_eyes(model: MorphableModel, shading: Array, nearby: ViewBlur) -> Array:
    """The lids' rims are finer than a fit can place, so dividing by their shading would outline each eye."""
    level = np.log(shading @ LUMINANCE)
    change = nearby(level, 1) - level * nearby(np.ones_like(level), 1)
    return shading * np.exp(change * smoothstep(model.regions[:, REGIONS.index("eyes")], 0.5, 0.9))[:, None]


def _teeth_below_white(scene: Scene, lifted: Array) -> Array:
    """`lifted` is `albedo + TOE`. A fit may pair dark skin with a light that burns the model's teeth out."""
    colour, inside = scene.parameters.colour, scene.model.parts == Part.MOUTH_INSIDE
    shown = colour.apply(colour.reflectance(lifted[inside] - TOE) * brightness(scene.parameters.light))
    excess = (shown.max(initial=_WHITEST_TEETH) + TOE) / (_WHITEST_TEETH + TOE)
    lifted[inside] /= excess ** (colour.gamma / colour.albedo_gamma)
    return lifted


def _fitted_albedo(scene: Scene) -> Array:
    """`albedo + TOE`. A grey photo says nothing of hue, so the skin then has the mean face's, tinted."""
    model = scene.model
    fitted, mean = (np.clip(albedo, 0, 1) + np.float32(TOE) for albedo in (scene.albedo, model.albedo.mean))
    if scene.parameters.colour.contrast:
        return fitted
    tinted = mean * (fitted / mean)[model.face_mask].mean(axis=0)
    tinted *= ((fitted @ LUMINANCE) / (tinted @ LUMINANCE))[:, None]
    return np.where((model.parts == Part.SKIN)[:, None], tinted, fitted)


def _tones(model: MorphableModel, residual: Array, weights: Array, mirror: bool) -> tuple[Array, Array]:
    """The broad part of `residual` on each side by itself, and as it is to be kept.

    Broad differences between the sides are errors of the light, so both get one tone. The unseen parts are
    inpainted with that tone too, which hides the seams.
    """
    own = broad_mean(model, residual, weights)
    if not mirror:
        return own, own
    both, weighted = weights + weights[model.mirror], residual * weights[:, None]
    return own, broad_mean(model, (weighted + weighted[model.mirror]) / (both[:, None] + 1e-6), both)


def _rim_step(model: MorphableModel, detail: Array, seen: Array) -> Array:
    """The local mean of `detail` (V, 3) along the rim of what is seen, where it would show as a step."""
    sums = blur(model, np.column_stack([detail, np.ones_like(seen)]) * seen[:, None], 4)
    on_rim = smoothstep(sums[:, 3], 0.95, 0.6) * bare_skin(model)
    return sums[:, :3] / (sums[:, 3:] + 0.01) * on_rim[:, None]
