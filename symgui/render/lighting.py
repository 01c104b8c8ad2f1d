"""Phong light (Eq. 4), with optional cast shadows and soft light. All vectors are in the view frame."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from symgui.arrays import Array
from symgui.mesh.vectors import dot, from_components, outer, times
from symgui.render.colour import LUMINANCE

_FADE_SLOPE = 10.0
_SHADOW_ERROR = 0.45
"""The error where there is no light, over that in average light."""


@dataclass(frozen=True, eq=False)
class Light:
    angles: Array = field(default_factory=lambda: np.zeros(2))
    """Azimuth (towards the image's right) and elevation of the directed light, in degrees."""
    ambient: Array = field(default_factory=lambda: np.full(3, 0.5))
    directed: Array = field(default_factory=lambda: np.full(3, 0.5))
    specular: float = 0.04
    shininess: float = 12.0
    harmonics: Array = field(default_factory=lambda: np.zeros(8))
    """How the ambient light varies with the normal: first- and second-order spherical harmonics."""
    shadows: bool = False
    """Whether the directed light casts shadows."""

    @property
    def is_untouched(self) -> bool:
        """Whether neither a stage nor the user has set the light yet."""
        plain, parts = Light(), ("angles", "ambient", "directed")
        return all(np.array_equal(getattr(self, part), getattr(plain, part)) for part in parts)

    @cached_property
    def direction(self) -> Array:
        """The unit vector towards the light."""
        return direction_from_angles(self.angles)

    def towards(self, direction: Array) -> "Light":
        x, y, z = direction
        return replace(self, angles=np.degrees([np.arctan2(x, z), np.arctan2(y, np.hypot(x, z))]))

    def direction_jacobian(self) -> Array:
        """(3, 2): the derivative of `direction` by `angles`."""
        (ca, ce), (sa, se) = np.cos(np.radians(self.angles)), np.sin(np.radians(self.angles))
        return np.radians(np.array([[ca * ce, -sa * se], [0, ce], [-sa * ce, -ca * se]]))


def direction_from_angles(angles: Array) -> Array:
    """Unit vectors (..., 3) for azimuths and elevations (..., 2) in degrees."""
    azimuth, elevation = np.radians(angles[..., 0]), np.radians(angles[..., 1])
    level = np.cos(elevation)
    return np.stack([np.sin(azimuth) * level, np.sin(elevation), np.cos(azimuth) * level], axis=-1)


def harmonic_basis(normals: Array) -> Array:
    """(n, 8) real spherical harmonics of orders one and two, each peaking at 1."""
    x, y, z = normals.T
    return from_components(x, y, z, 2 * x * y, 2 * y * z, 2 * x * z, x * x - y * y, 1.5 * z * z - 0.5)


def _harmonic_gradients(harmonics: Array, normals: Array) -> Array:
    xy, yz, xz, flat, zonal = harmonics[3:]
    quadratic = 2 * np.array([[flat, xy, xz], [xy, -flat, yz], [xz, yz, 1.5 * zonal]])
    return harmonics[:3].astype(normals.dtype) + times(normals, quadratic)


class Illumination:
    """The light at n points: a surface of reflectance t sends `t * irradiance + highlight` to the camera.

    `normals` and `views` (towards the camera) are (n, 3) unit vectors. `lit` (n,) is the fraction of the
    directed light that no other part of the head blocks.
    """

    def __init__(self, light: Light, normals: Array, views: Array, lit: Array) -> None:
        self._light, self._normals, self._views, self._lit = light, normals, views, lit
        self._direction, self._ambient, self._directed, harmonics = (
            values.astype(normals.dtype)
            for values in (light.direction, light.ambient, light.directed, light.harmonics)
        )
        self._incidence = normals @ self._direction
        self._facing = dot(normals, views)
        self._alignment = np.maximum(2 * self._incidence * self._facing - views @ self._direction, 1e-3)
        # Without this fade the highlight would end in a step where the surface turns from the light.
        self._fade = np.clip(self._incidence * _FADE_SLOPE, 0, 1)
        self._lobe = self._alignment ** float(light.shininess)
        self._diffuse = np.maximum(self._incidence, 0)
        self._gloss = self._lobe * self._fade
        self._harmonics = harmonic_basis(normals)
        self._sky = np.maximum(1 + self._harmonics @ harmonics, 0)
        self.irradiance: Array = outer(self._sky, self._ambient) + outer(lit * self._diffuse, self._directed)
        self.highlight: Array = outer(float(light.specular) * lit * self._gloss, self._directed)

    @property
    def unshadowed(self) -> Array:
        """(n, 3) the irradiance if nothing cast a shadow."""
        return outer(self._sky, self._ambient) + outer(self._diffuse, self._directed)

    def dim(self, chosen: Array, fraction: float) -> None:
        """Let only `fraction` of all light reach the chosen points. `vjp` does not allow for it."""
        self.irradiance[chosen] *= fraction
        self.highlight[chosen] *= fraction

    def radiance(self, reflectance: Array) -> Array:
        return reflectance * self.irradiance + self.highlight

    def vjp(self, reflectance: Array, by_radiance: Array) -> tuple[Array, Array, dict[str, Array]]:
        """The chain rule through Eq. 4, from derivatives (n, m, 3) of m values by the radiance.

        Returns their derivatives by the normal (n, m, 3), by `lit` (n, m), and by the light's blocks.
        """
        specular, shininess = float(self._light.specular), float(self._light.shininess)
        lit, gloss, diffuse = self._lit[:, None], self._gloss[:, None], self._diffuse[:, None]
        by_irradiance = by_radiance * reflectance[:, None]
        by_sky = times(by_irradiance, self._ambient) * (self._sky > 0)[:, None]
        by_diffuse = times(by_irradiance, self._directed)
        by_highlight = times(by_radiance, self._directed)

        by_gloss = by_highlight * (specular * lit)
        by_alignment = by_gloss * (shininess * self._gloss / self._alignment)[:, None]
        fading = self._lobe * ((self._fade > 0) & (self._fade < 1)) * _FADE_SLOPE
        by_incidence = (
            by_diffuse * (lit * (diffuse > 0))
            + by_gloss * fading[:, None]
            + by_alignment * (2 * self._facing)[:, None]
        )
        by_normal = (
            outer(by_incidence, self._direction)
            + by_alignment[..., None] * (2 * self._incidence[:, None] * self._views)[:, None]
            + by_sky[..., None] * _harmonic_gradients(self._light.harmonics, self._normals)[:, None]
        )
        jacobian = self._light.direction_jacobian()
        by_blocks = {
            "light_direction": by_incidence[..., None] * times(self._normals, jacobian)[:, None]
            - by_alignment[..., None] * times(self._views, jacobian)[:, None],
            "ambient": by_irradiance * self._sky[:, None, None],
            "directed": by_radiance * (lit * (reflectance * diffuse + specular * gloss))[:, None],
            "specular": (by_highlight * (lit * gloss))[..., None],
            "shininess": (by_gloss * (self._gloss * np.log(self._alignment))[:, None])[..., None],
            "harmonics": by_sky[..., None] * self._harmonics[:, None],
        }
        return by_normal, by_diffuse * diffuse + by_highlight * (specular * gloss), by_blocks


def error_spreads(irradiance: Array, gamma: float) -> Array:
    """(n,) a fit's usual colour error at points under this light (n, 3), over that in average light.

    Errors grow with the light. Judged by one scale, a side-lit face's whole bright half would be outliers.
    """
    levels = (irradiance @ LUMINANCE + 1e-6) ** float(1 / gamma)
    return _SHADOW_ERROR + (1 - _SHADOW_ERROR) * len(levels) * levels / levels.sum()
