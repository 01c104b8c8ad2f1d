"""What the two edge terms share: matching model points to Canny edges at every scale."""

from abc import abstractmethod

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


class EdgeTerm(Term):
    """One residual for each point and scale that found a match: the distance across the edge."""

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

        rows, targets, noises = [], [], []
        for edges, noise in zip(self.observed.edges, _NOISE, strict=True):
            found, places = edges.match(pixels, normals)
            rows.append(np.flatnonzero(found))
            targets.append(places[found])
            noises.append(np.full(len(rows[-1]), noise * self.observed.scale))
        self._rows, self.targets = np.concatenate(rows), np.concatenate(targets)
        self.landed: Array = pixels[self._rows]
        axes = normals[self._rows] / np.concatenate(noises)[:, None]
        weights = cauchy_weights(dot(axes, self.landed - self.targets), _OUTLIER if self.robust else np.inf)
        self._axes = (axes * weights[:, None] / np.sqrt(len(_NOISE) * max(len(usable), 1)))[:, None]
        self._track = self.space.track(points)
        return True

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        return offset_residuals(parameters, self._track, self._rows, self.targets, self._axes, with_jacobians)
