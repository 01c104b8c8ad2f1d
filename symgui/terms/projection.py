"""Residuals that measure where points of the face land in the photo."""

import numpy as np

from symgui.arrays import Array
from symgui.model.vectors import cross, times
from symgui.render.camera import Camera
from symgui.render.parameters import Parameters
from symgui.terms.space import Track
from symgui.terms.term import Residuals


def offset_residuals(
    parameters: Parameters, track: Track, rows: Array, targets: Array, axes: Array, slopes: bool
) -> Residuals:
    """How far the tracked `rows` land from their `targets` (n, 2), along their scaled `axes` (n, m, 2)."""
    camera = parameters.camera
    turned = camera.turn(track.at(parameters)[rows].astype(float))
    values = np.einsum("nmd,nd->nm", axes, camera.to_pixels(turned) - targets).ravel("F")
    if not slopes:
        return Residuals(values)
    by_point, by_blocks = camera.pull_back(turned, axes)
    by_blocks["rotation"] = by_rotation(camera, turned, by_point)
    return Residuals(values, as_rows(by_blocks) | track.jacobians(unturn(camera, by_point), rows))


def by_rotation(camera: Camera, turned: Array, by_turned: Array) -> Array:
    """From derivatives (n, m, 3) by view-frame vectors (n, 3), those by yaw, pitch and roll."""
    return times(cross(turned[:, None], by_turned), camera.rotation_axes.T)


def unturn(camera: Camera, *by_turned: Array) -> Array:
    """From derivatives (n, m, 3) by view-frame vectors, those by mesh-frame ones, side by side."""
    return np.concatenate([times(part, camera.rotation) for part in by_turned], axis=2)


def as_rows(by_blocks: dict[str, Array]) -> dict[str, Array]:
    """Derivatives (n, m, k) as Jacobians (m n, k), with the points running fastest, which needs no copy."""
    return {block: values.reshape(-1, values.shape[-1], order="F") for block, values in by_blocks.items()}
