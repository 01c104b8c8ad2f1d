"""Where the light starts from: a linear estimate, or the best of many directions."""

from dataclasses import replace

import numpy as np

from symgui.arrays import Array
from symgui.render.colour import LUMINANCE, decode, encode
from symgui.render.lighting import Light, direction_from_angles
from symgui.render.occlusion import ShadowMap
from symgui.render.scene import Scene
from symgui.terms.observations import Observations
from symgui.terms.samples import sample_vertices

_GRID = np.array(
    [(azimuth, elevation) for azimuth in range(-105, 106, 15) for elevation in range(-45, 76, 15)], float
)
_FINALISTS = 5
"""How many of the best directions are tried again with their cast shadows."""
_FEWEST_SAMPLES = 30


def first_light(scene: Scene, observed: Observations, search: bool) -> Light:
    """The light that best explains the photo's brightness, given the scene's shape and albedo."""
    light, colour = scene.parameters.light, scene.parameters.colour
    chosen = sample_vertices(scene.model, None)
    chosen = chosen[np.arange(len(chosen)) % 4 < 2]  # Every other pair.
    chosen = chosen[
        scene.sees(chosen) & (scene.facing[chosen] > 0.3) & (observed.visible(scene.pixels[chosen]) > 0.5)
    ]
    if len(chosen) < _FEWEST_SAMPLES:
        return light
    normals = scene.rotated_normals[chosen]
    reflectances = colour.reflectance(scene.albedo[chosen]) + 1e-4
    colours = decode(observed.colours.sample(scene.pixels[chosen])[0], colour.gamma)
    reflectance, seen = reflectances @ LUMINANCE, colours @ LUMINANCE

    def strengths(diffuse: Array) -> tuple[Array, Array, Array]:
        """For each column of shading, the ambient and directed strengths, and the error that they leave."""
        flat, shaded = reflectance[:, None], reflectance[:, None] * diffuse
        ff, fs, ss = reflectance @ reflectance, reflectance @ shaded, (shaded**2).sum(axis=0) + 1e-9
        fy, sy = reflectance @ seen, seen @ shaded
        directed = np.clip((ff * sy - fs * fy) / (ff * ss - fs**2 + 1e-9), 0, sy / ss)
        ambient = np.maximum((fy - directed * fs) / ff, 0)
        errors = (
            encode(flat * ambient + shaded * directed, colour.gamma) - encode(seen, colour.gamma)[:, None]
        )
        return ambient, directed, np.abs(errors).mean(axis=0)

    if search:
        directions = direction_from_angles(_GRID).astype(np.float32)
        directions = directions[np.argsort(strengths(np.maximum(normals @ directions.T, 0))[2])[:_FINALISTS]]
    else:
        design = reflectance[:, None] * np.column_stack([normals, np.ones(len(normals))])
        slope = np.linalg.solve(design.T @ design + 1e-6 * np.eye(4), design.T @ seen)[:3]
        slope[2] += 1e-6
        directions = slope[None] / np.linalg.norm(slope)
    diffuse = np.maximum(normals @ directions.T, 0)
    for i, direction in enumerate(directions if light.shadows and search else ()):
        diffuse[:, i] *= ShadowMap(scene.model, scene.rotated, direction).lit(scene.rotated[chosen], normals)

    ambient, directed, errors = strengths(diffuse)
    best = errors.argmin()
    tint = np.ones(3) if observed.grey else colours.sum(axis=0) / reflectances.sum(axis=0) + 1e-6
    tint = tint / (tint @ LUMINANCE)
    # A directed light of no strength has no direction for the solver to improve.
    strength = max(directed[best], 0.1 * ambient[best])
    return replace(light.towards(directions[best]), ambient=ambient[best] * tint, directed=strength * tint)
