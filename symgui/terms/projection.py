"""Residuals that measure where points of the face land in the photo."""

import numpy as np

from symgui.arrays import Array
from symgui.mesh.vectors import cross, times
from symgui.render.camera import Camera
from symgui.render.parameters import Parameters
from symgui.terms.space import LinearPoints
from symgui.terms.term import Residuals


def offset_residuals(
    parameters: Parameters,
    track: LinearPoints,
    rows: Array,
    targets: Array,
    axes: Array,
    with_jacobians: bool,
) -> Residuals:
    """How far the tracked `rows` land from their `targets` (n, 2), along their scaled `axes` (n, m, 2)."""
    camera = parameters.camera
    rotated = camera.rotate(track.at(parameters)[rows].astype(float))
    values = np.einsum("nmd,nd->nm", axes, camera.to_pixels(rotated) - targets).ravel("F")
    if not with_jacobians:
        return Residuals(values)
    by_point, by_blocks = camera.vjp(rotated, axes)
    by_blocks["rotation"] = by_rotation(camera, rotated, by_point)
    return Residuals(values, as_rows(by_blocks) | track.jacobians(to_mesh_frame(camera, by_point), rows))


def by_rotation(camera: Camera, rotated: Array, by_rotated: Array) -> Array:
    """From derivatives (n, m, 3) by view-frame vectors (n, 3), those by yaw, pitch and roll."""
    return times(cross(rotated[:, None], by_rotated), camera.rotation_axes.T)


def to_mesh_frame(camera: Camera, *by_rotated: Array) -> Array:
    """From derivatives (n, m, 3) by view-frame vectors, those by mesh-frame ones, side by side."""
    return np.concatenate([times(part, camera.rotation) for part in by_rotated], axis=2)


def as_rows(by_blocks: dict[str, Array]) -> dict[str, Array]:
    """Derivatives (n, m, k) as Jacobians (m n, k), with the points running fastest, which needs no copy."""
    return {block: values.reshape(-1, values.shape[-1], order="F") for block, values in by_blocks.items()}
