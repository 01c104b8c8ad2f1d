"""The pixel colour term (Eq. 3), at a few thousand points of the face."""

import numpy as np

from symgui.arrays import Array
from symgui.model.normals import cross, lengths, normals_pull_back, unit
from symgui.render.colour import decode_slope
from symgui.render.lighting import Illumination
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.observations import Observations
from symgui.terms.projection import as_rows, by_rotation, cauchy_weights, unturn
from symgui.terms.samples import sample_frames, sample_values, sample_vertices
from symgui.terms.space import ALBEDO, GEOMETRY, Space
from symgui.terms.term import Residuals, Term

_POSE = ("rotation", "position", "scale", "nearness")
_GRAZING = (0.15, 0.4)
"""Between these cosines of the viewing angle a sample fades in: further round it may show the background."""
_WHITE, _BLACK = 0.97, 0.012
_OUTLIER = 3.0
"""Times the median error."""


def pixel_noise(observed: Observations) -> float:
    """Errors grow with brightness, so a dark face is fitted as closely as a light one."""
    return 0.01 + 0.06 * observed.brightness


class PixelTerm(Term):
    title = "Pixel colour"
    description = "The lit model should have the photo's colour wherever the face is seen."

    def __init__(self, observed: Observations, space: Space) -> None:
        super().__init__(observed, space)
        self._vertices = sample_vertices(space.model, space.region)
        self._frames = space.track_fixed(sample_frames)
        self._albedo = space.track_fixed(sample_values, ALBEDO)
        # A grey photo's channels are equal, and so are the model's, so one row does the work of three.
        self._channels = (np.full((1, 3), 3**-0.5) if observed.grey else np.eye(3)).astype(np.float32)

    def bind(self, scene: Scene) -> bool:
        chosen = self._vertices
        seen = (
            scene.visible[chosen]
            & (scene.facing[chosen] > _GRAZING[0])
            & self.observed.usable(scene.pixels[chosen])
        )
        self._rows = np.flatnonzero(seen)
        self.vertices: Array = chosen[self._rows]
        self._views, self._lit = scene.views[self.vertices], scene.lit[self.vertices]

        look = _Look(self, scene.parameters)
        white, black = look.seen > _WHITE, look.seen < _BLACK
        self.clipped: Array = (white | black).any(axis=1)
        self._too_bright, self._too_dark = white & self.observed.clipping, black & self.observed.clipping
        self.trust: Array = np.ones(len(self._rows), np.float32)
        if self.observed.robust and len(self._rows):
            errors = lengths(look.errors * self._counted(look.errors))
            self.trust = cauchy_weights(errors, _OUTLIER * float(np.median(errors)) + 0.01)
        fade = np.interp(scene.facing[self.vertices], _GRAZING, (0, 1))
        unit_cost = pixel_noise(self.observed) * np.sqrt(3 * len(sample_vertices(scene.model, None)))
        self._weights = (self.trust * np.sqrt(fade) / unit_cost).astype(np.float32)[:, None]
        return True

    def _counted(self, errors: Array) -> Array:
        """A clipped pixel says only that the truth lies beyond it."""
        return ~((self._too_bright & (errors > 0)) | (self._too_dark & (errors < 0)))

    def evaluate(self, parameters: Parameters, slopes: bool) -> Residuals:
        look = _Look(self, parameters)
        weights = self._weights * self._counted(look.errors)
        values = ((look.errors * weights) @ self._channels.T).ravel()
        if not slopes:
            return Residuals(values)

        camera, colour = parameters.camera, parameters.colour
        by_colour = self._channels * weights[:, None]
        by_radiance, by_blocks = colour.pull_back(look.radiance, by_colour)
        by_normal, _, by_light = look.light.pull_back(look.reflectance, by_radiance)
        by_blocks |= by_light
        by_albedo = (
            by_radiance * (look.light.irradiance * decode_slope(look.albedo, colour.albedo_gamma))[:, None]
        )
        jacobians = self._albedo.jacobians(by_albedo, self._rows)
        if self.space.frees(*GEOMETRY, *_POSE):
            by_point, by_camera = camera.pull_back(look.turned, -np.matmul(by_colour, look.seen_slopes))
            by_blocks |= by_camera
            by_blocks["rotation"] = by_rotation(camera, look.turned, by_point) + by_rotation(
                camera, look.normals, by_normal
            )
            by_frame = np.concatenate(
                [by_point, *normals_pull_back(look.across, look.along, by_normal)], axis=2
            )
            jacobians |= self._frames.jacobians(unturn(camera, by_frame), self._rows)
        return Residuals(values, jacobians | as_rows(by_blocks))


class _Look:
    """The bound samples under some parameters: every step from their coefficients to their colour errors."""

    def __init__(self, term: PixelTerm, parameters: Parameters) -> None:
        camera, colour = parameters.camera, parameters.colour
        frames = term._frames.at(parameters).reshape(-1, 9).take(term._rows, axis=0)
        self.turned, self.across, self.along = (
            camera.turn(frames.reshape(-1, 3)).reshape(-1, 3, 3).swapaxes(0, 1)
        )
        self.normals = unit(cross(self.across, self.along))
        self.albedo = term._albedo.at(parameters).take(term._rows, axis=0)
        self.reflectance = colour.reflectance(self.albedo)
        self.light = Illumination(parameters.light, self.normals, term._views, term._lit)
        self.radiance = self.light.radiance(self.reflectance)
        self.seen, self.seen_slopes = term.observed.colours.sample(camera.to_pixels(self.turned))
        self.errors = colour.apply(self.radiance) - self.seen
