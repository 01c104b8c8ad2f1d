"""Lights that stand in for a fitted one: at its exposure for the photo, and white for a head by itself."""

from dataclasses import replace

import numpy as np

from symgui.arrays import Array
from symgui.render.colour import DISPLAY_GAMMA, LUMINANCE, ColourTransform
from symgui.render.lighting import Light, harmonic_basis
from symgui.render.parameters import Parameters

_WHITE_PEAK = 1.1
"""The irradiance on skin that faces a white light. Over the whole face it then averages about 1."""
_LAMP_SPECULAR = 0.035


def in_white_light(parameters: Parameters) -> Parameters:
    """Without the photo's exposure, tint and response curve. The light keeps direction and softness."""
    light = parameters.light
    ambient, directed = float(light.ambient @ LUMINANCE), float(light.directed @ LUMINANCE)
    softness = ambient / (ambient + directed) if directed else 1.0
    white = Light(
        light.angles,
        ambient=np.full(3, _WHITE_PEAK * softness),
        directed=np.full(3, _WHITE_PEAK * (1 - softness)),
        specular=min(light.specular, _LAMP_SPECULAR),
        shadows=light.shadows,
    )
    return replace(parameters, light=white, colour=standard_camera(parameters.colour))


def standard_camera(fitted: ColourTransform) -> ColourTransform:
    """It shows an albedo as it is. A grey photo says nothing of hue, so its head stays grey."""
    return ColourTransform(
        contrast=float(fitted.contrast > 0), gamma=DISPLAY_GAMMA, albedo_gamma=DISPLAY_GAMMA
    )


def lamp(fitted: Light, direction: Array) -> Light:
    """A lamp with cast shadows, as bright as `fitted`. A soft fitted light, merely moved, shows little."""
    level = brightness(fitted)
    return Light(ambient=0.22 * level, directed=1.05 * level, specular=_LAMP_SPECULAR, shadows=True).towards(
        direction
    )


def even_light(fitted: Light) -> Light:
    """As bright as `fitted`, with no shadows, and just enough direction not to look flat."""
    level = brightness(fitted)
    return Light(ambient=0.62 * level, directed=0.38 * level, specular=0.0)


def with_fill(fitted: Light) -> Light:
    """The same, with enough ambient light to see the face by when it turns into its shadow."""
    return replace(fitted, ambient=np.maximum(fitted.ambient, 0.55 * fitted.directed))


def brightness(light: Light) -> Array:
    """(3,) the irradiance on the well-lit side of a face."""
    sky = 1 + float(harmonic_basis(np.array([[0.0, 0.0, 1.0]]))[0] @ light.harmonics)
    return light.ambient * max(sky, 0.5) + light.directed * max(float(light.direction[2]), 0.7)
