"""Which of a photo's pixels are hair or headwear: the person, less their skin and their clothes."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import expit

from symgui.appearance.view import View
from symgui.arrays import Array, smoothstep
from symgui.hair.grid import grid_of
from symgui.landmarks.detector.crops import Cropper, RotatedBox
from symgui.mesh.raster import rasterise
from symgui.mesh.vectors import unit
from symgui.model.morphable import MorphableModel, once_per_model
from symgui.render.parameters import Parameters
from symgui.render.scene import Scene
from symgui.runtime.networks import run_network

SIDE, SIZE = 448.0, 256
"""The network's crop, in millimetres and in pixels."""
CELL = SIDE / SIZE
_BELOW_DOME = 45.0
"""Millimetres down to the crop's middle."""
_BINS = 16


@dataclass(frozen=True, eq=False)
class Matte:
    """Each map is (SIZE, SIZE) float32 over `box`, from 0 to 1."""

    parameters: Parameters
    box: RotatedBox
    picture: Array
    """uint8 RGB over `box`, finer than the maps."""
    colours: Array
    """The same from 0 to 1, with a pixel for each of theirs."""
    in_photo: Array
    person: Array
    skin: Array
    hair: Array
    head: Array
    """Where the fitted head lies."""

    def cells(self, points: Array) -> Array:
        """(..., 2) float32: OpenCV's columns and rows for points (..., 3) in the mesh's frame."""
        places = self.box.from_photo(self.parameters.camera.project(points.reshape(-1, 3))) * SIZE - 0.5
        return np.ascontiguousarray(places, np.float32).reshape(*points.shape[:-1], 2)

    def at(self, values: Array, cells: Array) -> Array:
        """A map at `cells` (h, w, 2), and 0 outside the box."""
        return cv2.remap(values, cells, None, cv2.INTER_LINEAR)

    def towards(self, point: Array) -> Array:
        """The unit vector from `point` to the camera, in the mesh's frame."""
        camera = self.parameters.camera
        return unit(camera.eye @ camera.rotation - point).astype(np.float32)


def find_hair(scene: Scene, view: View) -> Matte:
    model, camera = scene.model, scene.parameters.camera
    middle = grid_of(model).middle - (0, _BELOW_DOME, 0)
    centre, above = camera.project(middle + np.outer((0, 50), (0, 1, 0)))
    x, y = above - centre
    box = RotatedBox(
        centre, SIDE * camera.focal / camera.depth(camera.rotate(middle[None]))[0], float(np.arctan2(x, -y))
    )
    picture = cv2.convertScaleAbs(Cropper(view.photo.pixels).plain(box, 3 * SIZE), alpha=255)
    colours = cv2.resize(picture, (SIZE, SIZE), interpolation=cv2.INTER_AREA) / np.float32(255)
    places = box.to_photo((np.indices((SIZE, SIZE), np.float32).T + 0.5) / SIZE)
    in_photo = np.asarray(((places > 0) & (places < view.photo.size)).all(axis=2))
    skin = view.visibility.at(places.reshape(-1, 2)).reshape(SIZE, SIZE)
    skin *= (np.abs(view.visibility.box.from_photo(places) - 0.5) < 0.5).all(axis=2)

    cells = box.from_photo(scene.pixels) * SIZE
    raster = rasterise(cells, scene.depth, model.triangles, (SIZE, SIZE), backs=False)
    features = raster.spread(_features(model)[raster.surface.corners[:, 0]])
    head = raster.mask
    marks = model.anchor_points(("right_jaw_1", "left_jaw_1", "chin")).of(cells)
    ears, chin = marks[:2, 1].mean(), marks[2, 1]
    # Fair hair passes for skin, but no skin lies far from the head.
    skin *= smoothstep(distance_from(head), 12, 6)
    bins = _colour_bins(colours)
    person = _person(colours, bins, in_photo, np.maximum(skin * head, features))
    hair = _hair(bins, (person > 0.5) & (skin < 0.5) & in_photo & ~features, head, ears, chin)
    maps = (each.astype(np.float32) for each in (in_photo, person, skin, hair, head))
    return Matte(scene.parameters, box, picture, colours, *maps)


