"""Cast shadows at the pixel samples, as a smooth function of where the light is.

Where a shadow ends says more about a side light's direction than shading does, but a depth map has no
derivative. So the shadows are drawn for three directions around the present one, and a plane is laid
through them.
"""

import numpy as np

from symgui.arrays import Array
from symgui.render.occlusion import ShadowMap, across_light
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.projection import by_rotation

_RADIUS = np.radians(4.0)
_TURNS = np.radians([90, 210, 330])
_SOFTNESS = 4.0
"""Millimetres of depth. With a hard test, the maps' noise would pass for evidence about the light."""


class BoundShadows:
    def __init__(self, scene: Scene, vertices: Array, light_moves: bool) -> None:
        self._slopes: Array | None = None
        if not (light_moves and scene.parameters.light.shadows):
            self._lit = scene.lit_at(vertices)
            return
        self._direction = _in_mesh_frame(scene.parameters)
        offsets = _RADIUS * np.column_stack([np.cos(_TURNS), np.sin(_TURNS)]) @ across_light(self._direction)
        points, normals = scene.vertices[vertices], scene.normals[vertices]
        directions = (self._direction + offsets) / np.hypot(1, _RADIUS)
        shares = np.column_stack(
            [ShadowMap(scene.model, scene.vertices, d).lit(points, normals, _SOFTNESS) for d in directions]
        )
        self._lit = shares.mean(axis=1)
        self._slopes = ((shares - self._lit[:, None]) @ offsets / (1.5 * _RADIUS**2)).astype(np.float32)

    def lit(self, parameters: Parameters) -> Array:
        if self._slopes is None:
            return self._lit
        moved = (_in_mesh_frame(parameters) - self._direction).astype(np.float32)
        return np.clip(self._lit + self._slopes @ moved, 0, 1)

    def vjp(self, parameters: Parameters, by_lit: Array) -> dict[str, Array]:
        """From derivatives (n, m) by `lit`, those by the light's direction and the head's turn."""
        if self._slopes is None:
            return {}
        camera, light, lit = parameters.camera, parameters.light, self.lit(parameters)
        slopes = camera.rotate(self._slopes) * ((lit > 0) & (lit < 1))[:, None]
        by_turn = by_rotation(camera, slopes, light.direction.astype(np.float32)[None, None])
        by_angles = (slopes @ light.direction_jacobian().astype(np.float32))[:, None]
        return {"rotation": by_lit[..., None] * by_turn, "light_direction": by_lit[..., None] * by_angles}


def _in_mesh_frame(parameters: Parameters) -> Array:
    return parameters.light.direction @ parameters.camera.rotation
