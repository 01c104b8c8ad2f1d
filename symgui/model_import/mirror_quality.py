"""How good a model's mirror map is."""

from dataclasses import dataclass

import numpy as np

from symgui.arrays import Array
from symgui.mesh.topology import find_edges, half_edges
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel


@dataclass(frozen=True)
class MirrorQuality:
    """Over the face's vertices."""

    mutual: float
    """The fraction that are their partner's partner."""
    edges: float
    """The fraction of mesh edges whose ends' partners are joined too: 1 where the topology is symmetric."""
    mean_gap: float
    worst_gap: float
    """Millimetres between a vertex's reflection and its partner."""

    def __str__(self) -> str:
        return (
            f"{self.mutual:.1%} of partners are mutual and {self.edges:.1%} of edges have a mirror image; "
            f"partners lie {self.mean_gap:.2f} mm from the reflection on average, "
            f"and {self.worst_gap:.1f} mm at worst"
        )


def mirror_gaps(model: MorphableModel) -> Array:
    """(V,) millimetres between each vertex's partner and its reflection in the face's middle plane."""
    mean, partners = model.shape.mean.astype(float), model.shape.mean[model.mirror]
    chords = (mean - partners)[model.face_mask]
    across = np.linalg.eigh(chords.T @ chords)[1][:, -1]
    offsets = (mean - ((mean + partners) / 2)[model.face_mask].mean(axis=0)) @ across
    return lengths(mean - 2 * offsets[:, None] * across - partners)


def mirror_quality(model: MorphableModel) -> MirrorQuality:
    face, mirror = np.flatnonzero(model.face_mask), model.mirror
    start, end = half_edges(model.triangles[model.face_mask[model.triangles].all(axis=1)])
    mirrored = find_edges(model.triangles, mirror[end], mirror[start]) >= 0
    gaps = mirror_gaps(model)[face]
    mutual = np.mean(mirror[mirror[face]] == face)
    return MirrorQuality(float(mutual), float(mirrored.mean()), float(gaps.mean()), float(gaps.max()))
