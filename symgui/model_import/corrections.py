"""A user's corrections to a model's anchors and mirror map."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

import msgspec
import numpy as np

from symgui.mesh.surface import SurfacePoints
from symgui.model.morphable import MorphableModel


class Corrections(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    anchors: dict[str, int] = {}
    """The vertex that each moved anchor now lies on."""
    partners: dict[int, int] = {}
    """Each corrected vertex's mirror partner, listed from both sides."""

    def __bool__(self) -> bool:
        return bool(self.anchors or self.partners)

    def with_anchor(self, name: str, vertex: int | None) -> "Corrections":
        """None takes the correction back."""
        others = {other: at for other, at in self.anchors.items() if other != name}
        return Corrections(others if vertex is None else others | {name: vertex}, self.partners)

    def with_partner(self, vertex: int, partner: int | None) -> "Corrections":
        """Replaces any earlier correction of either vertex. None takes the correction back."""
        others = {a: b for a, b in self.partners.items() if not {a, b} & {vertex, partner}}
        return Corrections(
            self.anchors, others if partner is None else others | {vertex: partner, partner: vertex}
        )


def moved_anchors(
    anchors: SurfacePoints, names: tuple[str, ...], vertices: Mapping[str, int]
) -> SurfacePoints:
    rows = list(range(len(names)))
    for extra, name in enumerate(vertices, start=len(names)):
        rows[names.index(name)] = extra
    return SurfacePoints.joined([anchors, SurfacePoints.at_vertices(np.array([*vertices.values()]))])[rows]


def corrected(model: MorphableModel, corrections: Corrections) -> MorphableModel:
    """Raises ValueError if a correction names an anchor or vertex that the model lacks.

    The digest stays, as earlier fits can still be drawn.
    """
    if not corrections:
        return model
    for vertex in (*corrections.anchors.values(), *corrections.partners, *corrections.partners.values()):
        if not 0 <= vertex < model.vertex_count:
            raise ValueError(f"the model has no vertex {vertex}")
    if unknown := set(corrections.anchors) - set(model.anchor_names):
        raise ValueError(f"the model has no anchor {min(unknown)}")
    mirror = model.mirror.copy()
    mirror[list(corrections.partners)] = list(corrections.partners.values())
    anchors = moved_anchors(model.anchors, model.anchor_names, corrections.anchors)
    listed = sorted(corrections.anchors.items()), sorted(corrections.partners.items())
    mark = hashlib.sha256(msgspec.json.encode(listed)).hexdigest()[:8]
    return replace(model, corrections=mark, mirror=mirror, anchors=anchors)
