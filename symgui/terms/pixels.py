"""The pixel colour term (Eq. 3), at a few thousand points of the face."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from symgui.arrays import Array
from symgui.mesh.vectors import cross, dot, from_components, picked, unit
from symgui.model.normals import normals_vjp
from symgui.render.colour import decode_derivative
from symgui.render.lighting import Illumination, error_spreads
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.terms.losses import cauchy_factors, cauchy_weights
from symgui.terms.observations import Observations
from symgui.terms.projection import as_rows, by_rotation, to_mesh_frame
from symgui.terms.samples import sample_frames, sample_values, sample_vertices
from symgui.terms.shadows import BoundShadows
from symgui.terms.space import ALBEDO, GEOMETRY, ParameterLayout
from symgui.terms.term import Residuals, Term

_POSE = ("rotation", "position", "scale", "nearness")
_GRAZING = (0.15, 0.4)
"""Between these cosines of the viewing angle a sample fades in: further round it may show the background."""
_COVERED = 0.1
_WHITE, _BLACK = 0.97, 0.012
_OUTLIER = 3.0
"""Times the median error."""
_LEAST_ERROR = 0.007
_NOISE_PER_ERROR = 0.6
"""From the median length of a sample's error to the noise of one channel."""

_GREY = np.full(3, 3**-0.5)
_COLOUR_AXES = np.array([[_GREY, (1, 0, -1)], [_GREY, np.array([1, -2, 1]) / 3**0.5]], np.float32)
"""Each sample compares its brightness, and each pair by turns one of two hues. On average that is the sum of
squares over red, green and blue, with two thirds of the rows."""


@dataclass(frozen=True, eq=False)
class _ForwardPass:
    """The bound samples under some parameters: every step from their coefficients to their colour errors."""

    parameters: Parameters
    rotated: Array
    across: Array
    along: Array
    normals: Array
    albedo: Array
    reflectance: Array
    light: Illumination
    radiance: Array
    seen: Array
    image_gradient: Array
    errors: Array


class _Residuals(NamedTuple):
    errors: Array
    counted: Array
    """(n, 3) each."""
    plain: Array
    """(n, 2) along the colour axes, before the loss."""
    factors: Array
    by_squares: Array

    @property
    def values(self) -> Array:
        return self.plain * self.factors[:, None]

    def by_colour(self, axes: Array) -> Array:
        """(n, 2, 3) the values' derivatives by the colour errors."""
        by_plain = axes * (self.counted * self.factors[:, None])[:, None]
        return by_plain + self.plain[..., None] * (self.errors * (2 * self.by_squares)[:, None])[:, None]