@once_per_model
def _features(model: MorphableModel) -> Array:
    """(V,) bool: the eyes, nose, mouth and cheeks. What covers those is glasses, a hand or a mask."""
    x, y, z = (model.shape.mean - grid_of(model).middle).T
    return (np.abs(x) < 56) & (y < -3) & (y > -125) & (z > 60)


def _colour_bins(colours: Array) -> Array:
    """(SIZE, SIZE) each pixel's bin, by the root of its brightness and two hues."""
    red, green, blue = cv2.split(cv2.GaussianBlur(colours, (3, 3), 0))
    total = red + green + blue
    axes = (
        np.sqrt(total / 3),
        0.4 + 1.3 * (red - blue) / (total + 0.3),
        0.5 + 1.3 * (2 * green - red - blue) / (total + 0.3),
    )
    first, second, third = (np.clip(axis * _BINS, 0, _BINS - 1).astype(np.intp) for axis in axes)
    return (first * _BINS + second) * _BINS + third


def _log_ratio(bins: Array, these: Array, those: Array) -> Array:
    """(SIZE, SIZE) how much likelier each pixel's colour is among `these` pixels than among `those`."""
    from scipy.ndimage import gaussian_filter

    def likelihood(chosen: Array) -> Array:
        counts = np.bincount(bins[chosen], minlength=_BINS**3).reshape(3 * (_BINS,)) / (chosen.sum() + 1)
        return gaussian_filter(counts, (0.8, 0.55, 0.55)).ravel() + 3e-4

    return np.log(likelihood(these) / likelihood(those)).astype(np.float32)[bins]


def distance_from(mask: Array) -> Array:
    """Millimetres."""
    return np.minimum(cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3), SIZE) * np.float32(CELL)


def _person(colours: Array, bins: Array, in_photo: Array, face: Array) -> Array:
    gain = np.float32(np.clip(0.45 / (colours[face > 0.5].mean() + 0.01), 1, 3)) if (face > 0.5).any() else 1
    crop = np.minimum(colours * gain, 1)
    found = run_network("fetched/selfie_segmentation.tflite", crop, ("activation_10",))[0].reshape(SIZE, SIZE)
    found = np.maximum(found, face).astype(np.float32)
    inside, outside = distance_from(found < 0.5), distance_from(found >= 0.5)
    upper = in_photo & (np.arange(SIZE) < 0.7 * SIZE)[:, None]
    evidence = _log_ratio(bins, upper & (inside > 4) & (inside < 25), upper & (outside > 5) & (outside < 40))
    prior = np.clip(np.log((found + 1e-3) / (1.001 - found)), -2, 2) / 2 + (inside - outside) / 4
    return expit(2 * cv2.GaussianBlur(prior + evidence.clip(-3, 3), (0, 0), 0.8))


def _hair(bins: Array, cover: Array, head: Array, ears: float, chin: float) -> Array:
    rows, columns = np.indices((SIZE, SIZE), np.float32)
    away = distance_from(head)
    below = (rows - chin) * CELL
    aside = np.abs(columns - SIZE / 2) * CELL
    sure = cover & (rows < ears) & (away < 20)
    clothes = cover & (((below > 30) & (aside < 45)) | ((below > 20) & (aside > 140)) | (below > 110))
    evidence = _log_ratio(bins, sure, clothes).clip(-3, 3)
    weight = cover.astype(np.float32)
    evidence = cv2.GaussianBlur(evidence * weight, (0, 0), 2) / (cv2.GaussianBlur(weight, (0, 0), 2) + 1e-3)
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))
    hair = cover & (rows < ears + 10 / CELL)
    hangs = cv2.morphologyEx(
        (cover & (evidence > np.interp(below, (-20, 20), (-2.7, -1.5)))).view(np.uint8), cv2.MORPH_OPEN, disc
    ).view(bool)
    first = int(np.clip(ears + 10 / CELL, 1, SIZE))
    plain = hangs & (evidence > 0.5) & (away < 25) & (rows < ears + 55 / CELL)
    above = hair[first - 1] & hangs[first - 1]
    for row in range(first, SIZE):
        reach = np.convolve(above, np.ones(3), "same") > 0
        above = hair[row] = hangs[row] & (
            above | plain[row] | (reach & ((evidence[row] > 1) | (row % 3 == 0)))
        )
    count, labels = cv2.connectedComponents((hair | head).view(np.uint8))
    return hair & (np.bincount(labels[head], minlength=count) > 0).take(labels.astype(np.intp))
