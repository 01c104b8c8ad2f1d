"""A light net of lines over the face, which shows its form without hiding the photo."""

import numpy as np

from symgui.arrays import Array
from symgui.mesh.raster import rasterise
from symgui.mesh.surface import SurfacePoints
from symgui.mesh.vectors import lengths
from symgui.model.morphable import MorphableModel, Part, once_per_model
from symgui.model.normals import mean_normals
from symgui.render.scene import Scene

_STEP = 4.0
"""Millimetres between a line's points."""
_STEPS_BETWEEN_LINES = 3
_LONGEST_STEP = 3.5 * _STEP
_MOST_STRETCH = 1.8
"""A piece of line that grows more than this spans an open mouth or eye."""


@once_per_model
def _net(model: MorphableModel) -> tuple[SurfacePoints, Array]:
    """Points on the skin, and the pairs (n, 2) of them that are joined. They are even around the head."""
    on_face = model.face_mask & (model.parts == Part.SKIN)
    mean = model.shape.mean.astype(float)
    low, high = mean[on_face].min(axis=0), mean[on_face].max(axis=0)
    radius = (high[0] - low[0]) / 2
    x, y, z = (mean - ((low[0] + high[0]) / 2, low[1], high[2] - 1.5 * radius)).T
    middle = _STEPS_BETWEEN_LINES * int(2.5 * radius / _STEP / _STEPS_BETWEEN_LINES)
    unrolled = np.column_stack([np.arctan2(x, z) * radius / _STEP + middle + 0.5, y / _STEP])
    size = 2 * middle + 1, int((high[1] - low[1]) / _STEP) + 1
    triangles = model.triangles[on_face[model.triangles].all(axis=1)]
    raster = rasterise(unrolled, -np.hypot(x, z), triangles, size, perspective=False)
    number = raster.spread(np.arange(1, len(raster.covered) + 1)) - 1
    runs = number[::_STEPS_BETWEEN_LINES], number.T[::_STEPS_BETWEEN_LINES]
    joins = np.vstack([np.column_stack([run[:, :-1].ravel(), run[:, 1:].ravel()]) for run in runs])
    joins = joins[(joins >= 0).all(axis=1)]
    return raster.surface, joins[_spans(raster.surface.of(mean), joins) < _LONGEST_STEP]


def _spans(points: Array, joins: Array) -> Array:
    return lengths(points[joins[:, 0]] - points[joins[:, 1]])


def face_grid(scene: Scene) -> Array:
    """(n, 2, 2): the photo positions of both ends of each piece of the net that faces the camera."""
    model, camera = scene.model, scene.parameters.camera
    net, joins = _net(model)
    points = net.of(scene.vertices)
    facing = camera.rotate(net.of(mean_normals(model)))[:, 2] > 0
    whole = _spans(points, joins) < _MOST_STRETCH * _spans(net.of(model.shape.mean), joins)
    return camera.project(points)[joins[whole & facing[joins].all(axis=1)]]
