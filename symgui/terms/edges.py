"""What the edge terms share: matching points on curves of the model to edges in the photo."""

from abc import abstractmethod
from typing import NamedTuple

import numpy as np

from symgui.arrays import Array
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.vectors import dot
from symgui.photo.pyramid import PIXELS_PER_MILLIMETRE
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.losses import cauchy_weights
from symgui.terms.projection import offset_residuals
from symgui.terms.term import Residuals, Term

_NOISE = tuple(0.5 + 1 / density for density in PIXELS_PER_MILLIMETRE)
"""Millimetres, at each scale."""
_OUTLIER = 1.5
"""The scale of Cauchy's loss, in units of that noise."""


class Correspondences(NamedTuple):
    rows: Array
    """(m,) which point each match is for."""
    targets: Array
    noises: Array
    """(m, 2) and (m,), in photo pixels."""
    weight: float
    """Of each squared residual, so that the cost is a mean."""


class EdgeTerm(Term):
    """One residual for each match: the distance across the edge."""

    takes_loss = True

    @abstractmethod
    def edge_points(self, scene: Scene) -> tuple[SurfacePoints, Array]:
        """The visible points, and their curve's unit normal (n, 2) in the photo."""

    def bind(self, scene: Scene) -> bool:
        points, normals = self.edge_points(scene)
        pixels = scene.parameters.camera.project(points.of(scene.vertices))
        usable = self.observed.usable(pixels)
        if self.space.region is not None:
            usable &= points.of(scene.model.regions)[:, self.space.region] > 0.05
        points, normals, pixels = points[usable], normals[usable], pixels[usable]

        self._rows, self.targets, noises, weight = self.match(scene, pixels, normals)
        self.landed: Array = pixels[self._rows]
        axes = normals[self._rows] / noises[:, None]
        weights = cauchy_weights(dot(axes, self.landed - self.targets), _OUTLIER if self.robust else np.inf)
        self._axes = (axes * weights[:, None] * np.sqrt(weight))[:, None]
        self._track = self.space.track(points)
        return True

    def match(self, scene: Scene, pixels: Array, normals: Array) -> Correspondences:
        """The nearest Canny edge at every scale."""
        rows, targets, noises = [], [], []
        for edges, noise in zip(self.observed.edges, _NOISE, strict=True):
            found, places = edges.match(pixels, normals)
            rows.append(np.flatnonzero(found))
            targets.append(places[found])
            noises.append(np.full(len(rows[-1]), noise * self.observed.scale))
        weight = 1 / (len(_NOISE) * max(len(pixels), 1))
        return Correspondences(np.concatenate(rows), np.concatenate(targets), np.concatenate(noises), weight)

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        return offset_residuals(parameters, self._track, self._rows, self.targets, self._axes, with_jacobians)
