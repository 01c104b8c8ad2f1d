"""What one photo says of each spot on the shell."""

from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.hair.colour import evening
from symgui.hair.grid import sheet_triangles
from symgui.hair.matte import SIZE, Matte, at, distance_from
from symgui.mesh.raster import rasterise
from symgui.render.colour import LUMINANCE, TOE
from symgui.render.hair import hair_gain, hair_irradiance
from symgui.render.lamps import with_fill

_SQUARELY = (0.2, 0.5)
"""Cosines to the view, over which the photo's own detail takes over from the borrowed."""
_TINT = 0.4
"""How much of the light's colour is taken out. Some is really the complexion's, and turns hair olive."""
_DEEPEST_SHADE = 0.85
"""Of the usual light. A fit says little of hair that is turned from it, and its shadow would bleach that."""


class Sheet(NamedTuple):
    """The shell, at its vertices or at the texels of a coarse texture. Single values run from 0 to 1."""

    points: Array
    normals: Array
    albedo: Array
    """Of the skin underneath."""
    beard: Array
    lenses: Array
    covered: Array
    always: Array
    face: Array
    under_hat: Array
    """As in `Beard`, `Shell` and `Scalp`."""
    thin: Array
    """Where the photo's skin belongs on it, as on a bald crown and along the hairline."""
    heights: Array
    degrees: Array
    """Millimetres over the dome's middle, and round from the front to either side."""
    hem: Array
    """Fades out at the bottom."""


class Reading(NamedTuple):
    """For each coarse texel. From `facing` on, they run from 0 to 1."""

    cells: Array
    """Where it lies in the matte."""
    unlight: Array
    """The factors that take the light out of the photo's colours there."""
    albedo: Array
    facing: Array
    tone: Array
    detail: Array
    """How well the photo shows its colour, and its strands."""
    core: Array
    """It is nothing but hair."""
    hat: Array
    glimpsed: Array
    seen: Array
    """The photo shows it at all; and well enough to say whether it is hair."""
    hair: Array
    """It is hair, or next to some."""
    skin: Array


def read_shell(vertices: Array, texels: Sheet, matte: Matte) -> Reading:
    cells = matte.cells(texels.points)
    shown = _unhidden(vertices, texels.points, cells, matte)
    facing = np.maximum(texels.normals @ matte.towards(vertices.mean(axis=0)), 0)
    # Near the outline, a pixel is partly the wall.
    inside = at(distance_from((matte.person < 0.5) | (matte.in_photo < 0.5)), cells)
    clear = shown * smoothstep(inside, 3, 8)
    depth = at(distance_from(matte.hair < 0.5) - distance_from(matte.hair > 0.5), cells)
    core = smoothstep(depth, 1, 4.5) * at(matte.pure, cells)
    skin = at(np.maximum(matte.hair * matte.pure, matte.skin), cells) * texels.thin
    whiskers = at(matte.skin, cells)
    colours, (tint, level) = at(matte.colours, cells), _light_on(texels, facing, matte)
    unlight = tint / level
    bearded = smoothstep(unlikeness(colours * unlight, texels.albedo), 0.7, 0.4)
    skin = np.max(
        [
            skin,
            np.maximum(whiskers, bearded * (1 - at(matte.others, cells))) * (texels.beard > 0),
            texels.lenses > 0,
        ],
        axis=0,
    )
    bald = skin * smoothstep(texels.always, 0.9, 1) / 2
    # A high forehead is no bald crown, if there is hair above it.
    bald *= 1 - cv2.blur(np.maximum.accumulate(shown * smoothstep(depth, 1, 3) * (facing > 0)), (15, 1))

    # Skin on the shell keeps its grain, and takes the tone of the head's own.
    flesh = np.maximum(whiskers * (1 - texels.lenses), texels.beard)[..., None]
    weights = flesh**2 * (clear * facing)[..., None] + 1e-4
    wanted, found = (
        cv2.GaussianBlur(weights * each, (0, 0), 3.5) for each in (texels.albedo, colours * unlight + 0.01)
    )
    # Light is added as a screen adds it, or the sheen on hair in a dim photo would turn it white.
    sheen = np.maximum(unlight @ LUMINANCE - 1, 0) * (colours @ LUMINANCE)
    hatless = 1 - at(matte.headwear, cells)
    dulled = unlight / (1 + sheen[..., None])
    even = evening(colours * dulled, clear * core * hatless, facing, tint)
    dulled *= 1 + (hatless * (1 - texels.lenses))[..., None] * (even - 1)
    unlight = flesh * unlight * np.clip(wanted / found, 0.5, 2) + (1 - flesh) * dulled
    return Reading(
        cells,
        unlight,
        colours * unlight,
        facing,
        tone=clear * smoothstep(inside, 0, 16) * smoothstep(facing, 0, 0.6) * np.maximum(core, bald),
        detail=clear * smoothstep(facing, *_SQUARELY) * np.maximum(core, skin),
        core=core,
        hat=1 - hatless,
        glimpsed=shown * (facing > 0) * smoothstep(inside, 0, 3),
        # A fit's cheek may lie outside the true one, over the hair behind it.
        seen=shown * smoothstep(facing - 0.2 * texels.face, 0.2, 0.45) * smoothstep(inside, 0, 3),
        hair=smoothstep(depth, -6, 1),
        skin=whiskers,
    )


def unlikeness(colours: Array, others: Array) -> Array:
    """The largest log ratio of any channel."""
    return np.abs(np.log((colours + TOE) / (others + TOE))).max(axis=-1)


def _unhidden(vertices: Array, points: Array, cells: Array, matte: Matte) -> Array:
    camera = matte.parameters.camera
    depth = camera.depth(camera.rotate(points.reshape(-1, 3))).reshape(points.shape[:2])
    corners = matte.cells(vertices) + 0.5, camera.depth(camera.rotate(vertices))
    nearest = rasterise(*corners, sheet_triangles(), (SIZE, SIZE), backs=False).depth
    return smoothstep(depth - at(np.minimum(nearest, depth.max()), cells), 14, 6)


def _light_on(texels: Sheet, facing: Array, matte: Matte) -> tuple[Array, Array]:
    """(3,) factors against its colour, and (h, w, 1) its brightness."""
    parameters = replace(matte.parameters, light=with_fill(matte.parameters.light))
    irradiance = hair_irradiance(parameters, parameters.camera.rotate(texels.normals.reshape(-1, 3)))
    gain = hair_gain(parameters.colour, irradiance) * np.abs(parameters.colour.gain).astype(np.float32) + 1e-3
    usual = np.average(gain, axis=0, weights=facing.ravel() + 1e-6)
    level = np.maximum(gain @ LUMINANCE, _DEEPEST_SHADE * usual @ LUMINANCE).reshape(*facing.shape, 1)
    return (usual @ LUMINANCE / usual) ** _TINT, level
