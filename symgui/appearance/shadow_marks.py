"""Where dividing by the fitted shading leaves marks on the skin, because no fit places a shadow exactly."""

import numpy as np

from symgui.appearance.albedo_weights import ViewBlur, relative_light
from symgui.arrays import Array, smoothstep
from symgui.render.colour import LUMINANCE
from symgui.render.scene import Scene

_NORMAL_ERROR = 0.15
"""Radians."""


def shading_uncertainty(scene: Scene, nearby: ViewBlur) -> Array:
    """(V,) the range of the log albedo, were the normal a little off or a shadow's edge a little moved."""
    light = scene.parameters.light
    incidence = np.arccos(np.clip(scene.rotated_normals @ light.direction.astype(np.float32), -1, 1))
    shadowed = nearby(1 - scene.lit, 2.5)
    most = smoothstep(shadowed, 1.0, 0.7) * np.maximum(np.cos(incidence - _NORMAL_ERROR), 0)
    least = smoothstep(shadowed, 0.3, 0.0) * np.maximum(np.cos(incidence + _NORMAL_ERROR), 0)
    ambient, directed = (max(float(part @ LUMINANCE), 1e-3) for part in (light.ambient, light.directed))
    ratio = (ambient + directed * most) / (ambient + directed * least)
    return np.log(ratio) / np.float32(scene.parameters.colour.albedo_gamma)


def could_be_shading(detail: Array, uncertainty: Array) -> Array:
    """`detail` (V,), the log of the photo over the expected, without what is far too dark, as a mole is."""
    return detail * smoothstep(-detail, 4 * uncertainty + 0.01, 2 * uncertainty)


def shadow_marks(scene: Scene, nearby: ViewBlur, uncertainty: Array, detail: Array) -> Array:
    """1 where `detail` (V,) is more likely light than skin.

    That is on a hard shadow's edge, on a clear mark where the shading is uncertain, and on a bright
    patch in the shade.
    """
    broad = nearby(detail, 1)
    stray_light = smoothstep(relative_light(scene), 0.3, 0.15) * np.maximum(broad - 0.1, 0)
    marks = nearby(np.abs(broad) * smoothstep(uncertainty, 0.15, 0.5) + 2 * stray_light, 2.5)
    edges = nearby(smoothstep(uncertainty, 0.6, 0.9), 1.5)
    return np.maximum(smoothstep(marks, 0.02, 0.09), smoothstep(edges, 0.1, 0.7))
