"""The shell's texture: the photos' pixels where they show it squarely, and their like everywhere else."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from symgui.arrays import Array, smoothstep
from symgui.hair.grid import wrapped
from symgui.hair.matte import SIZE, Matte, distance_from
from symgui.hair.strands import strands
from symgui.mesh.raster import rasterise
from symgui.mesh.vectors import unit
from symgui.render.hair import hair_gain, hair_irradiance
from symgui.render.lamps import with_fill

WIDTH, HEIGHT = 1280, 640
_COARSE = (WIDTH // 5, HEIGHT // 5)
_SQUARELY = (0.25, 0.55)
"""Cosines to the view, over which the photo's own detail takes over from the borrowed."""


class Texels(NamedTuple):
    """The shell at each texel of a coarse texture."""

    points: Array
    normals: Array
    thickness: Array
    always: Array
    skin: Array
    """How far the photo's skin belongs on it, as on a bald crown and along the hairline."""


class _Reading(NamedTuple):
    cells: Array
    unlight: Array
    colours: Array
    tone: Array
    detail: Array
    seen: Array
    hair: Array


def paint_shell(mesh: tuple[Array, Array, Array], values: Array, mattes: Sequence[Matte]) -> Array:
    vertices, triangles, uvs = mesh
    raster = rasterise(uvs * _COARSE, np.ones(len(uvs)), triangles, _COARSE, perspective=False)
    maps = raster.interpolate(np.column_stack([vertices, values]))
    texels = Texels(maps[..., :3], unit(maps[..., 3:6]), *np.moveaxis(maps[..., 6:9], 2, 0))
    fade = maps[..., 9]
    readings = [_read(texels, vertices, triangles, matte) for matte in mattes]

    tones = np.sum([each.tone for each in readings], axis=0)
    fill = _continued(np.sum([each.colours * each.tone[..., None] for each in readings], axis=0), tones)
    best = int(np.argmax([each.detail.sum() for each in readings]))
    grain = strands(
        mattes[best], fill, readings[best].unlight, readings[best].cells, readings[best].tone, (WIDTH, HEIGHT)
    )
    texture = cv2.multiply(_fine(_bytes(fill)), cv2.cvtColor(grain, cv2.COLOR_GRAY2RGB), scale=1 / 128)

    details = np.array([each.detail for each in readings])
    merits = (
        np.array([cv2.GaussianBlur(each.detail * each.tone, (0, 0), 2) for each in readings]) ** 6 * details
        + 1e-12
    )
    shares = merits / merits.sum(axis=0) * details.max(axis=0)
    taken = 1 - shares.sum(axis=0)
    for matte, reading, share in zip(mattes, readings, shares, strict=True):
        taken = taken + share
        zoom = len(matte.picture) / SIZE
        pixels = cv2.remap(matte.picture, _fine((reading.cells + 0.5) * zoom - 0.5), None, cv2.INTER_LINEAR)
        own = cv2.multiply(pixels, _fine(_bytes(reading.unlight / 4)), scale=4 / 255)
        part = _fine((share / (taken + 1e-6)).astype(np.float32))
        texture = cv2.blendLinear(own, texture, part, 1 - part)

    seen = np.sum([each.seen for each in readings], axis=0)
    hair = np.sum([each.seen * each.hair for each in readings], axis=0)
    hair = (hair + 0.1 * hair[:, ::-1]) / (seen + 0.1 * seen[:, ::-1] + 0.02)
    thick = smoothstep(texels.thickness, 2 + 5 * np.minimum(seen, 1), 6 + 6 * np.minimum(seen, 1))
    alpha = np.maximum(np.maximum(hair * 1.03, thick), texels.always) * fade
    alpha = _fine(_bytes(alpha))
    return np.dstack([texture, alpha])


def _read(texels: Texels, vertices: Array, triangles: Array, matte: Matte) -> _Reading:
    camera, colour = matte.parameters.camera, matte.parameters.colour
    cells, shape = matte.cells(texels.points), texels.thickness.shape
    depth = camera.depth(camera.rotate(texels.points.reshape(-1, 3))).reshape(shape)
    nearest = rasterise(
        matte.cells(vertices) + 0.5,
        camera.depth(camera.rotate(vertices)),
        triangles,
        (SIZE, SIZE),
        backs=False,
    ).depth
    hidden = depth - cv2.remap(np.minimum(nearest, depth.max()), cells, None, cv2.INTER_LINEAR)
    facing = texels.normals @ matte.towards(vertices.mean(axis=0))
    shown = smoothstep(hidden, 14, 6) * matte.at(matte.in_photo, cells)

    within = smoothstep(distance_from((matte.person < 0.5) | (matte.in_photo < 0.5)), 2, 5.5)
    near = smoothstep(distance_from(matte.hair > 0.5), 7, 1)
    core = smoothstep(distance_from(matte.hair < 0.5), 1, 4.5)
    inside, hair, skin = (matte.at(each, cells) for each in (within, core, matte.skin))
    normals = camera.rotate(texels.normals.reshape(-1, 3))
    irradiance = hair_irradiance(replace(matte.parameters, light=with_fill(matte.parameters.light)), normals)
    unlight = 1 / (hair_gain(colour, irradiance) * colour.gain + 1e-3).reshape(*shape, 3).astype(np.float32)
    colours = cv2.remap(matte.colours, cells, None, cv2.INTER_LINEAR) * unlight
    edge = matte.at(np.maximum(matte.hair, matte.skin), cells)
    tone = (
        shown
        * inside
        * smoothstep(facing, 0.0, 0.5)
        * np.maximum(hair, skin * texels.skin * texels.always**4 * 0.2)
    )
    detail = shown * inside * smoothstep(facing, *_SQUARELY) * np.maximum(hair, edge * texels.skin)
    seen = shown * smoothstep(facing, 0.05, 0.3) * inside
    return _Reading(cells, unlight, colours, tone, detail, seen, matte.at(near, cells))


def _continued(sums: Array, weights: Array) -> Array:
    """Colours wherever there is no weight, from ever wider blurs, which reach further round than down."""
    levels: list[Array] = [np.dstack([sums, weights]).astype(np.float32)]
    for size in ((128, 64), (64, 64), (32, 32), (16, 32), (8, 16), (4, 8), (2, 2), (1, 1)):
        level = cv2.resize(levels[-1], size, interpolation=cv2.INTER_AREA)
        levels.append(cv2.GaussianBlur(wrapped(level, 1), (3, 3), 0)[:, 1:-1])
    filled = levels[-1][..., :3] / (levels[-1][..., 3:] + 1e-9)
    for level in levels[-2:0:-1]:
        height, width = level.shape[:2]
        margin = width // filled.shape[1]
        wider = cv2.resize(wrapped(filled, 1), (width + 2 * margin, height))[:, margin:-margin]
        filled = (level[..., :3] + 0.04 * wider) / (level[..., 3:] + 0.04)
    return filled


def _bytes(values: Array) -> Array:
    return cv2.convertScaleAbs(values.astype(np.float32), alpha=255)


def _fine(values: Array) -> Array:
    return cv2.resize(values, (WIDTH, HEIGHT))
