"""What each term sees on the photo at one moment of a fit, for drawing over it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from symgui.arrays import Array
from symgui.fitting.request import FitRequest
from symgui.fitting.setup import fitted_visibility, observe
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.anchors import AnchorTerm
from symgui.terms.contour_edges import ContourEdgeTerm
from symgui.terms.edges import EdgeTerm
from symgui.terms.highlights import HighlightTerm
from symgui.terms.observations import Observations
from symgui.terms.outline import OutlineTerm
from symgui.terms.pixels import PixelTerm
from symgui.terms.space import ParameterLayout
from symgui.terms.term import Term
from symgui.terms.texture_edges import TextureEdgeTerm
from symgui.visibility.map import VisibilityMap

_Term = TypeVar("_Term", bound=Term)


@dataclass(frozen=True, eq=False)
class Matches:
    """Model points (n, 2), and the photo points that they are drawn towards."""

    landed: Array
    targets: Array


class Evidence:
    """Positions are (n, 2) in photo pixels. Each part is worked out when it is first asked for."""

    def __init__(self, request: FitRequest, observed: Observations, scene: Scene) -> None:
        self._request, self._observed, self.scene = request, observed, scene

    def at(self, scene: Scene) -> "Evidence":
        """The same photo at another moment, without preparing it again."""
        return Evidence(self._request, self._observed, scene)

    def _bound(self, kind: type[_Term]) -> _Term:
        term = kind(self._observed, ParameterLayout(self.scene, {}))
        term.bind(self.scene)
        return term

    def _matches(self, kind: type[AnchorTerm | EdgeTerm]) -> Matches:
        term = self._bound(kind)
        return Matches(term.landed, term.targets)

    @cached_property
    def visibility(self) -> VisibilityMap:
        return fitted_visibility(self.scene, self._request.photo, self._request.inputs)

    @property
    def anchor_names(self) -> tuple[str, ...]:
        return tuple(self._observed.anchors)

    @cached_property
    def anchors(self) -> Matches:
        return self._matches(AnchorTerm)

    @cached_property
    def texture_edges(self) -> Matches:
        return self._matches(TextureEdgeTerm)

    @cached_property
    def contour_edges(self) -> Matches:
        return self._matches(ContourEdgeTerm)

    @cached_property
    def outline(self) -> Matches:
        return self._matches(OutlineTerm)

    @cached_property
    def image_edges(self) -> tuple[Array, ...]:
        """The edge pixels at each scale, finest first."""
        return tuple(edges.points() for edges in self._observed.edges)

    @cached_property
    def _pixels(self) -> PixelTerm:
        return self._bound(PixelTerm)

    @property
    def samples(self) -> Array:
        return self.scene.pixels[self._pixels.vertices]

    @property
    def robust_weights(self) -> Array:
        """(n,) from 0 to 1: the visibility times the IRLS weight of each of `samples`."""
        return self._pixels.weights

    @property
    def clipped(self) -> Array:
        """The samples whose pixel is saturated or black."""
        return self.samples[self._pixels.clipped]

    @property
    def shadowed(self) -> Array:
        """The samples that the directed light does not reach."""
        scene, vertices = self.scene, self._pixels.vertices
        turned_away = scene.rotated_normals[vertices] @ scene.parameters.light.direction <= 0
        return self.samples[np.logical_or(turned_away, scene.lit[vertices] < 0.5)]

    @cached_property
    def highlights(self) -> Array:
        return self.scene.pixels[self._bound(HighlightTerm).vertices]


def gather_evidence(request: FitRequest, parameters: Parameters) -> Evidence:
    return Evidence(request, observe(request)[0], Scene(request.model, parameters))
