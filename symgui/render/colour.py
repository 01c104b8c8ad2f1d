"""From light to pixel values: the response curve, then the colour transform of Eq. 5 to 7."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from symgui.arrays import Array
from symgui.mesh.vectors import dot, times

LUMINANCE = np.array([0.3, 0.59, 0.11], dtype=np.float32)
DISPLAY_GAMMA = 2.2
TOE = 0.04
"""Shifts the power curve so that its slope at black is finite, as sRGB's is."""


def decode(values: Array, gamma: float) -> Array:
    """From encoded values to linear light. With a gamma of 1 it changes nothing but negative values."""
    return (np.maximum(values, 0) + TOE) ** float(gamma) - TOE ** float(gamma)


def decode_derivative(values: Array, gamma: float) -> Array:
    return float(gamma) * (np.maximum(values, 0) + TOE) ** float(gamma - 1) * (values > 0)


def encode(light: Array, gamma: float) -> Array:
    """The inverse of `decode`."""
    return (np.maximum(light, 0) + TOE ** float(gamma)) ** float(1 / gamma) - TOE


@dataclass(frozen=True, eq=False)
class ColourTransform:
    """With both gammas at 1, this is exactly the paper's."""

    gain: Array = field(default_factory=lambda: np.ones(3))
    offset: Array = field(default_factory=lambda: np.zeros(3))
    contrast: float = 1.0
    gamma: float = 1.0
    """The camera's response curve."""
    albedo_gamma: float = 1.0
    """The curve that turns the model's albedo into a reflectance."""

    def reflectance(self, albedo: Array) -> Array:
        return decode(albedo, self.albedo_gamma)

    @cached_property
    def _contrast_matrix(self) -> Array:
        return self.contrast * np.eye(3) + (1 - self.contrast) * LUMINANCE

    @cached_property
    def matrix(self) -> Array:
        """(3, 3): Eq. 5 to 7 without the offset."""
        return self.gain[:, None] * self._contrast_matrix

    def apply(self, radiance: Array) -> Array:
        """Pixel values (..., 3), nominally 0 to 1 but not clipped, for the light that reaches the camera."""
        encoded = encode(radiance, self.gamma)
        return encoded @ self.matrix.T.astype(encoded.dtype) + self.offset.astype(encoded.dtype)

    def vjp(self, radiance: Array, by_pixel: Array) -> tuple[Array, dict[str, Array]]:
        """The chain rule through `apply`, from derivatives (n, m, 3) of m values by the pixel's channels.

        Returns their derivatives by the radiance (n, m, 3), and by the transform's blocks.
        """
        kind, gamma = radiance.dtype, float(self.gamma)
        encoded = encode(radiance, gamma)
        lifted = encoded + TOE
        slope = lifted / (gamma * (radiance + TOE**gamma))
        by_encoded = times(by_pixel, self.matrix)
        encoded_by_gamma = slope * float(TOE**gamma * np.log(TOE)) - lifted * np.log(lifted) / gamma
        colourfulness = (encoded - (encoded @ LUMINANCE)[:, None]) * self.gain.astype(kind)
        return by_encoded * slope[:, None], {
            "gain": by_pixel * times(encoded, self._contrast_matrix.T)[:, None],
            "offset": by_pixel,
            "contrast": dot(by_pixel, colourfulness[:, None])[..., None],
            "gamma": dot(by_encoded, encoded_by_gamma[:, None])[..., None],
        }


def to_bytes(values: Array) -> Array:
    """Values from 0 to 1 as uint8, rounded and clipped."""
    return np.clip(values * 255 + 0.5, 0, 255).astype(np.uint8)
