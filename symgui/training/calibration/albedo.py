"""From what the photos show of each face to the albedo of a whole head, and its principal components."""

from collections.abc import Sequence

import numpy as np

from symgui.arrays import Array
from symgui.model.morphable import Part
from symgui.model.pca import Pca
from symgui.render.colour import DISPLAY_GAMMA, LUMINANCE, encode
from symgui.training.calibration.delighting import reflectances, skin_tones
from symgui.training.calibration.sampling import Sample
from symgui.training.calibration.smoothing import Smoother
from symgui.training.calibration.zones import Zones
from symgui.training.head.mesh import HeadMesh
from symgui.training.head.pieces import IRIS_RADIUS

_THROAT, _TONGUE = np.array([0.13, 0.05, 0.05]), np.array([0.36, 0.15, 0.15])


def whole_albedos(mesh: HeadMesh, zones: Zones, samples: Sequence[Sample]) -> Array:
    """(P, V, 3) encoded albedo."""
    smoother = Smoother(mesh)
    albedos = encode(reflectances(samples, zones.bare, smoother), DISPLAY_GAMMA)
    trust = np.array([sample.trust for sample in samples])
    tones = skin_tones(albedos, trust * zones.bare * mesh.areas)
    vertices, normals = mesh.refine(mesh.controls), mesh.normals(mesh.refine(mesh.controls))
    inward = np.clip((-mesh.lip_rings - 1) / 4, 0, 1)[:, None]
    lining = _THROAT + np.clip(normals[:, 1:2], 0, 1) * (_TONGUE - _THROAT)
    teeth = np.r_[mesh.piece_vertices["upper_teeth"], mesh.piece_vertices["lower_teeth"]]
    for albedo, sample, tone in zip(albedos, samples, tones, strict=True):
        on_skin = sample.trust * (mesh.parts == Part.SKIN)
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
    white = clear & (radii > IRIS_RADIUS + 1) & (radii < 11)
    rings = np.tile(
        np.quantile(colours[white if white.any() else radii > IRIS_RADIUS], 0.6, axis=0), (len(radii), 1)
    )
    for radius in np.unique(radii[radii < IRIS_RADIUS + 1]):
        ring = radii == radius
        rings[ring] = np.median(colours[ring & clear if (ring & clear).any() else ring], axis=0)
    pupil = radii < 1.8
    rings[pupil] = colours[radii < 2.5][(colours[radii < 2.5] @ LUMINANCE).argsort()[:8]].mean(axis=0)
    return rings


def albedo_components(mesh: HeadMesh, zones: Zones, albedos: Array, count: int) -> Pca:
    """Each face also counts as its mirror image, so the mean is symmetric but the components need not be."""
    both = np.vstack([albedos, albedos[:, mesh.mirror]])
    mean = both.mean(axis=0)
    offsets = (both - mean).reshape(len(both), -1)
    weighted = offsets * np.repeat(np.sqrt(zones.importance), 3).astype(np.float32)
    directions = np.linalg.eigh((weighted @ weighted.T).astype(float))[1][:, ::-1][:, :count]
    basis = offsets.T @ (directions / np.sqrt(len(both))).astype(np.float32)
    return Pca(
        mean.astype(np.float32), np.ascontiguousarray(basis.reshape(len(mean), 3, -1), dtype=np.float32)
    )