class PixelTerm(Term):
    title = "Pixel colour"
    description = "The lit model should have the photo's colour wherever the face is seen."
    takes_loss = True

    def __init__(self, observed: Observations, space: ParameterLayout) -> None:
        super().__init__(observed, space)
        self._vertices = sample_vertices(space.model, space.region)
        self._frames = space.track_fixed(sample_frames)
        self._albedo = space.track_fixed(sample_values, ALBEDO)
        # Errors grow with brightness. Allowing for that fits a dark face as closely as a light one.
        self._usual_noise = 0.01 + 0.06 * observed.brightness
        # A small face is blurred, which the model is not.
        self._usual_noise /= min(1.0, observed.scale) ** 0.5
        self._colours = observed.soft_colours if observed.blur and space.region is None else observed.colours
        self._noise: float | None = None

    def bind(self, scene: Scene) -> bool:
        chosen, observed = self._vertices, self.observed
        facing = scene.facing[chosen]
        uncovered = observed.visible(scene.pixels[chosen]) > _COVERED
        self._rows = np.flatnonzero(scene.sees(chosen) & (facing > _GRAZING[0]) & uncovered)
        self.vertices: Array = chosen[self._rows]
        self._views = picked(scene.views, self.vertices)
        self._shadows = BoundShadows(scene, self.vertices, self.space.frees("light_direction"))
        self._latest: _ForwardPass | None = None

        forward = self._forward(scene.parameters)
        white, black = forward.seen > _WHITE, forward.seen < _BLACK
        self.clipped: Array = np.asarray((white | black).any(axis=1))
        self._too_bright, self._too_dark = white & observed.clipping, black & observed.clipping

        errors = forward.errors * self._counted(forward.errors)
        points = scene.pixels[self.vertices]
        spreads = np.ones(len(points), np.float32)
        if self.robust:  # Eq. 3 itself weighs all pixels alike.
            # The shadows' edges are a guess, so a sample in one may be as far off as if it were lit.
            spreads = error_spreads(forward.light.unshadowed, scene.parameters.colour.gamma)
        errors /= spreads[:, None]
        # The map is not told of these errors. A shadow that the shape has yet to be fitted to would pass for
        # cover, and so never be fitted. The loss weighs them anew at each step.
        visible = observed.visibility.clear(points)
        squares, typical = dot(errors, errors), 0.0
        self._loss_scales = np.full(len(squares), np.inf, np.float32)
        if self.robust and not self.clipped.all():
            typical = float(np.median(squares[~self.clipped])) ** 0.5 + _LEAST_ERROR
            self._loss_scales[:] = (typical * _OUTLIER * spreads) ** 2
        self.weights: Array = cauchy_weights(spreads * np.sqrt(squares / self._loss_scales), 1) ** 2 * visible

        # A photo that the model explains badly must not outweigh the priors. This is judged once a stage:
        # were it renewed at each rebind, the cost could never be seen to fall.
        self._noise = self._noise or max(self._usual_noise, _NOISE_PER_ERROR * typical)
        fade = np.interp(facing[self._rows], _GRAZING, (0, 1)) * visible
        self.share_seen = float(fade[~self.clipped].sum()) / len(chosen)
        """Of all samples: how many are weighed, and are not clipped."""
        scales = np.sqrt(fade / (3 * len(sample_vertices(scene.model, None)))) / (self._noise * spreads)
        # Hues count in a grey photo too, or a tint would pass every sample off as an outlier for free.
        self._axes = np.asfortranarray(_COLOUR_AXES[self._rows // 2 % 2] * scales[:, None, None], np.float32)
        return True

    def _forward(self, parameters: Parameters) -> _ForwardPass:
        if self._latest is not None and self._latest.parameters is parameters:
            return self._latest
        camera, colour = parameters.camera, parameters.colour
        frames = self._frames.at(parameters).reshape(-1, 3, 3).take(self._rows, axis=0)
        rotated, across, along = (camera.rotate(frames[:, part]) for part in range(3))
        normals = unit(cross(across, along))
        albedo = picked(self._albedo.at(parameters), self._rows)
        reflectance = colour.reflectance(albedo)
        light = Illumination(parameters.light, normals, self._views, self._shadows.lit(parameters))
        radiance = light.radiance(reflectance)
        seen, image_gradient = self._colours.sample(camera.to_pixels(rotated))
        errors = np.asfortranarray(colour.apply(radiance)) - seen
        self._latest = _ForwardPass(
            parameters,
            rotated,
            across,
            along,
            normals,
            albedo,
            reflectance,
            light,
            radiance,
            seen,
            image_gradient,
            errors,
        )
        return self._latest

    def _counted(self, errors: Array) -> Array:
        """A clipped pixel says only that the truth lies beyond it."""
        return ~((self._too_bright & (errors > 0)) | (self._too_dark & (errors < 0)))

    def _residuals(self, parameters: Parameters) -> _Residuals:
        errors = self._forward(parameters).errors
        counted = self._counted(errors)
        errors = errors * counted
        factors, by_squares = cauchy_factors(dot(errors, errors), self._loss_scales)
        return _Residuals(errors, counted, dot(self._axes, errors[:, None]), factors, by_squares)

    def evaluate(self, parameters: Parameters, with_jacobians: bool) -> Residuals:
        residuals = self._residuals(parameters)
        if not with_jacobians:
            return Residuals(residuals.values.ravel("F"))
        by_albedo, by_frame, by_blocks = self._vjp(self._forward(parameters), residuals.by_colour(self._axes))
        jacobians = self._albedo.jacobians(by_albedo, self._rows) | as_rows(by_blocks)
        if by_frame is not None:
            jacobians |= self._frames.jacobians(by_frame, self._rows)
        # Shape changes a sample's hue far less than its brightness, whose rows come first.
        hessian_row_limit = dict.fromkeys(GEOMETRY, len(self._rows))
        return Residuals(residuals.values.ravel("F"), jacobians, hessian_row_limit=hessian_row_limit)

    def gradient(self, parameters: Parameters) -> dict[str, Array]:
        residuals = self._residuals(parameters)
        by_colour = (residuals.by_colour(self._axes) * residuals.values[..., None]).sum(axis=1, keepdims=True)
        by_albedo, by_frame, by_blocks = self._vjp(self._forward(parameters), by_colour)
        gradient = {block: part[:, 0].sum(axis=0) for block, part in by_blocks.items()}
        gradient |= self._albedo.gradients(by_albedo, self._rows)
        return gradient if by_frame is None else gradient | self._frames.gradients(by_frame, self._rows)

    def _vjp(self, forward: _ForwardPass, by_colour: Array) -> tuple[Array, Array | None, dict[str, Array]]:
        """From derivatives (n, m, 3) by the colour errors: by albedo, by frame, and by the small blocks."""
        camera, colour = forward.parameters.camera, forward.parameters.colour
        by_radiance, by_blocks = colour.vjp(forward.radiance, by_colour)
        by_normal, by_lit, by_light = forward.light.vjp(forward.reflectance, by_radiance)
        by_blocks |= by_light
        by_albedo = (
            by_radiance
            * (forward.light.irradiance * decode_derivative(forward.albedo, colour.albedo_gamma))[:, None]
        )
        by_frame = None
        if self.space.frees(*GEOMETRY, *_POSE):
            by_pixels = from_components(
                *(-dot(by_colour, forward.image_gradient[:, None, :, axis]) for axis in (0, 1))
            )
            by_point, by_camera = camera.vjp(forward.rotated, by_pixels)
            by_blocks |= by_camera
            by_turn = by_rotation(camera, forward.rotated, by_point)
            by_blocks["rotation"] = by_turn + by_rotation(camera, forward.normals, by_normal)
            by_frame = to_mesh_frame(camera, by_point, *normals_vjp(forward.across, forward.along, by_normal))
        for block, part in self._shadows.vjp(forward.parameters, by_lit).items():
            by_blocks[block] = by_blocks.get(block, 0) + part
        return by_albedo, by_frame, by_blocks
