"""From what the photos show of each face to the albedo of a whole head, and its principal components."""

from collections.abc import Sequence

import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.model.morphable import Part
from symgui.model.pca import Pca, combine
from symgui.render.colour import DISPLAY_GAMMA, LUMINANCE, TOE, encode
from symgui.training.calibration.delighting import against_tone, reflectances, skin_tones
from symgui.training.calibration.sampling import Sample
from symgui.training.calibration.smoothing import Smoother
from symgui.training.calibration.zones import Zones
from symgui.training.head.mesh import HeadMesh
from symgui.training.head.pieces import IRIS_RADIUS, THROAT

_TONGUE = np.array([0.4, 0.17, 0.17])
_EYE_CORNER = np.array([0.85, 0.72, 0.7])
"""The white of the eye in its corners, against that beside the iris."""
_TONE_DEVIATIONS = np.array([(0.08, 0.08, 0.08), (0.03, 0, -0.03), (-0.008, 0.016, -0.008)])
"""Fractions by which a whole face may be lighter, warmer or greener with no other change. Without them, a
tone that the studio did not see could be had only with somebody's beard or brows."""


def whole_albedos(mesh: HeadMesh, zones: Zones, samples: Sequence[Sample]) -> Array:
    """(P, V, 3) encoded albedo."""
    smoother = Smoother(mesh)
    linear, plain = reflectances(samples, zones.bare, smoother)
    darkness = smoother.blur(
        smoothstep(against_tone(linear, plain * mesh.areas), -0.2, -0.45).T * zones.forehead[:, None], 3.0
    ).T
    trust = np.array([sample.trust for sample in samples]) * (
        1 - smoothstep(darkness, 0.05, 0.25) * zones.forehead
    )
    albedos = encode(linear, DISPLAY_GAMMA)
    tones = skin_tones(albedos, plain * mesh.areas * (zones.regions[:, -1] + 0.01))
    vertices, normals = mesh.vertices, mesh.normals(mesh.vertices)
    inward = smoothstep(mesh.lip_rings, 0, -5)[:, None]
    lining = THROAT + np.clip(normals[:, 1:2], 0, 1) * (_TONGUE - THROAT)
    teeth = np.r_[mesh.piece_vertices["upper_teeth"], mesh.piece_vertices["lower_teeth"]]
    for albedo, sample, trusted, tone in zip(albedos, samples, trust, tones, strict=True):
        on_skin = trusted * (mesh.parts == Part.SKIN)
        nearby = smoother.average(albedo, on_skin, 1.0, smoother.average(albedo, on_skin, 7.0, tone))
        albedo += (1 - on_skin[:, None]) * (nearby - albedo)
        albedo += inward * (lining - albedo)
        albedo[teeth] = mesh.piece_colours[teeth]
        for side in ("right", "left"):
            ball = mesh.piece_vertices[f"{side}_eyeball"]
            albedo[ball] = _eyeball(
                vertices[ball] - vertices[ball[0]], sample.colours[ball], sample.trust[ball]
            )
    return albedos


def _eyeball(from_pupil: Array, colours: Array, trust: Array) -> Array:
    """Rings of even colour, which leaves out the lamps' reflections and what the lids hide."""
    radii = np.linalg.norm(from_pupil, axis=1).round(3)
    # The upper half lies in the lid's shade and holds the reflections.
    clear = (trust > 0.5) & (from_pupil[:, 1] < 0.5)

    def typical(among: Array, quantile: float) -> Array:
        return np.quantile(colours[among & clear if (among & clear).any() else among], quantile, axis=0)

    # The photo blurs the iris into the white, so each is read well away from the other.
    white = typical((radii > IRIS_RADIUS + 1) & (radii < 11), 0.85)
    rings = white + smoothstep(radii, 8, 15)[:, None] * white * (_EYE_CORNER - 1)
    for radius in np.unique(radii[radii < IRIS_RADIUS]):
        rings[radii == radius] = typical(abs(radii - np.clip(radius, 3, 4)) < 0.1, 0.4)
    rings[abs(radii - IRIS_RADIUS) < 0.5] *= 0.85
    pupil = radii < 1.8
    rings[pupil] = colours[radii < 2.5][(colours[radii < 2.5] @ LUMINANCE).argsort()[:8]].mean(axis=0)
    return rings


def albedo_components(mesh: HeadMesh, zones: Zones, albedos: Array, count: int) -> Pca:
    """Each face also counts as its mirror image, so the mean is symmetric but the components need not be."""
    both = np.vstack([albedos, albedos[:, mesh.mirror]])
    mean = both.mean(axis=0)
    offsets = (both - mean).reshape(len(both), -1)
    weighted = offsets * np.repeat(np.sqrt(zones.importance), 3).astype(np.float32)
    gram = (weighted @ weighted.T).astype(float)

    # Components are chosen for relative error, or light faces, whose values vary more, would take them all.
    say = np.average(both @ LUMINANCE, axis=1, weights=zones.importance) ** -2.0
    values, vectors = np.linalg.eigh(gram * np.outer(say, say))
    count = min(count, len(both) - 1)
    axes = say[:, None] * vectors[:, -count:] / np.sqrt(values[-count:])
    _, deviations, turn = np.linalg.svd(gram @ axes / np.sqrt(len(both)), full_matrices=False)
    basis = offsets.T @ (axes @ turn.T * deviations).astype(np.float32)
    studio = Pca(mean.astype(np.float32), basis.reshape(len(mean), 3, -1))
    return widened(studio, (mean + TOE)[..., None] * _TONE_DEVIATIONS.T, zones.importance)


def widened(albedo: Pca, factors: Array, importance: Array) -> Pca:
    """With `factors` (V, 3, n) added to the ways in which it varies, and as many components as before."""
    joined = np.dstack([albedo.basis, factors]).astype(np.float32)
    flat = (joined * np.sqrt(importance, dtype=np.float32)[:, None, None]).reshape(-1, joined.shape[2])
    vectors = np.linalg.eigh((flat.T @ flat).astype(float))[1]
    return Pca(albedo.mean, np.ascontiguousarray(combine(joined, vectors[:, ::-1][:, : albedo.count])))
