"""The photo's own albedo as a texture over the model's UVs."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from symgui.arrays import Array
from symgui.fitting.one_core import one_core
from symgui.fitting.result import Disc
from symgui.fitting.skin import exposure, observe_face, read_skin
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.model.surface import SurfacePoints
from symgui.photo.photo import Photo
from symgui.render.colour import TOE
from symgui.render.parameters import Parameters
from symgui.render.picture import bounding_window
from symgui.render.raster import rasterise
from symgui.render.scene import Scene

_USUAL_SIZE = 1024
_TEXELS_PER_MILLIMETRE = 4 / 1024
"""Roughly, on the face, for each texel of the texture's side."""


@one_core()
def recover_texture(
    model: MorphableModel,
    photo: Photo,
    parameters: Parameters,
    size: int = _USUAL_SIZE,
    excluded: Sequence[Disc] = (),
    mirror: bool = True,
) -> Array:
    """(size, size, 3) uint8 sRGB albedo of the whole head, with row 0 at v = 1. See `recover_albedo`."""
    scene = Scene(model, parameters)
    skin = read_skin(scene, observe_face(scene, photo, excluded), mirror)
    triangles, weights = _texels(model, size)
    texels = SurfacePoints(model.triangles.take(triangles, axis=0), weights * np.float32(1 / 255))

    def at_texels(values: Array) -> Array:
        return texels.of(values).reshape(size, size, -1)

    texture = at_texels(skin.rest - TOE)
    if skin.own.any():
        patch = _Patch.around(scene, photo, skin.own[:, 0] > 0, size * _TEXELS_PER_MILLIMETRE)
        for gain, places in ((skin.own, patch.places), (skin.mirrored, patch.places[model.mirror])):
            read = cv2.remap(
                patch.exposure, at_texels(places), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
            )
            cv2.accumulateProduct(read, at_texels(gain), texture)
    return cv2.convertScaleAbs(np.maximum(texture, 0, out=texture), alpha=255)


def prepare_texture(model: MorphableModel) -> None:
    """Do now the part of `recover_texture` that needs no fit, so that it can run beside one."""
    _texels(model, _USUAL_SIZE)


@dataclass(frozen=True, eq=False)
class _Patch:
    """The part of the photo that is read, no finer than the texture, and each vertex's index into it."""

    exposure: Array
    places: Array

    @classmethod
    def around(cls, scene: Scene, photo: Photo, vertices: Array, density: float) -> "_Patch":
        rows, columns = bounding_window(scene, vertices)
        pixels = photo.pixels[rows, columns]
        extent = np.array(pixels.shape[1::-1])
        # A tiny face is enlarged smoothly, or its pixels would show as diamonds.
        zoom = np.clip(scene.parameters.camera.scale, density / 2, density) / scene.parameters.camera.scale
        width, height = np.maximum(np.round(extent * zoom), 1).astype(int)
        pixels = cv2.resize(
            pixels, (width, height), interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        )
        places = (scene.pixels - (columns.start, rows.start)) * (width, height) / extent - 0.5
        return cls(exposure(pixels.astype(np.float32) / 255, scene.parameters.colour), places)


@once_per_model
def _texels(model: MorphableModel, size: int) -> tuple[Array, Array]:
    """Each texel's triangle, and its corners' weights in 255ths: a quarter of the memory of surface points.

    A texel off the UV islands copies the nearest one on them, so that filtering shows no seam.
    """
    u, v = model.uvs.reshape(-1, 2).T
    corners = np.arange(len(u)).reshape(-1, 3)
    raster = rasterise(np.column_stack([u, 1 - v]) * size, np.ones(len(u)), corners, (size, size), False)
    nearest = nearest_inside(raster.mask).ravel()
    # Rounding the running sums keeps each texel's three weights adding up exactly.
    weights = np.diff(np.round(255 * raster.surface.weights.cumsum(axis=1)), prepend=np.float32(0))
    return raster.triangle[raster.mask][nearest], weights.astype(np.uint8).take(nearest, axis=0)


def nearest_inside(mask: Array) -> Array:
    """For each pixel, which of the mask's pixels is nearest, counting those in row order from 0."""
    outside = (~mask).view(np.uint8)
    return cv2.distanceTransformWithLabels(outside, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)[1] - 1
