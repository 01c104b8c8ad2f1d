"""The photo's own albedo: its colours with the fitted shading divided out, completed by symmetry.

Colours here are encoded as a photo is. Under a power-law response, shading is a factor on encoded values too,
so the albedo is the model's, times the photo over the reconstruction.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.fitting.result import Disc
from symgui.fitting.skin_trust import bare_skin, face_core, glare, how_foreign, how_well_lit, how_well_seen
from symgui.model.morphable import MorphableModel, Part
from symgui.model.smoothing import blur, blur_widely, ramp
from symgui.photo.photo import Photo
from symgui.photo.pyramid import face_pyramid
from symgui.render.colour import LUMINANCE, TOE, ColourTransform
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.observations import Observations

_GREYING = (0.75 * np.eye(3) + 0.25 * LUMINANCE[:, None]).astype(np.float32)


def observe_face(scene: Scene, photo: Photo, excluded: Sequence[Disc] = ()) -> Observations:
    """The photo around a fitted face."""
    middle, scale = scene.pixels[scene.model.face_mask].mean(axis=0), scene.parameters.camera.scale
    return Observations({}, scale, pyramid=face_pyramid(photo, middle, scale), excluded=tuple(excluded))


def exposure(colours: Array, colour: ColourTransform) -> Array:
    """Pixel values (..., 3) on the scale of `albedo + TOE`, so that light acts on them as a plain factor.

    Each channel takes in some grey, or one that coloured light left dark would blow its noise up.
    """
    lifted = np.maximum(colours - colour.offset.astype(np.float32), 0) + np.float32(TOE)
    return (lifted @ _GREYING) ** np.float32(colour.gamma / colour.albedo_gamma)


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

    def albedo(self, model: MorphableModel) -> Array:
        return np.clip(
            self.own * self.exposure + self.mirrored * self.exposure[model.mirror] + self.rest - TOE, 0, 1
        )


def read_skin(scene: Scene, observed: Observations, mirror: bool = True) -> SkinReading:
    model, colour = scene.model, scene.parameters.colour
    colours = observed.colours.sample(scene.pixels)[0]
    exposed = exposure(colours, colour)
    fitted = np.clip(scene.albedo, 0, 1) + np.float32(TOE)
    shading = exposure(np.minimum(scene.colours, 1), colour) / fitted
    unshaded = np.log(exposed / shading)

    seen = how_well_seen(scene, observed.usable(scene.pixels))
    lit = how_well_lit(scene, colours, seen)
    is_skin, core = model.parts == Part.SKIN, face_core(model)
    sure = seen * lit * is_skin * core + 1e-6

    # The fitted albedo bends towards hair, so off the core we expect the mean face in this complexion.
    plain = np.log(np.clip(model.albedo.mean, 0, 1) + np.float32(TOE))
    plain += np.average(np.log(fitted) - plain, 0, sure)
    expected = plain + (np.log(fitted) - plain) * core[:, None]
    surprise = unshaded - expected
    surprise -= np.average(surprise, 0, sure)
    foreign = how_foreign(model, surprise, seen)
    expected += (plain - expected) * foreign[:, None]
    seen *= 1 - foreign
    lit *= 1 - 0.9 * is_skin * glare(model, surprise, seen)

    own_tone, tone = _tones(model, unshaded - expected, seen * lit * is_skin, mirror)
    own_tone = own_tone + _rim_step(model, unshaded - expected - own_tone, seen)
    gain = np.exp(tone - own_tone) / shading
    own_share, mirror_share = _shares(scene, seen, lit) if mirror else (seen, np.zeros_like(seen))
    return SkinReading(
        own=gain * own_share[:, None],
        mirrored=gain[model.mirror] * mirror_share[:, None],
        rest=np.exp(expected + tone) * (1 - own_share - mirror_share)[:, None],
        exposure=exposed,
    )


def _tones(model: MorphableModel, surprise: Array, trust: Array, mirror: bool) -> tuple[Array, Array]:
    """The broad part of `surprise` on each side by itself, and as it is to be kept.

    Broad differences between the sides are errors of the light, so both get one tone. Giving that tone to
    the unseen parts too is what hides the seams.
    """
    own = blur_widely(model, surprise, trust)
    if not mirror:
        return own, own
    both, weighted = trust + trust[model.mirror], surprise * trust[:, None]
    return own, blur_widely(model, (weighted + weighted[model.mirror]) / (both[:, None] + 1e-6), both)


def _rim_step(model: MorphableModel, detail: Array, seen: Array) -> Array:
    """The local mean of `detail` (V, 3) along the rim of what is seen, where it would show as a step."""
    sums = blur(model, np.column_stack([detail, np.ones_like(seen)]) * seen[:, None], 4)
    on_rim = ramp(sums[:, 3], 0.95, 0.6) * bare_skin(model)
    return sums[:, :3] / (sums[:, 3:] + 0.01) * on_rim[:, None]


def _shares(scene: Scene, seen: Array, lit: Array) -> tuple[Array, Array]:
    """A side that shows well enough keeps all its own marks, even if the other side shows better."""
    mirror = scene.model.mirror
    quality = lit * np.clip(blur(scene.model, scene.facing, 3), 0.05, 1)
    rival = (quality * seen)[mirror]
    bright_enough = seen * ramp(lit, -0.05, 0.15)
    own = bright_enough * ramp(quality, 0.25 * rival, 0.7 * rival + 1e-6)
    return own, (1 - own) * bright_enough[mirror]


def recover_albedo(
    model: MorphableModel,
    photo: Photo,
    parameters: Parameters,
    excluded: Sequence[Disc] = (),
    mirror: bool = True,
) -> Array:
    """(V, 3) sRGB, 0 to 1. What the photo hides comes from the mirror side, if allowed, then the model."""
    scene = Scene(model, parameters)
    return read_skin(scene, observe_face(scene, photo, excluded), mirror).albedo(model)
