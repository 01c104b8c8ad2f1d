"""The specular highlight term."""

import numpy as np

from symgui.arrays import Array
from symgui.mesh.vectors import cross, dot, unit
from symgui.model.morphable import Part
from symgui.model.normals import normals_vjp
from symgui.render.colour import LUMINANCE
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.observations import Observations
from symgui.terms.projection import as_rows, by_rotation, to_mesh_frame
from symgui.terms.samples import sample_frames, sample_vertices
from symgui.terms.space import ParameterLayout
from symgui.terms.term import Residuals, Term

_LEAST_EXCESS = 0.03
"""How much brighter than its surroundings a highlight is."""
_WIDEST = np.cos(np.radians(25))
"""A bright spot whose normal is further than this from the bisector is pale skin, not a highlight."""
_NOISE = np.radians(10)
_FEWEST_COUNTED = 30


class HighlightTerm(Term):
    title = "Specular highlights"
    description = (
        "Where the photo has a highlight, the surface should face halfway between the light and the camera."
    )

    def __init__(self, observed: Observations, space: ParameterLayout) -> None:
        super().__init__(observed, space)
        self._vertices = sample_vertices(space.model, space.region)
        self._frames = space.track_fixed(sample_frames)

    def bind(self, scene: Scene) -> bool:
        chosen = self._vertices
        bisectors = unit(scene.views[chosen] + scene.parameters.light.direction)
        rows = np.flatnonzero(
            (dot(scene.rotated_normals[chosen], bisectors) > _WIDEST)
            & (scene.model.parts[chosen] == Part.SKIN)
            & scene.sees(chosen)
            & (self.observed.visible(scene.pixels[chosen]) > 0.5)
        )
        pixels, level = scene.pixels[chosen[rows]], self.observed.colours
        ring = 6 * self.observed.scale * np.array([(1, 0), (-1, 0), (0, 1), (0, -1)])
        around = np.median([level.sample(pixels + step)[0] @ LUMINANCE for step in ring], axis=0)
        self._rows = rows[level.sample(pixels)[0] @ LUMINANCE > around + _LEAST_EXCESS]
        self.vertices: Array = chosen[self._rows]
        self._views = scene.views[self.vertices]
        return True

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        camera, light = parameters.camera, parameters.light
        frames = self._frames.at(parameters).reshape(-1, 3, 3)[self._rows]
        across, along = camera.rotate(frames[:, 1]), camera.rotate(frames[:, 2])
        normals, between = unit(cross(across, along)), self._views + light.direction
        bisectors = unit(between)
        scale = 1 / (_NOISE * np.sqrt(max(len(self._rows), _FEWEST_COUNTED)))
        values = (scale * (normals - bisectors)).ravel("F")
        if not with_jacobians:
            return Residuals(values)
        by_normal = np.tile(scale * np.eye(3), (len(normals), 1, 1))
        by_between = (
            scale
            * (bisectors[:, None] * bisectors[..., None] - np.eye(3))
            / dot(between, bisectors)[:, None, None]
        )
        by_blocks = {
            "rotation": by_rotation(camera, normals, by_normal),
            "light_direction": by_between @ light.direction_jacobian(),
        }
        by_frame = to_mesh_frame(camera, 0 * by_normal, *normals_vjp(across, along, by_normal))
        return Residuals(values, as_rows(by_blocks) | self._frames.jacobians(by_frame, self._rows))
