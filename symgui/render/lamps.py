"""Lights that stand in for a fitted one, at the same exposure."""

from dataclasses import replace

import numpy as np

from symgui.arrays import Array
from symgui.render.lighting import Light, harmonic_basis


def lamp(fitted: Light, direction: Array) -> Light:
    """A lamp with cast shadows, as bright as `fitted`. A soft fitted light, merely moved, shows little."""
    level = brightness(fitted)
    return Light(ambient=0.22 * level, directed=1.05 * level, specular=0.035, shadows=True).towards(direction)


def even_light(fitted: Light) -> Light:
    """As bright as `fitted`, with no shadows, and just enough direction not to look flat."""
    level = brightness(fitted)
    return Light(ambient=0.62 * level, directed=0.38 * level, specular=0.0)


def with_fill(fitted: Light) -> Light:
    """The same, with enough ambient light to see the face by when it turns into its shadow."""
    return replace(fitted, ambient=np.maximum(fitted.ambient, 0.3 * brightness(fitted)))


def brightness(light: Light) -> Array:
    """(3,) the irradiance on the well-lit side of a face."""
    sky = 1 + float(harmonic_basis(np.array([[0.0, 0.0, 1.0]]))[0] @ light.harmonics)
    return light.ambient * max(sky, 0.5) + light.directed * max(float(light.direction[2]), 0.7)
