"""The photos' own albedo as a texture over the model's UVs."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from symgui.appearance.albedo import solve_albedo
from symgui.appearance.mirror import partners
from symgui.appearance.prior import spread
from symgui.appearance.view import View
from symgui.arrays import Array
from symgui.mesh.raster import rasterise
from symgui.mesh.surface import SurfacePoints
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.model.smoothing import neighbours
from symgui.runtime.kernels import kernel
from symgui.runtime.one_core import one_core

_USUAL_SIZE = 1024
_BAND_ROWS = 32
_TEXELS_PER_MILLIMETRE = 4 / 1024
"""Roughly, on the face, for each texel of the texture's side."""


def recover_texture(model: MorphableModel, views: Sequence[View], size: int = _USUAL_SIZE) -> Array:
    """(size, size, 3) uint8 sRGB albedo of the whole head, with row 0 at v = 1."""
    return recover_skin(model, views, size)[1]


@one_core()
def recover_skin(
    model: MorphableModel, views: Sequence[View], size: int = _USUAL_SIZE
) -> tuple[Array, Array]:
    """The albedo (V, 3) at the vertices, and the texture, from one solve."""
    albedo = solve_albedo(model, views, size * _TEXELS_PER_MILLIMETRE)
    bands = (albedo.at(texels).reshape(-1, size, 3) for texels in _texel_bands(model, size))
    return albedo.at_vertices(), np.vstack([cv2.convertScaleAbs(band, alpha=255) for band in bands])


def prepare_texture(model: MorphableModel) -> None:
    """Do now the part of `recover_texture` that needs no fit, so that it can run beside one."""
    _texel_triangles(model, _USUAL_SIZE)
    spread(model), partners(model), neighbours(model)


def _texel_bands(model: MorphableModel, size: int) -> Iterator[SurfacePoints]:
    """The surface points of a few rows of texels at a time, which stay in the processor's cache."""
    triangles, corners = _texel_triangles(model, size), _texel_corners(model, size)
    for top in range(0, size, _BAND_ROWS):
        band = triangles[top : top + _BAND_ROWS].astype(np.uint32)
        points = SurfacePoints(np.empty((band.size, 3), np.int32), np.empty((band.size, 3), np.float32))
        _place_texels(band, top, corners, model.triangles, points.corners, points.weights)
        yield points


def _texel_corners(model: MorphableModel, size: int) -> Array:
    """(T, 3, 2) where each triangle lies on the texture."""
    return (model.uvs * (size, -size) + (0, size)).astype(np.float32)


@once_per_model
def _texel_triangles(model: MorphableModel, size: int) -> Array:
    """Each texel's triangle. One off the UV islands takes the nearest, so that filtering shows no seam."""
    places = _texel_corners(model, size).reshape(-1, 2)
    corners = np.arange(len(places)).reshape(-1, 3)
    raster = rasterise(places, np.ones(len(places)), corners, (size, size), False)
    return raster.triangle[raster.mask].astype(np.min_scalar_type(len(corners)))[nearest_inside(raster.mask)]


@kernel("u4[:, ::1], i8, f4[:, :, ::1], i4[:, ::1], i4[:, ::1], f4[:, ::1]", error_model="numpy")
def _place_texels(
    band: Array, top: int, uvs: Array, triangles: Array, corners: Array, weights: Array
) -> None:
    """Fills `corners` and `weights` from row `top` on. A texel outside its triangle lands on the rim."""
    zero, i = np.float32(0), np.uint64(0)
    for row in range(band.shape[0]):
        for column in range(band.shape[1]):
            t, x, y = band[row, column], np.float32(column + 0.5), np.float32(top + row + 0.5)
            ax, bx, cx = uvs[t, 0, 0] - x, uvs[t, 1, 0] - x, uvs[t, 2, 0] - x
            ay, by, cy = uvs[t, 0, 1] - y, uvs[t, 1, 1] - y, uvs[t, 2, 1] - y
            a, b, c = bx * cy - cx * by, cx * ay - ax * cy, ax * by - bx * ay
            area = a + b + c
            a, b, c = max(a * area, zero), max(b * area, zero), max(c * area, zero)
            scale = np.float32(1) / (a + b + c)
            weights[i, 0], weights[i, 1], weights[i, 2] = a * scale, b * scale, c * scale
            corners[i, 0], corners[i, 1], corners[i, 2] = triangles[t, 0], triangles[t, 1], triangles[t, 2]
            i += np.uint64(1)


def nearest_inside(mask: Array) -> Array:
    """For each pixel, which of the mask's pixels is nearest, counting those in row order from 0."""
    outside = (~mask).view(np.uint8)
    return cv2.distanceTransformWithLabels(outside, cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL)[1] - 1
