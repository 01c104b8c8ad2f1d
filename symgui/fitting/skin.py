"""The photo's own albedo: its colours with the fitted shading divided out, completed by symmetry.

Colours here are encoded as a photo is. Under a power-law response, shading is a factor on encoded values too,
so the albedo is the model's, times the photo over the reconstruction.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.fitting.result import Disc
from symgui.fitting.skin_trust import face_core, how_like_skin, how_well_lit, how_well_seen
from symgui.model.morphable import MorphableModel, Part
from symgui.model.smoothing import blur_widely, ramp
from symgui.photo.photo import Photo
from symgui.photo.pyramid import face_pyramid
from symgui.render.colour import TOE, ColourTransform
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.observations import Observations


def observe_face(scene: Scene, photo: Photo, excluded: Sequence[Disc] = ()) -> Observations:
    """The photo around a fitted face."""
    middle, scale = scene.pixels[scene.model.face_mask].mean(axis=0), scene.parameters.camera.scale
    return Observations({}, scale, pyramid=face_pyramid(photo, middle, scale), excluded=tuple(excluded))


def exposure(colours: Array, colour: ColourTransform) -> Array:
    """Pixel values (..., 3) on the scale of `albedo + TOE`, so that light acts on them as a plain factor."""
    lifted = np.maximum(colours - colour.offset.astype(np.float32), 0) + np.float32(TOE)
    return lifted ** np.float32(colour.gamma / colour.albedo_gamma)


@dataclass(frozen=True, eq=False)
class SkinReading:
    """For each vertex, what turns the photo's `exposure` there and at its mirror partner into its albedo.

    `albedo + TOE` is `own * exposure + mirrored * exposure[mirror] + rest`. All three are (V, 3), and smooth
    enough to be interpolated for a texture.
    """

    own: Array
    mirrored: Array
    rest: Array
    exposure: Array
    trust: Array
    """(V,) how well the photo shows each vertex itself, from 0 to 1."""

    def albedo(self, model: MorphableModel) -> Array:
        return np.clip(
            self.own * self.exposure + self.mirrored * self.exposure[model.mirror] + self.rest - TOE, 0, 1
        )


def read_skin(scene: Scene, observed: Observations, mirror: bool = True) -> SkinReading:
    model, colour = scene.model, scene.parameters.colour
    colours = observed.colours.sample(scene.pixels)[0]
    seen_exposure, fitted_exposure = exposure(colours, colour), exposure(scene.colours, colour)
    surprise = np.log(seen_exposure / fitted_exposure)

    seen = how_well_seen(scene, observed.usable(scene.pixels))
    lit = how_well_lit(scene, colours, seen)
    is_skin = model.parts == Part.SKIN
    tone = blur_widely(model, surprise, seen * lit * is_skin * face_core(model))
    seen *= how_like_skin(model, surprise - tone, seen)
    trust = seen * lit

    # Broad differences between the sides are errors of the light, so each side keeps only its fine detail.
    weights = trust * is_skin
    own_tone = blur_widely(model, surprise, weights)
    tone = own_tone
    if mirror:
        both = weights + weights[model.mirror]
        weighted = surprise * weights[:, None]
        tone = blur_widely(model, (weighted + weighted[model.mirror]) / (both[:, None] + 1e-6), both)
    albedo = np.clip(scene.albedo, 0, 1) + np.float32(TOE)
    gain = albedo / fitted_exposure * np.exp(tone - own_tone)

    own_share, mirror_share = _shares(seen, lit, model.mirror if mirror else None)
    return SkinReading(
        own=gain * own_share[:, None],
        mirrored=gain[model.mirror] * mirror_share[:, None],
        rest=albedo * np.exp(tone) * (1 - own_share - mirror_share)[:, None],
        exposure=seen_exposure,
        trust=trust,
    )


def _shares(seen: Array, lit: Array, mirror: Array | None) -> tuple[Array, Array]:
    """A side that shows well enough keeps all its own marks, however much better the other side is."""
    if mirror is None:
        return seen, np.zeros_like(seen)
    trust = seen * lit
    own = seen * ramp(lit, 0.15 * trust[mirror], 0.6 * trust[mirror] + 1e-6) * ramp(lit, -0.05, 0.2)
    return own, (1 - own) * seen[mirror] * ramp(lit[mirror], -0.05, 0.2)


def recover_albedo(
    model: MorphableModel,
    photo: Photo,
    parameters: Parameters,
    excluded: Sequence[Disc] = (),
    mirror: bool = True,
) -> Array:
    """(V, 3) sRGB from 0 to 1. What the photo hides comes from the mirror side, if allowed, then the model."""
    scene = Scene(model, parameters)
    return read_skin(scene, observe_face(scene, photo, excluded), mirror).albedo(model)
