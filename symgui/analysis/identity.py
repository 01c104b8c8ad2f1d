"""A vector that tells people apart, whatever the light. Two are compared by their cosine (Eq. 19).

The fit turns the face to the front and takes its expression away, but leaves the person's own proportions.
Fine oriented detail is then measured by Gabor magnitudes: these ignore an edge's sign, which the light
decides, and forgive the millimetre or two by which fits of one face differ. Eq. 18 adds the 3D shape.
"""

from functools import cache

import cv2
import numpy as np

from symgui.appearance.view import observe_face
from symgui.arrays import Array, smoothstep
from symgui.mesh.alignment import align
from symgui.mesh.raster import Raster, rasterise
from symgui.model.morphable import MorphableModel
from symgui.model.smoothing import blur
from symgui.photo.photo import Photo
from symgui.render.colour import LUMINANCE
from symgui.render.scene import Scene
from symgui.visibility.map import EVERYTHING, VisibilityMap

_WIDTH, _HEIGHT, _ABOVE_NOSE = 128, 144, 88
"""The frontal map has a pixel to the millimetre."""
_CELL = 8
_WAVELENGTHS = (3.5, 6.0)
_DIRECTIONS = 8
_COEFFICIENT_WEIGHT = 0.4
_ALIGNED = (
    *("right_eye_outer", "right_eye_inner", "left_eye_inner", "left_eye_outer"),
    *("right_mouth_corner", "upper_lip_top", "left_mouth_corner", "nose_base"),
)


class FrontalMap:
    """The photo's face, from the front and at rest: how well each pixel is `seen`, and its `log_grey`."""

    def __init__(self, scene: Scene, photo: Photo, visibility: VisibilityMap) -> None:
        model, observed = scene.model, observe_face(scene, photo, visibility)
        self.raster = front = _frontal_raster(model, scene.neutral)
        in_sight = blur(model, scene.visible * observed.visible(scene.pixels), 1)
        self.seen = front.interpolate(in_sight * smoothstep(scene.facing, 0.1, 0.4) * model.face_mask)
        self.log_grey = self.log(
            front.spread(observed.pyramid[0].sample(front.surface.of(scene.pixels))[0] @ LUMINANCE)
        )

    @staticmethod
    def log(grey: Array) -> Array:
        return np.log(np.maximum(grey, 0) + 0.02)


def identity_vector(scene: Scene, photo: Photo, visibility: VisibilityMap = EVERYTHING) -> Array:
    """4,608 numbers of texture, then Eq. 18's. What the photo does not show counts as zero."""
    front = FrontalMap(scene, photo, visibility)
    detail = band_pass(front.log_grey, front.seen, 0.6, 1.6) * np.sqrt(np.maximum(front.seen, 0))
    texture = _gabor_cells(detail, front.seen)
    return np.concatenate(
        [_unit(texture.ravel()), _COEFFICIENT_WEIGHT * _unit(scene.parameters.identity.coefficients())]
    )


def similarity(first: Array, second: Array) -> float:
    """Eq. 19, from -1 to 1."""
    return float(_unit(first) @ _unit(second))


def _unit(vector: Array) -> Array:
    return vector / (np.linalg.norm(vector) or 1.0)


def _frontal_raster(model: MorphableModel, neutral: Array) -> Raster:
    """The face from straight ahead, moved, turned and scaled so that eyes and mouth meet the mean face's."""
    points = model.anchor_points(_ALIGNED)
    own, mean = points.of(neutral)[:, :2], points.of(model.shape.mean)[:, :2]
    flat = align(own, mean, least_squares=True).apply(neutral[:, :2]) - mean[-1]
    places = flat * (1, -1) + (_WIDTH / 2, _ABOVE_NOSE)
    return rasterise(places, -neutral[:, 2], model.triangles, (_WIDTH, _HEIGHT), perspective=False)


def band_pass(level: Array, seen: Array, fine: float, coarse: float) -> Array:
    """A difference of Gaussians of a frontal map, with its local contrast normalised."""

    def mean(values: Array, sigma: float) -> Array:
        return cv2.GaussianBlur(values * seen, (0, 0), sigma) / (cv2.GaussianBlur(seen, (0, 0), sigma) + 1e-3)

    detail = mean(level, fine) - mean(level, coarse)
    return np.tanh(detail / np.sqrt(mean(detail**2, 4) + 1e-4))


@cache
def _gabor_bank() -> Array:
    """(wavelengths, directions, height, width) frequency responses."""
    down, across = np.meshgrid(np.fft.fftfreq(_HEIGHT), np.fft.fftfreq(_WIDTH), indexing="ij")
    wavelengths = np.reshape(_WAVELENGTHS, (-1, 1, 1, 1))
    directions = np.exp(1j * np.pi * np.arange(_DIRECTIONS) / _DIRECTIONS)[:, None, None]
    return np.exp(-10 * np.abs((across + 1j * down) * wavelengths - directions) ** 2).astype(np.float32)


def _gabor_cells(detail: Array, seen: Array) -> Array:
    def cells(values: Array) -> Array:
        return values.reshape(*values.shape[:-2], -1, _CELL, _WIDTH // _CELL, _CELL).mean(axis=(-3, -1))

    energy = np.sqrt(cells(np.abs(np.fft.ifft2(np.fft.fft2(detail) * _gabor_bank()))))
    energy /= energy.mean(axis=(0, 1)) + 0.02
    weights = cells(cv2.GaussianBlur(seen, (0, 0), 2))
    usual = (energy.mean(axis=1) * weights).sum(axis=(1, 2)) / (weights.sum() + 1e-6)
    return (energy - usual[:, None, None, None]) * weights**2
